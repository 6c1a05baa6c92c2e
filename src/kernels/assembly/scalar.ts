// For the host, in place of Math.exp and the like, whose last digit differs between engines.

export function exp(x: f64): f64 {
  return Math.exp(x);
}

export function log(x: f64): f64 {
  return Math.log(x);
}

export function pow(base: f64, exponent: f64): f64 {
  return Math.pow(base, exponent);
}
