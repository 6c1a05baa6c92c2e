import { mark, release, scratch } from '../arena';
import { get, set } from '../lanes';
import { identity, rowAt, sortRows } from '../order';

/** Levels of the 64-way bit tree, enough for 16 million points. */
const LEVELS = 4;

export const COVERED: f64 = -1;

/**
 * The outline of the region that some points cover in a plane, lower being better.
 * Every point has a place, from 1, in the order of x. Place 0 and place `end` are sentinels.
 * @unmanaged
 */
export class Staircase {
  end: i32;
  /** By place. `xs[end]` and `ys[0]` are the reference point. */
  xs: usize;
  ys: usize;
  /** The next step to the right of each step. */
  nexts: usize;
  /** The addresses of the tree's levels. A set bit marks a step, or a word below that has one. */
  levels: usize;

  /** @inline */
  y(place: i32): f64 {
    return get<f64>(this.ys, place);
  }

  /** @inline */
  next(place: i32): i32 {
    return get<i32>(this.nexts, place);
  }

  /** @inline */
  word(level: i32, bit: i32): usize {
    return usize(get<u32>(this.levels, level)) + (usize(bit >> 6) << 3);
  }

  /** The last step at or before `place`. @inline */
  stepBefore(place: i32): i32 {
    let level = 0;
    let bits = load<u64>(this.word(0, place)) << u64(63 - (place & 63));
    while (bits === 0) {
      place = (place >> 6) - 1;
      bits = load<u64>(this.word(++level, place)) << u64(63 - (place & 63));
    }
    place -= i32(clz(bits));
    while (level > 0)
      place = (place << 6) + 63 - i32(clz(load<u64>(this.word(--level, place << 6))));
    return place;
  }

  /** @inline */
  flag(place: i32): void {
    for (let level = 0; level < LEVELS; level++, place >>= 6) {
      const at = this.word(level, place);
      const before = load<u64>(at);
      store<u64>(at, before | (u64(1) << u64(place)));
      if (before !== 0) break;
    }
  }

  /** @inline */
  unflag(place: i32): void {
    for (let level = 0; level < LEVELS; level++, place >>= 6) {
      const at = this.word(level, place);
      store<u64>(at, load<u64>(at) & ~(u64(1) << u64(place)));
      if (load<u64>(at) !== 0) break;
    }
  }

  /** Adds the point (xs[place], y). Gives the area gained, or COVERED if nothing changed. */
  insert(place: i32, y: f64): f64 {
    const left = this.stepBefore(place);
    let height = this.y(left);
    if (left > 0 && height <= y) return COVERED;
    let area: f64 = 0;
    let from = place;
    let right = this.next(left);
    for (;;) {
      area += (get<f64>(this.xs, right) - get<f64>(this.xs, from)) * (height - y);
      if (right === this.end || this.y(right) < y) break;
      height = this.y(right);
      this.unflag(right);
      from = right;
      right = this.next(right);
    }
    set<i32>(this.nexts, left, place);
    set<i32>(this.nexts, place, right);
    set<f64>(this.ys, place, y);
    this.flag(place);
    return area;
  }
}

/** An empty staircase in scratch, for `count` places whose x are `xs`. */
export function createStaircase(xs: usize, count: i32, top: f64): Staircase {
  const stairs = changetype<Staircase>(scratch<u8>(i32(offsetof<Staircase>())));
  stairs.end = count + 1;
  stairs.xs = xs;
  stairs.ys = scratch<f64>(count + 2);
  stairs.nexts = scratch<i32>(count + 2);
  stairs.levels = scratch<u32>(LEVELS);
  for (let level = 0, words = count; level < LEVELS; level++) {
    words = (words >> 6) + 1;
    const bits = scratch<u64>(words);
    for (let i = 0; i < words; i++) set<u64>(bits, i, 0);
    set<u32>(stairs.levels, level, u32(bits));
  }
  set<f64>(stairs.ys, 0, top);
  set<i32>(stairs.nexts, 0, stairs.end);
  stairs.flag(0);
  return stairs;
}

/**
 * Writes to `places` where each entry of `order` stands among them by (x, y), the first two numbers
 * of its row. Gives the x of every place, ending with `right`, in scratch.
 */
export function placeByX(
  places: usize,
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  right: f64,
): usize {
  const xs = scratch<f64>(count + 2);
  const marked = mark();
  const pairs = scratch<v128>(count);
  const byX = scratch<i32>(count);
  for (let i = 0; i < count; i++) {
    v128.store(pairs + (usize(i) << 4), v128.load(rowAt(rows, bytes, order, i)));
  }
  identity(byX, count);
  sortRows(byX, count, pairs, 16, 2);
  for (let i = 0; i < count; i++) {
    set<i32>(places, get<i32>(byX, i), i + 1);
    set<f64>(xs, i + 1, load<f64>(rowAt(pairs, 16, byX, i)));
  }
  set<f64>(xs, count + 1, right);
  release(marked);
  return xs;
}
