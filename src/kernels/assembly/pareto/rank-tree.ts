// Ranks in any number of objectives. Points come in lexicographic order, so each one's dominators
// have come before it, and a k-d tree over the later objectives finds the highest rank among them.
import { mark, release, scratch } from '../arena';
import { get, set } from '../lanes';
import { identity, sortRows } from '../order';

const LEAF = 16;

// The tree being searched. Node k has children 2k and 2k + 1, and covers a range of places.
let width: i32;
let points: usize;
let ranksByPlace: usize;
/** For each node, the lowest corner and the highest rank of the points ranked so far. */
let corners: usize;
let highest: usize;

/** Whether a ≤ b in all `count` numbers. @inline */
export function covers(a: usize, b: usize, count: i32): bool {
  const last = usize(count - 2) << 3;
  let worse = f64x2.gt(v128.load(a + last), v128.load(b + last));
  for (let at: usize = 0; at < last; at += 16) {
    worse = v128.or(worse, f64x2.gt(v128.load(a + at), v128.load(b + at)));
  }
  return !v128.any_true(worse);
}

/** @inline */
function vector(array: usize, index: i32): usize {
  return array + (usize(index * width) << 3);
}

function split(entries: usize, count: i32, rows: usize, depth: i32): void {
  if (count <= LEAF) return;
  sortRows(entries, count, rows + (usize(depth % width) << 3), usize(width) << 3, 1);
  const half = count >> 1;
  split(entries, half, rows, depth + 1);
  split(entries + (usize(half) << 2), count - half, rows, depth + 1);
}

/** The highest rank of a point under `node` that covers `point`, or `best` if that is higher. */
function search(node: i32, start: i32, count: i32, point: usize, best: i32): i32 {
  if (get<i32>(highest, node) <= best || !covers(vector(corners, node), point, width)) return best;
  if (count > LEAF) {
    const half = count >> 1;
    best = search(2 * node + 1, start + half, count - half, point, best);
    return search(2 * node, start, half, point, best);
  }
  for (let place = start; place < start + count; place++) {
    const rank = get<i32>(ranksByPlace, place);
    if (rank > best && covers(vector(points, place), point, width)) best = rank;
  }
  return best;
}

function record(place: i32, rank: i32, count: i32): void {
  const point = vector(points, place);
  set<i32>(ranksByPlace, place, rank);
  for (let node = 1, start = 0; ; ) {
    set<i32>(highest, node, max(get<i32>(highest, node), rank));
    const corner = vector(corners, node);
    for (let k = 0; k < width; k++) {
      if (get<f64>(point, k) < get<f64>(corner, k)) set<f64>(corner, k, get<f64>(point, k));
    }
    if (count <= LEAF) return;
    const half = count >> 1;
    const right = place >= start + half;
    node = 2 * node + i32(right);
    start += right ? half : 0;
    count = right ? count - half : half;
  }
}

/**
 * Ranks distinct rows of at least three values, given in lexicographic `order`, into `ranks` by row.
 * With `firstOnly`, every rank above 0 is given as 1, which is quicker.
 */
export function rankByTree(
  ranks: usize,
  order: usize,
  count: i32,
  rows: usize,
  bytes: usize,
  objectives: i32,
  firstOnly: bool,
): void {
  const marked = mark();
  width = objectives - 1;
  const nodes = count / (LEAF / 4) + 2;
  const rest = scratch<f64>(count * width);
  const entries = scratch<i32>(count);
  const places = scratch<i32>(count);
  points = scratch<f64>(count * width);
  ranksByPlace = scratch<i32>(count);
  corners = scratch<f64>(nodes * width);
  highest = scratch<i32>(nodes);
  memory.fill(ranksByPlace, 0xff, usize(count) << 2);
  memory.fill(highest, 0xff, usize(nodes) << 2);
  for (let i = 0; i < nodes * width; i++) set<f64>(corners, i, Infinity);

  for (let i = 0; i < count; i++) {
    const row = rows + usize(get<i32>(order, i)) * bytes;
    for (let k = 0; k < width; k++) set<f64>(vector(rest, i), k, get<f64>(row, k + 1));
  }
  identity(entries, count);
  split(entries, count, rest, 0);
  for (let place = 0; place < count; place++) {
    const i = get<i32>(entries, place);
    set<i32>(places, i, place);
    for (let k = 0; k < width; k++)
      set<f64>(vector(points, place), k, get<f64>(vector(rest, i), k));
  }

  for (let i = 0; i < count; i++) {
    const rank = 1 + search(1, 0, count, vector(rest, i), -1);
    set<i32>(ranks, get<i32>(order, i), rank);
    if (rank === 0 || !firstOnly) record(get<i32>(places, i), rank, count);
  }
  release(marked);
}
