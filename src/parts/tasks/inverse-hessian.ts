// BFGS estimates of the inverse Hessian, H: the whole matrix, or the latest pairs (Nocedal, 1980).
import type { Context, Handle } from '../../core/context.js';
import { rowBytesOf } from './frame.js';

/** A variable that would reach its bound within this share of a step is held on it. */
const NEAR = 0.1;
/** Holding k variables takes k²n operations. So past this size those at rest on a bound are cut loose. */
const LARGE_MATRIX = 300;
const MOST_HELD = 100;
/** See `learnWhole`. */
const GENEROSITY = 0.5;

export interface InverseHessian {
  readonly size: number;
  /** How many pairs are kept. Zero for the whole matrix. */
  readonly capacity: number;
  /** The matrix; or each pair's step s and change in the gradient y, as a ring. */
  readonly rows: Handle;
  /** The first estimate, which is diagonal, and its present factor. */
  readonly diagonal: Float64Array;
  factor: number;
  /** Each kept pair's s·y. */
  readonly products: number[];
  updates: number;
  /** Which variables have no links in the matrix. */
  readonly loose: Uint8Array;
}

/** How far each variable can move down and up. */
export interface Leeway {
  readonly down: Float64Array;
  readonly up: Float64Array;
}

export function createInverseHessian(
  size: number,
  capacity: number,
  { memory }: Context,
): InverseHessian {
  const rows = memory.allocate((2 * capacity || size) * rowBytesOf(size));
  const diagonal = new Float64Array(size);
  return {
    size,
    capacity,
    rows,
    diagonal,
    factor: 1,
    products: [],
    updates: 0,
    loose: new Uint8Array(size),
  };
}

const rowOf = ({ rows, size }: InverseHessian, i: number) => rows + i * rowBytesOf(size);

export function diagonalEntry(model: InverseHessian, i: number, { memory }: Context): number {
  return model.capacity
    ? model.factor * model.diagonal[i]
    : memory.f64[(rowOf(model, i) >>> 3) + i];
}

export function resetTo(
  model: InverseHessian,
  curvatures: Float64Array,
  { memory }: Context,
): void {
  const { size, diagonal } = model;
  for (let i = 0; i < size; i++) diagonal[i] = 1 / curvatures[i];
  model.updates = 0;
  model.factor = 1;
  if (model.capacity) return;
  memory.f64.fill(0, model.rows >>> 3, rowOf(model, size) >>> 3);
  for (let i = 0; i < size; i++) memory.f64[(rowOf(model, i) >>> 3) + i] = diagonal[i];
}

function learnWhole(model: InverseHessian, s: Handle, y: Handle, sy: number, context: Context) {
  const { kernels, memory } = context;
  const { size, rows } = model;
  const bytes = rowBytesOf(size);
  const e = memory.allocate(2 * bytes); // Hy
  const u = e + bytes;
  kernels.dotRows(e, rows, bytes, y, size, size);
  const yHy = kernels.dot(y, e, size);
  if (!(yHy > 0 && sy / yHy < Number.POSITIVE_INFINITY)) return;
  // BFGS mends too large an H quickly and too small a one slowly. So later scalings are only upward,
  // and generous where the line search that pays for it is cheap beside a gradient.
  const generous = 1 + GENEROSITY * Math.min(size / 50, 1);
  const scale = model.updates++ === 0 ? sy / yHy : Math.max((generous * sy) / yHy, 1);
  // H ← scale·H + s·uᵀ + u·sᵀ
  kernels.scaleRow(u, e, -scale / sy, bytes);
  kernels.addScaled(u, s, (1 + (scale * yHy) / sy) / (2 * sy), size);
  for (let i = 0, row = rows; i < size; i++, row += bytes) {
    if (scale !== 1) kernels.scaleRow(row, row, scale, bytes);
    kernels.addScaled(row, u, memory.f64[(s >>> 3) + i], size);
    kernels.addScaled(row, s, memory.f64[(u >>> 3) + i], size);
  }
}

function learnPair(model: InverseHessian, s: Handle, y: Handle, sy: number, context: Context) {
  const { kernels, memory } = context;
  const { size, diagonal } = model;
  const changes = memory.numbers(y, size);
  let yHy = 0;
  for (let i = 0; i < size; i++) yHy += changes[i] * diagonal[i] * changes[i];
  const slot = model.updates++ % model.capacity;
  kernels.copy(rowOf(model, 2 * slot), s, rowBytesOf(size));
  kernels.copy(rowOf(model, 2 * slot + 1), y, rowBytesOf(size));
  model.products[slot] = sy;
  model.factor = sy / yHy;
}

/** Takes in a step and the change in the gradient over it, unless they show no upward curve. */
export function learn(
  model: InverseHessian,
  step: Float64Array,
  change: Float64Array,
  context: Context,
): void {
  const { kernels, memory } = context;
  if (model.capacity || model.size > LARGE_MATRIX) {
    // A variable that stood still is on a bound, and the pair is for the others.
    for (let i = 0; i < model.size; i++) if (step[i] === 0) change[i] = 0;
  }
  memory.briefly(() => {
    const s = memory.store(step, 1);
    const y = memory.store(change, 1);
    const sy = kernels.dot(s, y, model.size);
    if (!(sy > 0 && sy < Number.POSITIVE_INFINITY)) return;
    (model.capacity ? learnPair : learnWhole)(model, s, y, sy, context);
  });
}

