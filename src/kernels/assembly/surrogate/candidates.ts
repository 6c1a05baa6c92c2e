// The stochastic RBF methods' search: many random steps from one point, each scored on a cubic RBF
// and by its distance from the data. A step is a list of the variables that it changes.
import { mark, release, scratch } from '../arena';
import { add, both, get, mul, mulAdd, rowBytes, set, total } from '../lanes';
import { below, freshWords, MOST_WORDS, normal } from '../random';
import { fillNormal } from '../strategy';
import { cubed } from './profiles';

/** Points are scored this many at a time. */
const GROUP: i32 = 8;
const GROUP_BYTES: usize = 64;

/** For each step, lists each variable with probability `chance`, or else one at random. */
function chooseVariables(
  starts: usize,
  variables: usize,
  count: i32,
  dimension: i32,
  chance: f64,
): void {
  const threshold = u32(chance * 65536.0);
  let entry = 0;
  let draws: usize = 0;
  let left = 0;
  for (let i = 0; i < count; i++) {
    set<i32>(starts, i, entry);
    if (left < dimension) {
      draws = freshWords(MOST_WORDS);
      left = 2 * MOST_WORDS;
    }
    left -= dimension;
    for (let j = 0; j < dimension; j++, draws += 2) {
      set<u16>(variables, entry, u16(j));
      entry += i32(u32(load<u16>(draws)) < threshold);
    }
    if (entry === get<i32>(starts, i)) set<u16>(variables, entry++, u16(below(dimension)));
  }
  set<i32>(starts, count, entry);
}

/**
 * Draws `count` normal steps from `centre` that end in the unit cube, by clipping or else by
 * drawing again. Step i has the entries from `starts[i]` to `starts[i + 1]`. The dimension is at
 * most twice MOST_WORDS.
 */
export function drawSteps(
  starts: usize,
  variables: usize,
  changes: usize,
  count: i32,
  centre: usize,
  dimension: i32,
  chance: f64,
  deviation: f64,
  clips: bool,
): void {
  chooseVariables(starts, variables, count, dimension, chance);
  const entries = get<i32>(starts, count);
  fillNormal(changes, rowBytes(entries));
  for (let entry = 0; entry < entries; entry++) {
    const from = get<f64>(centre, get<u16>(variables, entry));
    let to = from + deviation * get<f64>(changes, entry);
    while (abs(to - 0.5) > 0.5) to = clips ? f64(to > 1) : from + deviation * normal();
    set<f64>(changes, entry, to - from);
  }
}

/**
 * For each group of points: their weights, their squared distances from `centre`, then for each
 * variable twice the way from them to it. The first point pads the last group, at weight 0.
 */
function layOut(
  points: usize,
  bytes: usize,
  weights: usize,
  size: i32,
  centre: usize,
  dimension: i32,
): usize {
  const padded = (size + GROUP - 1) & -GROUP;
  const table = scratch<f64>(padded * (dimension + 2));
  for (let a = 0; a < padded; a++) {
    const at = table + (usize((a & -GROUP) * (dimension + 2) + (a & (GROUP - 1))) << 3);
    const point = a < size ? points + usize(a) * bytes : points;
    let squared: f64 = 0;
    for (let j = 0; j < dimension; j++) {
      const way = get<f64>(centre, j) - get<f64>(point, j);
      squared += way * way;
      store<f64>(at + usize(j + 2) * GROUP_BYTES, 2 * way);
    }
    store<f64>(at, a < size ? get<f64>(weights, a) : 0);
    store<f64>(at, squared, GROUP_BYTES);
  }
  return table;
}

/** @inline */
function weighted(group: usize, squared: v128): v128 {
  return mul(v128.load(group), cubed(f64x2.pmax(squared, both(0))));
}

/**
 * For each step from `centre`, writes the RBF's value at its end, less a constant, and the
 * distance from there to the nearest of the `points`. `slopes` are those of the RBF's tail.
 */
