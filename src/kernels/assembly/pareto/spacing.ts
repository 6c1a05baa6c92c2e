// How points lie along a front.
import { mark, release, scratch } from '../arena';
import { add, both, get, mulAdd, rowBytes, set, square, sub } from '../lanes';
import { copyOf, rowAt, sortRows } from '../order';
import { scoreBytes } from './dominance';

/** Sorts `order` if it already rises or falls strictly, as a front of two objectives does in each. */
function putInOrder(order: usize, count: i32, values: usize, bytes: usize): bool {
  let before = load<f64>(rowAt(values, bytes, order, 0));
  const falls = load<f64>(rowAt(values, bytes, order, 1)) < before;
  for (let i = 1; i < count; i++) {
    const value = load<f64>(rowAt(values, bytes, order, i));
    if (value < before !== falls) return false;
    before = value;
  }
  for (let i = 0, j = count - 1; falls && i < j; i++, j--) {
    const moved = get<i32>(order, i);
    set<i32>(order, i, get<i32>(order, j));
    set<i32>(order, j, moved);
  }
  return true;
}

/** Writes, by row, the crowding distance of each row that `front` lists (Deb et al., 2002). */
export function crowd(out: usize, front: usize, count: i32, scores: usize, objectives: i32): void {
  const bytes = scoreBytes(objectives);
  for (let i = 0; i < count; i++) set<f64>(out, get<i32>(front, i), count > 2 ? 0 : Infinity);
  for (let m = 1; m <= objectives && count > 2; m++) {
    const marked = mark();
    const values = scores + (usize(m) << 3);
    const order = copyOf(front, count);
    if (!putInOrder(order, count, values, bytes)) sortRows(order, count, values, bytes, 1);
    const range =
      load<f64>(rowAt(values, bytes, order, count - 1)) - load<f64>(rowAt(values, bytes, order, 0));
    if (range > 0) {
      set<f64>(out, get<i32>(order, 0), Infinity);
      set<f64>(out, get<i32>(order, count - 1), Infinity);
    }
    for (let i = 1; i < count - 1 && range > 0 && range < Infinity; i++) {
      const gap =
        load<f64>(rowAt(values, bytes, order, i + 1)) -
        load<f64>(rowAt(values, bytes, order, i - 1));
      const row = get<i32>(order, i);
      set<f64>(out, row, get<f64>(out, row) + gap / range / objectives);
    }
    release(marked);
  }
}

/**
 * Writes, by row, how many of the rows in `order` lie within a `parts`-th of the range of it in
 * every objective, itself included. `order` is sorted by the first objective.
 */
export function nicheCounts(
  out: usize,
  order: usize,
  count: i32,
  scores: usize,
  objectives: i32,
  parts: f64,
): void {
  const marked = mark();
  const bytes = scoreBytes(objectives);
  const radii = scratch<f64>(objectives + 1);
  for (let m = 1; m <= objectives; m++) {
    let range = both(Infinity);
    for (let i = 0; i < count; i++) {
      const value = get<f64>(rowAt(scores, bytes, order, i), m);
      range = f64x2.pmin(range, f64x2(value, -value));
    }
    set<f64>(radii, m, -(f64x2.extract_lane(range, 0) + f64x2.extract_lane(range, 1)) / parts);
  }
  for (let i = 0; i < count; i++) {
    const row = rowAt(scores, bytes, order, i);
    let near = 1;
    for (let j = i - 1; j >= 0; j--) {
      const other = rowAt(scores, bytes, order, j);
      if (!(get<f64>(row, 1) - get<f64>(other, 1) < get<f64>(radii, 1))) break;
      let within = 1;
      for (let m = 2; m <= objectives; m++) {
        within &= i32(abs(get<f64>(row, m) - get<f64>(other, m)) < get<f64>(radii, m));
      }
      near += within;
      set<i32>(out, get<i32>(order, j), get<i32>(out, get<i32>(order, j)) + within);
    }
    set<i32>(out, get<i32>(order, i), near);
  }
  release(marked);
}

/**
 * Extends the first `given` entries of `chosen` to `wanted` distinct rows, each time with the row
 * farthest from all chosen so far. `columns` holds each objective's values as a padded row.
 */
export function spread(
  chosen: usize,
  given: i32,
  wanted: i32,
  columns: usize,
  count: i32,
  objectives: i32,
): void {
  const marked = mark();
  const bytes = rowBytes(count);
  const nearest = scratch<f64>(count + 1);
  for (let i = 0; i < count; i++) set<f64>(nearest, i, Infinity);
  set<f64>(nearest, count, -1);
  for (let k = 0; k < wanted - 1; k++) {
    const latest = get<i32>(chosen, k);
    set<f64>(nearest, latest, -1);
    let farthest = both(-1);
    let at: usize = 0;
    do {
      let squares = both(0);
      let column = columns;
      for (let m = 0; m < objectives; m++, column += bytes) {
        squares = add(
          squares,
          square(sub(v128.load(column + at), v128.load64_splat(column + (usize(latest) << 3)))),
        );
      }
      const distance = f64x2.pmin(v128.load(nearest + at), squares);
      v128.store(nearest + at, distance);
      farthest = f64x2.pmax(farthest, distance);
      at += 16;
    } while (at < bytes);
    if (k + 1 < given) continue;
    const most = max(f64x2.extract_lane(farthest, 0), f64x2.extract_lane(farthest, 1));
    let next = 0;
    while (get<f64>(nearest, next) !== most) next++;
    set<i32>(chosen, k + 1, next);
  }
  release(marked);
}

/**
 * Writes for each point the nearest of the `lines` through the origin, which are unit vectors one
 * after another, and its squared distance. `columns` holds each objective's values as a padded row.
 */
export function associate(
  nearest: usize,
  distances: usize,
  columns: usize,
  count: i32,
  lines: usize,
  lineCount: i32,
  objectives: i32,
): void {
  const bytes = rowBytes(count);
  const end = columns + usize(objectives) * bytes;
  for (let at: usize = 0; at < bytes; at += 16) {
    let longest = both(0);
    let chosen = i64x2.splat(0);
    for (let line = 0, entry = lines; line < lineCount; line++) {
      let along = both(0);
      let column = columns + at;
      do {
        along = mulAdd(v128.load(column), v128.load64_splat(entry), along);
        column += bytes;
        entry += 8;
      } while (column < end);
      chosen = v128.bitselect(i32x4.splat(line), chosen, f64x2.gt(along, longest));
      longest = f64x2.pmax(longest, along);
    }
    let squares = both(0);
    for (let column = columns + at; column < end; column += bytes) {
      squares = add(squares, square(v128.load(column)));
    }
    v128.store(distances + at, sub(squares, square(longest)));
    v128.store64_lane(nearest + (at >> 1), v128.shuffle<i32>(chosen, chosen, 0, 2, 0, 2), 0);
  }
}
