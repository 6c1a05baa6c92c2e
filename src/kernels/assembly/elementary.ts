// Elementary functions, two lanes at a time, good to a few units in the last place.
// Coefficients interpolate each function at the Chebyshev nodes of its reduced range.
import { add, both, clamp, mul, mulAdd, square, sub } from './lanes';

/** 1.5·2^52. Adding it rounds to a whole number, which then stands in the lowest bits. */
const ROUNDER: f64 = 6755399441055744.0;
/** ln 2 in two parts; whole multiples of the first are exact. */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

/** a + b·x. Polynomials are built from these in Estrin's order, which keeps chains short. @inline */
function line(x: v128, a: f64, b: f64): v128 {
  return mulAdd(x, both(b), both(a));
}

/** sin(πr) for |r| ≤ ½. @inline */
function sinPiReduced(r: v128): v128 {
  const z = square(r);
  const z2 = square(z);
  const low = mulAdd(
    z2,
    line(z, 2.5501640398618677, -0.599264528825224),
    line(z, 3.1415926535897927, -5.1677127800497855),
  );
  const high = mulAdd(
    z2,
    line(z, 0.0004659870158043378, -2.113362735205297e-5),
    line(z, 0.08214587881631043, -0.0073703643265304155),
  );
  return mul(r, mulAdd(square(z2), high, low));
}

/** sin(πx) for |x| < 2^51. @inline */
export function sinPi(x: v128): v128 {
  const rounded = add(x, both(ROUNDER));
  const remainder = sub(x, sub(rounded, both(ROUNDER)));
  return sinPiReduced(v128.xor(remainder, i64x2.shl(rounded, 63)));
}

/** sin²(πx), which is (1 − cos 2πx)/2 without the cancellation. @inline */
export function sinPiSquared(x: v128): v128 {
  return square(sinPiReduced(sub(x, f64x2.nearest(x))));
}

/** ln x for positive, normal x. Zero gives about −709. @inline */
export function ln(x: v128): v128 {
  // x = 2^k · m with m in [√½, √2), and ln m = 2 atanh((m − 1)/(m + 1)).
  const moved = i64x2.add(x, i64x2.splat(0x00095f619980c433));
  const exponent = v128.or(i64x2.shr_u(moved, 52), both(4503599627370496.0));
  const k = sub(exponent, both(4503599627371519.0));
  const fraction = v128.and(moved, i64x2.splat(0x000fffffffffffff));
  const m = i64x2.add(fraction, i64x2.splat(0x3fe6a09e667f3bcd));
  const s = f64x2.div(sub(m, both(1)), add(m, both(1)));
  const z = square(s);
  const z2 = square(z);
  const low = mulAdd(z2, line(z, 0.3999999999989945, 0.28571428626001427), line(z, 2, 2.0 / 3));
  const high = mulAdd(
    z2,
    line(z, 0.15331711346672997, 0.14616576421644387),
    line(z, 0.22222211130560726, 0.18182889433757515),
  );
  return mulAdd(k, both(Math.LN2), mul(s, mulAdd(square(z2), high, low)));
}

/** exp r for |r| ≤ 0.098. @inline */
export function expSmall(r: v128): v128 {
  const r2 = square(r);
  const high = mulAdd(
    r2,
    both(2.4806219281479953e-5),
    line(r, 0.0013888888666455145, 0.00019845901905417518),
  );
  const middle = mulAdd(r2, high, line(r, 0.04166666666669337, 0.00833333311089433));
  const low = mulAdd(r2, middle, line(r, 0.5, 0.1666666666669337));
  return add(mulAdd(r2, low, r), both(1));
}

/** exp x, with x held within [−708, 709]. @inline */
export function exp(x: v128): v128 {
  const held = clamp(x, both(-708), both(709));
  const rounded = line(held, ROUNDER, Math.LOG2E);
  const k = sub(rounded, both(ROUNDER));
  const r = sub(sub(held, mul(k, both(LN2_HIGH))), mul(k, both(LN2_LOW)));
  const r2 = square(r);
  const r4 = square(r2);
  const low = mulAdd(
    r2,
    line(r, 0.041666666666624136, 0.008333333333330063),
    line(r, 0.5000000000000001, 0.16666666666666669),
  );
  const middle = mulAdd(
    r2,
    line(r, 2.4801521302241082e-5, 2.7557268464831627e-6),
    line(r, 0.001388888891720967, 0.00019841269863050506),
  );
  const high = line(r, 2.7620085455018414e-7, 2.510038319586702e-8);
  const reduced = add(mulAdd(r2, mulAdd(r4, mulAdd(r4, high, middle), low), r), both(1));
  return i64x2.add(reduced, i64x2.shl(rounded, 52));
}
