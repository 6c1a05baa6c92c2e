import type { Kernels } from '../../core/context.js';
import type { Option } from '../variables.js';

/** Says what is wrong with a value. `path` leads from the variable to the part at fault. */
export interface Misfit {
  readonly path: string;
  readonly value: unknown;
  readonly problem: string;
}

/** One number of a point, as a table shows it. */
export interface Cell {
  /** Follows the variable's name: `[3]`, `.flour`, or nothing. */
  readonly path: string;
  readonly lower: number;
  readonly upper: number;
  readonly log?: boolean;
  /** For a choice, whose number is an index into these. */
  readonly choices?: readonly Option[];
}

/**
 * One variable in its three forms: the coordinates that methods search, the numbers that are
 * stored (the user's own, or a choice's index), and the value that the objective gets.
 */
export interface Codec {
  /** How many numbers it has. */
  readonly size: number;
  /** How many values it can take. */
  readonly levels: number;
  /** The KIND of its coordinates. */
  readonly kind: number;
  /** Whether it is one number that is its own coordinate. */
  readonly plain?: boolean;
  /** The bounds of its coordinates, of which a fixed variable has none. */
  range(kernels: Kernels): readonly [ArrayLike<number>, ArrayLike<number>];
  decode(point: Float64Array, from: number, x: Float64Array, to: number, kernels: Kernels): void;
  encode(x: Float64Array, from: number, point: Float64Array, to: number, kernels: Kernels): void;
  /** The number of its `index`th value, where `levels` is finite and above 1. */
  nth?(index: number): number;
  present(x: Float64Array, at: number, share: boolean): unknown;
  /** Writes a value's numbers, if it has the right form. */
  read(value: unknown, x: Float64Array, at: number): Misfit | undefined;
  /** Whether the numbers are allowed. `measured` ones may miss a step or a total a little. */
  check(x: Float64Array, at: number, measured: boolean): Misfit | undefined;
  cells(): Cell[];
}

export const clamp = (value: number, lower: number, upper: number): number =>
  Math.min(Math.max(value, lower), upper);

export function outside(
  path: string,
  value: number,
  lower: number,
  upper: number,
): Misfit | undefined {
  if (value >= lower && value <= upper) return undefined;
  const problem = `that variable is a number from ${lower} to ${upper}. Move the point inside, or widen the space.`;
  return { path, value, problem };
}

export function readNumber(
  path: string,
  value: unknown,
  x: Float64Array,
  at: number,
): Misfit | undefined {
  if (typeof value !== 'number') return { path, value, problem: 'it must be a number.' };
  x[at] = value;
  return undefined;
}
