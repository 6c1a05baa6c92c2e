// The methods' surrogates, for users' own data: to look at a study, or to stand in for a simulator.
import { knownKeys, oneOf } from '../core/checks.js';
import { createMachine, type SearchMachine } from '../core/context.js';
import { count, grouped, invalid, isList } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { memoryRefusal } from '../core/machine.js';
import * as kriging from '../parts/surrogates/kriging.js';
import { createMatrix, entry, storePoints } from '../parts/surrogates/matrices.js';
import {
  append,
  createModel,
  enlarged,
  type Model,
  modelOf,
  PROFILE,
  predict,
} from '../parts/surrogates/model.js';
import { rbfForm, solveRbf } from '../parts/surrogates/rbf.js';

type Point = ArrayLike<number>;

export interface Surrogate {
  predict(points: readonly Point[]): Float64Array;
  /** Takes in one more point, in time that grows with the square of their number. */
  add(point: Point, value: number): void;
}

export interface Kriging extends Surrogate {
  /** One for each variable, in its own units. `add` leaves them as they are. */
  readonly lengthScales: Float64Array;
  predictWithDeviation(points: readonly Point[]): { mean: Float64Array; deviation: Float64Array };
}

export interface SurrogateOptions {
  /** Above 0, the model smooths the values. For Kriging, the noise's share of the variance. */
  nugget?: number;
}

export interface KrigingOptions extends SurrogateOptions {
  /** The default is `'matern52'`. */
  kernel?: 'matern52' | 'gaussian';
  /** The default is `'constant'`. */
  trend?: 'constant' | 'linear';
}

function checkPoint(option: string, point: Point, dimension: number): void {
  let sound = isList(point) && point.length === dimension;
  for (let j = 0; sound && j < dimension; j++) sound = Number.isFinite(point[j]);
  if (sound) return;
  throw invalid(
    option,
    point,
    `it must be a list of ${count(dimension, 'finite number')}.`,
    'invalid-call',
  );
}

function checkValue(option: string, value: number): void {
  if (Number.isFinite(value) && Math.abs(value) <= LIMITS.bound) return;
  throw invalid(
    option,
    value,
    `it must be a number within ±${LIMITS.bound}. Leave that point out.`,
    'invalid-call',
  );
}

function checkRoom(size: number): void {
  if (size <= LIMITS.surrogatePoints) return;
  const problem = `the limit is ${grouped(LIMITS.surrogatePoints)}. Fit a subset.`;
  throw invalid('The number of points', size, problem, 'limit');
}

function checkPoints(points: readonly Point[]): void {
  if (!Array.isArray(points))
    throw invalid('points', points, 'it must be a list of lists of numbers.', 'invalid-call');
}

function nuggetOf({ nugget }: SurrogateOptions, usual: number): number {
  if (nugget === undefined) return usual;
  if (typeof nugget === 'number' && nugget >= 0 && nugget <= 1e6) return nugget;
  throw invalid('nugget', nugget, 'it must be a number from 0 to 1,000,000.');
}

/** A user's data, with each variable's range mapped onto [0, 1], and a machine of its own. */
class Sample {
  readonly machine: SearchMachine;
  readonly lower: Float64Array;
  readonly widths: Float64Array;
  readonly points: Float64Array[];
  readonly values: number[];

  constructor(points: readonly Point[], values: ArrayLike<number>) {
    checkPoints(points);
    if (!points[0]?.length || values?.length !== points.length) {
      throw invalid(
        'values',
        values,
        'there must be at least one point, and one value for each.',
        'invalid-call',
      );
    }
    checkRoom(points.length);
    const { length } = points[0];
    for (const [i, point] of points.entries()) {
      checkPoint(`points[${i}]`, point, length);
      checkValue(`values[${i}]`, values[i]);
    }
    const column = (j: number) => points.map((point) => point[j]);
    this.lower = Float64Array.from({ length }, (_, j) => Math.min(...column(j)));
    this.widths = this.lower.map((lowest, j) => Math.max(...column(j)) - lowest || 1);
    this.points = points.map((point) => this.toUnit(point));
    this.values = Array.from(values);
    this.machine = createMachine(memoryRefusal('This surrogate', 'Use fewer points.'));
  }

