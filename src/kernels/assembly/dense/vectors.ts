// Vectors of any length, with no padding.
import { add, both, mulAdd, total } from '../lanes';

export function dot(a: usize, b: usize, count: i32): f64 {
  const bytes = usize(count) << 3;
  let even = both(0);
  let odd = both(0);
  let at: usize = 0;
  for (; at + 32 <= bytes; at += 32) {
    even = mulAdd(v128.load(a + at), v128.load(b + at), even);
    odd = mulAdd(v128.load(a + at, 16), v128.load(b + at, 16), odd);
  }
  let sum = total(add(even, odd));
  for (; at < bytes; at += 8) sum += load<f64>(a + at) * load<f64>(b + at);
  return sum;
}

/** y ← y + scale·x */
export function addScaled(y: usize, x: usize, scale: f64, count: i32): void {
  const bytes = usize(count) << 3;
  const factor = both(scale);
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) {
    v128.store(y + at, mulAdd(factor, v128.load(x + at), v128.load(y + at)));
  }
  if (at < bytes) store<f64>(y + at, scale * load<f64>(x + at) + load<f64>(y + at));
}

/** out ← A·x, for `rows` rows of `count` numbers that lie `bytes` apart. */
export function dotRows(out: usize, a: usize, bytes: usize, x: usize, rows: i32, count: i32): void {
  for (let i: usize = 0; i < usize(rows); i++)
    store<f64>(out + (i << 3), dot(a + i * bytes, x, count));
}
