import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { listProblems, loadProblem } from 'thalweg/benchmarks';
import { describe, expect, test } from 'vitest';
import { compileBlocks } from '../src/benchmarks/blocks.ts';
import { cec2010Blocks } from '../src/benchmarks/cec/cec2010.ts';
import golden2010 from './golden/cec2010.json';
import golden2013 from './golden/cec2013.json';
import { CEC2013_DATA, temporaryFolder } from './helpers.js';

const NO_DATA = !CEC2013_DATA;
if (NO_DATA)
  console.warn(
    "THALWEG_CEC2013_DATA is not set: tests on the official CEC'2013 files are skipped.",
  );

const numbers = (file) =>
  readFileSync(join(CEC2013_DATA, file), 'utf8')
    .trim()
    .split(/[\s,]+/)
    .map(Number);

/** Follows the `pointRule` of the golden files. */
function checkPoints(problem, expected, permutation, optimum = problem.solution) {
  const { dimension, lower, upper, absoluteTolerance, points } = expected;
  expect(problem).toMatchObject({ instance: 'official', space: { size: dimension, lower, upper } });
  for (const { name, centre, radius, key, from, to, sumX, value } of points) {
    const x = centre === 'zero' ? new Float64Array(dimension) : optimum.slice();
    for (let t = from; t < to; t++) {
      const u = (key * (t + 1) * (t + 7) + 31 * t) % 10007;
      const i = permutation?.[t] ?? t;
      x[i] = Math.min(Math.max(x[i] + radius * (u / 5003 - 1), lower), upper);
    }
    expect(
      x.reduce((sum, v) => sum + v),
      name,
    ).toBeCloseTo(sumX, 7);
    const error = Math.abs(problem.evaluate(x) - value);
    expect(error, name).toBeLessThanOrEqual(1e-9 * Math.abs(value) + absoluteTolerance);
  }
}

test.each(golden2010.functions)('cec2010/f$id matches the official code', async (expected) => {
  const permutation = cec2010Blocks(expected.id).flatMap(({ variables = [] }) => [...variables]);
  checkPoints(await loadProblem(`cec2010/f${expected.id}`), expected, permutation);
});

describe.skipIf(NO_DATA)("the official CEC'2013 files", () => {
  test.each(golden2013.functions)('cec2013/f$id matches the official code', async (expected) => {
    const { id } = expected;
    const grouped = id > 3 && id !== 12 && id !== 15;
    const permutation = grouped ? numbers(`F${id}-p.txt`).map((i) => i - 1) : undefined;
    const problem = await loadProblem(`cec2013/f${id}`);
    if (id !== 14) return checkPoints(problem, expected, permutation);

    expect(problem).toMatchObject({ optimum: undefined, solution: undefined });
    const shift = numbers('F14-xopt.txt');
    const centre = new Float64Array(905);
    let at = 0;
    for (const [group, size] of numbers('F14-s.txt').entries()) {
      for (let j = 0; j < size; j++, at++) centre[permutation[at - 5 * group]] = shift[at];
    }
    checkPoints(problem, expected, permutation, centre);
  });

  const copyWith = (file, change) => {
    const dataDir = temporaryFolder();
    cpSync(CEC2013_DATA, dataDir, { recursive: true, filter: (path) => !path.endsWith(file) });
    if (change)
      writeFileSync(join(dataDir, file), change(readFileSync(join(CEC2013_DATA, file), 'utf8')));
    return loadProblem('cec2013/f4', { dataDir });
  };

  test('give the same function with other line ends, separators and a byte-order mark', async () => {
    const saved = await copyWith(
      'F4-R25.txt',
      (text) => `\ufeff${text.replaceAll('\n', '\r\n\r\n').replaceAll(',', '; ')}`,
    );
    const x = new Float64Array(1000);
    expect(saved.evaluate(x)).toBe((await loadProblem('cec2013/f4')).evaluate(x));
  });

  test.each([
    ['F4-w.txt', (text) => text.replace(/[1-8]/, '9'), /F4-w.txt is damaged.*git clone/],
    ['F4-R50.txt', (text) => text.slice(0, 999), /F4-R50.txt is damaged/],
    ['F4-p.txt', undefined, /F4-p.txt cannot be read.*ENOENT.*git clone/],
  ])('are refused when %s is spoilt', async (file, change, message) => {
    await expect(copyWith(file, change)).rejects.toThrow(message);
  });
});

