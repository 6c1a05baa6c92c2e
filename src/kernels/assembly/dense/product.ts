// Matrix products. A matrix is an address and the `bytes` from one row to the next; where it also
// has a `step` from one column to the next, swapping the two transposes it. Nothing needs padding.
import { mark, release, scratch } from '../arena';
import { both, mulAdd } from '../lanes';

/** Products are made in tiles of this many rows and columns, which fill the vector registers. */
export const TILE: i32 = 4;
/** A panel is TILE columns of a matrix, copied so that its rows follow one another. */
export const PANEL_BYTES: usize = 32;
/** This much of a panel stays in the first-level cache while rows pass over it. */
const DEPTH: i32 = 512;

const EDGE = memory.data(128, 16);

/** Copies up to TILE `columns` of B to `panel`. The last stands in for missing ones. */
export function pack(
  panel: usize,
  b: usize,
  bytes: usize,
  step: usize,
  columns: i32,
  depth: i32,
): void {
  const second = usize(min(1, columns - 1)) * step;
  const third = usize(min(2, columns - 1)) * step;
  const fourth = usize(min(3, columns - 1)) * step;
  for (const end = panel + usize(depth) * PANEL_BYTES; panel < end; panel += PANEL_BYTES) {
    v128.store(panel, v128.load64_lane(b + second, v128.load64_zero(b), 1));
    v128.store(panel, v128.load64_lane(b + fourth, v128.load64_zero(b + third), 1), 16);
    b += bytes;
  }
}

/** @inline */
function addRow(c: usize, scale: v128, left: v128, right: v128): void {
  v128.store(c, mulAdd(scale, left, v128.load(c)));
  v128.store(c, mulAdd(scale, right, v128.load(c, 16)), 16);
}

/** C ← C + scale·A·panel, for any number of `rows` and up to TILE `columns`. */
export function addPanelProduct(
  c: usize,
  cBytes: usize,
  a: usize,
  aBytes: usize,
  aStep: usize,
  panel: usize,
  rows: i32,
  columns: i32,
  depth: i32,
  scale: f64,
): void {
  if (depth <= 0) return;
  const end = panel + usize(depth) * PANEL_BYTES;
  for (; rows > 0; rows -= TILE) {
    const second = usize(min(1, rows - 1)) * aBytes;
    const third = usize(min(2, rows - 1)) * aBytes;
    const fourth = usize(min(3, rows - 1)) * aBytes;
    let left0 = both(0);
    let left1 = left0;
    let left2 = left0;
    let left3 = left0;
    let right0 = left0;
    let right1 = left0;
    let right2 = left0;
    let right3 = left0;
    let from = a;
    let at = panel;
    do {
      const left = v128.load(at);
      const right = v128.load(at, 16);
      let factor = v128.load64_splat(from);
      left0 = mulAdd(factor, left, left0);
      right0 = mulAdd(factor, right, right0);
      factor = v128.load64_splat(from + second);
      left1 = mulAdd(factor, left, left1);
      right1 = mulAdd(factor, right, right1);
      factor = v128.load64_splat(from + third);
      left2 = mulAdd(factor, left, left2);
      right2 = mulAdd(factor, right, right2);
      factor = v128.load64_splat(from + fourth);
      left3 = mulAdd(factor, left, left3);
      right3 = mulAdd(factor, right, right3);
      from += aStep;
      at += PANEL_BYTES;
    } while (at < end);

    // A tile that overhangs the matrix goes by way of EDGE.
    const whole = rows >= TILE && columns >= TILE;
    const to = whole ? c : EDGE;
    const toBytes = whole ? cBytes : PANEL_BYTES;
    if (!whole) for (let k: usize = 0; k < 128; k += 16) v128.store(EDGE + k, both(0));
    addRow(to, both(scale), left0, right0);
    addRow(to + toBytes, both(scale), left1, right1);
    addRow(to + 2 * toBytes, both(scale), left2, right2);
    addRow(to + 3 * toBytes, both(scale), left3, right3);
    if (!whole) addEdge(c, cBytes, min(rows, TILE), min(columns, TILE));
    a += usize(TILE) * aBytes;
    c += usize(TILE) * cBytes;
  }
}

/** @inline */
function addEdge(c: usize, bytes: usize, rows: i32, columns: i32): void {
  for (let i: usize = 0; i < usize(rows); i++) {
    for (let at: usize = 0; at < usize(columns) << 3; at += 8) {
      const to = c + i * bytes + at;
      store<f64>(to, load<f64>(to) + load<f64>(EDGE + i * PANEL_BYTES + at));
    }
  }
}

/** C ← C + scale·A·B, where A is `rows` × `depth` and B is `depth` × `columns`. */
export function addProduct(
  c: usize,
  cBytes: usize,
  a: usize,
  aBytes: usize,
  aStep: usize,
  b: usize,
  bBytes: usize,
  bStep: usize,
  rows: i32,
  columns: i32,
  depth: i32,
  scale: f64,
): void {
  const marked = mark();
  const panel = scratch<f64>(TILE * min(depth, DEPTH));
  for (let k = 0; k < depth; k += DEPTH) {
    const part = min(DEPTH, depth - k);
    const from = a + usize(k) * aStep;
    for (let j = 0; j < columns; j += TILE) {
      pack(panel, b + usize(k) * bBytes + usize(j) * bStep, bBytes, bStep, columns - j, part);
      addPanelProduct(
        c + (usize(j) << 3),
        cBytes,
        from,
        aBytes,
        aStep,
        panel,
        rows,
        columns - j,
        part,
        scale,
      );
    }
  }
  release(marked);
}

/**
 * The lower triangle of C ← C + scale·A·Aᵀ, where A is `size` × `depth`. Up to three entries to the
 * right of each diagonal one change too.
 */
export function addGram(
  c: usize,
  cBytes: usize,
  a: usize,
  aBytes: usize,
  aStep: usize,
  size: i32,
  depth: i32,
  scale: f64,
): void {
  for (let j = 0; j < size; j += TILE) {
    const rows = a + usize(j) * aBytes;
    const corner = c + usize(j) * (cBytes + 8);
    addProduct(
      corner,
      cBytes,
      rows,
      aBytes,
      aStep,
      rows,
      aStep,
      aBytes,
      size - j,
      min(TILE, size - j),
      depth,
      scale,
    );
  }
}

/** Copies the lower triangle onto the upper. */
export function mirror(a: usize, bytes: usize, size: i32): void {
  for (let i: usize = 1; i < usize(size); i++) {
    let to = a + (i << 3);
    for (let from = a + i * bytes, end = from + (i << 3); from < end; from += 8) {
      store<u64>(to, load<u64>(from));
      to += bytes;
    }
  }
}
