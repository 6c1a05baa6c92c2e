// The named methods for one cheap objective, and their kernels.
import fc from 'fast-check';
import { box, minimize } from 'thalweg';
import { loadProblem } from 'thalweg/benchmarks';
import { expect, test } from 'vitest';
import { createMachine } from '../src/core/context.ts';
import { bowl } from './helpers.js';

async function toTarget(algorithm, id, variables, budget, seed = 1, more = {}) {
  const { evaluate, space, optimum } = await loadProblem(`bbob/f${id}`, { variables, seed });
  return minimize(evaluate, { algorithm, space, budget, seed, target: optimum + 1e-8, ...more });
}

// pycma 4.5.0's medians over instances 1 to 7, from bench/peers/pycma_evaluations.py.
test.each([
  [1, 1510],
  [10, 4330],
  [11, 3180],
])('cma-es solves bbob/f%i in about the %i evaluations that pycma takes', async (id, theirs) => {
  const counts = [];
  const unbounded = { space: box(10, -100, 100), start: [[3, -2, 1, 0, -4, 2, -1, 3, -3, 2]] };
  for (let seed = 1; seed <= 7; seed++) {
    counts.push(
      (await toTarget({ name: 'cma-es', stepSize: 0.01 }, id, 10, 1e5, seed, unbounded))
        .evaluations,
    );
  }
  expect(counts.sort((a, b) => a - b)[3]).toBeLessThan(1.15 * theirs);
});

test.each([
  ['a separable ellipsoid', { name: 'cma-es', form: 'separable' }, 2, 40, 20_000],
  ['a turned cigar', { name: 'cma-es', form: 'limited' }, 12, 60, 400_000],
  ['a turned ellipsoid', 'l-shade', 10, 10, 100_000],
  ["Rastrigin's function", 'l-shade', 3, 10, 100_000],
  ["Rosenbrock's function", 'l-bfgs-b', 9, 20, 20_000],
  ['a slope down to a corner', 'l-bfgs-b', 5, 20, 200],
  ['a separable ellipsoid', 'shade-ils', 2, 30, 30_000],
  ['a separable ellipsoid', 'cc-cma-es', 2, 30, 30_000],
])('%s is solved by %j', async (_, algorithm, id, variables, budget) => {
  expect((await toTarget(algorithm, id, variables, budget)).stopReason).toBe('target');
});

test('restarts let cma-es solve a turned Rastrigin function more often than not', async () => {
  const runs = await Promise.all(
    [1, 2, 3, 4, 5].map((seed) => toTarget('cma-es', 15, 5, 60_000, seed)),
  );
  expect(runs.filter(({ stopReason }) => stopReason === 'target').length).toBeGreaterThan(2);
});

test('l-shade shrinks its population from 18 a variable to 4', async () => {
  const sizes = [];
  const many = (points) => sizes.push(points.length) && points.map(bowl);
  await minimize(many, { algorithm: 'l-shade', space: box(5, -5, 5), budget: 5000, batch: true });
  expect(sizes[0]).toBe(90);
  expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
  expect(sizes.at(-2)).toBe(4);
});

test.each(['cma-es', 'portfolio', 'l-bfgs-b', 'cc-cma-es', 'shade-ils'])(
  '%s stays sound long after it has converged',
  async (algorithm) => {
    let strays = 0;
    const watched = (x) => {
      if (!x.every((v) => Math.abs(v) <= 5)) strays++;
      return x[0] ** 2 + (x[0] - x[1]) ** 2;
    };
    const { value, evaluations } = await minimize(watched, {
      algorithm,
      space: box(3, -5, 5),
      budget: 40_000,
      seed: 1,
    });
    expect({ strays, evaluations }).toEqual({ strays: 0, evaluations: 40_000 });
    expect(value).toBeLessThan(1e-20);
  },
);

test('100,000 variables get a linear form of cma-es, and the full one is refused', async () => {
  const options = { space: box(100_000, -5, 5), budget: 3 };
  expect((await minimize((x) => x[0], { ...options, algorithm: 'cma-es' })).evaluations).toBe(3);
  const full = minimize((x) => x[0], { ...options, algorithm: { name: 'cma-es', form: 'full' } });
  await expect(full).rejects.toMatchObject({ code: 'limit' });
});

/** Calls `check` with a random square matrix, and with ways to store and read such padded ones. */
function withMatrices(check) {
  const { kernels, memory } = createMachine(() => expect.unreachable());
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 13 }), fc.nat(), (n, seed) => {
      kernels.seed(seed);
      const stride = n + (n % 2);
      const build = (entry) =>
        Array.from({ length: n }, (_, i) => Array.from({ length: n }, (_, j) => entry(i, j)));
      const store = (rows) => memory.store(rows.flatMap((row) => [...row, 0].slice(0, stride)));
      const read = (handle) => build((i, j) => memory.f64[(handle >>> 3) + i * stride + j]);
      const dot = (a, b) => a.reduce((sum, v, k) => sum + v * b[k], 0);
      check({ kernels, n, random: build(() => kernels.normal()), build, store, read, dot });
    }),
    { numRuns: 40 },
  );
}

const closeTo = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 9)));

test('diagonalise gives orthonormal vectors that rebuild the matrix', () =>
  withMatrices(({ kernels, n, random, build, store, read, dot }) => {
    const symmetric = build((i, j) => random[i][j] + random[j][i]);
    const identity = build((i, j) => Number(i === j));
    const [a, v] = [store(symmetric), store(identity)];
    kernels.diagonalise(a, v, n);
    const [values, vectors] = [read(a), read(v)];
    expect(build((i, j) => dot(vectors[i], vectors[j]))).toEqual(closeTo(identity));
    const rebuilt = build((i, j) =>
      vectors.reduce((sum, row, k) => sum + values[k][k] * row[i] * row[j], 0),
    );
    expect(rebuilt).toEqual(closeTo(symmetric));
  }));

test('applyFactor turns the identity into steps whose covariance is C', () =>
  withMatrices(({ kernels, n, random, build, store, read, dot }) => {
    const covariance = build((i, j) => dot(random[i], random[j]) + Number(i === j));
    const [l, y] = [store(random), store(random)];
    expect(kernels.factorise(l, store(covariance), n)).toBeTruthy();
    kernels.applyFactor(y, store(build((i, j) => Number(i === j))), n, l, n);
    const steps = read(y);
    expect(build((i, j) => steps.reduce((sum, step) => sum + step[i] * step[j], 0))).toEqual(
      closeTo(covariance),
    );
  }));
