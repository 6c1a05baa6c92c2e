import type { Context } from '../core/context.js';

/** The running sums of a list of weights. */
export type Wheel = Float64Array;

export function createWheel(weights: ArrayLike<number>): Wheel {
  const wheel = new Float64Array(weights);
  for (let i = 1; i < wheel.length; i++) wheel[i] += wheel[i - 1];
  return wheel;
}

/** An index, drawn in proportion to its weight. */
export function spin(wheel: Wheel, { kernels }: Context): number {
  const ball = kernels.uniform() * wheel[wheel.length - 1];
  let low = 0;
  let high = wheel.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (wheel[middle] > ball) high = middle;
    else low = middle + 1;
  }
  return low;
}
