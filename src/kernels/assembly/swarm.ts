// How particles and ants move. Every r is drawn afresh for each variable.
import { CHUNK, coefficientsFor, lowerOf, rowBytesOf, upperOf, wordsFor } from './box';
import { add, both, clamp, get, mul, mulAdd, sub } from './lanes';
import { COEFFICIENT_UNIT, coefficientPair, normalPair } from './random';

/** v ← r₁v + r₂(teacher − x) + pull·r₃(guide − x); x ← clamp(x + v) */
export function learn(
  x: usize,
  v: usize,
  teacher: usize,
  guide: usize,
  pull: f64,
  box: usize,
): void {
  const bytes = rowBytesOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = coefficientsFor(end - at, 3);
    do {
      const here = v128.load(x + at);
      const inertia = mul(coefficientPair(words), v128.load(v + at));
      const lesson = mul(coefficientPair(words + 4), sub(v128.load(teacher + at), here));
      const drift = mul(
        mul(coefficientPair(words + 8), both(pull)),
        sub(v128.load(guide + at), here),
      );
      const velocity = mul(add(add(inertia, lesson), drift), both(COEFFICIENT_UNIT));
      v128.store(v + at, velocity);
      v128.store(x + at, clamp(add(here, velocity), v128.load(lower + at), v128.load(upper + at)));
      at += 16;
      words += 12;
    } while (at < end);
  }
}

/** The row of a random one of the first `count` in `order`, from the word at `at`. @inline */
function anyOf(rows: usize, bytes: usize, order: usize, count: i32, at: usize): usize {
  return rows + bytes * usize(get<i32>(order, i32((u64(load<u32>(at)) * u64(count)) >> 32)));
}

/** Writes to each variable of `out` that of a row drawn afresh from the first `count` in `order`. */
export function mixRows(out: usize, rows: usize, order: usize, count: i32, box: usize): void {
  const bytes = rowBytesOf(box);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = wordsFor(end - at, 1);
    do {
      const first = v128.load64_zero(anyOf(rows, bytes, order, count, words) + at);
      const second = anyOf(rows, bytes, order, count, words + 4) + at + 8;
      v128.store(out + at, v128.load64_lane(second, first, 1));
      at += 16;
      words += 8;
    } while (at < end);
  }
}

/**
 * v ← inertia·v + ownPull·r₁(own − x) + swarmPull·r₂(best − x), within ±speedLimit·width;
 * x ← x + v. A variable that leaves the box stops on the bound, at rest.
 */
export function fly(
  x: usize,
  v: usize,
  own: usize,
  best: usize,
  inertia: f64,
  ownPull: f64,
  swarmPull: f64,
  speedLimit: f64,
  box: usize,
): void {
  const bytes = rowBytesOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  const keep = both(inertia);
  const ownUnit = both(ownPull * COEFFICIENT_UNIT);
  const swarmUnit = both(swarmPull * COEFFICIENT_UNIT);
  const limit = both(speedLimit);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = coefficientsFor(end - at, 2);
    do {
      const here = v128.load(x + at);
      const low = v128.load(lower + at);
      const high = v128.load(upper + at);
      const toOwn = mul(mul(coefficientPair(words), ownUnit), sub(v128.load(own + at), here));
      const toBest = mul(
        mul(coefficientPair(words + 4), swarmUnit),
        sub(v128.load(best + at), here),
      );
      const fastest = mul(limit, sub(high, low));
      const wanted = mulAdd(keep, v128.load(v + at), add(toOwn, toBest));
      const velocity = clamp(wanted, f64x2.neg(fastest), fastest);
      const moved = add(here, velocity);
      const inside = clamp(moved, low, high);
      v128.store(x + at, inside);
      v128.store(v + at, v128.and(velocity, f64x2.eq(moved, inside)));
      at += 16;
      words += 8;
    } while (at < end);
  }
}

/** x ← clamp(centre + scale·z·spread), z standard normal. `x` may be `spread`. */
export function sampleNormal(x: usize, centre: usize, spread: usize, scale: f64, box: usize): void {
  const bytes = rowBytesOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = wordsFor(end - at, 3);
    do {
      const deviation = mul(both(scale), v128.load(spread + at));
      const moved = mulAdd(normalPair(words), deviation, v128.load(centre + at));
      v128.store(x + at, clamp(moved, v128.load(lower + at), v128.load(upper + at)));
      at += 16;
      words += 24;
    } while (at < end);
  }
}
