// What is particular to each method for several objectives.
import { readFileSync } from 'node:fs';
import { loadProblem, runExperiment } from 'thalweg/benchmarks';
import { expect, test } from 'vitest';

const peers = JSON.parse(
  readFileSync(new URL('../bench/pareto-peers.json', import.meta.url), 'utf8'),
);

async function median(name, algorithm, budget, metric) {
  const problems = [await loadProblem(name)];
  const { results } = await runExperiment({ problems, algorithms: [algorithm], budget, runs: 3 });
  return results[0].scores.find((score) => score.metric === metric).median;
}

test.each([
  ['nsga2', 'zdt1', 'pymoo'],
  ['nsga2', 'dtlz2', 'pymoo'],
  ['nsga3', 'dtlz2', 'pymoo'],
  ['sms-emoa', 'zdt1', 'pymoo'],
  ['moead', 'dtlz2', 'pygmo'],
])('%s on %s is level with that of %s', async (name, problem, library) => {
  const ratio =
    (await median(problem, name, 25_000, 'igd+')) / peers[problem][`${library} ${name}`];
  expect(ratio).toBeLessThan(1.15);
});

test.each(['zdt1', 'zdt4', 'zdt6'])('deqomalo covers %s, but not when shifted', async (name) => {
  expect(await median(name, 'deqomalo', 10_000, 'igd')).toBeLessThan(0.012);
  expect(await median(`${name}-shifted`, 'deqomalo', 10_000, 'igd')).toBeGreaterThan(0.2);
});

test('deqomalo owes zdt4 to quasi-opposition', async () => {
  const without = { name: 'deqomalo', opposition: false };
  expect(await median('zdt4', without, 10_000, 'igd')).toBeGreaterThan(2);
});

test('moalo is deqomalo with walks and no opposition', async () => {
  const spelt = { name: 'deqomalo', update: 'walk', opposition: false };
  expect(await median('zdt1', 'moalo', 2000, 'igd')).toBe(await median('zdt1', spelt, 2000, 'igd'));
});
