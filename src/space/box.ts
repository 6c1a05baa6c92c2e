import { wholeNumber } from '../core/checks.js';
import { invalid, isList } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';

/** `size` real variables that share their bounds. */
export interface BoxSpace {
  readonly kind: 'box';
  readonly size: number;
  readonly lower: number;
  readonly upper: number;
}

/** A box, or one `[lower, upper]` for each variable. Bounds are inclusive. */
export type SpaceInput = BoxSpace | readonly (readonly number[])[];

export interface Bounds {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

/** `size` real variables, each from `lower` to `upper` inclusive. */
export function box(size: number, lower: number, upper: number): BoxSpace {
  wholeNumber('The size of the box in space', size, 1, LIMITS.variables);
  checkRange('The range of the box in space', [lower, upper]);
  return { kind: 'box', size, lower, upper };
}

function checkRange(option: string, range: unknown): asserts range is readonly [number, number] {
  if (!isList(range) || range.length !== 2) {
    throw invalid(option, range, 'each variable needs a pair [lower, upper], such as [0, 1].');
  }
  const { 0: lower, 1: upper } = range;
  if (
    typeof lower !== 'number' ||
    typeof upper !== 'number' ||
    ![lower, upper].every(Number.isFinite)
  ) {
    throw invalid(
      option,
      range,
      'both bounds must be finite numbers. Give the widest range that makes sense.',
    );
  }
  if (lower > upper) {
    throw invalid(option, range, `the lower bound must come first. Use [${upper}, ${lower}].`);
  }
  if (Math.max(-lower, upper) > LIMITS.bound) {
    const problem = `the limit on bounds is ±${LIMITS.bound}. Give the widest range that makes sense.`;
    throw invalid(option, range, problem, 'limit');
  }
}

function isBox(space: unknown): space is BoxSpace {
  return typeof space === 'object' && space !== null && 'kind' in space && space.kind === 'box';
}

/** Checks the `space` option, and copies its bounds. */
export function boundsOf(space: unknown): Bounds {
  if (isBox(space)) {
    const { size, lower, upper } = box(space.size, space.lower, space.upper);
    return { lower: new Float64Array(size).fill(lower), upper: new Float64Array(size).fill(upper) };
  }
  if (!Array.isArray(space) || space.length === 0) {
    const problem = 'it must be box(size, lower, upper) or a list of [lower, upper] pairs.';
    throw invalid('space', space, problem);
  }
  const size = wholeNumber('The length of space', space.length, 1, LIMITS.variables);
  const bounds = { lower: new Float64Array(size), upper: new Float64Array(size) };
  for (let i = 0; i < size; i++) {
    const range: unknown = space[i];
    checkRange(`space[${i}]`, range);
    bounds.lower[i] = range[0];
    bounds.upper[i] = range[1];
  }
  return bounds;
}
