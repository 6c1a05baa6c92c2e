import { addScaled, dot } from '../parts/surrogates/descent.js';

/** A step of Gram–Schmidt: `vector`, less its part along each of the unit `others`, at length 1. */
export function orthonormalTo(others: readonly Float64Array[], vector: Float64Array): Float64Array {
  const rest = vector.slice();
  for (const other of others) addScaled(rest, other, -dot(rest, other));
  const length = Math.sqrt(dot(rest, rest));
  return rest.map((value) => value / length);
}