export function scoreSteps(
  values: usize,
  gaps: usize,
  starts: usize,
  variables: usize,
  changes: usize,
  count: i32,
  centre: usize,
  dimension: i32,
  points: usize,
  bytes: usize,
  weights: usize,
  size: i32,
  slopes: usize,
): void {
  const marked = mark();
  const table = layOut(points, bytes, weights, size, centre, dimension);
  const tableEnd = mark();
  for (let i = 0; i < count; i++) {
    const first = get<i32>(starts, i);
    const end = get<i32>(starts, i + 1);
    let length: f64 = 0;
    let tail: f64 = 0;
    for (let entry = first; entry < end; entry++) {
      const change = get<f64>(changes, entry);
      length += change * change;
      tail += change * get<f64>(slopes, get<u16>(variables, entry));
    }
    // Most steps change one variable, so the first change is kept out of the loop over the rest.
    const lead = both(get<f64>(changes, first));
    const leadOffset = usize(get<u16>(variables, first)) * GROUP_BYTES;
    const squared = both(length);
    let sum = both(0);
    let nearest = both(Infinity);
    let group = table;
    do {
      const leads = group + leadOffset;
      let a = mulAdd(lead, v128.load(leads, 128), add(squared, v128.load(group, 64)));
      let b = mulAdd(lead, v128.load(leads, 144), add(squared, v128.load(group, 80)));
      let c = mulAdd(lead, v128.load(leads, 160), add(squared, v128.load(group, 96)));
      let d = mulAdd(lead, v128.load(leads, 176), add(squared, v128.load(group, 112)));
      for (let entry = first + 1; entry < end; entry++) {
        const change = both(get<f64>(changes, entry));
        const ways = group + usize(get<u16>(variables, entry)) * GROUP_BYTES;
        a = mulAdd(change, v128.load(ways, 128), a);
        b = mulAdd(change, v128.load(ways, 144), b);
        c = mulAdd(change, v128.load(ways, 160), c);
        d = mulAdd(change, v128.load(ways, 176), d);
      }
      nearest = f64x2.pmin(nearest, f64x2.pmin(f64x2.pmin(a, b), f64x2.pmin(c, d)));
      const low = add(weighted(group, a), weighted(group + 16, b));
      sum = add(sum, add(low, add(weighted(group + 32, c), weighted(group + 48, d))));
      group += usize(dimension + 2) * GROUP_BYTES;
    } while (group < tableEnd);
    set<f64>(values, i, total(sum) + tail);
    const least = min(f64x2.extract_lane(nearest, 0), f64x2.extract_lane(nearest, 1));
    set<f64>(gaps, i, Math.sqrt(abs(least)));
  }
  release(marked);
}

/**
 * Overwrites each value with weight·V + (1 − weight)·W, where V is the value and W the nearness to
 * the data, both scaled to [0, 1]. A step that ends within `leastGap` comes after all that do not.
 */
export function weighSteps(
  values: usize,
  gaps: usize,
  count: i32,
  weight: f64,
  leastGap: f64,
): void {
  let lowest = both(Infinity);
  let highest = both(-Infinity);
  for (let at: usize = 0; at < usize(count) << 3; at += 8) {
    const pair = v128.load64_lane(gaps + at, v128.load64_zero(values + at), 1);
    lowest = f64x2.pmin(lowest, pair);
    highest = f64x2.pmax(highest, pair);
  }
  const ranges = f64x2.pmax(f64x2.sub(highest, lowest), both(1e-300));
  const perValue = both(weight / f64x2.extract_lane(ranges, 0));
  const perGap = both((1 - weight) / f64x2.extract_lane(ranges, 1));
  const least = both(f64x2.extract_lane(lowest, 0));
  const farthest = both(f64x2.extract_lane(highest, 1));
  for (let at: usize = 0; at < rowBytes(count); at += 16) {
    const gap = v128.load(gaps + at);
    const nearness = mul(perGap, f64x2.sub(farthest, gap));
    const score = mulAdd(perValue, f64x2.sub(v128.load(values + at), least), nearness);
    v128.store(values + at, add(score, v128.and(both(2), f64x2.lt(gap, both(leastGap)))));
  }
}

/** The place of the first of the least scores, which is then made infinite. */
export function takeLeast(scores: usize, count: i32): i32 {
  let winner = 0;
  let least = Infinity;
  for (let i = 0; i < count; i++) {
    if (!(get<f64>(scores, i) < least)) continue;
    least = get<f64>(scores, i);
    winner = i;
  }
  set<f64>(scores, winner, Infinity);
  return winner;
}
