// xoshiro256+ (Blackman and Vigna, 2021) as 16 independent streams, so that bulk draws are bound
// by throughput and not by one chain of dependent steps. Each output gives two 32-bit words.
import { ARENA_START } from './arena';
import { ln, sinPi } from './elementary';
import { both, mul, sub } from './lanes';

const STREAMS: usize = ARENA_START;
const STREAM_BYTES: usize = 512;
/** Single draws come from two pools, each used from its end. */
const WORD_POOL: usize = STREAMS + STREAM_BYTES;
const NORMAL_POOL: usize = WORD_POOL + 256;
const WORDS_LEFT: usize = NORMAL_POOL + 128;
const NORMALS_LEFT: usize = WORDS_LEFT + 4;

/** 2^−16: a coefficient times this is uniform on [0, 1). */
export const COEFFICIENT_UNIT: f64 = 1.0 / 65536.0;
/** The most words that one `freshWords` gives. */
export const MOST_WORDS: i32 = 1024;
const FRESH = memory.data(MOST_WORDS * 4 + 16, 16);

/** Seeds every stream from one SplitMix64 sequence. */
export function seed(value: f64): void {
  let state = u64(value);
  for (let at: usize = 0; at < STREAM_BYTES; at += 8) {
    state += 0x9e3779b97f4a7c15;
    let z = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    store<u64>(STREAMS + at, z ^ (z >> 31));
  }
  store<u64>(WORDS_LEFT, 0);
}

/** Four words from one pair of streams. @inline */
function advance(pair: usize): v128 {
  const s0 = v128.load(pair);
  const s1 = v128.load(pair, 16);
  const s3 = v128.load(pair, 48);
  const t2 = v128.xor(v128.load(pair, 32), s0);
  const t3 = v128.xor(s3, s1);
  v128.store(pair, v128.xor(s0, t3));
  v128.store(pair, v128.xor(s1, t2), 16);
  v128.store(pair, v128.xor(t2, i64x2.shl(s1, 17)), 32);
  v128.store(pair, v128.or(i64x2.shl(t3, 45), i64x2.shr_u(t3, 19)), 48);
  return i64x2.add(s0, s3);
}

/** Writes `count` words, rounded up to a multiple of 32. */
function fillWords(out: usize, count: i32): void {
  const end = out + (usize(count) << 2);
  do {
    v128.store(out, advance(STREAMS));
    v128.store(out, advance(STREAMS + 64), 16);
    v128.store(out, advance(STREAMS + 128), 32);
    v128.store(out, advance(STREAMS + 192), 48);
    v128.store(out, advance(STREAMS + 256), 64);
    v128.store(out, advance(STREAMS + 320), 80);
    v128.store(out, advance(STREAMS + 384), 96);
    v128.store(out, advance(STREAMS + 448), 112);
    out += 128;
  } while (out < end);
}

/** At least `count` new words, which last until the next call. @inline */
export function freshWords(count: i32): usize {
  fillWords(FRESH, count);
  return FRESH;
}

/**
 * Two random factors for a step, from one word, still to be scaled by COEFFICIENT_UNIT. Sixteen
 * bits are plenty for how far to go, and drawing bits is the larger part of a swarm's work.
 * @inline
 */
export function coefficientPair(at: usize): v128 {
  return f64x2.convert_low_i32x4_s(v128.load16x4_u(at));
}

/** Two numbers uniform on [0, 1) with 52 random bits, from four words. @inline */
export function uniformPair(at: usize): v128 {
  return sub(v128.or(i64x2.shr_u(v128.load(at), 12), both(1)), both(1));
}

/** Two standard normal numbers from six words, by Box and Muller's method. @inline */
export function normalPair(at: usize): v128 {
  const radius = f64x2.sqrt(mul(both(-2), ln(sub(both(1), uniformPair(at)))));
  const angle = f64x2.convert_low_i32x4_s(v128.load64_zero(at, 16));
  return mul(radius, sinPi(mul(angle, both(1.0 / 2147483648.0))));
}

/** 32 random bits. @inline */
export function word(): u32 {
  let left = load<u32>(WORDS_LEFT);
  if (left === 0) {
    fillWords(WORD_POOL, 64);
    left = 64;
  }
  store<u32>(WORDS_LEFT, left - 1);
  return load<u32>(usize(left) << 2, WORD_POOL - 4);
}

/** Uniform on [0, 1), with 53 random bits. */
export function uniform(): f64 {
  return f64(i64((u64(word()) << 21) | (word() >> 11))) / 9007199254740992.0;
}

/** A whole number in [0, count), with no bias (Lemire's method). */
export function below(count: i32): i32 {
  let product = u64(word()) * u64(count);
  if (u32(product) < u32(count)) {
    const uneven = u32(-count) % u32(count);
    while (u32(product) < uneven) product = u64(word()) * u64(count);
  }
  return i32(product >> 32);
}

export function normal(): f64 {
  let left = load<u32>(NORMALS_LEFT);
  if (left === 0) {
    // The words go to a place of their own: a caller may be reading its fresh ones.
    const words = memory.data(256, 16);
    fillWords(words, 48);
    for (let k: usize = 0; k < 8; k++) v128.store(NORMAL_POOL + k * 16, normalPair(words + k * 24));
    left = 16;
  }
  store<u32>(NORMALS_LEFT, left - 1);
  return load<f64>(usize(left) << 3, NORMAL_POOL - 8);
}

/** How many tries fail before one succeeds. Infinite when the chance is zero. */
export function gap(chance: f64): f64 {
  return chance > 0 ? Math.floor(Math.log(1 - uniform()) / Math.log1p(-chance)) : Infinity;
}
