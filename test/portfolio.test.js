// What `auto` must do with one cheap objective. Every optimum is off the centre.
import { spawnSync } from 'node:child_process';
import { box, choice, int, maximize, minimize, optimize, real } from 'thalweg';
import { loadProblem } from 'thalweg/benchmarks';
import { describe, expect, test } from 'vitest';
import { ROOT } from './helpers.js';

const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const sum = (list, term) => list.reduce((total, item, i) => total + term(item, i), 0);
const offset = (x, j) => x[j] - 3 * Math.sin(1 + j);
/** Links every pair of `group`. */
const tangle = (x, group) =>
  sum(group, (j) => offset(x, j)) ** 2 + sum(group, (j) => (1 + (j % 3)) * offset(x, j) ** 2);
const loose = (x, group) => sum(group, (j) => offset(x, j) ** 2);
const solve = (f, size, budget, more) =>
  minimize(f, { space: box(size, -5, 5), budget, seed: 1, algorithm: 'portfolio', ...more });

function seededNormal() {
  let state = 7;
  const uniform = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

describe.each(['portfolio', 'cc-cma-es'])('the groups that %s reports', (algorithm) => {
  const groups = [
    [0, 7, 19],
    [2, 3, 11, 12, 28],
    [5, 29],
  ];
  const others = range(0, 30).filter((j) => !groups.flat().includes(j));
  const f = (x) => sum(groups, (group) => tangle(x, group)) + loose(x, others);

  test.each([
    ['exact values', () => f],
    ['an offset', () => (x) => f(x) - 1e6],
    ['six digits', () => (x) => Number(f(x).toPrecision(6))],
    ['slight noise', (normal) => (x) => f(x) + 1e-5 * normal()],
  ])('are the true ones with %s', async (_, make) => {
    const near = range(0, 30).map((j) => 3 * Math.sin(1 + j) + 1e-6);
    for (const [seed, start] of [[], [], [near], [near]].entries()) {
      const { details } = await solve(make(seededNormal()), 30, 6000, { algorithm, seed, start });
      expect(details.groups).toEqual(groups);
    }
  });

  test('are none where only noise links the variables', async () => {
    const normal = seededNormal();
    const { details } = await solve((x) => loose(x, range(0, 30)) + 1e-4 * normal(), 30, 7000, {
      algorithm,
    });
    expect(details.groups).toEqual([]);
  });

  test('join those that overlap', async () => {
    const pieces = [0, 25, 50, 75, 100].map((first) => range(first, first + 30));
    const chained = (x) => sum(pieces, (piece) => tangle(x, piece)) + tangle(x, range(130, 140));
    const { details } = await solve(chained, 140, 20_000, { algorithm });
    expect(details.groups).toEqual([range(0, 130), range(130, 140)]);
  });
});

test('a group that rounding hides behind a heavy one is found later', async () => {
  const groups = [range(0, 6), range(6, 12), range(12, 18)];
  const f = (x) => sum(groups, (group, k) => [1e12, 1e-9, 1e-9][k] * tangle(x, group));
  const { details, value } = await solve(f, 18, 8000);
  expect(details.groups).toEqual(groups);
  expect(value).toBeLessThan(1e-14);
});

describe.each([8, 10, 3, 13])('on bbob/f%i', async (id) => {
  const { evaluate, optimum } = await loadProblem(`bbob/f${id}`, { variables: 8 });
  const error = (x) => evaluate(x) - optimum;
  const options = { space: box(8, -5, 5), budget: 16_000, seed: 1 };
  const units = range(0, 8).map((j) => 10 ** ((j * 12) / 7 - 6));
  const inUnits = (x) => x.map((value, j) => value / units[j]);
  const stretched = { ...options, space: units.map((unit) => [-5 * unit, 5 * unit]) };

  test.each([
    ['scaled by 1e-20', () => minimize((x) => 1e-20 * error(x), options)],
    ['scaled by 1e20', () => minimize((x) => 1e20 * error(x), options)],
    ['negated', () => maximize((x) => -error(x), options)],
    ['raised by 1e6', () => minimize((x) => error(x) + 1e6, options)],
    ['lowered by 1e6', () => minimize((x) => error(x) - 1e6, options)],
    [
      'with ranges 1e12 apart',
      () => minimize((x) => error(inUnits(x)), stretched).then(({ x }) => ({ x: inUnits(x) })),
    ],
  ])('it reaches the minimum %s', async (_, run) => {
    expect(error((await run()).x)).toBeLessThan(1e-7);
  });
});

test('it finds the axes along which a turned function is separable', async () => {
  const normal = seededNormal();
  const mirror = range(0, 12).map(normal);
  const length = sum(mirror, (v) => v * v);
  const rastrigin = (x) => {
    const along = (2 * sum(mirror, (v, j) => v * offset(x, j))) / length;
    const z = mirror.map((v, j) => offset(x, j) - along * v);
    return sum(z, (v) => v * v + 20 * Math.sin(Math.PI * v) ** 2);
  };
  expect((await solve(rastrigin, 12, 8000)).value).toBeLessThan(1e-8);
});

const linked = (x, j) => offset(x, j) + (j > 0 ? 0.6 * offset(x, j - 1) : 0);
const bowl = (x) => sum(x, (_, j) => (1 + (j % 7)) * linked(x, j) ** 2);

test.each([
  ['kinks', (x) => sum(x, (_, j) => Math.abs(linked(x, j))), 0.05],
  ['plateaus', (x) => sum(x, (_, j) => Math.round(8 * linked(x, j)) ** 2), 0.5],
  ['six digits', (x) => Number((1 + bowl(x)).toPrecision(6)), 1e-4],
  ['a monotone transform', (x) => Math.log(bowl(x) + 1e-30), 1e-12],
])('it copes with %s at 60 variables', async (_, f, within) => {
  expect(bowl((await solve(f, 60, 20_000)).x)).toBeLessThan(within);
});

test('it ends exactly on the bounds that hold it', async () => {
  const f = (x) => tangle(x, range(0, 40)) - 1000 * sum(range(0, 20), (j) => x[j]);
  const { x } = await solve(f, 40, 6000);
  expect([...x.slice(0, 20)]).toEqual(range(0, 20).map(() => 5));
});

test('under noise it gets well below the deviation of a value', async () => {
  const normal = seededNormal();
  const { x } = await solve((v) => bowl(v) + normal(), 10, 10_000, { noisy: true });
  expect(bowl(x)).toBeLessThan(0.25);
});

test('it solves a problem of 60 variables with an active constraint', async () => {
  const slopes = range(0, 60).map((j) => 1 + (j % 3));
  const metrics = (x) => ({
    cost: sum(slopes, (slope, j) => slope * x[j]),
    size: sum(x, (v) => v * v),
  });
  const goals = { objectives: { cost: 'min' }, constraints: { size: { max: 49 } } };
  const { value, feasible } = await optimize(metrics, {
    space: box(60, -5, 5),
    budget: 16_000,
    seed: 1,
    ...goals,
  });
  expect(feasible).toBe(true);
  expect(value).toBeCloseTo(-7 * Math.hypot(...slopes), 3);
});

test('it follows the edge of a region with no values', async () => {
  const f = (x) => (x[0] + x[1] > 0 ? Number.NaN : sum(x, (v) => (v - 1) ** 2));
  expect((await solve(f, 8, 5000)).value).toBeCloseTo(2, 7);
});

test('it solves a problem of reals, integers and choices', async () => {
  const space = {
    a: real(-5, 5),
    b: real(-5, 5),
    n: int(-30, 30),
    m: int(0, 9),
    kind: choice([3, 1, 4, 0, 2]),
  };
  const f = ({ a, b, n, m, kind }) =>
    (a - 0.1 * n) ** 2 +
    (a + b - 1) ** 2 +
    (n - 2 * m - 3) ** 2 +
    (m - 7) ** 2 +
    kind * (1 + b * b);
  const { x, value } = await minimize(f, { space, budget: 6000, seed: 1 });
  expect(x).toMatchObject({ n: 17, m: 7, kind: 0 });
  expect(value).toBeLessThan(1e-10);
});

test('a batch objective gets many points at once', async () => {
  let calls = 0;
  const many = (points) => ++calls && points.map(bowl);
  const { evaluations, stopReason } = await solve(many, 100, 50_000, {
    algorithm: 'auto',
    batch: true,
    target: 1e-8,
  });
  expect(stopReason).toBe('target');
  expect(evaluations / calls).toBeGreaterThan(30);
});

test.each([
  ['brachistochrone', '1.00303'],
  ['thomson', '49.16525306'],
])('the example %s finds the known answer', (name, answer) => {
  const { stdout } = spawnSync(process.execPath, [`examples/${name}.js`], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(stdout.match(/\d+\.\d+/g)).toEqual([answer, answer]);
});
