import type { Context } from '../core/context.js';

/** A longer walk is drawn as one of this many steps; its scaled position has all but the same law. */
const LONGEST_WALK = 1024;
/** Past each share of the iterations, the window shrinks by this factor times that share. */
const SHRINKING = [
  { past: 0.95, factor: 1e6 },
  { past: 0.9, factor: 1e5 },
  { past: 0.75, factor: 1e4 },
  { past: 0.5, factor: 1e3 },
  { past: 0.1, factor: 1e2 },
];

/**
 * Draws the walks of iteration t of T for `walkAround`, and gives its shrinking ratio I.
 * `iteration` counts from 1, and each costs `cost` evaluations of the budget.
 */
export function beginWalks(iteration: number, cost: number, { kernels, budget }: Context): number {
  const iterations = Math.max(iteration, Math.ceil(budget / cost));
  const steps = Math.min(iterations, LONGEST_WALK);
  kernels.drawWalks(steps, Math.floor(((iteration - 1) * steps) / iterations));
  const share = iteration / iterations;
  return 1 + share * (SHRINKING.find(({ past }) => share > past)?.factor ?? 0);
}
