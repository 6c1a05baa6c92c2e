// The surrogates against values from scipy, scikit-learn and NumPy; see `about` in the golden file.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { fitKriging, fitRbf } from 'thalweg/analysis';
import { loadProblem } from 'thalweg/benchmarks';
import { describe, expect, test } from 'vitest';
import { rotationOf } from '../src/benchmarks/funnels.ts';
import { createMachine } from '../src/core/context.ts';
import { latinHypercube, symmetricHypercube } from '../src/parts/designs.ts';
import { descend } from '../src/parts/surrogates/descent.ts';
import * as kriging from '../src/parts/surrogates/kriging.ts';
import { storePoints } from '../src/parts/surrogates/matrices.ts';
import * as models from '../src/parts/surrogates/model.ts';
import { rbfForm, solveRbf } from '../src/parts/surrogates/rbf.ts';

const golden = JSON.parse(readFileSync(new URL('golden/surrogates.json', import.meta.url), 'utf8'));
const machine = createMachine(() => expect.unreachable());
const { kernels, memory } = machine;
kernels.seed(1);

function expectClose(actual, expected, tolerance = 1e-6) {
  const [got, wanted] = [actual, expected].map((v) => (v.length === undefined ? [v] : [...v]));
  expect(got).toHaveLength(wanted.length);
  const errors = got.map((v, i) => Math.abs(v - wanted[i]) / Math.max(1, Math.abs(wanted[i])));
  expect(Math.max(...errors)).toBeLessThan(tolerance);
}

/** A model of the points, factored at once or else grown from one point. */
function build(form, x, nugget, logs, grown) {
  let model = models.createModel(form, grown ? 1 : x.length, nugget, machine);
  kriging.setLengthScales(model, logs, machine);
  expect(models.factorise(model, storePoints(x, machine), model.capacity, machine)).toBe(true);
  for (const point of x.slice(model.size)) {
    model = models.enlarged(model, model.size + 1, machine);
    expect(models.append(model, point, machine)).toBe(true);
  }
  return model;
}

function krigingOf({ data, kernel, trend, lengthScales, eta }, grown) {
  const { x, y } = golden.data[data];
  const dimension = x[0].length;
  const terms = { constant: 1, linear: dimension + 1 }[trend] ?? 0;
  const form = { profile: models.PROFILE[kernel], dimension, terms };
  const model = build(form, x, eta, lengthScales.map(Math.log), grown);
  const variance = kriging.solveKriging(model, y, machine);
  return { model, variance, N: kriging.unlikelihood(model, variance, machine) };
}

function expectPredictions(model, variance, row) {
  const { queries } = golden.data[row.data];
  const rows = storePoints(queries, machine);
  const { mean, deviation } = kriging.predictWithDeviation(model, variance, rows, 6, machine);
  expectClose(mean, row.mean);
  expectClose(deviation, row.deviation);
}

describe.each([false, true])('grown a point at a time: %s', (grown) => {
  test.each(golden.rbf)('the RBF of $data at nugget $eta', ({ data, eta, predictions }) => {
    const { x, y, queries } = golden.data[data];
    const model = build(
      rbfForm(x[0].length),
      x,
      eta,
      x[0].map(() => 0),
      grown,
    );
    solveRbf(model, y, machine);
    expectClose(
      models.predict(model, storePoints(queries, machine), 6, machine),
      predictions,
      1e-8,
    );
  });

  test.each(golden.gp)('the $kernel process of $data at nugget $eta', (row) => {
    const { model, variance, N } = krigingOf(row, grown);
    const [half, ratio] = [model.size / 2, variance / row.variance];
    expectPredictions(model, row.variance, row);
    expectClose(-N - half * (ratio - Math.log(ratio) + Math.log(2 * Math.PI)), row.logLikelihood);
    expectClose(half * (ratio - 1), row.gradient.logVariance);
    const gradient = kriging.likelihoodGradient(model, row.variance, machine).map((v) => -v);
    expectClose(gradient, [...row.gradient.logLengthScales, row.gradient.logEta]);
  });

  test.each(golden.kriging)('$kernel Kriging of $data with a $trend trend', (row) => {
    const { model, variance, N } = krigingOf(row, grown);
    expectClose([variance, N], [row.variance, row.N]);
    expectClose(memory.numbers(model.coefficients, model.terms), row.beta);
    expectPredictions(model, variance, row);
    expectClose(models.leaveOneOut(model, machine), row.leaveOneOutResiduals);
    const gradient = kriging.likelihoodGradient(model, variance, machine);
    expectClose(gradient, [...row.gradient.logLengthScales, row.gradient.logEta]);
  });
});

