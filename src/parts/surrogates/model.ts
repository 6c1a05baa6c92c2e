// What Kriging, the cubic RBF and the quadratic share. Each is a trend plus a weighted sum of
// covariances with the data, in the unit cube:  m(u) = h(u)ᵀβ + Σ α_a·k(u, u_a).
import type { Rows } from '../../core/algorithm.js';
import type { Handle, SearchMachine } from '../../core/context.js';
import { row } from '../population.js';
import { addToDiagonal, clear, createMatrix, entry, storePoints } from './matrices.js';

/** In the order of `Profile` in kernels/assembly/surrogate/profiles.ts. */
export const PROFILE = {
  gaussian: 0,
  matern52: 1,
  maternSlope: 2,
  cubic: 3,
  definiteCubic: 4,
  quadratic: 5,
} as const;

export interface Form {
  readonly profile: number;
  readonly dimension: number;
  /** How many of [1, u − ½] the trend has, p: none, the first or all. */
  readonly terms: number;
}

export interface Model extends Form {
  readonly capacity: number;
  size: number; // n
  nugget: number; // η
  readonly centre: Handle;
  /** One over each length scale. */
  readonly scales: Handle;
  /** z = (u − ½)·scales, and each ‖z‖². */
  readonly points: Rows;
  readonly lengths: Handle;
  readonly factor: Rows; // L
  /** Gᵀ = (L⁻¹H)ᵀ, a row for each term, and the factor of GᵀG. */
  readonly trend: Rows;
  readonly trendFactor: Rows;
  readonly weights: Handle; // α
  readonly coefficients: Handle; // β
}

/** Queries are predicted this many at a time, so that their covariances stay in the cache. */
const BLOCK = 128;

export function createModel(
  form: Form,
  capacity: number,
  nugget: number,
  machine: SearchMachine,
): Model {
  const { dimension, terms, profile } = form;
  const { memory } = machine;
  return {
    profile,
    dimension,
    terms,
    capacity,
    nugget,
    size: 0,
    centre: memory.store(new Float64Array(dimension).fill(0.5)),
    scales: memory.store(new Float64Array(dimension).fill(1)),
    points: createMatrix(capacity, dimension, machine),
    lengths: memory.allocate(capacity * 8),
    factor: createMatrix(capacity, capacity, machine),
    trend: createMatrix(terms, capacity, machine),
    trendFactor: createMatrix(terms, terms, machine),
    weights: memory.allocate(capacity * 8),
    coefficients: memory.allocate(terms * 8),
  };
}

/** Term `k` of the trend at row `i` of `points`. */
export function trendTerm(points: Rows, i: number, k: number, { memory }: SearchMachine): number {
  return k === 0 ? 1 : memory.f64[entry(points, i, k - 1)] - 0.5;
}

/** Writes the lower triangle of the covariances among the model's points, with no nugget. */
export function covariances(
  out: Rows,
  model: Model,
  profile: number,
  machine: SearchMachine,
): void {
  const { size, points, lengths } = model;
  clear(out.start, size * out.bytes, machine);
  machine.kernels.addGram(
    out.start,
    out.bytes,
    points.start,
    points.bytes,
    8,
    size,
    model.dimension,
    1,
  );
  machine.kernels.correlate(out.start, out.bytes, size, 0, lengths, lengths, profile);
}

/** Makes the first `size` of `points` the model's data. False if they cannot be told apart. */
export function factorise(
  model: Model,
  points: Rows,
  size: number,
  machine: SearchMachine,
): boolean {
  const { kernels, memory } = machine;
  const { factor, trend, terms, dimension, centre, scales } = model;
  model.size = size;
  kernels.standardise(
    model.points.start,
    model.lengths,
    points.start,
    size,
    dimension,
    centre,
    scales,
  );
  covariances(factor, model, model.profile, machine);
  addToDiagonal(factor, size, model.nugget, machine);
  if (!kernels.cholesky(factor.start, factor.bytes, size, model.nugget / 2)) return false;
  for (let k = 0; k < terms; k++) {
    for (let a = 0; a < size; a++)
      memory.f64[entry(trend, k, a)] = trendTerm(points, a, k, machine);
  }
  kernels.solveRows(trend.start, trend.bytes, terms, factor.start, factor.bytes, size);
  return true;
}