describe('a generated instance', () => {
  // From an independent implementation of the same recipe.
  test.each([
    [1, 2.05149834872e11],
    [4, 2.75727008778e13],
    [9, 8.4556659486e8],
    [12, 1.69322361354e12],
    [13, 2.81712667818e20],
    [14, 2.17393070467e21],
  ])('of cec2013/f%i has the known value at the origin', async (id, value) => {
    const { evaluate, space, instance } = await loadProblem(`cec2013/f${id}`, { seed: 1 });
    expect(evaluate(new Float64Array(space.size)) / value).toBeCloseTo(1, 10);
    expect(instance).toBe('generated (seed 1)');
  });

  test.each(
    [...listProblems('cec2010'), ...listProblems('cec2013')].filter(
      ({ name }) => name !== 'cec2013/f14',
    ),
  )('of $name has its optimum in the box', async ({ name, variables }) => {
    const { evaluate, solution, optimum, space } = await loadProblem(name, { seed: 9 });
    expect(solution).toHaveLength(variables);
    expect(solution.every((v) => v >= space.lower && v <= space.upper)).toBe(true);
    expect(evaluate(solution)).toBeCloseTo(optimum, 12);
  });
});

test('a point of the wrong length, or an unknown problem, is refused', async () => {
  const { evaluate } = await loadProblem('cec2010/f1');
  expect(() => evaluate([1, 2])).toThrow(/cec2010\/f1 has 1,000 variables/);
  await expect(loadProblem('cec2010/f21')).rejects.toThrow(/no such problem/);
  await expect(loadProblem('cec2010')).rejects.toThrow(/whole suite/);
});

test('every base function and transform matches its formula at any size', () => {
  const sum = (v, term) => v.reduce((total, value, i) => total + term(value, i), 0);
  const t = (i, v) => i / (v.length - 1);
  const cosines = (v) => sum(v, (a) => Math.cos(2 * Math.PI * a));
  const BASES = {
    sphere: (v) => sum(v, (a) => a * a),
    elliptic: (v) => sum(v, (a, i) => 10 ** (6 * t(i, v)) * a * a),
    rastrigin: (v) => BASES.sphere(v) - 10 * cosines(v) + 10 * v.length,
    ackley: (v) =>
      20 +
      Math.E -
      20 * Math.exp(-0.2 * Math.sqrt(BASES.sphere(v) / v.length)) -
      Math.exp(cosines(v) / v.length),
    schwefel: (v) => sum(v, (_, i) => sum(v.slice(0, i + 1), (a) => a) ** 2),
    rosenbrock: (v) => sum(v.slice(0, -1), (a, i) => 100 * (a * a - v[i + 1]) ** 2 + (a - 1) ** 2),
  };
  const TRANSFORMS = {
    oscillate(a) {
      const h = Math.log(Math.abs(a));
      const [c1, c2] = a > 0 ? [10, 7.9] : [5.5, 3.1];
      return a && Math.sign(a) * Math.exp(h + 0.049 * (Math.sin(c1 * h) + Math.sin(c2 * h)));
    },
    skew: (a, i, v) => (a > 0 ? a ** (1 + 0.2 * t(i, v) * Math.sqrt(a)) : a),
    stretch: (a, i, v) => a * 10 ** (0.5 * t(i, v)),
  };
  const coordinate = fc.integer({ min: -3000, max: 3000 }).map((n) => n / 997);
  const point = fc.array(coordinate, { minLength: 2, maxLength: 23, size: 'max' });
  const property = fc.property(
    point,
    fc.constantFrom(...Object.keys(BASES)),
    fc.nat(3),
    fc.boolean(),
    fc.boolean(),
    (x, base, steps, gathers, rotates) => {
      const n = x.length;
      const shift = Float64Array.from(x, (_, i) => (i % 3) / 4);
      const variables = gathers ? Int32Array.from(x, (_, i) => n - 1 - i) : undefined;
      const matrix = rotates
        ? Float64Array.from({ length: n * n }, (_, i) => Math.sin(i * i) / n)
        : undefined;
      const transforms = Object.keys(TRANSFORMS).slice(0, steps);
      const y = [...shift].map((o, j) => x[variables?.[j] ?? j] - o);
      const rotated = y.map((a, i) => (matrix ? sum(y, (b, j) => matrix[i * n + j] * b) : a));
      const expected =
        3 * BASES[base](transforms.reduce((v, name) => v.map(TRANSFORMS[name]), rotated));
      const block = { base, weight: 3, variables, shift, matrix, transforms };
      const actual = compileBlocks('test', n, [block])(x);
      expect(Math.abs(actual - expected)).toBeLessThan(1e-12 * (1 + expected));
    },
  );
  fc.assert(property, { numRuns: 600 });
});