  /** Runs `work` on `points` as rows in the unit cube. */
  query<T>(points: readonly Point[], work: (rows: Model['points'], count: number) => T): T {
    checkPoints(points);
    const { memory } = this.machine;
    const { lower, widths } = this;
    return memory.briefly(() => {
      const rows = createMatrix(points.length, lower.length, this.machine);
      for (let i = 0; i < points.length; i++) {
        const point = points[i];
        checkPoint('Each point', point, lower.length);
        const at = entry(rows, i, 0);
        for (let j = 0; j < lower.length; j++)
          memory.f64[at + j] = (point[j] - lower[j]) / widths[j];
      }
      return work(rows, points.length);
    });
  }

  /** `model` with the point, unless it already has one in that place. */
  extend(model: Model, point: Point, value: number): Model {
    checkPoint('point', point, this.lower.length);
    checkValue('value', value);
    checkRoom(model.size + 1);
    const capacity = Math.min(Math.ceil(1.5 * model.size), LIMITS.surrogatePoints);
    const roomy = model.size < model.capacity ? model : enlarged(model, capacity, this.machine);
    if (append(roomy, this.toUnit(point), this.machine)) this.values.push(value);
    return roomy;
  }

  private toUnit(point: Point): Float64Array {
    return this.lower.map((lowest, j) => (point[j] - lowest) / this.widths[j]);
  }
}

/** A cubic radial basis function with a linear tail through `values` at `points`. */
export function fitRbf(
  points: readonly Point[],
  values: ArrayLike<number>,
  options: SurrogateOptions = {},
): Surrogate {
  knownKeys('fitRbf', options, ['nugget']);
  const sample = new Sample(points, values);
  const { machine } = sample;
  let model = modelOf(
    rbfForm(sample.lower.length),
    sample.points,
    nuggetOf(options, 1e-10),
    machine,
  );
  solveRbf(model, sample.values, machine);
  return {
    predict: (queries) =>
      sample.query(queries, (rows, size) => predict(model, rows, size, machine)),
    add(point, value) {
      model = sample.extend(model, point, value);
      solveRbf(model, sample.values, machine);
    },
  };
}

/** Kriging of `values` at `points`, with the most likely length scales and variance. */
export function fitKriging(
  points: readonly Point[],
  values: ArrayLike<number>,
  options: KrigingOptions = {},
): Kriging {
  knownKeys('fitKriging', options, ['kernel', 'trend', 'nugget']);
  const profile = PROFILE[oneOf('kernel', options.kernel ?? 'matern52', ['matern52', 'gaussian'])];
  const trend = oneOf('trend', options.trend ?? 'constant', ['constant', 'linear']);
  const sample = new Sample(points, values);
  const { machine, widths } = sample;
  const form = {
    profile,
    dimension: widths.length,
    terms: trend === 'linear' ? widths.length + 1 : 1,
  };
  let model = createModel(form, points.length, nuggetOf(options, 1e-8), machine);
  const logs = kriging.firstLengthScales(widths.length, machine);
  let variance = machine.memory.briefly(() => {
    const data = { points: storePoints(sample.points, machine), values: Float64Array.from(values) };
    return kriging.fitKriging(model, data, logs, 100, machine);
  });
  return {
    lengthScales: logs.map((log, j) => machine.kernels.exp(log) * widths[j]),
    predict: (queries) =>
      sample.query(queries, (rows, size) => predict(model, rows, size, machine)),
    predictWithDeviation: (queries) =>
      sample.query(queries, (rows, size) =>
        kriging.predictWithDeviation(model, variance, rows, size, machine),
      ),
    add(point, value) {
      model = sample.extend(model, point, value);
      variance = kriging.solveKriging(model, sample.values, machine);
    },
  };
}
