// The cubic radial basis function with a linear tail. Its usual system is indefinite. Here it is
// solved as Kriging with a positive definite covariance that differs from r³ only by terms that the
// tail absorbs, so the interpolant is the same, and its factor grows by a row with each point.
import type { SearchMachine } from '../../core/context.js';
import { row } from '../population.js';
import { type Form, type Model, PROFILE, solve } from './model.js';

export function rbfForm(dimension: number): Form {
  return { profile: PROFILE.definiteCubic, dimension, terms: dimension + 1 };
}

/** Fits the weights and the tail to a value at each of the model's points. */
export function solveRbf(model: Model, values: ArrayLike<number>, machine: SearchMachine): void {
  const { kernels, memory } = machine;
  const { coefficients, points, lengths, weights } = model;
  solve(model, values, machine);
  // Predictions use r³ alone, so the rest of the covariance moves into the tail.
  for (let a = 0; a < model.size; a++) {
    const squared = memory.f64[(lengths >>> 3) + a];
    const pull = memory.f64[(weights >>> 3) + a] * Math.sqrt(squared);
    memory.f64[coefficients >>> 3] -= pull * squared;
    kernels.addScaled(coefficients + 8, row(points, a), 3 * pull, model.dimension);
  }
}