/** `factorise`, with the nugget raised tenfold for as long as it takes. */
export function factoriseSurely(
  model: Model,
  points: Rows,
  size: number,
  machine: SearchMachine,
): void {
  // Covariances are finite, so a large enough nugget always does it.
  while (!factorise(model, points, size, machine))
    model.nugget = Math.max(10 * model.nugget, 1e-12);
}

/** Adds a point in O(n²). False, with the model as it was, if the others already determine it. */
export function append(model: Model, point: Float64Array, machine: SearchMachine): boolean {
  const { kernels, memory } = machine;
  const { size, points, lengths, factor, trend, dimension } = model;
  const z = row(points, size);
  const last = row(factor, size);
  memory.f64.set(point, z >>> 3);
  kernels.standardise(z, lengths + 8 * size, z, 1, dimension, model.centre, model.scales);
  kernels.dotRows(last, points.start, points.bytes, z, size + 1, dimension);
  kernels.correlate(last, 0, 1, size + 1, lengths + 8 * size, lengths, model.profile);
  const corner = entry(factor, size, size);
  const least = Math.max(model.nugget / 2, 1e-14 * memory.f64[corner]);
  memory.f64[corner] += model.nugget;
  if (!kernels.appendRow(factor.start, factor.bytes, size, least)) return false;
  for (let k = 0; k < model.terms; k++) {
    const rest = (k === 0 ? 1 : point[k - 1] - 0.5) - kernels.dot(row(trend, k), last, size);
    memory.f64[entry(trend, k, size)] = rest / memory.f64[corner];
  }
  model.size++;
  return true;
}

/** A copy of the model's data and factor, with room for `capacity` points. */
export function enlarged(model: Model, capacity: number, machine: SearchMachine): Model {
  const { kernels } = machine;
  const { size, points, factor, trend } = model;
  const larger = { ...createModel(model, capacity, model.nugget, machine), size };
  kernels.copy(larger.scales, model.scales, points.bytes);
  kernels.copy(larger.points.start, points.start, size * points.bytes);
  kernels.copy(larger.lengths, model.lengths, size * 8);
  for (let i = 0; i < size; i++) kernels.copy(row(larger.factor, i), row(factor, i), 8 * (i + 1));
  for (let k = 0; k < model.terms; k++) kernels.copy(row(larger.trend, k), row(trend, k), 8 * size);
  return larger;
}

/** Points that do not span the space leave the trend open, and a ridge then picks the flattest. */
function factoriseTrend({ trend, trendFactor, terms, size }: Model, machine: SearchMachine): void {
  const { start, bytes } = trendFactor;
  const scale = machine.kernels.dot(trend.start, trend.start, terms > 0 ? size : 0);
  for (let ridge = 0; ; ridge = Math.max(100 * ridge, 1e-10 * scale)) {
    clear(start, terms * bytes, machine);
    machine.kernels.addGram(start, bytes, trend.start, trend.bytes, 8, terms, size, 1);
    addToDiagonal(trendFactor, terms, ridge, machine);
    if (machine.kernels.cholesky(start, bytes, terms, 1e-13 * scale)) return;
  }
}

/** Finds α and β for a value at each of the model's points, and gives eᵀe, the misfit of the trend. */
export function solve(model: Model, values: ArrayLike<number>, machine: SearchMachine): number {
  const { kernels, memory } = machine;
  const { size, terms, factor, trend, trendFactor, weights, coefficients } = model;
  memory.f64.set(values, weights >>> 3);
  kernels.solveLower(weights, factor.start, factor.bytes, size);
  factoriseTrend(model, machine);
  kernels.dotRows(coefficients, trend.start, trend.bytes, weights, terms, size);
  kernels.solveLower(coefficients, trendFactor.start, trendFactor.bytes, terms);
  kernels.solveUpper(coefficients, trendFactor.start, trendFactor.bytes, terms);
  for (let k = 0; k < terms; k++) {
    kernels.addScaled(weights, row(trend, k), -memory.f64[(coefficients >>> 3) + k], size);
  }
  const misfit = kernels.dot(weights, weights, size);
  kernels.solveUpper(weights, factor.start, factor.bytes, size);
  return misfit;
}

