import type { Context, Handle } from '../core/context.js';

/** The new value of variable `j`, which is now `x`. */
export type Rule = (j: number, x: number) => number;

export function variable(point: Handle, j: number, { memory }: Context): number {
  return memory.f64[(point >>> 3) + j];
}

export function setVariable(point: Handle, j: number, value: number, { memory }: Context): void {
  memory.f64[(point >>> 3) + j] = value;
}

export function clamped(value: number, j: number, { box }: Context): number {
  return Math.min(Math.max(value, box.lower[j]), box.upper[j]);
}

function apply(point: Handle, j: number, rule: Rule, context: Context): void {
  setVariable(point, j, clamped(rule(j, variable(point, j, context)), j, context), context);
}

/**
 * Applies `rule` to one random variable of `point`, and to each other with probability `chance`,
 * then clamps. It jumps from one chosen variable to the next, so the rest cost nothing.
 */
export function changeSome(point: Handle, chance: number, rule: Rule, context: Context): void {
  const { kernels, dimension } = context;
  const certain = kernels.below(dimension);
  apply(point, certain, rule, context);
  for (let j = kernels.gap(chance); j < dimension; j += 1 + kernels.gap(chance)) {
    if (j !== certain) apply(point, j, rule, context);
  }
}

/** Two different numbers below `size`. */
export function distinctPair(size: number, { kernels }: Context): [number, number] {
  const first = kernels.below(size);
  return [first, (first + 1 + kernels.below(size - 1)) % size];
}
