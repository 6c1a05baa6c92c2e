import type { Rows } from '../../core/algorithm.js';
import type { Handle, SearchMachine } from '../../core/context.js';

/** The bytes of a row of `count` numbers, padded to whole vectors. */
export function paddedBytes(count: number): number {
  return ((count + 1) >> 1) * 16;
}

/** A matrix of zeros with padded rows. */
export function createMatrix(rows: number, columns: number, { memory }: SearchMachine): Rows {
  const bytes = paddedBytes(columns);
  return { start: memory.allocate(rows * bytes), bytes };
}

export function storePoints(points: readonly Float64Array[], machine: SearchMachine): Rows {
  const rows = createMatrix(points.length, points[0].length, machine);
  for (let i = 0; i < points.length; i++) machine.memory.f64.set(points[i], entry(rows, i, 0));
  return rows;
}

/** Where entry (i, j) lies in `memory.f64`. */
export function entry({ start, bytes }: Rows, i: number, j: number): number {
  return ((start + i * bytes) >>> 3) + j;
}

export function addToDiagonal(
  matrix: Rows,
  size: number,
  value: number,
  { memory }: SearchMachine,
): void {
  for (let i = 0; i < size; i++) memory.f64[entry(matrix, i, i)] += value;
}

export function clear(start: Handle, bytes: number, { memory }: SearchMachine): void {
  memory.f64.fill(0, start >>> 3, (start + bytes) >>> 3);
}

export function squaredDistance(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}
