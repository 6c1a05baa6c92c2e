// `auto` on several cheap objectives.
import { readFileSync } from 'node:fs';
import { box, choice, int, minimize, optimize, real } from 'thalweg';
import { runExperiment, scoreFront } from 'thalweg/benchmarks';
import { expect, test } from 'vitest';
import { loadCase } from '../bench/pareto-cases.js';
import { uniforms } from './helpers.js';

const peers = JSON.parse(
  readFileSync(new URL('../bench/pareto-peers.json', import.meta.url), 'utf8'),
);
const markOf = (label) => Math.min(...Object.values(peers[label]));

test.each([
  ['zdt4-shifted', 'hops between dips'],
  ['zdt1-rotated', 'CMA-ES'],
  ['ellipsoids', 'leaning towards the ends'],
  ['uf1', 'fresh trips'],
  ['tnk', 'mending'],
  ['dtlz2/5m', 'margins'],
  ['zdt1-shifted/1000v', 'lines'],
])('on %s, %s beat the best peer with half its evaluations', async (label) => {
  const problems = [await loadCase(label)];
  const { results } = await runExperiment({ problems, algorithms: ['auto'], budget: 12_500 });
  expect(results[0].scores.find(({ metric }) => metric === 'igd+').median).toBeLessThan(
    markOf(label),
  );
});

test.each(['zdt4-shifted', 'zdt1-shifted/1000v'])('batches keep the lead on %s', async (label) => {
  const { evaluate, space, front } = await loadCase(label);
  let calls = 0;
  const each = (points) => ++calls && points.map(evaluate);
  const result = await minimize(each, {
    space,
    objectives: 2,
    budget: 12_500,
    batch: true,
    seed: 1,
  });
  expect(calls).toBeLessThan(600);
  const found = result.front.map(({ values }) => values);
  expect(scoreFront(found, front)['igd+']).toBeLessThan(markOf(label));
});

test('finds the front of a mixed space with a constraint', async () => {
  const { front } = await optimize(
    ({ ribs, alloy, gap }) => {
      const waste = { a: 3, b: 0, c: 1, d: 2 }[alloy];
      return { mass: ribs + waste + gap, stiffness: ribs * ribs - waste, gap };
    },
    {
      space: { ribs: int(1, 30), alloy: choice(['a', 'b', 'c', 'd']), gap: real(0, 5) },
      objectives: { mass: 'min', stiffness: 'max' },
      constraints: { gap: { min: 1.3 } },
      budget: 5000,
      algorithm: 'adaptive-front',
      seed: 1,
    },
  );
  const good = front.filter(({ x }) => x.alloy === 'b' && x.gap >= 1.3 && x.gap < 1.32);
  expect(good.map(({ x }) => x.ribs)).toEqual(Array.from({ length: 30 }, (_, i) => i + 1));
});

test('closes in on a front through noise', async () => {
  const noise = uniforms(3);
  const distance = (x) => x.slice(1).reduce((sum, v) => sum + (v - 0.3) ** 2, 0);
  const { front } = await minimize(
    (x) => [x[0], 1 - x[0]].map((value) => value + distance(x) + 0.05 * (noise() - 0.5)),
    { space: box(8, 0, 1), objectives: 2, budget: 4000, noisy: true, seed: 1 },
  );
  expect(front.length).toBeGreaterThan(15);
  expect(front.reduce((sum, { x }) => sum + distance(x), 0) / front.length).toBeLessThan(0.02);
});
