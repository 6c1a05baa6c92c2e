// The default's covariance, a sum of terms with an amplitude each; see parts/surrogates/blend.ts.
// A point's pairs with the others are four padded rows, `apart` bytes from one to the next: the
// products z·z′, the products of the squared coordinates, the Matérn term and its slope.
import { add, both, get, mul, mulAdd, rowBytes, set, square, total } from '../lanes';
import { decayOf, matern, maternReach, maternSlope, squaredDistance } from './profiles';

/** In the order of TERM in parts/surrogates/blend.ts. */
enum Term {
  Rough = 0,
  Linear = 1,
  Round = 2,
  Diagonal = 3,
  Full = 4,
  Cubic = 5,
  Sharpness = 8,
}

/** @inline */
function amplitude(amplitudes: usize, term: Term): v128 {
  return v128.load64_splat(amplitudes + (usize(term) << 3));
}

/** Fills the last two rows of `pairs` from the first, and writes the covariances to `out`. */
export function blendRow(
  out: usize,
  pairs: usize,
  apart: usize,
  count: i32,
  length: f64,
  lengths: usize,
  amplitudes: usize,
): void {
  const bytes = rowBytes(count);
  const sharpness = amplitude(amplitudes, Term.Sharpness);
  const rough = pairs + 2 * apart;
  const slopes = rough + apart;
  // Short passes keep their constants in registers.
  let at: usize = 0;
  do {
    const squared = squaredDistance(
      v128.load(pairs + at),
      add(both(length), v128.load(lengths + at)),
    );
    v128.store(rough + at, maternReach(mul(squared, sharpness)));
    at += 16;
  } while (at < bytes);
  at = 0;
  do {
    v128.store(slopes + at, decayOf(v128.load(rough + at)));
    at += 16;
  } while (at < bytes);
  const round = mul(amplitude(amplitudes, Term.Round), both(length));
  at = 0;
  do {
    const reach = v128.load(rough + at);
    const decay = v128.load(slopes + at);
    const product = v128.load(pairs + at);
    const shape = matern(reach, decay);
    v128.store(rough + at, shape);
    v128.store(slopes + at, mul(maternSlope(reach, decay), sharpness));
    const higher = mulAdd(
      amplitude(amplitudes, Term.Cubic),
      product,
      amplitude(amplitudes, Term.Full),
    );
    const polynomial = mulAdd(higher, product, amplitude(amplitudes, Term.Linear));
    let sum = mulAdd(amplitude(amplitudes, Term.Rough), shape, both(1));
    sum = mulAdd(amplitude(amplitudes, Term.Diagonal), v128.load(pairs + apart + at), sum);
    v128.store(
      out + at,
      add(mulAdd(round, v128.load(lengths + at), sum), mul(polynomial, product)),
    );
    at += 16;
  } while (at < bytes);
}

/** @inline */
function accumulate(sums: usize, term: Term, scale: f64, sum: v128): void {
  set<f64>(sums, term, get<f64>(sums, term) + scale * total(sum));
}

/**
 * Adds to `sums`, for each term at amplitude 1, `scale` times its row's dot product with `weights`.
 * In the place of the sharpness goes the Matérn term's derivative in ln ℓ. An odd `count` of
 * weights must be followed by a zero.
 */
export function weighTerms(
  sums: usize,
  weights: usize,
  scale: f64,
  pairs: usize,
  apart: usize,
  count: i32,
  length: f64,
  lengths: usize,
): void {
  let rough = both(0);
  let linear = rough;
  let round = rough;
  let diagonal = rough;
  let full = rough;
  let cubic = rough;
  let widening = rough;
  const bytes = rowBytes(count);
  let at: usize = 0;
  do {
    const weight = v128.load(weights + at);
    const product = v128.load(pairs + at);
    const other = v128.load(lengths + at);
    const squared = squaredDistance(product, add(both(length), other));
    linear = mulAdd(weight, product, linear);
    full = mulAdd(weight, square(product), full);
    cubic = mulAdd(mul(weight, product), square(product), cubic);
    round = mulAdd(weight, other, round);
    diagonal = mulAdd(weight, v128.load(pairs + apart + at), diagonal);
    rough = mulAdd(weight, v128.load(pairs + 2 * apart + at), rough);
    widening = mulAdd(mul(weight, squared), v128.load(pairs + 3 * apart + at), widening);
    at += 16;
  } while (at < bytes);
  accumulate(sums, Term.Rough, scale, rough);
  accumulate(sums, Term.Linear, scale, linear);
  accumulate(sums, Term.Round, scale * length, round);
  accumulate(sums, Term.Diagonal, scale, diagonal);
  accumulate(sums, Term.Full, scale, full);
  accumulate(sums, Term.Cubic, scale, cubic);
  accumulate(sums, Term.Sharpness, scale, widening);
}

/**
 * Multiplies each weight by the covariance's derivative in z·z′, with `linear` for the linear
 * term's part. Gives the Matérn term's part of their sum.
 */
export function scaleBySlopes(
  weights: usize,
  pairs: usize,
  apart: usize,
  count: i32,
  linear: f64,
  amplitudes: usize,
): f64 {
  const rough = amplitude(amplitudes, Term.Rough);
  const full = mul(both(2), amplitude(amplitudes, Term.Full));
  const cubic = mul(both(3), amplitude(amplitudes, Term.Cubic));
  const bytes = rowBytes(count);
  let sum = both(0);
  let at: usize = 0;
  do {
    const weight = v128.load(weights + at);
    const part = mul(weight, mul(rough, v128.load(pairs + 3 * apart + at)));
    sum = add(sum, part);
    const product = v128.load(pairs + at);
    const slope = mulAdd(mulAdd(cubic, product, full), product, both(linear));
    v128.store(weights + at, mulAdd(weight, slope, part));
    at += 16;
  } while (at < bytes);
  return total(sum);
}
