// Chooses the points of a front that hold the most hypervolume: greedily, and then by local swaps.
import { mark, release, scratch } from '../arena';
import { get, set } from '../lanes';
import { exclusive } from './hypervolume';

const MOST_SWEEPS = 12;

// The rows of values being chosen from, and the reference point.
let values: usize;
let width: i32;
let corner: usize;

/** @inline */
function valuesOf(row: i32): usize {
  return values + (usize(row * width) << 3);
}

/** @inline */
function gain(row: i32, chosen: usize, size: i32): f64 {
  return exclusive(valuesOf(row), chosen, size, values, usize(width) << 3, corner, width);
}

/** Gains only fall as points are added, so an old one bounds the new, and most need no renewal. */
function addGreedily(chosen: usize, from: i32, size: i32, count: i32): void {
  const bounds = scratch<f64>(count);
  for (let row = 0; row < count; row++) set<f64>(bounds, row, row < from ? -1 : Infinity);
  for (let k = from; k < size; k++) {
    let best = 0;
    let most: f64 = -1;
    // A prime stride meets a large gain early, wherever on the front it lies.
    for (let tried = 0, row = 0, stride = 1_000_003 % count; tried < count; tried++) {
      row += select<i32>(stride - count, stride, row + stride >= count);
      if (get<f64>(bounds, row) <= most) continue;
      set<f64>(bounds, row, gain(row, chosen, k));
      if (get<f64>(bounds, row) <= most) continue;
      most = get<f64>(bounds, row);
      best = row;
    }
    set<i32>(chosen, k, best);
    set<f64>(bounds, best, -1);
  }
}

function nearestChosen(row: i32, chosen: usize, size: i32): i32 {
  let nearest = 0;
  let least: f64 = Infinity;
  for (let k = 0; k < size; k++) {
    const other = valuesOf(get<i32>(chosen, k));
    let squares: f64 = 0;
    for (let m = 0; m < width; m++) {
      const apart = get<f64>(other, m) - get<f64>(valuesOf(row), m);
      squares += apart * apart;
    }
    nearest = select<i32>(k, nearest, squares < least);
    least = select<f64>(squares, least, squares < least);
  }
  return nearest;
}

/** Each chosen point gives way to the best of the rows that are nearest to it. False if none did. */
function sweep(chosen: usize, fixed: i32, size: i32, count: i32): bool {
  const marked = mark();
  const firsts = scratch<i32>(size);
  const nexts = scratch<i32>(count);
  memory.fill(firsts, 0xff, usize(size) << 2);
  for (let row = 0; row < count; row++) {
    const k = nearestChosen(row, chosen, size);
    set<i32>(nexts, row, get<i32>(firsts, k));
    set<i32>(firsts, k, row);
  }
  let changed = false;
  for (let k = fixed; k < size; k++) {
    const held = get<i32>(chosen, k);
    set<i32>(chosen, k, get<i32>(chosen, size - 1));
    let best = held;
    let most = gain(held, chosen, size - 1);
    for (let row = get<i32>(firsts, k); row >= 0; row = get<i32>(nexts, row)) {
      const gained = gain(row, chosen, size - 1);
      if (gained <= most) continue;
      most = gained;
      best = row;
    }
    set<i32>(chosen, k, best);
    if (best !== held) changed = true;
  }
  release(marked);
  return changed;
}

/** Writes `size` of the `count` rows to `chosen`, beginning with the first `fixed`. None may lie past `reference`. */
export function mostVolume(
  chosen: usize,
  fixed: i32,
  size: i32,
  rows: usize,
  count: i32,
  reference: usize,
  objectives: i32,
): void {
  const marked = mark();
  values = rows;
  width = objectives;
  corner = reference;
  for (let k = 0; k < fixed; k++) set<i32>(chosen, k, k);
  addGreedily(chosen, fixed, size, count);
  for (let left = MOST_SWEEPS; left > 0 && sweep(chosen, fixed, size, count); ) left--;
  release(marked);
}
