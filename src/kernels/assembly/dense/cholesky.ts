// The factor L of a positive definite matrix L·Lᵀ, and what can be solved with it. Only the lower
// triangle of a factor means anything.
import { mark, release, scratch } from '../arena';
import { get, set } from '../lanes';
import { addPanelProduct, PANEL_BYTES, pack, TILE } from './product';
import { addScaled, dot } from './vectors';

/** x ← L⁻¹x */
export function solveLower(x: usize, l: usize, bytes: usize, size: i32): void {
  for (let i = 0; i < size; i++, l += bytes) {
    set<f64>(x, i, (get<f64>(x, i) - dot(l, x, i)) / get<f64>(l, i));
  }
}

/** x ← L⁻ᵀx */
export function solveUpper(x: usize, l: usize, bytes: usize, size: i32): void {
  for (let i = size - 1; i >= 0; i--) {
    const row = l + usize(i) * bytes;
    const solved = get<f64>(x, i) / get<f64>(row, i);
    set<f64>(x, i, solved);
    addScaled(x, row, -solved, i);
  }
}

/**
 * Row `size` holds a new row of the matrix, up to its diagonal, and becomes the factor's, in O(n²).
 * False if the square of its pivot is not above `least`; the rows before it are unharmed.
 */
export function appendRow(l: usize, bytes: usize, size: i32, least: f64): bool {
  const row = l + usize(size) * bytes;
  solveLower(row, l, bytes, size);
  const pivot = get<f64>(row, size) - dot(row, row, size);
  set<f64>(row, size, Math.sqrt(pivot));
  return pivot > least && pivot < Infinity;
}

/** `solveLower` on many rows, for a block on the diagonal that is at most a tile. */
function solveCorner(x: usize, xBytes: usize, rows: i32, l: usize, bytes: usize, size: i32): void {
  const end = x + usize(rows) * xBytes;
  if (size < TILE) {
    for (; x < end; x += xBytes) solveLower(x, l, bytes, size);
    return;
  }
  const l1 = l + bytes;
  const l2 = l1 + bytes;
  const l3 = l2 + bytes;
  const over0 = 1 / load<f64>(l);
  const over1 = 1 / load<f64>(l1, 8);
  const over2 = 1 / load<f64>(l2, 16);
  const over3 = 1 / load<f64>(l3, 24);
  for (; x < end; x += xBytes) {
    const x0 = load<f64>(x) * over0;
    const x1 = (load<f64>(x, 8) - x0 * load<f64>(l1)) * over1;
    const x2 = (load<f64>(x, 16) - x0 * load<f64>(l2) - x1 * load<f64>(l2, 8)) * over2;
    const known = x0 * load<f64>(l3) + x1 * load<f64>(l3, 8) + x2 * load<f64>(l3, 16);
    store<f64>(x, x0);
    store<f64>(x, x1, 8);
    store<f64>(x, x2, 16);
    store<f64>(x, (load<f64>(x, 24) - known) * over3, 24);
  }
}

/** Factors the lower triangle in place. False if the square of a pivot is not above `least`. */
export function cholesky(l: usize, bytes: usize, size: i32, least: f64): bool {
  const marked = mark();
  const panel = scratch<f64>(TILE * size);
  let sound = true;
  for (let j = 0; j < size && sound; j += TILE) {
    const width = min(TILE, size - j);
    const rows = l + usize(j) * bytes;
    const corner = rows + (usize(j) << 3);
    pack(panel, rows, 8, bytes, width, j);
    addPanelProduct(corner, bytes, rows, bytes, 8, panel, size - j, width, j, -1);
    for (let i = 0; i < width && sound; i++) sound = appendRow(corner, bytes, i, least);
    solveCorner(corner + usize(width) * bytes, bytes, size - j - width, corner, bytes, width);
  }
  release(marked);
  return sound;
}

/** `solveLower` on each of `rows` rows. */
export function solveRows(
  x: usize,
  xBytes: usize,
  rows: i32,
  l: usize,
  bytes: usize,
  size: i32,
): void {
  const marked = mark();
  const panel = scratch<f64>(TILE * size);
  for (let j = 0; j < size; j += TILE) {
    const width = min(TILE, size - j);
    const column = usize(j) << 3;
    pack(panel, l + usize(j) * bytes, 8, bytes, width, j);
    addPanelProduct(x + column, xBytes, x, xBytes, 8, panel, rows, width, j, -1);
    solveCorner(x + column, xBytes, rows, l + usize(j) * bytes + column, bytes, width);
  }
  release(marked);
}

/** The lower triangle of `out` ← (L·Lᵀ)⁻¹. Its rows lie `bytes` apart too. */
export function invert(out: usize, l: usize, bytes: usize, size: i32): void {
  const marked = mark();
  const panel = scratch<f64>(TILE * size);
  const x = scratch<f64>(size * i32(bytes >> 3)); // L⁻ᵀ, whose zeros the products skip
  memory.fill(x, 0, usize(size) * bytes);
  memory.fill(out, 0, usize(size) * bytes);
  for (let j = 0; j < size; j += TILE) {
    const width = min(TILE, size - j);
    const column = usize(j) << 3;
    for (let i = j; i < j + width; i++) set<f64>(x + usize(i) * bytes, i, 1);
    pack(panel, l + usize(j) * bytes, 8, bytes, width, j);
    for (let i = 0; i < j; i += TILE) {
      const rows = x + usize(i) * bytes;
      const rest = panel + usize(i) * PANEL_BYTES;
      addPanelProduct(
        rows + column,
        bytes,
        rows + (usize(i) << 3),
        bytes,
        8,
        rest,
        TILE,
        width,
        j - i,
        -1,
      );
    }
    solveCorner(x + column, bytes, j + width, l + usize(j) * bytes + column, bytes, width);
  }
  for (let j = 0; j < size; j += TILE) {
    pack(panel, x + usize(j) * (bytes + 8), 8, bytes, size - j, size - j);
    for (let i = j; i < size; i += TILE) {
      const to = out + usize(i) * bytes + (usize(j) << 3);
      const rest = panel + usize(i - j) * PANEL_BYTES;
      const height = min(TILE, size - i);
      addPanelProduct(
        to,
        bytes,
        x + usize(i) * (bytes + 8),
        bytes,
        8,
        rest,
        height,
        size - j,
        size - i,
        1,
      );
    }
  }
  release(marked);
}

/** Σ ln L_ii: half the logarithm of the matrix's determinant. */
export function logDiagonal(l: usize, bytes: usize, size: i32): f64 {
  let sum: f64 = 0;
  for (let i = 0; i < size; i++) sum += Math.log(load<f64>(l + usize(i) * (bytes + 8)));
  return sum;
}
