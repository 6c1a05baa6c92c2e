import fc from 'fast-check';
import {
  box,
  choice,
  createStudy,
  fixed,
  int,
  listAlgorithms,
  minimize,
  mixture,
  optimize,
  real,
  restoreStudy,
} from 'thalweg';
import { describe, expect, test } from 'vitest';

const sum = (values) => [...values].reduce((all, value) => all + value, 0);
async function sample(space, budget, options) {
  const points = [];
  const objective = (x) => points.push(x) % 7;
  const result = await minimize(objective, {
    space,
    budget,
    algorithm: 'random',
    seed: 1,
    ...options,
  });
  return { points, result };
}

const MIXED = {
  gap: real(0.1, 10, { log: true }),
  ribs: int(-3, 3),
  width: choice([32, 64, 128]),
  twist: real(0, 0.3, { step: 0.1, when: { width: [64, 128] } }),
  dough: mixture({ flour: [40, 80], water: [10, 50], salt: [0, 2] }, { total: 100 }),
  shape: box(2, -1, 1),
  solver: fixed('direct'),
};

describe.each(listAlgorithms())('$name', ({ name: algorithm, objectives: [count] }) => {
  const objectives = count === 1 ? { cost: 'min' } : { cost: 'min', reach: 'max' };

  test('shows the objective only allowed values, and reports a feasible best', async () => {
    const points = [];
    const objective = (x) => {
      points.push(x);
      const cost = -x.gap + x.ribs ** 2 + Math.abs(x.width - 64) + x.shape[0];
      return { cost, reach: x.shape[0], water: x.dough.water, note: 'ok' };
    };
    const where = ({ ribs, shape }) => ribs + shape[1] <= 2;
    const constraints = { water: { min: 25 } };
    const result = await optimize(objective, {
      space: MIXED,
      objectives,
      constraints,
      where,
      algorithm,
      budget: 130,
      seed: 2,
    });
    expect(new Set(points.map((x) => JSON.stringify(x))).size).toBe(130);
    for (const x of points) {
      expect(x.gap >= 0.1 && x.gap <= 10 && where(x)).toBe(true);
      expect([-3, -2, -1, 0, 1, 2, 3]).toContain(x.ribs);
      expect(x.width === 32 ? [undefined] : [0, 0.1, 0.2, 0.3]).toContain(x.twist);
      expect(sum(Object.values(x.dough))).toBeCloseTo(100, 10);
    }
    expect(result.feasible).toBe(true);
    for (const { x, metrics, values } of result.front ?? [result]) {
      expect(metrics ?? values).toEqual(objective(x));
      expect(x.dough.water).toBeGreaterThanOrEqual(25);
    }
  });

  test('tries each point of a small space once, and stops', async () => {
    const points = [];
    const objective = ({ a, b }) => points.push([a, b].join()) && { cost: a + b, reach: a };
    const space = { a: int(1, 3), b: int(1, 3) };
    const result = await optimize(objective, { space, objectives, algorithm, budget: 50, seed: 1 });
    expect([points.length, new Set(points).size, result.stopReason]).toEqual([9, 9, 'exhausted']);
  });
});

test('steps are written as people write them, and the last is reached', async () => {
  const { points } = await sample({ a: real(0, 0.3, { step: 0.1 }) }, 50);
  expect(points.map(({ a }) => a).sort()).toEqual([0, 0.1, 0.2, 0.3]);
});

test('integers are drawn evenly, the ends included, and mixtures uniformly', async () => {
  const { points } = await sample({ n: int(-3, 3), m: mixture(['a', 'b', 'c', 'd']) }, 14_000);
  for (let n = -3; n <= 3; n++) {
    expect(Math.abs(points.filter((x) => x.n === n).length - 2000)).toBeLessThan(150);
  }
  for (const part of 'abcd')
    expect(sum(points.map(({ m }) => m[part])) / 14_000).toBeCloseTo(0.25, 2);
});

test('every point asked for is accepted back, exactly as a start point', () => {
  const size = fc.integer({ min: 1, max: 999 });
  fc.assert(
    fc.property(size, size, fc.integer({ min: -9, max: 9 }), fc.boolean(), (a, b, power, log) => {
      const [lower, step] = [a, b].map((value) => Number(`${value}e${power}`));
      const space = {
        ...MIXED,
        plain: real(lower, lower + step, { log }),
        stepped: real(lower, lower + 5 * step, { log, step }),
        whole: int(a, a + b, { log }),
      };
      const options = { space, budget: 10, seed: a, algorithm: 'random' };
      const asks = (study) => Array.from({ length: 10 }, () => study.ask().x);
      const start = asks(createStudy(options));
      expect(asks(createStudy({ ...options, seed: 0, start }))).toEqual(start);
    }),
  );
});

test('a log scale reaches its bounds exactly', async () => {
  const space = { a: real(0.1, 10, { log: true }), b: real(0.1, 10, { log: true }) };
  const { x } = await minimize(({ a, b }) => b - a, {
    space,
    budget: 3000,
    seed: 1,
    algorithm: 'pso',
  });
  expect(x).toEqual({ a: 10, b: 0.1 });
});