test.each(golden.kriging)('the gradient for $data, $kernel, $trend matches differences', (row) => {
  const { model, variance } = krigingOf(row);
  const moved = (k, by) => {
    const all = [...row.lengthScales, row.eta].map((v, j) => (j === k ? v * Math.exp(by) : v));
    return krigingOf({ ...row, eta: all.pop(), lengthScales: all }).N;
  };
  const gradient = kriging.likelihoodGradient(model, variance, machine);
  expectClose(
    gradient,
    gradient.map((_, k) => (moved(k, 1e-5) - moved(k, -1e-5)) / 2e-5),
    1e-5,
  );
});

test.each(golden.logImprovement)('log expected improvement at $z', ({ z, value, slope }) => {
  const out = memory.allocate(32);
  const at = (w) => kernels.logImprovement(out, w) ?? memory.numbers(out, 4).slice();
  const [logH, hSlope, logChance, chanceSlope] = at(z);
  expectClose([logH, hSlope, logChance], [value, slope, value + Math.log(slope)], 1e-11);
  expectClose(chanceSlope, (at(z + 1e-4)[2] - at(z - 1e-4)[2]) / 2e-4);
});

test.each(golden.functions)('$variant $name at $dimension variables', async (row) => {
  const problem = await loadProblem(`${row.variant}/${row.name}`, { variables: row.dimension });
  const at = (share) =>
    problem.evaluate(problem.solution.map((_, j) => share(j + 1) * problem.space.upper));
  const values = [at(() => 0), at(() => -1), at((j) => 0.9 * Math.cos(j))];
  expectClose(values, [row.centre, row.lower, row.wave], 1e-9);
  expect(problem.evaluate(problem.solution)).toBe(problem.optimum);
});

test('the shift and the rotation', async () => {
  const { solution } = await loadProblem('shifted/griewank');
  expectClose(
    solution.map((x) => x / 600),
    golden.shiftOverB10,
    1e-12,
  );
  expectClose(
    rotationOf(3).flatMap((row) => [...row]),
    golden.rotation3.flat(),
    1e-12,
  );
  expectClose(rotationOf(10)[9], golden.rotation10LastRow, 1e-12);
});

test('a hypercube has one point in each cell of each variable', () => {
  const size = fc.integer({ min: 1, max: 12 });
  fc.assert(
    fc.property(size, size, (pairs, dimension) => {
      const symmetric = symmetricHypercube(pairs, dimension, machine);
      expectClose(
        symmetric[0].map((u, j) => u + symmetric.at(-1)[j]),
        Array(dimension).fill(1),
      );
      for (const points of [symmetric, latinHypercube(2 * pairs, dimension, machine)]) {
        for (let j = 0; j < dimension; j++) {
          const cells = points.map((point) => Math.floor(point[j] * 2 * pairs));
          expect(cells.sort((a, b) => a - b)).toEqual([...points.keys()]);
        }
      }
    }),
  );
});

