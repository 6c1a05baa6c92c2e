// Upper tails, each computed directly: one minus a distribution function would lose small ones.
import betainc from '@stdlib/math-base-special-betainc';
import gammainc from '@stdlib/math-base-special-gammainc';

export function chiSquareTail(x: number, degrees: number): number {
  return x === Number.POSITIVE_INFINITY ? 0 : gammainc(x / 2, degrees / 2, true, true);
}

export function normalTail(z: number): number {
  const beyond = chiSquareTail(z * z, 1) / 2;
  return z < 0 ? 1 - beyond : beyond;
}

export function studentTail(t: number, degrees: number): number {
  const beyond = betainc(degrees / (degrees + t * t), degrees / 2, 0.5) / 2;
  return t < 0 ? 1 - beyond : beyond;
}
