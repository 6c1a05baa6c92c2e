// Exact hypervolume. `order` lists rows of values, each strictly below the reference point.
import { mark, release, scratch } from '../arena';
import { both, get, mul, set } from '../lanes';
import { copyOf, identity, rowAt, sortRows } from '../order';
import { covers } from './rank-tree';
import { COVERED, createStaircase, placeByX, Staircase } from './staircase';

function area(order: usize, count: i32, rows: usize, bytes: usize, reference: usize): f64 {
  let sum: f64 = 0;
  let top = get<f64>(reference, 1);
  for (let i = 0; i < count; i++) {
    const row = rowAt(rows, bytes, order, i);
    const y = min(top, get<f64>(row, 1));
    sum += (load<f64>(reference) - load<f64>(row)) * (top - y);
    top = y;
  }
  return sum;
}

function volume(order: usize, count: i32, rows: usize, bytes: usize, reference: usize): f64 {
  const places = scratch<i32>(count);
  const xs = placeByX(places, order, count, rows + 8, bytes, get<f64>(reference, 1));
  const stairs = createStaircase(xs, count, get<f64>(reference, 2));
  let sum: f64 = 0;
  for (let i = 0; i < count; i++) {
    const row = rowAt(rows, bytes, order, i);
    const gained = stairs.insert(get<i32>(places, i), get<f64>(row, 2));
    if (gained !== COVERED) sum += gained * (load<f64>(reference) - load<f64>(row));
  }
  return sum;
}

/**
 * What `point` covers and none of the listed rows does: its box, less the hypervolume of those rows
 * cut to that box, of which few stay non-dominated (While, Bradstreet and Barone, 2012).
 */
export function exclusive(
  point: usize,
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  reference: usize,
  size: i32,
): f64 {
  const marked = mark();
  const cutBytes = usize(size) << 3;
  const cuts = scratch<f64>((count + 1) * size);
  const last = cutBytes - 16;
  let end = cuts;
  let hidden = false;
  for (let i = count - 1; i >= 0 && !hidden; i--) {
    const row = rowAt(rows, bytes, order, i);
    // The first two and the last two numbers, which may overlap, settle most comparisons.
    const head = f64x2.pmax(v128.load(row), v128.load(point));
    const tail = f64x2.pmax(v128.load(row + last), v128.load(point + last));
    v128.store(end, head);
    for (let at: usize = 16; at < last; at += 16) {
      v128.store(end + at, f64x2.pmax(v128.load(row + at), v128.load(point + at)));
    }
    v128.store(end + last, tail);
    let other = cuts;
    for (; other < end; other += cutBytes) {
      if (exceeds(v128.load(other), v128.load(other + last), head, tail)) continue;
      if (size <= 4 || covers(other + 16, end + 16, size - 3)) break;
    }
    if (other < end) {
      // Rows that cover others drift to the front, where they are met sooner.
      if (other > cuts) swap(other, other - cutBytes, last);
      continue;
    }
    hidden = covers(end, point, size);
    const added = end;
    end = cuts;
    for (other = cuts; other < added; other += cutBytes) {
      const stays = exceeds(head, tail, v128.load(other), v128.load(other + last));
      if (!stays && covers(added, other, size)) continue;
      if (end < other) move(end, other, last);
      end += cutBytes;
    }
    if (end < added) move(end, added, last);
    end += cutBytes;
  }

  let share: f64 = 0;
  if (!hidden) {
    const kept = i32((end - cuts) / cutBytes);
    const keptOrder = scratch<i32>(kept);
    identity(keptOrder, kept);
    share = 1;
    for (let m = 0; m < size; m++) share *= get<f64>(reference, m) - get<f64>(point, m);
    share -= hypervolume(keptOrder, kept, cuts, cutBytes, reference, size);
  }
  release(marked);
  return max(share, 0);
}

/** Whether one row is above another in any of its first two and last two numbers. @inline */
function exceeds(head: v128, tail: v128, otherHead: v128, otherTail: v128): bool {
  return v128.any_true(v128.or(f64x2.gt(head, otherHead), f64x2.gt(tail, otherTail)));
}

/** `last` is the offset of a row's last two numbers. @inline */
function move(to: usize, from: usize, last: usize): void {
  for (let at: usize = 0; at < last; at += 16) v128.store(to + at, v128.load(from + at));
  v128.store(to + last, v128.load(from + last));
}

/** @inline */
function swap(a: usize, b: usize, last: usize): void {
  const aTail = v128.load(a + last);
  const bTail = v128.load(b + last);
  for (let at: usize = 0; at < last; at += 16) {
    const moved = v128.load(a + at);
    v128.store(a + at, v128.load(b + at));
    v128.store(b + at, moved);
  }
  v128.store(a + last, bTail);
  v128.store(b + last, aTail);
}

/** Sweeps along the first value. Each point adds what is new in the others, to the far end. */
function sliced(
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  reference: usize,
  size: i32,
): f64 {
  const seen = scratch<i32>(count);
  let sum: f64 = 0;
  for (let i = 0, live = 0; i < count; i++) {
    const row = rowAt(rows, bytes, order, i);
    const gained = exclusive(row + 8, seen, live, rows + 8, bytes, reference + 8, size - 1);
    if (gained === 0) continue;
    sum += gained * (load<f64>(reference) - load<f64>(row));
    const before = live;
    live = 0;
    for (let k = 0; k < before; k++) {
      set<i32>(seen, live, get<i32>(seen, k));
      live += i32(!covers(row + 8, rowAt(rows, bytes, seen, k) + 8, size - 1));
    }
    set<i32>(seen, live++, get<i32>(order, i));
  }
  return sum;
}

