// Rising maps of a model's values, which can make a steep or a pointed function nearly quadratic.
import type { SearchMachine } from '../../core/context.js';
import { dot } from './descent.js';

/** t = ((1 + s/δ)^λ − 1)/λ, where s is a value's height above the lowest, over the median height. */
export interface Warp {
  power: number; // λ
  offset: number; // δ
}

const LEAST_OFFSET = 1 / 16;

/** Finite values, each with its s. */
export interface Heights {
  readonly heights: Float64Array;
  /** How many of them, from the first, set the targets' scale. */
  readonly core: number;
  of(value: number): number;
  back(height: number): number;
}

export interface Warped {
  readonly targets: Float64Array;
  /** Σ ln dt/ds, which makes the likelihoods of different warps comparable. */
  readonly logSlope: number;
  /** The target that any value would have, and the way back. Below the lowest they are straight. */
  targetOf(value: number): number;
  valueAt(target: number): number;
}

export function heightsOf(values: Float64Array, core: number): Heights {
  // Halved, so that no difference overflows.
  const sorted = values.slice().sort();
  const lowest = sorted[0] / 2;
  const middle = sorted.find((value, a) => a >= values.length >> 1 && value / 2 > lowest);
  const unit = middle === undefined ? Math.abs(lowest) || 1 : middle / 2 - lowest;
  const of = (value: number) => Math.min(Math.max((value / 2 - lowest) / unit, -1e50), 1e50);
  return { heights: values.map(of), of, core, back: (height) => 2 * (lowest + height * unit) };
}

export function applyWarp(
  { heights, of, back, core }: Heights,
  { power, offset }: Warp,
  { kernels }: SearchMachine,
): Warped {
  let logSlope = 0;
  const bend = (height: number) => {
    if (power === 1 || height <= 0) return height;
    const log = kernels.log(1 + height / offset);
    logSlope += (power - 1) * log;
    return offset * (power === 0 ? log : (kernels.exp(power * log) - 1) / power);
  };
  const targets = heights.map(bend);
  const sizeOf = (count: number) => Math.sqrt(dot(targets.subarray(0, count), targets) / count);
  const size = Math.max(sizeOf(core), 1e-7 * sizeOf(targets.length)) || 1;
  for (let a = 0; a < targets.length; a++) targets[a] /= size;
  return {
    targets,
    logSlope: logSlope - targets.length * kernels.log(size),
    targetOf: (value) => bend(of(value)) / size,
    valueAt(target) {
      const bent = target * size;
      if (power === 1 || bent <= 0) return back(bent);
      const log = power === 0 ? bent / offset : kernels.log(1 + (power * bent) / offset) / power;
      return back(offset * (kernels.exp(Math.min(log, 200)) - 1));
    },
  };
}

/** The warps one step from this one. */
export function neighbours({ power, offset }: Warp): Warp[] {
  const near = [
    { power: power - 0.125, offset },
    { power: power + 0.125, offset },
    ...(power === 1
      ? []
      : [
          { power, offset: offset / 2 },
          { power, offset: offset * 2 },
        ]),
  ];
  return near.filter(
    (warp) => warp.power >= 0 && warp.power <= 2 && warp.offset >= LEAST_OFFSET && warp.offset <= 4,
  );
}