test('steps are scored with the values and distances of their ends', () => {
  const { x, y } = golden.data.five;
  const model = models.modelOf(rbfForm(5), x, 0, machine);
  solveRbf(model, y, machine);
  const [starts, variables, changes, values, gaps] = Array.from({ length: 5 }, () =>
    memory.allocate(800),
  );
  kernels.drawSteps(starts, variables, changes, 20, memory.store(x[3]), 5, 0.4, 0.5, false);
  const centre = memory.store(x[3].map((u) => u - 0.5));
  const { points, weights, coefficients } = model;
  kernels.scoreSteps(
    values,
    gaps,
    starts,
    variables,
    changes,
    20,
    centre,
    5,
    points.start,
    points.bytes,
    weights,
    30,
    coefficients + 8,
  );
  const ends = Array.from({ length: 20 }, (_, i) => {
    const end = [...x[3]];
    for (let k = memory.i32[starts / 4 + i]; k < memory.i32[starts / 4 + i + 1]; k++) {
      end[new Uint16Array(memory.f64.buffer, variables)[k]] += memory.f64[changes / 8 + k];
    }
    return end;
  });
  expect(ends.flat().every((u) => u > 0 && u < 1)).toBe(true);
  const relative = (list) => list.map((value) => value - list[0]);
  const expected = models.predict(model, storePoints(ends, machine), 20, machine);
  expectClose(relative(memory.numbers(values, 20)), relative(expected), 1e-9);
  const gapOf = (end) =>
    Math.min(...x.map((point) => Math.hypot(...point.map((u, j) => u - end[j]))));
  expectClose(memory.numbers(gaps, 20), ends.map(gapOf), 1e-9);
});

test('descent follows a curved valley to a bound', () => {
  const valley = ([a, b], gradient) => {
    gradient.set([2 * (a - 1) - 400 * a * (b - a * a), 200 * (b - a * a)]);
    return (1 - a) ** 2 + 100 * (b - a * a) ** 2;
  };
  const x = Float64Array.of(-1.2, 1);
  descend(valley, x, { lower: [-2, -2], upper: [0.5, 2], calls: 200, reach: 0.1, tolerance: 0 });
  expectClose(x, [0.5, 0.25]);
});

describe.each([fitKriging, fitRbf])('%o', (fitTo) => {
  const f = ([a, b]) => 1e3 + Math.sin(a / 300) + (b * 1e3) ** 2;
  const sample = (count) => latinHypercube(count, 2, machine).map(([a, b]) => [1e3 * a, 1e-3 * b]);

  test("predicts in the user's units, and passes through added points", () => {
    const [points, others] = [sample(60), sample(70)];
    const model = fitTo(points, points.map(f));
    expectClose(model.predict(others), others.map(f), 3e-5);
    model.add([2000, 0], 990);
    expectClose(model.predict([[2000, 0]]), [990], 1e-5);
    expect(model.predict([])).toHaveLength(0);
  });

  test.each([
    [
      'one point twice',
      [
        [0, 0],
        [1, 1],
        [1, 1],
        [0, 1],
      ],
      [5, 1, 2, 3],
      1.5,
    ],
    [
      'points 1e-13 apart',
      [
        [0, 0],
        [1, 1],
        [1, 1 - 1e-13],
        [0, 1],
      ],
      [5, 1, 2, 3],
      1.5,
    ],
    [
      'equal values on a line',
      [
        [0, 0],
        [1, 1],
        [2, 2],
      ],
      [7, 7, 7],
      7,
    ],
    ['a single point', [[1, 1]], [7], 7],
  ])('copes with %s', (_, points, values, expected) => {
    expectClose(fitTo(points, values).predict([[1, 1]]), [expected], 1e-3);
  });

  test('names what is wrong with its input', () => {
    expect(() => fitTo([], [])).toThrow(/at least one point/);
    expect(() => fitTo([[1], [2, 3]], [1, 2])).toThrow(/points\[1\].*1 finite number/);
    expect(() => fitTo([[1], [2]], [1, Number.NaN])).toThrow(/values\[1\]/);
    expect(() => fitTo([[1]], [1], { nugget: -1 })).toThrow(/nugget/);
    expect(() => fitTo([[1]], [1]).predict([1])).toThrow(/list of 1 finite number/);
    expect(() => fitTo(Array(5001).fill([1]), Array(5001).fill(1))).toThrow(/limit is 5,000/);
  });
});

test('Kriging finds the variable that does not matter, and doubts far from its data', () => {
  const points = latinHypercube(40, 2, machine);
  const model = fitKriging(
    points,
    points.map(([a]) => Math.sin(9 * a)),
  );
  expect(model.lengthScales[1]).toBeGreaterThan(20 * model.lengthScales[0]);
  const { deviation } = model.predictWithDeviation([points[0], [3, 0]]);
  expect(deviation[1]).toBeGreaterThan(1000 * deviation[0]);
});
