// Orders of rows, as arrays of i32 row numbers.
import { mark, release, scratch } from './arena';
import { both, get, set } from './lanes';
import { below } from './random';

export function identity(order: usize, count: i32): void {
  for (let i = 0; i < count; i++) set<i32>(order, i, i);
}

export function shuffle(order: usize, count: i32): void {
  for (let i = count - 1; i > 0; i--) {
    const j = below(i + 1);
    const moved = get<i32>(order, j);
    set<i32>(order, j, get<i32>(order, i));
    set<i32>(order, i, moved);
  }
}

/** The address of row `order[i]`. @inline */
export function rowAt(rows: usize, bytes: usize, order: usize, i: i32): usize {
  return rows + usize(get<i32>(order, i)) * bytes;
}

/** Whether the first `keys` numbers at `a` come strictly before those at `b`. @inline */
export function precedes(a: usize, b: usize, keys: i32): bool {
  let k = 0;
  while (k < keys - 1 && get<f64>(a, k) === get<f64>(b, k)) k++;
  return get<f64>(a, k) < get<f64>(b, k);
}

/** Runs up to this long are left to the insertion sort. */
const SHORT_RUN = 12;
/** An order with up to this many rows out of place, as after one generation, is left to it too. */
const FEW_STRAYS = 3;

/** Gives up, with false, once it has moved more than `strays` rows. */
function insertionSort(
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  keys: i32,
  strays: i32,
): bool {
  for (let i = 1; i < count; i++) {
    const moving = get<i32>(order, i);
    const row = rows + usize(moving) * bytes;
    let j = i;
    for (; j > 0 && precedes(row, rowAt(rows, bytes, order, j - 1), keys); j--) {
      set<i32>(order, j, get<i32>(order, j - 1));
    }
    set<i32>(order, j, moving);
    strays -= i32(j < i);
    if (strays < 0) return false;
  }
  return true;
}

function mergeSort(order: usize, count: i32, rows: usize, bytes: usize, keys: i32): void {
  if (count <= SHORT_RUN) {
    insertionSort(order, count, rows, bytes, keys, count);
    return;
  }
  const middle = count >> 1;
  mergeSort(order, middle, rows, bytes, keys);
  mergeSort(order + (usize(middle) << 2), count - middle, rows, bytes, keys);
  const marked = mark();
  const first = scratch<i32>(middle);
  memory.copy(first, order, usize(middle) << 2);
  for (let out = 0, left = 0, right = middle; left < middle; out++) {
    const takeRight =
      right < count &&
      precedes(rowAt(rows, bytes, order, right), rowAt(rows, bytes, first, left), keys);
    set<i32>(order, out, takeRight ? get<i32>(order, right++) : get<i32>(first, left++));
  }
  release(marked);
}

/**
 * Deals the rows into buckets by their first key, which takes linear time on evenly spread keys.
 * A crowded bucket is dealt again, up to `deals` times, and then merged.
 */
function bucketSort(
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  keys: i32,
  deals: i32,
): void {
  let range = both(Infinity);
  for (let i = 0; i < count; i++) {
    const key = load<f64>(rowAt(rows, bytes, order, i));
    range = f64x2.pmin(range, f64x2(key, -key));
  }
  const lowest = f64x2.extract_lane(range, 0);
  const highest = -f64x2.extract_lane(range, 1);
  if (lowest === highest) {
    if (keys > 1) bucketSort(order, count, rows + 8, bytes, keys - 1, deals);
    return;
  }
  const buckets = 2 * count;
  const scale = (f64(buckets) - 0.5) / (highest - lowest);
  if (deals === 0 || !(scale > 0 && scale < Infinity)) {
    mergeSort(order, count, rows, bytes, keys);
    return;
  }

  const marked = mark();
  const starts = scratch<i32>(buckets);
  const dealt = scratch<i32>(2 * count);
  memory.fill(starts, 0, usize(buckets) << 2);
  for (let i = 0; i < count; i++) {
    const bucket = i32((load<f64>(rowAt(rows, bytes, order, i)) - lowest) * scale);
    set<i32>(dealt, 2 * i, get<i32>(order, i));
    set<i32>(dealt, 2 * i + 1, bucket);
    set<i32>(starts, bucket, get<i32>(starts, bucket) + 1);
  }
  let fullest = 0;
  for (let bucket = 0, end = 0; bucket < buckets; bucket++) {
    const size = get<i32>(starts, bucket);
    fullest = max(fullest, size);
    end += size;
    set<i32>(starts, bucket, end);
  }
  for (let i = count - 1; i >= 0; i--) {
    const bucket = get<i32>(dealt, 2 * i + 1);
    const place = get<i32>(starts, bucket) - 1;
    set<i32>(starts, bucket, place);
    set<i32>(order, place, get<i32>(dealt, 2 * i));
  }
  for (let bucket = buckets - 1, end = count; fullest > SHORT_RUN && bucket >= 0; bucket--) {
    const start = get<i32>(starts, bucket);
    if (end - start > SHORT_RUN) {
      bucketSort(order + (usize(start) << 2), end - start, rows, bytes, keys, deals - 1);
    }
    end = start;
  }
  release(marked);
  insertionSort(order, count, rows, bytes, keys, count);
}

/** Sorts `order` by the first `keys` numbers of each row, rising. Ties keep their order. */
export function sortRows(order: usize, count: i32, rows: usize, bytes: usize, keys: i32): void {
  const strays = count <= SHORT_RUN ? count : FEW_STRAYS;
  if (insertionSort(order, count, rows, bytes, keys, strays)) return;
  bucketSort(order, count, rows, bytes, keys, 3);
}

/** A scratch copy of `order`. @inline */
export function copyOf(order: usize, count: i32): usize {
  const copy = scratch<i32>(count);
  memory.copy(copy, order, usize(count) << 2);
  return copy;
}
