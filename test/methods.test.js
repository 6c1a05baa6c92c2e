// What is particular to each method. The rules that all share are in conformance.test.js.
import { box, createStudy, listAlgorithms, minimize } from 'thalweg';
import { expect, test } from 'vitest';
import { bowl, play } from './helpers.js';

/** Asks until the method waits, tells all, and gives that generation's points. */
function generation(study, objective = bowl) {
  const trials = [];
  for (let trial = study.ask(); trial; trial = study.ask()) trials.push(trial);
  for (const { id, x } of trials) study.tell(id, objective(x));
  return trials.map(({ x }) => [...x]);
}

const large = (algorithm) =>
  createStudy({ space: box(1000, -5, 5), budget: 1e6, seed: 1, algorithm });
const differences = (a, b) => a.filter((v, j) => v !== b[j]).length;

test.each(
  listAlgorithms().filter(
    ({ name, objectives, expensive }) => name !== 'random' && !expensive && objectives[0] === 1,
  ),
)('$name solves a bowl that random search does not', async ({ name }) => {
  const options = { space: box(10, -5, 5), budget: 30_000, seed: 1 };
  expect((await minimize(bowl, { ...options, algorithm: name })).value).toBeLessThan(1e-3);
  expect((await minimize(bowl, { ...options, algorithm: 'random' })).value).toBeGreaterThan(1);
});

test.each([
  ['npso', 300, 150],
  ['cso', 500, 250],
  ['rblso', 500, 250],
  ['pso', 100, 100],
  ['aco', 50, 2],
  ['joa', 100, 100],
  ['gpbo', 60, 60],
])('at 1,000 variables, %s evaluates %i points and then %i a generation', (name, first, later) => {
  const study = large(name);
  expect([1, 2, 3].map(() => generation(study).length)).toEqual([first, later, later]);
});

test('npso perturbs about three variables of the third quarter, and moves all of the fourth', () => {
  const study = large('npso');
  const sorted = generation(study).sort((a, b) => bowl(a) - bowl(b));
  const changed = generation(study).map((x, i) => differences(x, sorted[150 + i]));
  const middling = changed.slice(0, 75);
  expect(Math.min(...middling)).toBeGreaterThanOrEqual(1);
  expect(middling.reduce((sum, count) => sum + count) / 75).toBeCloseTo(3, 0);
  expect(Math.min(...changed.slice(75))).toBeGreaterThan(990);
});

test('mts-ls1 tries a step down, then half a step up, then halves the step', () => {
  // With a small budget, the second 5 would be answered from memory.
  const options = { space: [[0, 10]], budget: 3000, algorithm: 'mts-ls1', start: [[5]] };
  const points = play(createStudy(options), ([x]) => Math.abs(x - 6.2), 7);
  expect(points.flat()).toEqual([5, 3, 6, 4, 7, 5, 6.5]);
});

test('mts-ls1 leaves a lower bound', async () => {
  const result = await minimize(bowl, {
    space: box(3, -5, 5),
    budget: 600,
    algorithm: 'mts-ls1',
    start: [[-5, -5, -5]],
  });
  expect(result.value).toBeLessThan(1e-10);
});

test.each([
  [{ space: box(20, 0, 1), budget: 1e5 }, 'portfolio'],
  [{ space: box(1000, 0, 1), budget: 1e5 }, 'portfolio'],
  [{ space: box(1000, 0, 1), budget: 1e6 }, 'portfolio'],
  [{ space: box(1e6, 0, 1), budget: 1e9 }, 'portfolio'],
  [{ space: box(20, 0, 1), budget: 1e5, batch: true }, 'portfolio'],
])('auto chooses as documented: %j', async (options, expected) => {
  const { algorithm } = await minimize(bowl, { ...options, signal: AbortSignal.abort() });
  expect(algorithm).toBe(expected);
});
