// Short names for the f64x2 operations and array accesses that every kernel uses.
// A row is a run of f64, padded with a zero to a whole number of vectors.
// Hot loops are written as do–while: V8 hoists work only out of a body that is sure to run.

/** @inline */
export function both(value: f64): v128 {
  return f64x2.splat(value);
}

/** @inline */
export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

/** @inline */
export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

/** @inline */
export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

/** @inline */
export function square(a: v128): v128 {
  return f64x2.mul(a, a);
}

/** a·b + c, rounded twice: a fused form would differ between machines. @inline */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

/** NaN becomes `lower`. @inline */
export function clamp(x: v128, lower: v128, upper: v128): v128 {
  return f64x2.pmin(f64x2.pmax(lower, x), upper);
}

/** @inline */
export function total(a: v128): f64 {
  return f64x2.extract_lane(a, 0) + f64x2.extract_lane(a, 1);
}

/** The bytes of a row of `count` numbers. @inline */
export function rowBytes(count: i32): usize {
  return usize((count + 1) & ~1) << 3;
}

/** @inline */
export function get<T>(array: usize, index: i32): T {
  return load<T>(array + (usize(index) << alignof<T>()));
}

/** @inline */
export function set<T>(array: usize, index: i32, value: T): void {
  store<T>(array + (usize(index) << alignof<T>()), value);
}
