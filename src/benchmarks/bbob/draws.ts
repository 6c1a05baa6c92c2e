// The random numbers that define BBOB's instances. Each draw starts afresh from a seed.
import { orthonormalTo } from '../orthonormal.js';

const MODULUS = 2_147_483_647;
const SHELF = 32;

/** Park and Miller's generator, shuffled through a shelf of 32 as Bays and Durham do. */
export function uniforms(count: number, seed: number): Float64Array {
  let state = Math.max(seed % MODULUS, 1);
  const next = () => {
    state = (16_807 * state) % MODULUS;
    return state;
  };
  const shelf = Array.from({ length: SHELF + 8 }, next).reverse();
  let drawn = shelf[0];
  return Float64Array.from({ length: count }, () => {
    const place = Math.floor(drawn / 67_108_865);
    drawn = shelf[place];
    shelf[place] = next();
    return drawn / MODULUS;
  });
}

export function normals(count: number, seed: number): Float64Array {
  const u = uniforms(2 * count, seed);
  return u
    .slice(0, count)
    .map((radius, i) => Math.sqrt(-2 * Math.log(radius)) * Math.cos(2 * Math.PI * u[count + i]));
}

/** A point of [−4, 4] on a grid, with no coordinate at 0. */
export function drawSolution(size: number, seed: number): Float64Array {
  return uniforms(size, seed).map((u) => (8 * Math.floor(1e4 * u)) / 1e4 - 4 || -1e-5);
}

/** A Cauchy number in hundredths, held within ±1000. */
export function drawOptimum(seed: number): number {
  const ratio = normals(1, seed)[0] / normals(1, seed + 1)[0];
  return Math.min(Math.max(Math.round(1e4 * ratio) / 100, -1000), 1000);
}

/** An orthogonal matrix, as its columns, by Gram–Schmidt. */
export function drawRotation(size: number, seed: number): Float64Array[] {
  const all = normals(size * size, seed);
  const columns: Float64Array[] = [];
  for (let j = 0; j < size; j++) {
    columns.push(orthonormalTo(columns, all.subarray(j * size, (j + 1) * size)));
  }
  return columns;
}

/** `values` in a random order. */
export function dealt(values: Float64Array, seed: number): Float64Array {
  const keys = uniforms(values.length, seed);
  const order = Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]);
  return Float64Array.from(order, (i) => values[i]);
}
