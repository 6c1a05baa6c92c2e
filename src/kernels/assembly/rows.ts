// Arithmetic on whole rows.
import { add, both, get, mul, mulAdd, sub } from './lanes';

export function copy(to: usize, from: usize, bytes: usize): void {
  if (bytes > 256) memory.copy(to, from, bytes);
  // A short row is done before the engine's call to memmove would have begun.
  else for (let at: usize = 0; at < bytes; at += 8) store<u64>(to + at, load<u64>(from + at));
}

/** out ← Σ weights[i] · row i */
export function weightedSum(
  out: usize,
  rows: usize,
  weights: usize,
  count: i32,
  bytes: usize,
): void {
  memory.fill(out, 0, bytes);
  // Four rows a pass cut the traffic on `out`. The last row stands in for missing ones, at weight 0.
  for (let i = 0; i < count; i += 4) {
    const a = rowOrLast(rows, i, count, bytes);
    const b = rowOrLast(rows, i + 1, count, bytes);
    const c = rowOrLast(rows, i + 2, count, bytes);
    const d = rowOrLast(rows, i + 3, count, bytes);
    const aWeight = weightOrZero(weights, i, count);
    const bWeight = weightOrZero(weights, i + 1, count);
    const cWeight = weightOrZero(weights, i + 2, count);
    const dWeight = weightOrZero(weights, i + 3, count);
    let at: usize = 0;
    do {
      const first = mulAdd(aWeight, v128.load(a + at), mul(bWeight, v128.load(b + at)));
      const second = mulAdd(cWeight, v128.load(c + at), mul(dWeight, v128.load(d + at)));
      v128.store(out + at, add(v128.load(out + at), add(first, second)));
      at += 16;
    } while (at < bytes);
  }
}

/** out ← Σ |row − centre|, variable by variable */
export function totalDistance(
  out: usize,
  rows: usize,
  centre: usize,
  count: i32,
  bytes: usize,
): void {
  memory.fill(out, 0, bytes);
  // The centre stands in for missing rows, and adds nothing.
  for (let i = 0; i < count; i += 4) {
    const a = rows + usize(i) * bytes;
    const b = i + 1 < count ? a + bytes : centre;
    const c = i + 2 < count ? b + bytes : centre;
    const d = i + 3 < count ? c + bytes : centre;
    let at: usize = 0;
    do {
      const from = v128.load(centre + at);
      const first = add(distance(a + at, from), distance(b + at, from));
      const second = add(distance(c + at, from), distance(d + at, from));
      v128.store(out + at, add(v128.load(out + at), add(first, second)));
      at += 16;
    } while (at < bytes);
  }
}

/** @inline */
function rowOrLast(rows: usize, i: i32, count: i32, bytes: usize): usize {
  return rows + usize(min(i, count - 1)) * bytes;
}

/** @inline */
function weightOrZero(weights: usize, i: i32, count: i32): v128 {
  return both(i < count ? get<f64>(weights, i) : 0);
}

/** @inline */
function distance(at: usize, from: v128): v128 {
  return f64x2.abs(sub(v128.load(at), from));
}