/** A model of all the `points`, which lasts as long as the memory that it is made in. */
export function modelOf(
  form: Form,
  points: readonly Float64Array[],
  nugget: number,
  machine: SearchMachine,
): Model {
  const model = createModel(form, points.length, nugget, machine);
  machine.memory.briefly(() =>
    factoriseSurely(model, storePoints(points, machine), points.length, machine),
  );
  return model;
}

/** Sees a block of queries, from number `first` on, with their covariances, which it may spoil. */
type BlockVisitor = (first: number, count: number, cross: Rows) => void;

/** The model's value at each of `count` rows of `queries`. */
export function predict(
  model: Model,
  queries: Rows,
  count: number,
  machine: SearchMachine,
  visit?: BlockVisitor,
): Float64Array {
  const { kernels, memory } = machine;
  const { size, dimension, points, terms, coefficients } = model;
  const profile = model.profile === PROFILE.definiteCubic ? PROFILE.cubic : model.profile;
  const means = new Float64Array(count);
  memory.briefly(() => {
    const most = Math.min(count, BLOCK);
    const z = memory.allocate(most * points.bytes);
    const lengths = memory.allocate(most * 8);
    const sums = memory.allocate(most * 8);
    const cross = createMatrix(most, size, machine);
    for (let first = 0; first < count; first += BLOCK) {
      const rows = Math.min(BLOCK, count - first);
      kernels.standardise(
        z,
        lengths,
        row(queries, first),
        rows,
        dimension,
        model.centre,
        model.scales,
      );
      if (first > 0) clear(cross.start, rows * cross.bytes, machine);
      kernels.addProduct(
        cross.start,
        cross.bytes,
        z,
        points.bytes,
        8,
        points.start,
        8,
        points.bytes,
        rows,
        size,
        dimension,
        1,
      );
      kernels.correlate(cross.start, cross.bytes, rows, size, lengths, model.lengths, profile);
      kernels.dotRows(sums, cross.start, cross.bytes, model.weights, rows, size);
      means.set(memory.numbers(sums, rows), first);
      visit?.(first, rows, cross);
    }
  });
  if (terms === 0) return means;
  const [level, ...slopes] = memory.numbers(coefficients, terms);
  const atOrigin = slopes.reduce((sum, slope) => sum - slope / 2, level);
  for (let i = 0; i < count; i++) {
    means[i] += atOrigin + kernels.dot(coefficients + 8, row(queries, i), terms - 1);
  }
  return means;
}

/** The lower triangle of R⁻¹, less the part that the trend takes if `restricted`. */
export function precision(model: Model, restricted: boolean, machine: SearchMachine): Rows {
  const { kernels, memory } = machine;
  const { size, terms, factor, trend, trendFactor } = model;
  const inverse = { start: memory.allocate(size * factor.bytes), bytes: factor.bytes };
  kernels.invert(inverse.start, factor.start, factor.bytes, size);
  if (!restricted) return inverse;
  const basis = createMatrix(terms, size, machine); // Qᵀ, then (L⁻ᵀQ)ᵀ
  for (let k = 0; k < terms; k++) {
    const weight = (j: number) => memory.f64[entry(trendFactor, k, j)];
    kernels.addScaled(row(basis, k), row(trend, k), 1 / weight(k), size);
    for (let j = 0; j < k; j++)
      kernels.addScaled(row(basis, k), row(basis, j), -weight(j) / weight(k), size);
  }
  for (let k = 0; k < terms; k++)
    kernels.solveUpper(row(basis, k), factor.start, factor.bytes, size);
  kernels.addGram(inverse.start, inverse.bytes, basis.start, 8, basis.bytes, size, terms, -1);
  return inverse;
}

/** Each value less what the model would predict for it from the other points. */
export function leaveOneOut(model: Model, machine: SearchMachine): Float64Array {
  const { memory } = machine;
  return memory.briefly(() => {
    const inverse = precision(model, true, machine);
    return memory
      .numbers(model.weights, model.size)
      .map((weight, a) => weight / memory.f64[entry(inverse, a, a)]);
  });
}
