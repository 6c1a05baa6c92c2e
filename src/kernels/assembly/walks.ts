// The ant lion optimiser's random walks. One random bit is one step of ±1.
import { CHUNK, coefficientsFor, lowerOf, rowBytesOf, upperOf } from './box';
import { add, both, clamp, get, mul, mulAdd, set, sub } from './lanes';
import { freshWords, word } from './random';

/** An iteration draws this many walks, and its ants sample among them. */
const WALKS: i32 = 512;
const POSITIONS = memory.data(WALKS * 8, 16);

/** How many 16-bit lanes a vector has: that many walks advance together. */
const LANES = 8;

/**
 * Draws walks of `steps` steps, at most 2,048, and keeps where each stands after `taken` of them, as
 * a share of the way from its lowest to its highest position. They last until the next call.
 */
export function drawWalks(steps: i32, taken: i32): void {
  const one = i16x8.splat(1);
  const lanes = memory.data(32, 16);
  for (let walk = 0; walk < WALKS; walk += LANES) {
    const words = freshWords((steps + 15) >> 2);
    let position = i16x8.splat(0);
    let lowest = position;
    let highest = position;
    let noted = position;
    let bits = position;
    for (let step = 0; step < steps; step++) {
      if ((step & 15) === 0) bits = v128.load(words + usize(step));
      if (step === taken) noted = position;
      position = i16x8.add(position, v128.or(i16x8.shr_s(bits, 15), one));
      bits = i16x8.add(bits, bits);
      lowest = i16x8.min_s(lowest, position);
      highest = i16x8.max_s(highest, position);
    }
    v128.store(lanes, i16x8.sub(noted, lowest));
    v128.store(lanes, i16x8.sub(highest, lowest), 16);
    for (let lane = 0; lane < LANES; lane++) {
      set<f64>(
        POSITIONS,
        walk + lane,
        f64(get<i16>(lanes, lane)) / f64(get<i16>(lanes + 16, lane)),
      );
    }
  }
}

/** Two of the drawn positions, picked by the halves of a word. @inline */
function positionPair(at: usize): v128 {
  const first = get<f64>(POSITIONS, i32(load<u16>(at)) & (WALKS - 1));
  return f64x2(first, get<f64>(POSITIONS, i32(load<u16>(at, 2)) & (WALKS - 1)));
}

/** Where a walk from `from` to `to` stands. @inline */
function along(from: v128, to: v128, words: usize): v128 {
  return mulAdd(positionPair(words), sub(to, from), from);
}

/**
 * x ← clamp of the mean of a walk around `a` and one around `b`. A walk's window runs from
 * ±lower/ratio to ±upper/ratio about its antlion, with two signs that all variables share.
 */
export function walkAround(x: usize, a: usize, b: usize, ratio: f64, box: usize): void {
  const bytes = rowBytesOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  const signs = word();
  const aLow = both((signs & 1 ? 1 : -1) / ratio);
  const aHigh = both((signs & 2 ? 1 : -1) / ratio);
  const bLow = both((signs & 4 ? 1 : -1) / ratio);
  const bHigh = both((signs & 8 ? 1 : -1) / ratio);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = coefficientsFor(end - at, 2);
    do {
      const low = v128.load(lower + at);
      const high = v128.load(upper + at);
      const first = add(v128.load(a + at), along(mul(aLow, low), mul(aHigh, high), words));
      const second = add(v128.load(b + at), along(mul(bLow, low), mul(bHigh, high), words + 4));
      v128.store(x + at, clamp(mul(both(0.5), add(first, second)), low, high));
      at += 16;
      words += 8;
    } while (at < end);
  }
}