test('inactive variables do not multiply a space', async () => {
  const space = { kind: choice(['a', 'b']), n: int(1, 5, { when: { kind: 'b' } }) };
  expect((await sample(space, 50)).result).toMatchObject({
    evaluations: 6,
    stopReason: 'exhausted',
  });
});

test('pending points all differ, and the space ends only when they are told', () => {
  const study = createStudy({ space: { a: int(1, 3), b: choice([true, false]) }, budget: 50 });
  const trials = Array.from({ length: 7 }, () => study.ask());
  expect(trials.pop()).toBeUndefined();
  expect(new Set(trials.map(({ x }) => JSON.stringify(x))).size).toBe(6);
  expect(study.result().stopReason).toBeUndefined();
  for (const { id, x } of trials) study.tell(id, x.a);
  expect(study.result()).toMatchObject({ stopReason: 'exhausted', value: 1 });
});

describe('where', () => {
  test('holds for the rounded point, and every allowed point is found', async () => {
    const where = (x) => sum(Object.values(x)) <= 11;
    const space = { a: int(0, 9), b: int(0, 9), c: int(0, 9) };
    const { points, result } = await sample(space, 5000, { where, algorithm: 'pso' });
    expect(points.every(where)).toBe(true);
    // C(14, 3) less the 3 · 4 points with a 10 or an 11 in them.
    expect(result).toMatchObject({ evaluations: 352, stopReason: 'exhausted' });
  });

  test.each([8, 60])('finds and searches a thin region of %i variables', async (size) => {
    const where = (x) => sum(x) <= 1;
    const objective = (x) => (where(x) ? sum(x.map((v) => (v * size - 0.7) ** 2)) : Number.NaN);
    const result = await minimize(objective, {
      space: box(size, 0, 1),
      where,
      budget: 400 * size,
      seed: 1,
    });
    expect(result.failures).toBe(0);
    expect(result.value).toBeLessThan(0.01 * size);
  });

  test('that allows nothing ends the run, and says so', async () => {
    await expect(sample(box(3, 0, 1), 10, { where: () => false })).rejects.toThrow(
      /No point.*where/,
    );
  });

  test('must be given again to restore a snapshot', () => {
    const where = (x) => x[0] > 0.9;
    const study = createStudy({ space: box(2, 0, 1), where, budget: 9 });
    const text = study.snapshot();
    expect(() => restoreStudy(text)).toThrow(/where is missing.*x\[0\] > 0?.9/);
    expect(restoreStudy(text, { where }).ask()).toEqual(study.ask());
  });
});

test.each([
  [() => real(0, 1, { log: true }), /log scale must start above 0/],
  [() => real(5, 2), /Use \[2, 5\]/],
  [() => real(0, 1, { stpe: 1 }), /Did you mean "step"/],
  [() => real(0, 1, { step: 0 }), /step is 0/],
  [() => int(0.5, 3), /whole bounds/],
  [() => choice([]), /one or more/],
  [() => choice('a', 'b'), /such as \["a", "b"\]/],
  [() => choice(['a', 'a']), /twice/],
  [() => choice([{}]), /look it up/],
  [() => mixture({ a: [0, 0.2], b: [0, 0.2] }), /only to between 0 and 0.4/],
  [() => sample({ a: [0, 1] }, 5), /space.a is \[0, 1\].*real\(/],
  [() => sample({ a: real(0, 1, { when: { b: 1 } }) }, 5), /b must be a choice/],
  [() => sample({ b: choice([1]), a: real(0, 1, { when: { b: 2 } }) }, 5), /b is one of 1/],
  [() => sample({ gap: real(0.1, 10) }, 5, { start: [{ gap: 12 }] }), /start\[0\].gap is 12/],
  [() => sample({ gap: real(0, 1) }, 5, { start: [{ gpa: 1 }] }), /Did you mean "gap"/],
  [() => sample({ n: int(0, 9) }, 5, { start: [{ n: 1.5 }] }), /whole number/],
  [() => sample(box(1, 0, 1), 5, { start: [[0]], where: (x) => x[0] > 0 }), /breaks the where/],
  [() => sample(box(1, 0, 1), 5, { objectives: { a: 'max' } }), /Call optimize/],
  [() => sample(box(1, 0, 1), 5, { constraints: { a: { mx: 1 } } }), /Did you mean "max"/],
  [() => optimize(() => 1, { space: box(1, 0, 1), budget: 5 }), /objectives is missing/],
])('%s is refused', async (call, message) => {
  await expect(async () => call()).rejects.toThrow(message);
});

test('a point with many names is a plain object, in their order', () => {
  const names = Array.from({ length: 200 }, (_, j) => `v${199 - j}`);
  const space = Object.fromEntries(names.map((name, j) => [name, real(j, j + 0.5)]));
  const { x } = createStudy({ space, budget: 5, algorithm: 'random' }).ask();
  expect(Object.getPrototypeOf(x)).toBe(Object.prototype);
  expect(Object.entries(x).map(([name, value]) => [name, Math.floor(value)])).toEqual(
    names.map((name, j) => [name, j]),
  );
});
