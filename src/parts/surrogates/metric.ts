// A way to measure distance in which a function looks round: ‖A·u‖, with A upper triangular and of
// determinant 1.
import type { Rows } from '../../core/algorithm.js';
import type { SearchMachine } from '../../core/context.js';
import { addToDiagonal, createMatrix, entry } from './matrices.js';

export interface Metric {
  readonly size: number;
  /** Aᵀ, row by row. */
  readonly factor: Float64Array;
}

export function createMetric(size: number): Metric {
  const factor = new Float64Array(size * size);
  for (let j = 0; j < size; j++) factor[j * size + j] = 1;
  return { size, factor };
}

/** The metric's Aᵀ in kernel memory, as a Cholesky factor. */
export function storeMetric({ size, factor }: Metric, { memory }: SearchMachine): Rows {
  return { start: memory.store(factor), bytes: 8 * size };
}

/** out ← scale·A·u for `count` rows u. `out` must be zero. */
export function transform(
  out: Rows,
  points: Rows,
  count: number,
  factor: Rows,
  scale: number,
  { kernels }: SearchMachine,
): void {
  const size = factor.bytes / 8;
  kernels.addProduct(
    out.start,
    out.bytes,
    points.start,
    points.bytes,
    8,
    factor.start,
    factor.bytes,
    8,
    count,
    size,
    size,
    scale,
  );
}

/** A ← (I + S)·A, for a symmetric S. */
export function reshape(metric: Metric, change: Rows, machine: SearchMachine): void {
  const { kernels, memory } = machine;
  const { size, factor } = metric;
  const old = storeMetric(metric, machine);
  const moved = storeMetric(metric, machine);
  transform(moved, old, size, change, 1, machine);
  const form = createMatrix(size, size, machine); // AᵀA
  kernels.addGram(form.start, form.bytes, moved.start, moved.bytes, 8, size, size, 1);
  const trace = kernels.dot(moved.start, moved.start, size * size);
  // Bounds how long the longest axis can grow.
  addToDiagonal(form, size, 1e-11 * trace, machine);
  if (!kernels.cholesky(form.start, form.bytes, size, 0)) return;
  const scale = kernels.exp(-kernels.logDiagonal(form.start, form.bytes, size) / size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) factor[i * size + j] = scale * memory.f64[entry(form, i, j)];
  }
}
