// The arithmetic of evolution strategies. Matrices are rows of `count` numbers, `bytes` apart.
import { mark, release, scratch } from './arena';
import { CHUNK, lowerOf, upperOf, wordsFor } from './box';
import { cholesky } from './dense/cholesky';
import { addPanelProduct, pack, TILE } from './dense/product';
import { addScaled, dot } from './dense/vectors';
import { both, get, mul, mulAdd, rowBytes, set, square } from './lanes';
import { normalPair } from './random';

/** Fills `bytes`, a whole number of vectors, with standard normal numbers. */
export function fillNormal(out: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = wordsFor(end - at, 3);
    do {
      v128.store(out + at, normalPair(words));
      at += 16;
      words += 24;
    } while (at < end);
  }
}

/** out ← factor·x, for padded rows. `out` may be `x`. */
export function scaleRow(out: usize, x: usize, factor: f64, bytes: usize): void {
  let at: usize = 0;
  do {
    v128.store(out + at, mul(both(factor), v128.load(x + at)));
    at += 16;
  } while (at < bytes);
}

/** L ← the Cholesky factor of C, as `applyFactor` reads it. False if C is not positive definite. */
export function factorise(l: usize, c: usize, count: i32): bool {
  const bytes = rowBytes(count);
  memory.copy(l, c, usize(count) * bytes);
  const sound = cholesky(l, bytes, count, 0);
  for (let i = 0; i < count; i++) {
    for (let j = i + 1; j < min(i + TILE, count); j++) set<f64>(l + usize(i) * bytes, j, 0);
  }
  return sound;
}

/** Each row of Y ← L · that row of Z. */
export function applyFactor(y: usize, z: usize, rows: i32, l: usize, count: i32): void {
  const bytes = rowBytes(count);
  const marked = mark();
  const panel = scratch<f64>(TILE * count);
  memory.fill(y, 0, usize(rows) * bytes);
  for (let j = 0; j < count; j += TILE) {
    const width = min(TILE, count - j);
    pack(panel, l + usize(j) * bytes, 8, bytes, width, j + width);
    addPanelProduct(y + (usize(j) << 3), bytes, z, bytes, 8, panel, rows, width, j + width, 1);
  }
  release(marked);
}

/** Each row of Y ← that row of Z, then (1 − c_j)·y + c_j·(p_j·y)·p_j for each path p_j in turn. */
export function stretchAlong(
  y: usize,
  z: usize,
  rows: i32,
  paths: usize,
  rates: usize,
  used: i32,
  count: i32,
): void {
  const bytes = rowBytes(count);
  let kept: f64 = 1;
  for (let j = 0; j < used; j++) kept *= 1 - get<f64>(rates, j);
  for (let k = 0; k < rows; k++, y += bytes, z += bytes) {
    // Every step is linear, so all the factors 1 − c_j can go first.
    scaleRow(y, z, kept, bytes);
    for (let j = 0; j < used; j++) {
      const path = paths + usize(j) * bytes;
      const rate = get<f64>(rates, j);
      addScaled(y, path, (rate / (1 - rate)) * dot(path, y, count), count);
    }
  }
}

/** out ← Σ weights[k] · (row k)², variable by variable */
export function weightedSquares(
  out: usize,
  rows: usize,
  weights: usize,
  count: i32,
  bytes: usize,
): void {
  memory.fill(out, 0, bytes);
  for (let k = 0; k < count; k++, rows += bytes) {
    const weight = both(get<f64>(weights, k));
    let at: usize = 0;
    do {
      v128.store(out + at, mulAdd(weight, square(v128.load(rows + at)), v128.load(out + at)));
      at += 16;
    } while (at < bytes);
  }
}

/** x[variables[i]] ← mean_i + stepSize·scales_i·y_i, mirrored at the bounds until it is inside. */
export function placeMirrored(
  x: usize,
  variables: usize,
  mean: usize,
  scales: usize,
  y: usize,
  stepSize: f64,
  count: i32,
  box: usize,
): void {
  const lower = lowerOf(box);
  const upper = upperOf(box);
  for (let i = 0; i < count; i++) {
    const j = get<i32>(variables, i);
    const low = get<f64>(lower, j);
    const high = get<f64>(upper, j);
    let value = get<f64>(mean, i) + stepSize * get<f64>(scales, i) * get<f64>(y, i);
    if (!(value >= low && value <= high)) {
      const turns = (value - low) / (2 * (high - low));
      value = low + Math.abs(value - low - 2 * (high - low) * nearest(turns));
      if (!(value < high)) value = high;
    }
    set<f64>(x, j, value);
  }
}
