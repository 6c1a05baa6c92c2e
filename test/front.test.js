// The front in a result.
import fc from 'fast-check';
import { box, createStudy, maximize, minimize } from 'thalweg';
import { loadProblem } from 'thalweg/benchmarks';
import { expect, test } from 'vitest';
import { dominates, recorded, uniforms } from './helpers.js';

/** The front of a study that is told `told`. Each point's first variable is its place in that list. */
function frontOf(told, { variables = 1, ...options } = {}) {
  const study = createStudy({
    space: box(variables, 0, told.length),
    objectives: told[0].length,
    budget: 1e6,
    algorithm: 'random',
    ...options,
  });
  for (const [i, values] of told.entries()) study.add(new Float64Array(variables).fill(i), values);
  return study.result().front;
}

function expectSound(front, told, frontSize) {
  const values = front.map((point) => point.values);
  expect(front.map(({ x }) => told[x.at(-1)])).toEqual(values);
  expect(new Set(values.map(String)).size).toBe(values.length);
  expect(values.filter((point) => told.some((other) => dominates(other, point)))).toEqual([]);
  const least = (points) => told[0].map((_, m) => Math.min(...points.map((point) => point[m])));
  if (frontSize >= told[0].length) expect(least(values)).toEqual(least(told));
}

test('holds as many of the non-dominated as fit, each once, with the best of each objective', () => {
  const cases = fc.record({
    objectives: fc.integer({ min: 2, max: 5 }),
    size: fc.integer({ min: 1, max: 300 }),
    levels: fc.constantFrom(3, 20, 1e6),
    frontSize: fc.constantFrom(1, 2, 5, 17, 100),
    seed: fc.nat(1000),
  });
  fc.assert(
    fc.property(cases, ({ objectives, size, levels, frontSize, seed }) => {
      const uniform = uniforms(seed);
      const told = Array.from({ length: size }, () => {
        const point = Array.from({ length: objectives }, uniform);
        const length = Math.hypot(...point) / (1 + 0.1 * uniform());
        return point.map((value, m) => 10 ** m * Math.round((levels * value) / length));
      });
      const front = frontOf(told, { frontSize });
      expectSound(front, told, frontSize);
      const best = told.filter((point) => !told.some((other) => dominates(other, point)));
      expect(front).toHaveLength(Math.min(frontSize, new Set(best.map(String)).size));
    }),
  );
});

test('reports no dominated point when there is no room to keep them all', () => {
  const uniform = uniforms(1);
  // Later points lie just behind the earlier, which by then have been thinned.
  const told = Array.from({ length: 900 }, (_, i) => {
    const t = uniform();
    return [t, 1 - t + (i < 600 ? 0 : 0.01)];
  });
  const front = frontOf(told, { variables: 20_000, frontSize: 20 });
  expectSound(front, told, 20);
  expect(front).toHaveLength(20);
});

test('is evenly spread, however uneven the evaluations and the units', () => {
  const uniform = uniforms(2);
  const told = Array.from({ length: 5000 }, () => uniform() ** 3).map((t) => [t, 1e6 * (1 - t)]);
  const firsts = frontOf(told, { frontSize: 21 }).map(({ values }) => values[0]);
  for (let i = 1; i < firsts.length; i++) {
    expect(Math.abs(firsts[i] - firsts[i - 1] - 0.05)).toBeLessThan(0.015);
  }
});

test('keeps its ends when one objective is flat', () => {
  const told = [0, 1, 3, 4].map((first, i) => [first, [4, 2, 1, 0][i], 7]);
  const firsts = frontOf(told, { frontSize: 3 }).map(({ values }) => values[0]);
  expect([firsts.length, firsts[0], firsts[2]]).toEqual([3, 0, 4]);
});

test.each(['auto', 'deqomalo', 'nsga2'])(
  '%s reports from all that it evaluated',
  async (algorithm) => {
    const { evaluate, space } = await loadProblem('zdt3');
    const counted = recorded(evaluate);
    const { front } = await minimize(counted, {
      space,
      objectives: 2,
      budget: 3000,
      algorithm,
      seed: 1,
    });
    const all = counted.calls.map(evaluate);
    expect(front.filter(({ values }) => all.some((other) => dominates(other, values)))).toEqual([]);
  },
);

const twoBowls = ([a, b]) => [a * a + b * b, (a - 1) ** 2 + b * b];
const base = { space: box(2, -2, 3), objectives: 2, budget: 1500, seed: 1 };

test("maximize finds the same points, with values in the user's signs", async () => {
  const { front } = await maximize((x) => twoBowls(x).map((value) => -value), base);
  const negated = front.map((point) => ({ ...point, values: point.values.map((value) => -value) }));
  expect(negated).toEqual((await minimize(twoBowls, base)).front);
});

test('a NaN in one objective is a failure, and never reaches the front', async () => {
  const result = await minimize((x) => (x[0] > 0.5 ? [-1, Number.NaN] : twoBowls(x)), base);
  expect(result.failures).toBeGreaterThan(0);
  expect(result.front.length).toBeGreaterThan(20);
  expect(result.front.filter(({ x }) => x[0] > 0.5)).toEqual([]);
});

test.each([
  [() => [1, 2, 3], {}, /list of 2 numbers/],
  [twoBowls, { objectives: undefined }, /set objectives: 2 .*nsga2/],
  [twoBowls, { algorithm: 'npso' }, /takes one objective.*deqomalo, moalo, moead, nsga2/],
  [() => 1, { objectives: 1, algorithm: 'nsga2' }, /takes 2 to 30 objectives.*npso/],
])('a mismatch of objectives names the fix: %#', async (objective, options, message) => {
  await expect(minimize(objective, { ...base, ...options })).rejects.toThrow(message);
});