/** The variable that most wants to leave the box, by the step `d`, or −1. */
function mostPressed(
  model: InverseHessian,
  d: Handle,
  { down, up }: Leeway,
  held: number[],
  context: Context,
) {
  let chosen = -1;
  let most = 0;
  for (let i = 0; i < model.size; i++) {
    const step = context.memory.f64[(d >>> 3) + i];
    if (NEAR * Math.abs(step) <= (step > 0 ? up[i] : down[i]) || held.includes(i)) continue;
    const pressure = (step / diagonalEntry(model, i, context)) * step;
    if (pressure > most) [chosen, most] = [i, pressure];
  }
  return chosen;
}

/** Takes each variable whose slope pins it to a bound out of the gradient `g`, and unlinks it in H. */
function cutLoose(
  model: InverseHessian,
  g: Handle,
  { down, up }: Leeway,
  { memory: { f64 } }: Context,
): void {
  const { size, loose } = model;
  for (let k = 0; k < size; k++) {
    const slope = f64[(g >>> 3) + k];
    const isPinned = (slope > 0 ? down[k] : up[k]) === 0;
    if (isPinned) f64[(g >>> 3) + k] = 0;
    for (let i = 0; isPinned && !loose[k] && i < size; i++) {
      if (i === k) continue;
      f64[(rowOf(model, k) >>> 3) + i] = 0;
      f64[(rowOf(model, i) >>> 3) + k] = 0;
    }
    loose[k] = Number(isPinned);
  }
}

/** Makes `d` the Newton step with the variables that press on their bounds fixed there. */
function holdBounds(model: InverseHessian, d: Handle, leeway: Leeway, context: Context): void {
  const { kernels, memory } = context;
  const { size } = model;
  const held: number[] = [];
  const ends: number[] = [];
  const columns: Handle[] = [];
  for (let k = mostPressed(model, d, leeway, held, context); k >= 0 && held.length < MOST_HELD; ) {
    const column = memory.allocate(rowBytesOf(size));
    const entry = (row: Handle) => memory.f64[(row >>> 3) + k];
    kernels.copy(column, rowOf(model, k), rowBytesOf(size));
    for (const earlier of columns) kernels.addScaled(column, earlier, -entry(earlier), size);
    const end = entry(d) > 0 ? leeway.up[k] : -leeway.down[k];
    if (entry(column) > 0) {
      kernels.addScaled(d, column, (end - entry(d)) / entry(column), size);
      kernels.scaleRow(column, column, 1 / Math.sqrt(entry(column)), rowBytesOf(size));
      columns.push(column);
    }
    held.push(k);
    ends.push(end);
    k = mostPressed(model, d, leeway, held, context);
  }
  for (const [at, k] of held.entries()) memory.f64[(d >>> 3) + k] = ends[at];
}

/** d ← H·d by the two-loop recursion, leaving out the variables that press on their bounds. */
function applyPairs(
  model: InverseHessian,
  d: Handle,
  { down, up }: Leeway,
  context: Context,
): void {
  const { kernels, memory } = context;
  const { size, capacity, updates, products, diagonal, factor } = model;
  const step = memory.numbers(d, size);
  const isFree = (i: number) => (step[i] > 0 ? up[i] : down[i]) > 0;
  const free: number[] = [];
  for (let i = 0; i < size; i++) {
    free.push(Number(isFree(i)));
    step[i] *= free[i];
  }
  const slots: number[] = [];
  for (let age = 0; age < Math.min(updates, capacity); age++) {
    slots.push((updates - 1 - age) % capacity);
  }
  const shares = slots.map((slot) => {
    const share = kernels.dot(rowOf(model, 2 * slot), d, size) / products[slot];
    kernels.addScaled(d, rowOf(model, 2 * slot + 1), -share, size);
    return share;
  });
  for (let i = 0; i < size; i++) step[i] *= free[i] * factor * diagonal[i];
  for (let age = slots.length - 1; age >= 0; age--) {
    const slot = slots[age];
    const back = kernels.dot(rowOf(model, 2 * slot + 1), d, size) / products[slot];
    kernels.addScaled(d, rowOf(model, 2 * slot), shares[age] - back, size);
  }
  for (let i = 0; i < size; i++) step[i] *= free[i] * Number(isFree(i));
}

/** Writes the quasi-Newton step to `d`, and gives the slope along it. */
export function descend(
  model: InverseHessian,
  d: Handle,
  gradient: Float64Array,
  leeway: Leeway,
  context: Context,
): number {
  const { kernels, memory } = context;
  const { size } = model;
  return memory.briefly(() => {
    const g = memory.store(gradient, 1);
    if (!model.capacity && size > LARGE_MATRIX) cutLoose(model, g, leeway, context);
    if (model.capacity) kernels.copy(d, g, rowBytesOf(size));
    else kernels.dotRows(d, model.rows, rowBytesOf(size), g, size, size);
    kernels.scaleRow(d, d, -1, rowBytesOf(size));
    (model.capacity ? applyPairs : holdBounds)(model, d, leeway, context);
    return kernels.dot(g, d, size);
  });
}
