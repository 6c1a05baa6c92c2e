// The base functions of the test suites. Each reads `n` numbers that are followed by three zeros.
import { sinPiSquared } from '../elementary';
import { add, both, mulAdd, rowBytes, square, sub, total } from '../lanes';
import { fetchPair } from './transforms';

export function sphere(v: usize, n: i32): f64 {
  let even = both(0);
  let odd = both(0);
  const end = v + (usize(n) << 3);
  do {
    even = add(even, square(v128.load(v)));
    odd = add(odd, square(v128.load(v, 16)));
    v += 32;
  } while (v < end);
  return total(add(even, odd));
}

/** Σ weights_i · v_i² */
export function weightedSphere(v: usize, weights: usize, n: i32): f64 {
  let even = both(0);
  let odd = both(0);
  const end = v + (usize(n) << 3);
  do {
    even = mulAdd(v128.load(weights), square(v128.load(v)), even);
    odd = mulAdd(v128.load(weights, 16), square(v128.load(v, 16)), odd);
    v += 32;
    weights += 32;
  } while (v < end);
  return total(add(even, odd));
}

/** Σ (1 − cos 2πv_i), as 2 sin² πv_i, which keeps its digits near the minimum. Leaves each sin². */
export function ripples(v: usize, terms: usize, n: i32): f64 {
  let sum = both(0);
  const bytes = rowBytes(n);
  let at: usize = 0;
  do {
    const term = sinPiSquared(v128.load(v + at));
    v128.store(terms + at, term);
    sum = add(sum, term);
    at += 16;
  } while (at < bytes);
  return 2 * total(sum);
}

/** What `ripples` gave, bit for bit, from the terms that it left. */
export function ripplesAgain(terms: usize, n: i32): f64 {
  let sum = both(0);
  for (const end = terms + rowBytes(n); terms < end; terms += 16) sum = add(sum, v128.load(terms));
  return 2 * total(sum);
}

export function rastrigin(v: usize, rippled: f64, n: i32): f64 {
  return sphere(v, n) + 10 * rippled;
}

export function ackley(v: usize, rippled: f64, n: i32): f64 {
  const funnel = -20 * Math.expm1(-0.2 * Math.sqrt(sphere(v, n) / n));
  return funnel - Math.E * Math.expm1(-rippled / n);
}

/**
 * Schwefel's problem 1.2, the sum of the squared running sums, of x − shift, or of what `gathered`
 * would make of `addresses`. It fetches its own input, since the loads fit in while the sums wait.
 */
export function schwefel(x: usize, addresses: usize, shift: usize, n: i32): f64 {
  const zero = both(0);
  let carried = zero;
  let sum = zero;
  let at: usize = 0;
  for (const bytes = usize(n) << 3; ; at += 32) {
    let first: v128;
    let second: v128;
    if (addresses) {
      first = fetchPair(load<u64>(addresses + (at >> 1)));
      second = fetchPair(load<u64>(addresses + (at >> 1), 8));
    } else {
      first = v128.load(x + at);
      second = v128.load(x + at, 16);
    }
    first = sub(first, v128.load(shift + at));
    second = sub(second, v128.load(shift + at, 16));
    const evens = v128.shuffle<f64>(first, second, 0, 2);
    const pairs = add(evens, v128.shuffle<f64>(first, second, 1, 3));
    const before = add(carried, v128.shuffle<f64>(zero, pairs, 0, 2));
    const atEvens = square(add(before, evens));
    const atOdds = square(add(before, pairs));
    if (at + 32 >= bytes) {
      const left = both(f64((bytes - at) >> 3));
      sum = add(sum, v128.and(atEvens, f64x2.lt(f64x2(0, 2), left)));
      sum = add(sum, v128.and(atOdds, f64x2.lt(f64x2(1, 3), left)));
      break;
    }
    sum = add(sum, add(atEvens, atOdds));
    carried = add(carried, add(pairs, v128.shuffle<f64>(pairs, pairs, 1, 0)));
  }
  return total(sum);
}

/** Rosenbrock's terms for the two numbers at `v`. @inline */
function valley(v: usize): v128 {
  const here = v128.load(v);
  return mulAdd(both(100), square(sub(square(here), v128.load(v, 8))), square(sub(here, both(1))));
}

export function rosenbrock(v: usize, n: i32): f64 {
  let sum = both(0);
  const end = v + (usize((n - 1) & ~1) << 3);
  if (v < end) {
    do {
      sum = add(sum, valley(v));
      v += 16;
    } while (v < end);
  }
  return total(sum) + (n & 1 ? 0 : f64x2.extract_lane(valley(v), 0));
}
