// Passes over a model's points, and over their pairs. Rows are padded.
import { dot } from '../dense/vectors';
import { add, both, get, mul, rowBytes, set, sub, total } from '../lanes';

/** Each row of `out` ← (that of `points` − centre)·scales, with its squared length in `lengths`. */
export function standardise(
  out: usize,
  lengths: usize,
  points: usize,
  count: i32,
  dimension: i32,
  centre: usize,
  scales: usize,
): void {
  const bytes = rowBytes(dimension);
  for (let i = 0; i < count; i++, out += bytes, points += bytes) {
    for (let at: usize = 0; at < bytes; at += 16) {
      const offset = sub(v128.load(points + at), v128.load(centre + at));
      v128.store(out + at, mul(offset, v128.load(scales + at)));
    }
    set<f64>(lengths, i, dot(out, out, dimension));
  }
}

/** Multiplies the lower triangle of `a` by that of `b`, entry by entry. */
export function multiplyEntries(a: usize, b: usize, bytes: usize, size: i32): void {
  for (let i = 0; i < size; i++, a += bytes, b += bytes) {
    for (let at: usize = 0; at < rowBytes(i + 1); at += 16) {
      v128.store(a + at, mul(v128.load(a + at), v128.load(b + at)));
    }
  }
}

/**
 * Sets the diagonal of a symmetric M so that each row sums to zero. For any points z, ZᵀMZ is then
 * −½ Σ M_ab (z_a − z_b)(z_a − z_b)ᵀ.
 */
export function balanceRows(m: usize, bytes: usize, size: i32): void {
  for (let i = 0; i < size; i++, m += bytes) {
    set<f64>(m, i, 0);
    let sum = both(0);
    for (let at: usize = 0; at < usize(size & ~1) << 3; at += 16) sum = add(sum, v128.load(m + at));
    set<f64>(m, i, -total(sum) - (size & 1 ? get<f64>(m, size - 1) : 0));
  }
}
