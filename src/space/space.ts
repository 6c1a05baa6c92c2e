import type { Handle } from '../core/context.js';
import { count, type ErrorCode, invalid, isList } from '../core/errors.js';
import type { Memory } from '../kernels/memory.js';
import type { Bounds } from './box.js';

/** Up to here a loop copies a point sooner than the view that `set` needs can be made. */
const SHORT = 48;

/** Turns the user's points into the vectors that methods search, and back. */
export class Space {
  /** The length of the user's points. */
  readonly size: number;
  /** The bounds of the variables that are not fixed. */
  readonly searched: Bounds;
  /** Where those stand in the user's points; undefined when none is fixed. */
  private readonly free: Int32Array | undefined;

  constructor(readonly bounds: Bounds) {
    const { lower, upper } = bounds;
    this.size = lower.length;
    this.searched = bounds;
    if (lower.some((low, i) => low === upper[i])) {
      const free = Int32Array.from(lower.keys()).filter((i) => lower[i] < upper[i]);
      this.free = free;
      this.searched = {
        lower: Float64Array.from(free, (i) => lower[i]),
        upper: Float64Array.from(free, (i) => upper[i]),
      };
    }
  }

  /** Writes the user's point for the vector at `point` into `x`, from index `to`. */
  decode(
    point: Handle,
    memory: Memory,
    x: Float64Array = new Float64Array(this.size),
    to = 0,
  ): Float64Array {
    const { free, size } = this;
    const { f64 } = memory;
    const at = point >>> 3;
    if (free) {
      x.set(this.bounds.lower, to);
      for (let j = 0; j < free.length; j++) x[to + free[j]] = f64[at + j];
    } else if (size > SHORT) {
      x.set(f64.subarray(at, at + size), to);
    } else {
      for (let j = 0; j < size; j++) x[to + j] = f64[at + j];
    }
    return x;
  }

  encode(x: Float64Array, point: Handle, memory: Memory): void {
    memory.f64.set(this.free ? Float64Array.from(this.free, (i) => x[i]) : x, point >>> 3);
  }

  /** A copy of a point that the user gave as `option`, if it lies in the space. */
  check(option: string, x: unknown, code: ErrorCode): Float64Array {
    if (!isList(x) || x.length !== this.size) {
      throw invalid(option, x, `a point here is a list of ${count(this.size, 'number')}.`, code);
    }
    const { lower, upper } = this.bounds;
    return Float64Array.from(x, (value, i) => {
      if (typeof value === 'number' && value >= lower[i] && value <= upper[i]) return value;
      const problem = `that variable is a number from ${lower[i]} to ${upper[i]}. Move the point inside, or widen the space.`;
      throw invalid(`${option}[${i}]`, value, problem, code);
    });
  }
}
