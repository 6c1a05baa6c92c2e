import { box, createStudy, defineAlgorithm, minimize, optimize, real, restoreStudy } from 'thalweg';
import { describe, expect, test } from 'vitest';
import { bowl, play } from './helpers.js';

const plane = {
  space: { x: real(0, 4), y: real(0, 4) },
  objectives: { cost: 'min' },
  budget: 50,
  seed: 1,
};

test('an infeasible point is never best, and is labelled when it is the nearest', () => {
  const study = createStudy({ ...plane, constraints: { reach: { min: 3 } } });
  const add = (x, y) => study.add({ x, y }, { cost: x + y, reach: x + y });
  add(0, 0);
  add(1, 1);
  expect(study.result()).toMatchObject({ feasible: false, violation: 1, x: { x: 1, y: 1 } });
  add(2, 2);
  expect(study.result()).toMatchObject({ feasible: true, value: 4, added: 3, evaluations: 0 });
  add(1, 2);
  expect(study.result()).toMatchObject({ feasible: true, value: 3 });
});

test('four kinds of failure each have their reason, and the run goes on', async () => {
  const bad = [
    () => JSON.parse(''),
    () => {},
    () => [1, 2, 3],
    () => ({ a: 1, b: 1, g: Number.NaN }),
  ];
  const reused = {};
  const objective = ({ x, y }) =>
    (bad.shift() ?? (() => Object.assign(reused, { a: x, b: x, g: y })))();
  const constraints = { g: { max: 2 } };
  const result = await optimize(objective, {
    ...plane,
    objectives: { a: 'min', b: 'max' },
    constraints,
  });
  expect(result.failureLog.map(({ reason }) => reason)).toEqual(
    [/SyntaxError/, /undefined.*\{ a, b, g \}/, /\[1, 2, 3\]/, /g is NaN/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect(result.front.length).toBeGreaterThan(5);
  for (const { x, values } of result.front) expect(values).toEqual({ a: x.x, b: x.x, g: x.y });
});

test('a metric that is never returned is named before the budget goes on it', async () => {
  const error = await optimize(() => ({ Cost: 1 }), plane).catch((thrown) => thrown);
  expect(error.message).toMatch(/no metric "cost".*Did you mean "Cost"/);
  expect(error.result.evaluations).toBe(3);
});

describe('a noisy study', () => {
  const noise = (seed) => {
    const source = createStudy({
      space: box(12, -0.5, 0.5),
      budget: 1e6,
      seed,
      algorithm: 'random',
    });
    return () => source.ask().x.reduce((sum, v) => sum + v, 0);
  };

  test('reports a mean that is near the truth, not the luckiest draw', async () => {
    let bias = 0;
    for (let seed = 0; seed < 10; seed++) {
      const draw = noise(seed);
      const options = { space: box(3, -5, 5), budget: 3000, noisy: true, seed };
      const result = await minimize((x) => bowl(x) + draw(), options);
      expect(result.estimate.samples).toBeGreaterThan(10);
      expect(bowl(result.x)).toBeLessThan(1);
      bias += (result.value - bowl(result.x)) / 10;
    }
    // The luckiest of 3,000 draws is about 3.5 below the truth.
    expect(Math.abs(bias)).toBeLessThan(0.15);
  });

  test('pools replicates', () => {
    const study = createStudy({ ...plane, noisy: true });
    for (const cost of [0, 8, 10]) study.add({ x: 1, y: 1 }, { cost });
    for (const cost of [2, 4]) study.add({ x: 2, y: 2 }, { cost });
    expect(study.result()).toMatchObject({
      x: { x: 2 },
      value: 3,
      estimate: { samples: 2, standardError: 1 },
    });
  });

  test('reports a front of fresh means', async () => {
    const draw = noise(1);
    const objective = ([x]) => [x + 0.1 * draw(), 1 - x + 0.1 * draw()];
    const { front } = await minimize(objective, {
      space: box(1, 0, 1),
      objectives: 2,
      budget: 3000,
      noisy: true,
      seed: 1,
    });
    const mean = front.reduce((sum, { values }) => sum + values[0] + values[1], 0) / front.length;
    expect(mean).toBeGreaterThan(0.95);
    expect(front.every(({ estimate }) => estimate.samples > 1)).toBe(true);
  });
});

describe('a method of your own', () => {
  const walk = {
    name: 'walk',
    start: () => ({ next: 0 }),
    propose: (state, _, { lower, upper, uniform }) => [
      { id: state.next++, x: lower.map((low, j) => low + uniform() * (upper[j] - low)) },
    ],
    observe() {},
  };
  const base = { space: box(2, -5, 5), budget: 40, seed: 1 };

  test('runs, and resumes from a snapshot', () => {
    const algorithm = defineAlgorithm(walk);
    const study = createStudy({ ...base, algorithm });
    play(study, bowl, 10);
    const text = study.snapshot();
    expect(play(restoreStudy(text, { algorithm }), bowl)).toEqual(play(study, bowl));
    expect(study.result()).toMatchObject({ algorithm: 'walk', evaluations: 40 });
    expect(() => restoreStudy(text)).toThrow(/ran walk.*Pass it again/);
  });

  test('never lends its state to a built-in method of the same name', () => {
    const study = createStudy({ ...base, algorithm: defineAlgorithm({ ...walk, name: 'de' }) });
    play(study, bowl, 10);
    expect(play(restoreStudy(study.snapshot()), bowl)).toHaveLength(30);
  });

  test('is refused if its objectives are no range', () => {
    expect(() => defineAlgorithm({ ...walk, objectives: 2 })).toThrow(/objectives is 2.*\[2, 5\]/);
  });

  test.each([
    [() => [null], /walk proposed is \[null\].*\{ id, x \}/],
    [() => [{ id: 0, x: [9, 9] }], /walk proposed is \[9, 9\].*between lower and upper/],
    [() => [], /proposed nothing/],
  ])('is stopped when it breaks the contract', async (propose, message) => {
    await expect(
      minimize(bowl, { ...base, algorithm: defineAlgorithm({ ...walk, propose }) }),
    ).rejects.toThrow(message);
  });
});
