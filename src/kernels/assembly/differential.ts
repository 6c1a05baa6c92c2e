// Moves made from the differences between points.
import { CHUNK, coefficientsFor, dimensionOf, lowerOf, rowBytesOf, upperOf, wordsFor } from './box';
import { add, both, clamp, get, mul, mulAdd, set, sub } from './lanes';
import { below, COEFFICIENT_UNIT, coefficientPair, uniformPair } from './random';

/** out ← clamp(base + scale·(a − b) + scale·(c − d)) */
export function differential(
  out: usize,
  base: usize,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  scale: f64,
  box: usize,
): void {
  const bytes = rowBytesOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  let at: usize = 0;
  do {
    const edges = add(
      sub(v128.load(a + at), v128.load(b + at)),
      sub(v128.load(c + at), v128.load(d + at)),
    );
    const moved = mulAdd(both(scale), edges, v128.load(base + at));
    v128.store(out + at, clamp(moved, v128.load(lower + at), v128.load(upper + at)));
    at += 16;
  } while (at < bytes);
}

/** Binomial crossover: `mutant` keeps one variable, and each other with probability `rate`. */
export function crossover(mutant: usize, parent: usize, rate: f64, box: usize): void {
  const bytes = rowBytesOf(box);
  const certain = below(dimensionOf(box));
  const kept = get<f64>(mutant, certain);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = wordsFor(end - at, 2);
    do {
      const keeps = f64x2.lt(uniformPair(words), both(rate));
      v128.store(
        mutant + at,
        v128.bitselect(v128.load(mutant + at), v128.load(parent + at), keeps),
      );
      at += 16;
      words += 16;
    } while (at < end);
  }
  set<f64>(mutant, certain, kept);
}

/** out ← a uniform point between the box's centre and the opposite of x, variable by variable. */
export function quasiOpposite(out: usize, x: usize, box: usize): void {
  const bytes = rowBytesOf(box);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = wordsFor(end - at, 2);
    do {
      const low = v128.load(lowerOf(box) + at);
      const high = v128.load(lowerOf(box) + bytes + at);
      const centre = mul(both(0.5), add(low, high));
      v128.store(
        out + at,
        clamp(mulAdd(uniformPair(words), sub(centre, v128.load(x + at)), centre), low, high),
      );
      at += 16;
      words += 16;
    } while (at < end);
  }
}

/**
 * x ← clamp(B + F₁(e − r) + F₂(e − x) + F₃(r − x)), where B = x + share·((e − x) + (r − x)).
 * Each F is its given value plus `jitter` times a number drawn for that variable.
 */
export function triangle(
  x: usize,
  e: usize,
  r: usize,
  share: f64,
  f1: f64,
  f2: f64,
  f3: f64,
  jitter: f64,
  box: usize,
): void {
  const bytes = rowBytesOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  const unit = both(jitter * COEFFICIENT_UNIT);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = coefficientsFor(end - at, 3);
    do {
      const here = v128.load(x + at);
      const toElite = sub(v128.load(e + at), here);
      const toOther = sub(v128.load(r + at), here);
      let step = mul(mulAdd(coefficientPair(words), unit, both(f1)), sub(toElite, toOther));
      step = mulAdd(mulAdd(coefficientPair(words + 4), unit, both(f2 + share)), toElite, step);
      step = mulAdd(mulAdd(coefficientPair(words + 8), unit, both(f3 + share)), toOther, step);
      v128.store(x + at, clamp(add(here, step), v128.load(lower + at), v128.load(upper + at)));
      at += 16;
      words += 12;
    } while (at < end);
  }
}

/** Each variable of `mutant` that is on a bound goes half the way back to its parent's. */
export function retreat(mutant: usize, parent: usize, box: usize): void {
  const bytes = rowBytesOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  let at: usize = 0;
  do {
    const x = v128.load(mutant + at);
    const bound = v128.or(f64x2.eq(x, v128.load(lower + at)), f64x2.eq(x, v128.load(upper + at)));
    const halfway = mul(both(0.5), add(x, v128.load(parent + at)));
    v128.store(mutant + at, v128.bitselect(halfway, x, bound));
    at += 16;
  } while (at < bytes);
}
