import { KIND } from '../../core/context.js';
import { count, isList } from '../../core/errors.js';
import type { Bounds } from '../layout.js';
import { type Codec, outside, readNumber } from './codec.js';

/** Up to here a loop copies a point sooner than the view that `set` needs can be made. */
const SHORT = 48;

/** Real numbers that are their own coordinates. */
export function vectorCodec({ lower, upper }: Bounds): Codec {
  const size = lower.length;
  const someFixed = lower.some((low, i) => low === upper[i]);
  const free = someFixed && Int32Array.from(lower.keys()).filter((i) => lower[i] < upper[i]);
  const searched = (numbers: Float64Array) =>
    free ? Float64Array.from(free, (i) => numbers[i]) : numbers;
  return {
    size,
    levels: free && free.length === 0 ? 1 : Number.POSITIVE_INFINITY,
    kind: KIND.real,
    range: () => [searched(lower), searched(upper)],
    decode(point, from, x, to) {
      if (free) {
        x.set(lower, to);
        for (let j = 0; j < free.length; j++) x[to + free[j]] = point[from + j];
      } else if (size > SHORT) {
        x.set(point.subarray(from, from + size), to);
      } else {
        for (let j = 0; j < size; j++) x[to + j] = point[from + j];
      }
    },
    encode: (x, from, point, to) => point.set(searched(x.subarray(from, from + size)), to),
    present: (x, at, share) => (share ? x.subarray(at, at + size) : x.slice(at, at + size)),
    read(value, x, at) {
      if (!isList(value) || value.length !== size) {
        return { path: '', value, problem: `it must be a list of ${count(size, 'number')}.` };
      }
      const i = Array.prototype.findIndex.call(value, (item) => typeof item !== 'number');
      if (i >= 0) return readNumber(`[${i}]`, value[i], x, at);
      x.set(value as ArrayLike<number>, at);
      return undefined;
    },
    check(x, at) {
      for (let i = 0; i < size; i++) {
        const value = x[at + i];
        if (!(value >= lower[i] && value <= upper[i])) {
          return outside(`[${i}]`, value, lower[i], upper[i]);
        }
      }
      return undefined;
    },
    cells: () => Array.from(lower, (low, i) => ({ path: `[${i}]`, lower: low, upper: upper[i] })),
  };
}
