// Covariances of pairs of points, made from their dot product and their squared lengths.
import { exp } from '../elementary';
import { add, both, get, mul, mulAdd, rowBytes, square, sub } from '../lanes';

/** In the order of PROFILE in parts/surrogates/model.ts. */
enum Profile {
  Gaussian = 0,
  Matern = 1,
  MaternSlope = 2,
  Cubic = 3,
  DefiniteCubic = 4,
  Quadratic = 5,
}

/** r², from a·b and ‖a‖² + ‖b‖². @inline */
export function squaredDistance(product: v128, lengths: v128): v128 {
  return f64x2.pmax(both(0), sub(lengths, add(product, product)));
}

/** r³, from r². @inline */
export function cubed(squared: v128): v128 {
  return mul(squared, f64x2.sqrt(squared));
}

/** √5·r, from r². @inline */
export function maternReach(squared: v128): v128 {
  return f64x2.sqrt(mul(both(5), squared));
}

/** Matérn 5/2, from s = √5·r and exp(−s). @inline */
export function matern(s: v128, decay: v128): v128 {
  return mul(mulAdd(s, mulAdd(s, both(1.0 / 3), both(1)), both(1)), decay);
}

/** −k′(r)/r of the same. @inline */
export function maternSlope(s: v128, decay: v128): v128 {
  return mul(mulAdd(s, both(5.0 / 3), both(5.0 / 3)), decay);
}

/** exp(−x), held far enough above zero that products of it stay normal numbers. @inline */
export function decayOf(x: v128): v128 {
  return exp(f64x2.pmax(both(-120), f64x2.neg(x)));
}

/** @inline */
function covariance(profile: Profile, product: v128, own: v128, other: v128): v128 {
  if (profile === Profile.Quadratic) return square(add(product, both(1)));
  const squared = squaredDistance(product, add(own, other));
  if (profile === Profile.Gaussian) return decayOf(mul(both(0.5), squared));
  if (profile === Profile.Cubic) return cubed(squared);
  if (profile === Profile.DefiniteCubic) {
    // The covariance of the cubic's random field once its value and slope at the origin are
    // replaced by independent ones. A linear tail absorbs all that this adds to r³.
    const slope = mulAdd(both(3), add(f64x2.sqrt(own), f64x2.sqrt(other)), both(1));
    return add(sub(cubed(squared), add(cubed(own), cubed(other))), mulAdd(slope, product, both(1)));
  }
  const s = maternReach(squared);
  return profile === Profile.Matern ? matern(s, decayOf(s)) : maternSlope(s, decayOf(s));
}

/** `profile` must be a constant, so that each gets a loop of its own. @inline */
function sweep(profile: Profile, row: usize, bytes: usize, own: v128, lengths: usize): void {
  let at: usize = bytes & 16;
  if (at > 0) v128.store(row, covariance(profile, v128.load(row), own, v128.load(lengths)));
  if (at === bytes) return;
  // Two at a time, since each is one long chain of dependent steps.
  do {
    const first = covariance(profile, v128.load(row + at), own, v128.load(lengths + at));
    const second = covariance(profile, v128.load(row + at, 16), own, v128.load(lengths + at, 16));
    v128.store(row + at, first);
    v128.store(row + at, second, 16);
    at += 32;
  } while (at < bytes);
}

/**
 * Turns a matrix of dot products, with padded rows, into covariances. `own` has the squared length
 * for each row, and `lengths` for each column. With no `columns`, it does the lower triangle.
 */
export function correlate(
  matrix: usize,
  bytes: usize,
  rows: i32,
  columns: i32,
  own: usize,
  lengths: usize,
  profile: i32,
): void {
  for (let i = 0; i < rows; i++, matrix += bytes) {
    const width = rowBytes(columns > 0 ? columns : i + 1);
    const length = both(get<f64>(own, i));
    if (profile === Profile.Gaussian) sweep(Profile.Gaussian, matrix, width, length, lengths);
    else if (profile === Profile.Matern) sweep(Profile.Matern, matrix, width, length, lengths);
    else if (profile === Profile.MaternSlope)
      sweep(Profile.MaternSlope, matrix, width, length, lengths);
    else if (profile === Profile.Cubic) sweep(Profile.Cubic, matrix, width, length, lengths);
    else if (profile === Profile.Quadratic)
      sweep(Profile.Quadratic, matrix, width, length, lengths);
    else sweep(Profile.DefiniteCubic, matrix, width, length, lengths);
  }
}