/** Up to this many rows, inclusion and exclusion costs less than sorting them. */
const FEW = 6;
/** For each subset of those rows, the product so far of its common box's sides, and its next side. */
const SUBSETS = memory.data(16 << FEW, 16);

function byInclusion(
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  reference: usize,
  size: i32,
): f64 {
  const end = usize(8) << count;
  const sides = SUBSETS + (8 << FEW);
  for (let subset = 0; subset < 1 << count; subset++)
    set<f64>(SUBSETS, subset, f64((popcnt(subset) & 1) * 2 - 1));
  for (let m = 0; m < size; m++) {
    const far = get<f64>(reference, m);
    v128.store(sides, f64x2(Infinity, far - get<f64>(rowAt(rows, bytes, order, 0), m)));
    v128.store(SUBSETS, mul(v128.load(SUBSETS), v128.load(sides)));
    for (let i = 1, half: usize = 16; half < end; i++, half <<= 1) {
      const own = both(far - get<f64>(rowAt(rows, bytes, order, i), m));
      for (let at: usize = 0; at < half; at += 16) {
        const side = f64x2.pmin(v128.load(sides + at), own);
        v128.store(sides + half + at, side);
        v128.store(SUBSETS + half + at, mul(v128.load(SUBSETS + half + at), side));
      }
    }
  }
  let sum: f64 = 0;
  for (let at: usize = 8; at < end; at += 8) sum += load<f64>(SUBSETS + at);
  return sum;
}

/** For two or more objectives. May reorder `order`. */
export function hypervolume(
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  reference: usize,
  objectives: i32,
): f64 {
  if (count === 0) return 0;
  if (count <= FEW && objectives > 2)
    return byInclusion(order, count, rows, bytes, reference, objectives);
  const marked = mark();
  sortRows(order, count, rows, bytes, objectives);
  let sum: f64;
  if (objectives === 2) sum = area(order, count, rows, bytes, reference);
  else if (objectives === 3) sum = volume(order, count, rows, bytes, reference);
  else sum = sliced(order, count, rows, bytes, reference, objectives);
  release(marked);
  return sum;
}

/** `owner` loses what (place, y) adds to the region covered twice, through the remaining `depth`. @inline */
function charge(shares: usize, owner: i32, twice: Staircase, place: i32, y: f64, depth: f64): void {
  const lost = twice.insert(place, y);
  if (lost !== COVERED) set<f64>(shares, owner, get<f64>(shares, owner) - lost * depth);
}

/**
 * Two or three objectives, in n log n. One staircase bounds what is covered and another what is
 * covered twice. A point owns what it adds to the first, until that joins the second.
 */
function sweepShares(
  out: usize,
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  reference: usize,
  objectives: i32,
): void {
  const plane = usize(objectives - 2) << 3;
  sortRows(order, count, rows, bytes, objectives);
  const places = scratch<i32>(count);
  const xs = placeByX(places, order, count, rows + plane, bytes, load<f64>(reference + plane));
  const once = createStaircase(xs, count, load<f64>(reference + plane, 8));
  const twice = createStaircase(xs, count, load<f64>(reference + plane, 8));
  const shares = scratch<f64>(count + 1);
  for (let i = 0; i < count; i++) {
    const row = rowAt(rows, bytes, order, i);
    const depth = plane ? load<f64>(reference) - load<f64>(row) : 1;
    const place = get<i32>(places, i);
    const y = load<f64>(row + plane, 8);
    const left = once.stepBefore(place);
    set<f64>(shares, place, 0);
    if (left > 0) charge(shares, left, twice, place, max(y, once.y(left)), depth);
    if (once.y(left) <= y) continue;
    for (let right = once.next(left); right !== once.end; right = once.next(right)) {
      charge(shares, right, twice, right, max(y, once.y(right)), depth);
      if (once.y(right) < y) break;
    }
    set<f64>(shares, place, once.insert(place, y) * depth);
  }
  for (let i = 0; i < count; i++) {
    set<f64>(out, get<i32>(order, i), max(get<f64>(shares, get<i32>(places, i)), 0));
  }
}

/** Writes to `out`, by row, the hypervolume that would be lost without that row alone. */
export function contributions(
  out: usize,
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  reference: usize,
  objectives: i32,
): void {
  const marked = mark();
  const others = copyOf(order, count);
  if (objectives <= 3) {
    sweepShares(out, others, count, rows, bytes, reference, objectives);
  } else {
    // `others` holds every row but the i-th, which takes its place back on the next turn.
    for (let i = 0; i < count; i++) {
      set<i32>(others, i, get<i32>(order, count - 1));
      const point = rowAt(rows, bytes, order, i);
      set<f64>(
        out,
        get<i32>(order, i),
        exclusive(point, others, count - 1, rows, bytes, reference, objectives),
      );
      set<i32>(others, i, get<i32>(order, i));
    }
  }
  release(marked);
}
