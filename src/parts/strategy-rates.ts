// The default weights and learning rates of CMA-ES.
import type { Context } from '../core/context.js';

export interface Rates {
  /** By rank. The first `parents` sum to 1, and the rest are negative. */
  readonly weights: Float64Array; // w
  readonly weightSum: number;
  readonly parents: number; // μ
  readonly mass: number; // μ_eff
  readonly stepPath: number; // c_σ
  readonly stepRate: number; // c_σ / d_σ
  readonly shapePath: number; // c_c
  readonly rankOne: number; // c_1
  readonly rankMany: number; // c_μ
  /** Generations from one factorisation to the next. */
  readonly refreshEvery: number;
}

const sum = (values: Float64Array) => values.reduce((total, value) => total + value, 0);
const massOf = (weights: Float64Array) =>
  (sum(weights) * sum(weights)) / sum(weights.map((w) => w * w));

export function ratesOf(
  n: number,
  populationSize: number,
  form: string,
  { kernels }: Context,
): Rates {
  const raw = new Float64Array(populationSize).map((_, k) =>
    kernels.log((populationSize + 1) / (2 * k + 2)),
  );
  const parents = populationSize >>> 1;
  const [good, bad] = [raw.slice(0, parents), raw.slice(parents)];
  const mass = massOf(good);
  const speed = form === 'separable' ? (n + 2) / 3 : 1;
  const rankOne = (2 * speed) / ((n + 1.3) * (n + 1.3) + mass);
  const rankMany = Math.min(
    1 - rankOne,
    (2 * speed * (mass - 1.75 + 1 / mass)) / ((n + 2) * (n + 2) + mass),
  );
  const negative = Math.min(
    1 + rankOne / rankMany,
    1 + (2 * massOf(bad)) / (mass + 2),
    // Only a matrix can stop being positive definite.
    (1 - rankOne - rankMany) / ((form === 'full' ? n : 1) * rankMany),
  );
  const [goodScale, badScale] = [1 / sum(good), -negative / sum(bad)];
  const stepPath =
    form === 'limited' ? Math.min((2 * populationSize) / n, 0.5) : (mass + 2) / (n + mass + 3);
  const damping = 1 + stepPath + 2 * Math.max(0, Math.sqrt((mass - 1) / (n + 1)) - 1);
  return {
    weights: raw.map((weight, k) => weight * (k < parents ? goodScale : badScale)),
    weightSum: 1 - negative,
    parents,
    mass,
    stepPath,
    stepRate: stepPath / damping,
    shapePath: (4 + mass / n) / (n + 4 + (2 * mass) / n),
    rankOne,
    rankMany,
    refreshEvery: Math.max(1, Math.floor(0.5 / (n * (rankOne + rankMany)))),
  };
}
