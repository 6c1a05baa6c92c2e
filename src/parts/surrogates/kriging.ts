// Kriging: a trend plus a Gaussian process with a length scale for each variable.
import type { Rows } from '../../core/algorithm.js';
import type { SearchMachine } from '../../core/context.js';
import { row } from '../population.js';
import { descend } from './descent.js';
import { createMatrix, entry, storePoints } from './matrices.js';
import {
  covariances,
  createModel,
  factorise,
  factoriseSurely,
  type Model,
  PROFILE,
  precision,
  predict,
  solve,
  trendTerm,
} from './model.js';

/** ln 100: length scales lie between a hundredth of the range and a hundred times it. */
const WIDEST = 4.605170185988092;

export interface Data {
  readonly points: Rows;
  readonly values: Float64Array;
}

export function setLengthScales(
  model: Model,
  logs: ArrayLike<number>,
  { kernels, memory }: SearchMachine,
): void {
  for (let j = 0; j < model.dimension; j++)
    memory.f64[(model.scales >>> 3) + j] = kernels.exp(-logs[j]);
}

/** With more than a constant trend, the likelihood is the restricted one. */
const isRestricted = ({ terms }: Model) => terms > 1;

const freedom = (model: Model) => Math.max(model.size - (isRestricted(model) ? model.terms : 0), 1);

/** Fits the weights, and gives the most likely variance, σ². */
export function solveKriging(
  model: Model,
  values: ArrayLike<number>,
  machine: SearchMachine,
): number {
  return Math.max(solve(model, values, machine) / freedom(model), 1e-200);
}

/** N: minus the log likelihood of a solved model at its most likely `variance`, less a constant. */
export function unlikelihood(model: Model, variance: number, { kernels }: SearchMachine): number {
  const { factor, trendFactor, size, terms } = model;
  return (
    (freedom(model) / 2) * kernels.log(variance) +
    kernels.logDiagonal(factor.start, factor.bytes, size) +
    kernels.logDiagonal(trendFactor.start, trendFactor.bytes, isRestricted(model) ? terms : 0)
  );
}

/** The gradient of minus the log likelihood at that `variance`: in each ln ℓ, and last in ln η. */
export function likelihoodGradient(
  model: Model,
  variance: number,
  machine: SearchMachine,
): Float64Array {
  const { kernels, memory } = machine;
  const { size, dimension, points } = model;
  const gradient = new Float64Array(dimension + 1);
  memory.briefly(() => {
    const w = precision(model, isRestricted(model), machine); // W = R⁻¹ − ααᵀ/σ²
    for (let a = 0; a < size; a++) {
      kernels.addScaled(
        row(w, a),
        model.weights,
        -memory.f64[(model.weights >>> 3) + a] / variance,
        a + 1,
      );
      gradient[dimension] += (model.nugget / 2) * memory.f64[entry(w, a, a)];
    }
    const slopes = { start: memory.allocate(size * w.bytes), bytes: w.bytes };
    const profile = model.profile === PROFILE.matern52 ? PROFILE.maternSlope : PROFILE.gaussian;
    covariances(slopes, model, profile, machine);
    kernels.multiplyEntries(w.start, slopes.start, w.bytes, size);
    kernels.mirror(w.start, w.bytes, size);
    kernels.balanceRows(w.start, w.bytes, size);
    const pulls = createMatrix(size, dimension, machine);
    kernels.addProduct(
      pulls.start,
      pulls.bytes,
      w.start,
      w.bytes,
      8,
      points.start,
      points.bytes,
      8,
      size,
      dimension,
      size,
      1,
    );
    const { f64 } = memory;
    for (let a = 0; a < size; a++) {
      const z = entry(points, a, 0);
      const pull = entry(pulls, a, 0);
      for (let j = 0; j < dimension; j++) gradient[j] -= f64[z + j] * f64[pull + j];
    }
  });
  return gradient;
}

/**
 * Moves `logs`, the logarithms of the length scales, towards the most likely in up to `calls`
 * evaluations of the likelihood. The model is left fitted there, and its variance is returned.
 */
export function fitKriging(
  model: Model,
  { points, values }: Data,
  logs: Float64Array,
  calls: number,
  machine: SearchMachine,
): number {
  const objective = (trial: Float64Array, gradient: Float64Array) => {
    setLengthScales(model, trial, machine);
    if (!factorise(model, points, values.length, machine)) return Number.POSITIVE_INFINITY;
    const variance = solveKriging(model, values, machine);
    gradient.set(likelihoodGradient(model, variance, machine).subarray(0, -1));
    return unlikelihood(model, variance, machine);
  };
  const lower = logs.map(() => -WIDEST);
  const upper = logs.map(() => WIDEST);
  if (calls > 0) descend(objective, logs, { lower, upper, calls, reach: 1, tolerance: 1e-3 });
  setLengthScales(model, logs, machine);
  factoriseSurely(model, points, values.length, machine);
  return solveKriging(model, values, machine);
}

/** Length scales to start a fit from: about the distance between two random points. */
export function firstLengthScales(dimension: number, { kernels }: SearchMachine): Float64Array {
  return new Float64Array(dimension).fill(kernels.log(dimension / 6) / 2);
}

/** The mean at each query, and the deviation of the noise-free value there. */
export function predictWithDeviation(
  model: Model,
  variance: number,
  queries: Rows,
  count: number,
  machine: SearchMachine,
): { mean: Float64Array; deviation: Float64Array } {
  const { kernels, memory } = machine;
  const { size, terms, factor, trend, trendFactor } = model;
  const deviation = new Float64Array(count);
  const mean = predict(model, queries, count, machine, (first, rows, cross) => {
    kernels.solveRows(cross.start, cross.bytes, rows, factor.start, factor.bytes, size);
    const doubt = memory.allocate(terms * 8); // T⁻ᵀ(Gᵀv − h), from the uncertainty in β
    for (let i = 0; i < rows; i++) {
      const v = row(cross, i);
      kernels.dotRows(doubt, trend.start, trend.bytes, v, terms, size);
      for (let k = 0; k < terms; k++)
        memory.f64[(doubt >>> 3) + k] -= trendTerm(queries, first + i, k, machine);
      kernels.solveLower(doubt, trendFactor.start, trendFactor.bytes, terms);
      const share = 1 - kernels.dot(v, v, size) + kernels.dot(doubt, doubt, terms);
      deviation[first + i] = Math.sqrt(variance * Math.max(share, 0));
    }
  });
  return { mean, deviation };
}

/** The usual form: a constant trend, a Gaussian covariance, and length scales fitted from `logs`. */
export function ordinaryKriging(
  points: readonly Float64Array[],
  values: Float64Array,
  logs: Float64Array,
  machine: SearchMachine,
): Model {
  const form = { profile: PROFILE.gaussian, dimension: logs.length, terms: 1 };
  const model = createModel(form, points.length, 1e-8, machine);
  // A fit that starts where no two points are correlated, or all are, has no slope to follow.
  const usual = firstLengthScales(logs.length, machine);
  for (let j = 0; j < logs.length; j++)
    logs[j] = Math.min(Math.max(logs[j], usual[j] - 1), usual[j] + 2);
  fitKriging(model, { points: storePoints(points, machine), values }, logs, 20, machine);
  return model;
}
