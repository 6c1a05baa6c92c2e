import { binary, type Exports } from '../kernels/generated/search.js';
import { loader, type Machine } from '../kernels/load.js';
import type { Handle, Memory } from '../kernels/memory.js';

export type { Handle };
export type Kernels = Exports;
export type SearchMachine = Machine<Kernels>;

export const createMachine = /* @__PURE__ */ loader<Kernels>(binary);

/** The region that a method searches: the free variables, in the user's coordinates. */
export interface Box {
  /** The same bounds, as kernels read them. */
  readonly handle: Handle;
  readonly dimension: number;
  /** A point takes this many bytes: its numbers, padded with a zero to whole SIMD vectors. */
  readonly rowBytes: number;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

export function createBox(lower: Float64Array, upper: Float64Array, memory: Memory): Box {
  const dimension = lower.length;
  const rowBytes = Math.ceil(dimension / 2) * 16;
  const handle = memory.allocate(16 + 2 * rowBytes);
  memory.i32[handle >>> 2] = dimension;
  memory.f64.set(lower, (handle + 16) >>> 3);
  memory.f64.set(upper, (handle + 16 + rowBytes) >>> 3);
  return { handle, dimension, rowBytes, lower, upper };
}

/** What a method may know of the problem before it starts. */
export interface Shape {
  readonly dimension: number;
  readonly objectives: number;
  readonly budget: number;
  /** Whether the objective takes many points at once. */
  readonly batched: boolean;
}

/** All that a method can reach. Random numbers come from `kernels`. */
export interface Context extends SearchMachine, Shape {
  readonly box: Box;
}
