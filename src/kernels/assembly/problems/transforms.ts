// What the test suites do to a vector before a base function sees it. Zeros stay zeros.
// The costly ones run as several short passes, whose steps the processor can overlap.
import { exp, expSmall, ln, sinPi } from '../elementary';
import { add, both, mul, mulAdd, rowBytes, sub } from '../lanes';

/** y ← x − shift, up to a multiple of four numbers. */
export function shifted(y: usize, x: usize, shift: usize, n: i32): void {
  const end = y + (usize(n) << 3);
  do {
    v128.store(y, sub(v128.load(x), v128.load(shift)));
    v128.store(y, sub(v128.load(x, 16), v128.load(shift, 16)), 16);
    y += 32;
    x += 32;
    shift += 32;
  } while (y < end);
}

/** The numbers at two addresses, which are the halves of `addresses`. @inline */
export function fetchPair(addresses: u64): v128 {
  return v128.load64_lane(usize(addresses >> 32), v128.load64_splat(usize(addresses)), 1);
}

/** y_j ← (the number at addresses[j]) − shift_j, up to a multiple of four numbers. */
export function gathered(y: usize, addresses: usize, shift: usize, n: i32): void {
  const end = y + (usize(n) << 3);
  do {
    v128.store(y, sub(fetchPair(load<u64>(addresses)), v128.load(shift)));
    v128.store(y, sub(fetchPair(load<u64>(addresses, 8)), v128.load(shift, 16)), 16);
    y += 32;
    addresses += 16;
    shift += 32;
  } while (y < end);
}

/** Outputs that one pass of `rotate` keeps in registers. */
export const PANEL: i32 = 10;

/** v ← matrix · y. The matrix is stored as panels of PANEL rows, each column by column. */
export function rotate(v: usize, y: usize, matrix: usize, n: i32): void {
  const end = y + (usize(n) << 3);
  for (let row = 0; row < n; row += PANEL, v += usize(PANEL) << 3) {
    let a = both(0);
    let b = a;
    let c = a;
    let d = a;
    let e = a;
    let next = y;
    do {
      const factor = v128.load64_splat(next);
      a = mulAdd(factor, v128.load(matrix), a);
      b = mulAdd(factor, v128.load(matrix, 16), b);
      c = mulAdd(factor, v128.load(matrix, 32), c);
      d = mulAdd(factor, v128.load(matrix, 48), d);
      e = mulAdd(factor, v128.load(matrix, 64), e);
      matrix += usize(PANEL) << 3;
      next += 8;
    } while (next < end);
    v128.store(v, a);
    v128.store(v, b, 16);
    v128.store(v, c, 32);
    v128.store(v, d, 48);
    v128.store(v, e, 64);
  }
}

/** sums_i += sin(c · logs_i), where c depends on the sign of v_i. */
function addWave(sums: usize, v: usize, logs: usize, positive: f64, negative: f64, n: i32): void {
  const ifPositive = both(positive / Math.PI);
  const ifNegative = both(negative / Math.PI);
  const bytes = rowBytes(n);
  let at: usize = 0;
  do {
    const rate = v128.bitselect(ifPositive, ifNegative, f64x2.gt(v128.load(v + at), both(0)));
    v128.store(sums + at, add(v128.load(sums + at), sinPi(mul(rate, v128.load(logs + at)))));
    at += 16;
  } while (at < bytes);
}

/** logs_i ← ln |v_i| */
export function logarithms(logs: usize, v: usize, n: i32): void {
  const bytes = rowBytes(n);
  let at: usize = 0;
  do {
    v128.store(logs + at, ln(f64x2.abs(v128.load(v + at))));
    at += 16;
  } while (at < bytes);
}

/**
 * T_osz, as v · exp(0.049 (sin c₁h + sin c₂h)) with h = ln |v|.
 * Leaves ln |result| in `logs`; `waves` is scratch.
 */
export function oscillate(v: usize, logs: usize, waves: usize, n: i32): void {
  const bytes = rowBytes(n);
  logarithms(logs, v, n);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(waves + at, both(0));
  addWave(waves, v, logs, 10, 5.5, n);
  addWave(waves, v, logs, 7.9, 3.1, n);
  let at: usize = 0;
  do {
    const ripple = mul(both(0.049), v128.load(waves + at));
    v128.store(v + at, mul(v128.load(v + at), expSmall(ripple)));
    v128.store(logs + at, add(v128.load(logs + at), ripple));
    at += 16;
  } while (at < bytes);
}

/** T_asy: a positive v_i becomes v_i^(1 + slopes_i · √v_i). Uses up `logs`, which holds ln |v|. */
export function skew(v: usize, logs: usize, slopes: usize, n: i32): void {
  const bytes = rowBytes(n);
  for (let at: usize = 0; at < bytes; at += 16) {
    const root = f64x2.sqrt(f64x2.pmax(v128.load(v + at), both(0)));
    v128.store(logs + at, mul(mul(v128.load(slopes + at), root), v128.load(logs + at)));
  }
  let at: usize = 0;
  do {
    v128.store(v + at, mul(v128.load(v + at), exp(v128.load(logs + at))));
    at += 16;
  } while (at < bytes);
}

/** v_i ← v_i · factors_i */
export function stretch(v: usize, factors: usize, n: i32): void {
  const bytes = rowBytes(n);
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(v + at, mul(v128.load(v + at), v128.load(factors + at)));
  }
}
