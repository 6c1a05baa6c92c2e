// Pareto dominance on rows of scores: a violation, then the objectives' values.
// Less violation always wins. Rows of equal violation compare by dominance.
import { mark, release, scratch } from '../arena';
import { get, set } from '../lanes';
import { copyOf, identity, precedes, rowAt, sortRows } from '../order';
import { rankByTree } from './rank-tree';
import { COVERED, createStaircase, placeByX } from './staircase';

/** Up to this many rows of three objectives, peeling front after front beats building a tree. */
const FEW = 1000;

/** @inline */
export function scoreBytes(objectives: i32): usize {
  return usize(objectives + 1) << 3;
}

/** Each front's last row has its lowest second value, and those rise from front to front. */
function rankPairs(ranks: usize, order: usize, count: i32, values: usize, bytes: usize): void {
  const lasts = scratch<f64>(count);
  for (let i = 0, fronts = 0; i < count; i++) {
    const y = load<f64>(rowAt(values, bytes, order, i), 8);
    let rank = 0;
    for (let span = fronts; span > 0; ) {
      const half = span >> 1;
      const dominated = get<f64>(lasts, rank + half) <= y;
      rank = select<i32>(rank + half + 1, rank, dominated);
      span = select<i32>(span - half - 1, half, dominated);
    }
    fronts = max(fronts, rank + 1);
    set<f64>(lasts, rank, y);
    set<i32>(ranks, get<i32>(order, i), rank);
  }
}

/** Sweeps along the first value with a staircase of the other two, once for each front. */
function rankTriples(
  ranks: usize,
  order: usize,
  count: i32,
  values: usize,
  bytes: usize,
  enough: i32,
): void {
  const places = scratch<i32>(count);
  const xs = placeByX(places, order, count, values + 8, bytes, Infinity);
  const waiting = scratch<i32>(count);
  identity(waiting, count);
  for (let rank = 0, left = count; left > 0 && count - left < enough; rank++) {
    const marked = mark();
    const stairs = createStaircase(xs, count, Infinity);
    const tried = left;
    left = 0;
    for (let k = 0; k < tried; k++) {
      const i = get<i32>(waiting, k);
      const y = load<f64>(rowAt(values, bytes, order, i), 16);
      const covered = stairs.insert(get<i32>(places, i), y) === COVERED;
      set<i32>(ranks, get<i32>(order, i), rank + i32(covered));
      if (covered) set<i32>(waiting, left++, i);
    }
    release(marked);
  }
}

/** Ranks distinct rows in lexicographic order. Past the first `enough` rows, ranks may be too low. */
function rankDistinct(
  ranks: usize,
  order: usize,
  count: i32,
  scores: usize,
  objectives: i32,
  enough: i32,
): void {
  const marked = mark();
  const bytes = scoreBytes(objectives);
  const values = scores + 8;
  if (objectives === 1) for (let i = 0; i < count; i++) set<i32>(ranks, get<i32>(order, i), i);
  else if (objectives === 2) rankPairs(ranks, order, count, values, bytes);
  else if (objectives === 3 && (count <= FEW || enough === 1))
    rankTriples(ranks, order, count, values, bytes, enough);
  else rankByTree(ranks, order, count, values, bytes, objectives, enough === 1);
  release(marked);
}

/**
 * Copies to `distinct` the entries of a sorted `order` that have the first one's violation, leaving
 * out repeats. Gives their number, and in the high half how many entries it passed.
 */
function firstGroup(
  distinct: usize,
  order: usize,
  count: i32,
  scores: usize,
  objectives: i32,
): u64 {
  const bytes = scoreBytes(objectives);
  let last = rowAt(scores, bytes, order, 0);
  set<i32>(distinct, 0, get<i32>(order, 0));
  let size = 1;
  let i = 1;
  for (; i < count; i++) {
    const row = rowAt(scores, bytes, order, i);
    if (load<f64>(row) !== load<f64>(last)) break;
    set<i32>(distinct, size, get<i32>(order, i));
    size += i32(precedes(last + 8, row + 8, objectives));
    last = row;
  }
  return (u64(i) << 32) | u64(size);
}

/**
 * Writes the ranks of rows 0 … count − 1, and their `order` by rank and then lexicographically.
 * Equal rows share a rank. The ranks are exact for the fronts that hold the best `enough` rows.
 */
export function sortFronts(
  order: usize,
  ranks: usize,
  scores: usize,
  count: i32,
  objectives: i32,
  enough: i32,
): void {
  const marked = mark();
  identity(order, count);
  sortRows(order, count, scores, scoreBytes(objectives), objectives + 1);
  const sorted = copyOf(order, count);
  const distinct = scratch<i32>(count);
  const starts = scratch<i32>(count + 2);
  memory.fill(starts, 0, usize(count + 2) << 2);
  for (let start = 0, fronts = 0; start < count; ) {
    const group = sorted + (usize(start) << 2);
    const sizes = firstGroup(distinct, group, count - start, scores, objectives);
    rankDistinct(ranks, distinct, i32(sizes), scores, objectives, enough);
    const earlier = fronts;
    const members = i32(sizes >> 32);
    for (let i = 0, next = 0, rank = 0; i < members; i++) {
      const row = get<i32>(group, i);
      if (next < i32(sizes) && row === get<i32>(distinct, next)) {
        rank = earlier + get<i32>(ranks, row);
        next++;
      }
      set<i32>(ranks, row, rank);
      set<i32>(starts, rank + 1, get<i32>(starts, rank + 1) + 1);
      fronts = max(fronts, rank + 1);
    }
    start += members;
  }
  for (let rank = 1; rank < count; rank++)
    set<i32>(starts, rank, get<i32>(starts, rank) + get<i32>(starts, rank - 1));
  for (let i = 0; i < count; i++) {
    const row = get<i32>(sorted, i);
    const place = get<i32>(starts, get<i32>(ranks, row));
    set<i32>(starts, get<i32>(ranks, row), place + 1);
    set<i32>(order, place, row);
  }
  release(marked);
}

/**
 * Writes to `order` the non-dominated of rows 0 … count − 1, in lexicographic order, and gives their
 * number. Of equal rows, the first stays.
 */
export function keepNonDominated(order: usize, scores: usize, count: i32, objectives: i32): i32 {
  if (count === 0) return 0;
  const marked = mark();
  const ranks = scratch<i32>(count);
  identity(order, count);
  sortRows(order, count, scores, scoreBytes(objectives), objectives + 1);
  const size = i32(firstGroup(order, order, count, scores, objectives));
  rankDistinct(ranks, order, size, scores, objectives, 1);
  let kept = 0;
  for (let i = 0; i < size; i++) {
    const row = get<i32>(order, i);
    set<i32>(order, kept, row);
    kept += i32(get<i32>(ranks, row) === 0);
  }
  release(marked);
  return kept;
}
