// Four lanes in single precision, for random factors that need no more. Good to about 1e-6.

/** @inline */
export function four(value: f32): v128 {
  return f32x4.splat(value);
}

/** a + b·x @inline */
function line(x: v128, a: f32, b: v128): v128 {
  return f32x4.add(f32x4.mul(x, b), four(a));
}

/** log₂ x for positive, normal x. Zero gives −127. @inline */
export function log2Single(x: v128): v128 {
  // x = 2^k · (1 + m), with 1 + m in [√½, √2).
  const moved = i32x4.sub(x, i32x4.splat(0x3f3504f3));
  const k = f32x4.convert_i32x4_s(i32x4.shr_s(moved, 23));
  const fraction = v128.and(moved, i32x4.splat(0x007fffff));
  const m = f32x4.sub(i32x4.add(fraction, i32x4.splat(0x3f3504f3)), four(1));
  const high = line(m, 0.2956336, line(m, -0.26950627, four(0.17212873)));
  const low = line(m, -0.72136404, line(m, 0.48062915, line(m, -0.35935065, high)));
  return f32x4.add(k, f32x4.mul(m, line(m, 1.4426964, low)));
}

/** 2^x, with x held within ±125. @inline */
export function exp2Single(x: v128): v128 {
  const held = f32x4.pmin(f32x4.pmax(four(-125), x), four(125));
  // Adding 1.5·2^23 rounds to a whole number, which then stands in the lowest bits.
  const rounded = f32x4.add(held, four(12582912));
  const r = f32x4.sub(held, f32x4.sub(rounded, four(12582912)));
  const high = line(r, 0.055503571, line(r, 0.0096663737, four(0.0013390867)));
  const reduced = line(r, 1, line(r, 0.69314719, line(r, 0.24022349, high)));
  return i32x4.add(reduced, i32x4.shl(rounded, 23));
}
