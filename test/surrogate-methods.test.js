// What is particular to the methods for expensive evaluations.
import { box, createStudy, listAlgorithms, minimize } from 'thalweg';
import { describe, expect, test } from 'vitest';
import { bowl, play, recorded } from './helpers.js';

const METHODS = listAlgorithms().filter(({ expensive }) => expensive);
const distinct = (points) => new Set(points.map(String)).size;

describe.each(METHODS)('$name', ({ name: algorithm }) => {
  const base = { algorithm, space: box(3, -5, 5), budget: 45, seed: 2 };

  test('beats random search on a bowl', async () => {
    const { value } = await minimize(bowl, base);
    expect(value).toBeLessThan((await minimize(bowl, { ...base, algorithm: 'random' })).value / 10);
  });

  test.each([
    ['constant', () => 3],
    ['least in a corner', (x) => x[0] + x[1]],
    ['spread over 30 orders of magnitude', (x) => 10 ** (3 * x[0])],
    ['failing but for a strip', (x) => (Math.abs(x[0]) < 2 ? x[1] : Number.NaN)],
  ])('never repeats a point when the objective is %s', (_, f) => {
    // This budget is too large for the study itself to look for repeats.
    const study = createStudy({ ...base, space: box(2, -5, 5), budget: 1e6 });
    expect(distinct(play(study, f, 30))).toBe(30);
  });

  test('copes with one point twice, and with points 1e-13 apart', () => {
    const study = createStudy({ ...base, budget: 8 });
    for (let i = 0; i < 20; i++) study.add([1, 1, 1 + (i >> 1) * 1e-13], i % 3);
    const points = play(study, bowl);
    expect(distinct(points)).toBe(8);
    expect(points.flat().every((v) => Math.abs(v) <= 5)).toBe(true);
  });

  test('goes on near the best when there are more points than a model holds', () => {
    const study = createStudy({ ...base, budget: 6 });
    for (let i = 1; i <= 1300; i++) {
      const x = [2, 3, 5].map((prime) => ((i * Math.sqrt(prime)) % 1) * 10 - 5);
      study.add(x, bowl(x));
    }
    const before = study.result().value;
    play(study, bowl);
    expect(study.result().value).toBeLessThan(before);
  });

  test('refuses too many variables', () => {
    expect(() => createStudy({ ...base, space: box(501, 0, 1) })).toThrow(/at most 500 variables/);
  });
});

describe('ql-saea', () => {
  const run = (policy, objective = bowl) =>
    minimize(objective, {
      space: box(3, -5, 5),
      budget: 45,
      seed: 1,
      algorithm: { name: 'ql-saea', policy, generations: 10 },
    });

  test('reports each step, and the table that those steps give', async () => {
    const counted = recorded(bowl);
    const { steps, qTable, strategies } = (await run('q-learning', counted)).details;
    const values = counted.calls.map(bowl);
    expect(steps.map(({ proposal }) => proposal)).toEqual([...values.keys()].slice(15));
    const table = Array.from({ length: 8 }, () => Array(4).fill(0.25));
    let expectedState = steps[0].state;
    for (const { proposal, state, strategy, improved } of steps) {
      expect(improved).toBe(values[proposal] < Math.min(...values.slice(0, proposal)));
      expect(state).toBe(expectedState);
      const action = strategies.indexOf(strategy);
      expectedState = 2 * action + (improved ? 0 : 1);
      const worth = Number(improved) + 0.9 * Math.max(...table[expectedState]);
      table[state][action] += 0.1 * (worth - table[state][action]);
    }
    expect(qTable).toEqual(table);
  });

  test.each([
    [0.3475, (_, call) => -call],
    [0.2475, (_, call) => call],
  ])('a first update gives %d', async (expected, f) => {
    const algorithm = { name: 'ql-saea', designSize: 4 };
    const { details } = await minimize(recorded(f), { space: box(2, 0, 1), budget: 5, algorithm });
    expect(details.qTable.flat().filter((q) => q !== 0.25)).toEqual([expect.closeTo(expected, 12)]);
  });

  test.each([
    ['uniform', ['kriging-pso', 'kriging-sl-pso', 'rbf-pso', 'rbf-sl-pso']],
    ['rbf-pso', ['rbf-pso']],
  ])('with the policy %s, runs %j', async (policy, expected) => {
    const { steps } = (await run(policy)).details;
    expect([...new Set(steps.map(({ strategy }) => strategy))].sort()).toEqual(expected);
  });
});
