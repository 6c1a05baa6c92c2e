// Chooses the points that best stand for a front, by k-medoids with the eager swaps of FasterPAM.
// A point falls short of a target by the length of its excess over it, as in IGD+. Values are scaled
// to about [0, 1], so single precision is enough.
import { mark, release, scratch } from '../arena';
import { get, rowBytes, set } from '../lanes';

const MOST_SWEEPS = 6;
const FAR: f32 = 1e6;

// The problem being solved. Rows over the targets are padded to `width`, a multiple of four.
let width: i32;
let objectiveCount: i32;
let targetColumns: usize;
/** For each target, how far the nearest and the next chosen point fall short, and who is nearest. */
let nearest: usize;
let second: usize;
let owners: usize;

/** Writes how far the point falls short of every target. Its values lie `bytes` apart. */
function shortfalls(out: usize, point: usize, bytes: usize): void {
  const end = usize(width) << 2;
  for (let m = 0; m < objectiveCount; m++) {
    const value = f32x4.splat(f32(load<f64>(point + usize(m) * bytes)));
    const column = targetColumns + usize(m) * end;
    const keep = i32x4.splat(-i32(m > 0));
    let at: usize = 0;
    do {
      const excess = f32x4.pmax(f32x4.sub(value, v128.load(column + at)), f32x4.splat(0));
      const before = v128.and(v128.load(out + at), keep);
      v128.store(out + at, f32x4.add(before, f32x4.mul(excess, excess)));
      at += 16;
    } while (at < end);
  }
  for (let at: usize = 0; at < end; at += 16) v128.store(out + at, f32x4.sqrt(v128.load(out + at)));
}

function assign(target: i32, table: usize, size: i32): void {
  let least = FAR;
  let next = FAR;
  for (let k = 0; k < size; k++) {
    const shortfall = get<f32>(table, k * width + target);
    if (shortfall >= next) continue;
    next = max(least, shortfall);
    if (shortfall < least) set<i32>(owners, target, k);
    least = min(least, shortfall);
  }
  set<f32>(nearest, target, least);
  set<f32>(second, target, next);
}

/** What the targets would lose with each chosen point. */
function tally(losses: usize, size: i32): void {
  memory.fill(losses, 0, usize(size) << 3);
  for (let t = 0; t < width; t++) {
    const owner = get<i32>(owners, t);
    set<f64>(losses, owner, get<f64>(losses, owner) + (get<f32>(second, t) - get<f32>(nearest, t)));
  }
}

/** The chosen point, from `fixed` on, that the one with the shortfalls `own` should replace; or −1. */
function bestSwap(own: usize, losses: usize, fixed: i32, size: i32): i32 {
  let gain: f64 = 0;
  for (let first = 0; first < width; first += 4) {
    const at = usize(first) << 2;
    let lanes = i32x4.bitmask(f32x4.lt(v128.load(own + at), v128.load(second + at)));
    for (; lanes !== 0; lanes &= lanes - 1) {
      const t = first + ctz(lanes);
      const held = max(get<f32>(own, t), get<f32>(nearest, t));
      const owner = get<i32>(owners, t);
      gain += held - get<f32>(own, t);
      set<f64>(losses, owner, get<f64>(losses, owner) - (get<f32>(second, t) - held));
    }
  }
  let best = -1;
  let least = gain - 1e-5;
  for (let k = fixed; k < size; k++) {
    if (get<f64>(losses, k) >= least) continue;
    least = get<f64>(losses, k);
    best = k;
  }
  return best;
}

/**
 * Swaps the `chosen` rows, all but the first `fixed`, for others while that lowers the summed
 * shortfall from the `targets` rows. `columns` holds each objective's values as a padded row.
 */
export function improveCover(
  chosen: usize,
  fixed: i32,
  size: i32,
  targets: usize,
  targetCount: i32,
  columns: usize,
  count: i32,
  objectives: i32,
): void {
  const marked = mark();
  const bytes = rowBytes(count);
  width = (targetCount + 3) & ~3;
  objectiveCount = objectives;
  targetColumns = scratch<f32>(width * objectives);
  nearest = scratch<f32>(width);
  second = scratch<f32>(width);
  owners = scratch<i32>(width);
  const table = scratch<f32>(size * width);
  const own = scratch<f32>(width);
  const losses = scratch<f64>(size);
  const trial = scratch<f64>(size);
  const tableBytes = usize(width) << 2;
  for (let m = 0; m < objectives; m++) {
    for (let t = 0; t < width; t++) {
      const value =
        t < targetCount ? get<f64>(columns + usize(m) * bytes, get<i32>(targets, t)) : FAR;
      set<f32>(targetColumns, m * width + t, f32(value));
    }
  }
  for (let k = 0; k < size; k++)
    shortfalls(table + usize(k) * tableBytes, columns + (usize(get<i32>(chosen, k)) << 3), bytes);
  for (let t = 0; t < width; t++) assign(t, table, size);
  tally(losses, size);

  // A prime stride, since neighbours in turn would drag one point along the front step by step.
  for (
    let tried = 0, idle = 0, row = 0;
    tried < MOST_SWEEPS * count && idle < count;
    tried++, idle++
  ) {
    row = (row + 1_000_003) % count;
    shortfalls(own, columns + (usize(row) << 3), bytes);
    memory.copy(trial, losses, usize(size) << 3);
    const k = bestSwap(own, trial, fixed, size);
    if (k < 0) continue;
    idle = 0;
    set<i32>(chosen, k, row);
    for (let t = 0; t < width; t++) {
      const touched = min(get<f32>(own, t), get<f32>(table, k * width + t)) <= get<f32>(second, t);
      set<f32>(table, k * width + t, get<f32>(own, t));
      if (touched) assign(t, table, size);
    }
    tally(losses, size);
  }
  release(marked);
}
