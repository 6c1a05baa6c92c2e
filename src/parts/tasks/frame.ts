// Directions to search along. Lengths are shares of each variable's range, so units never matter.
import { type Context, type Handle, KIND } from '../../core/context.js';
import { ROUNDING } from './desk.js';

/** As many axes as variables: the variables themselves, or the rows of the matrix `axes`. */
export interface Frame {
  readonly variables: Int32Array;
  readonly axes?: Handle;
}

/** The bytes of a padded row of `count` numbers. */
export const rowBytesOf = (count: number) => ((count + 1) >>> 1) * 16;

export function widthOf(j: number, { box }: Context): number {
  return box.upper[j] - box.lower[j];
}

export function isReal(j: number, { box }: Context): boolean {
  return box.kinds[j] === KIND.real;
}

export function allVariables({ dimension }: Context): Int32Array {
  return new Int32Array(dimension).map((_, j) => j);
}

/** NaN becomes `low`. */
function within(x: number, low: number, high: number): number {
  if (x > high) return high;
  if (x > low) return x;
  return low;
}

/** Sets a variable, within its bounds. */
export function put(point: Handle, j: number, x: number, { memory, box }: Context): void {
  memory.f64[(point >>> 3) + j] = within(x, box.lower[j], box.upper[j]);
}

/** A variable as the objective sees it. */
export function read(point: Handle, j: number, context: Context): number {
  const x = context.memory.f64[(point >>> 3) + j];
  return isReal(j, context) ? x : Math.min(Math.round(x), context.box.upper[j] - 0.5);
}

export function gather(point: Handle, variables: Int32Array, context: Context): Float64Array {
  const values = new Float64Array(variables.length);
  for (let i = 0; i < values.length; i++) values[i] = read(point, variables[i], context);
  return values;
}

export function scatter(
  point: Handle,
  variables: Int32Array,
  values: Float64Array,
  { memory: { f64 } }: Context,
): void {
  for (let i = 0; i < values.length; i++) f64[(point >>> 3) + variables[i]] = values[i];
}

/** Uniform values within `share` of the variables' ranges, around the middle. */
export function drawCentral(variables: Int32Array, share: number, context: Context): Float64Array {
  const { kernels, box } = context;
  return Float64Array.from(variables, (j) => {
    const place = 0.5 + (isReal(j, context) ? share : 1) * (kernels.uniform() - 0.5);
    return Math.min(box.lower[j] + place * widthOf(j, context), box.upper[j]);
  });
}

export function moveVariable(point: Handle, j: number, step: number, context: Context): void {
  put(point, j, read(point, j, context) + step * widthOf(j, context), context);
}

/** Adds `step` times a row of shares to the `variables` of a point, within the bounds. */
export function moveAlong(
  point: Handle,
  variables: Int32Array,
  direction: Handle,
  step: number,
  { memory: { f64 }, box: { lower, upper } }: Context,
): void {
  const x = point >>> 3;
  const shares = direction >>> 3;
  for (let i = 0; i < variables.length; i++) {
    const j = variables[i];
    const low = lower[j];
    const high = upper[j];
    f64[x + j] = within(f64[x + j] + step * f64[shares + i] * (high - low), low, high);
  }
}

export function move(point: Handle, frame: Frame, axis: number, step: number, context: Context) {
  const { variables, axes } = frame;
  if (axes === undefined) moveVariable(point, variables[axis], step, context);
  else moveAlong(point, variables, axes + axis * rowBytesOf(variables.length), step, context);
}

/** How far variable `j` can move up (`sign` 1) or down (−1). A step this long ends on the bound. */
export function room(point: Handle, j: number, sign: number, context: Context): number {
  const { lower, upper } = context.box;
  const x = read(point, j, context);
  const gap = sign > 0 ? upper[j] - x : x - lower[j];
  if (!isReal(j, context)) return (gap - 0.5) / widthOf(j, context);
  return (gap / widthOf(j, context)) * (1 + 8 * ROUNDING);
}

/** The shortest step that is sure to change a variable. */
export function grain(point: Handle, j: number, context: Context): number {
  if (!isReal(j, context)) return 1 / widthOf(j, context);
  return Math.max((4 * ROUNDING * Math.abs(read(point, j, context))) / widthOf(j, context), 1e-140);
}

/** The nearest step along an axis that ends on a value that its variable can take. */
export function snap({ variables, axes }: Frame, axis: number, step: number, context: Context) {
  const j = variables[axis];
  if (axes !== undefined || isReal(j, context)) return step;
  return Math.round(step * widthOf(j, context)) / widthOf(j, context);
}
