// Moves an optimum off the bounds, the centre and the axes.
import type { Point } from './definition.js';

/** Where variable `j` (from 0) is best: between 15% and 35% of its range, from alternate ends. */
export function offCentre(j: number): number {
  const share = 0.15 + 0.2 * ((0.6180339887498949 * (j + 1)) % 1);
  return j % 2 === 1 ? share : 1 - share;
}

/**
 * A rotation under which every output depends on every input: the fourth discrete cosine transform,
 * which is its own inverse. The array that it gives is reused.
 */
export function rotation(size: number): (x: Point) => Float64Array {
  const period = 8 * size;
  const cosines = Float64Array.from(
    { length: period },
    (_, k) => Math.sqrt(2 / size) * Math.cos((2 * Math.PI * k) / period),
  );
  const out = new Float64Array(size);
  return (x) => {
    for (let i = 0; i < size; i++) {
      let sum = 0;
      for (let j = 0, k = 2 * i + 1; j < size; j++) {
        sum += cosines[k] * x[j];
        k += 4 * i + 2;
        if (k >= period) k -= period;
      }
      out[i] = sum;
    }
    return out;
  };
}
