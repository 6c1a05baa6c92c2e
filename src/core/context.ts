import { binary, type Exports } from '../kernels/generated/search.js';
import { loader, type Machine } from '../kernels/load.js';
import type { Handle, Memory } from '../kernels/memory.js';

export type { Handle };
export type Kernels = Exports;
export type SearchMachine = Machine<Kernels>;

export const createMachine = /* @__PURE__ */ loader<Kernels>(binary);

/**
 * How the study reads a coordinate. It rounds a `whole` or a `choice` to the nearest whole number,
 * so their bounds lie half a step outside the first and last value. Choices have no order.
 */
export const KIND = { real: 0, whole: 1, choice: 2 } as const;

/** The coordinates that methods search. */
export interface Region {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  /** One KIND for each coordinate. */
  readonly kinds: Uint8Array;
}

/** A region in kernel memory. A plain real variable is its own coordinate, in the user's units. */
export interface Box extends Region {
  /** The same bounds, as kernels read them. */
  readonly handle: Handle;
  readonly dimension: number;
  /** A point takes this many bytes: its numbers, padded with a zero to whole SIMD vectors. */
  readonly rowBytes: number;
}

export function createBox({ lower, upper, kinds }: Region, memory: Memory): Box {
  const dimension = lower.length;
  const rowBytes = Math.ceil(dimension / 2) * 16;
  const handle = memory.allocate(16 + 2 * rowBytes);
  memory.i32[handle >>> 2] = dimension;
  memory.f64.set(lower, (handle + 16) >>> 3);
  memory.f64.set(upper, (handle + 16 + rowBytes) >>> 3);
  return { handle, dimension, rowBytes, lower, upper, kinds };
}

/** What a method may know of the problem before it starts. */
export interface Shape {
  readonly dimension: number;
  /** How many of the coordinates are rounded. */
  readonly discrete: number;
  readonly objectives: number;
  /** The length of an outcome's `constraints`. */
  readonly constraints: number;
  /** A guide for schedules. Points that are answered free, or a raised budget, take a method past it. */
  readonly budget: number;
  /** Whether the same point can give different values. */
  readonly noisy: boolean;
  /** How many evaluations are meant to be in flight at once. */
  readonly parallel: number;
  /** Whether the objective takes many points at once. */
  readonly batched: boolean;
}

/** All that a method can reach. Random numbers come from `kernels`. */
export interface Context extends SearchMachine, Shape {
  readonly box: Box;
}
