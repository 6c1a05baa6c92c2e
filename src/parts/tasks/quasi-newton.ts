// BFGS on finite differences, within bounds, on some real variables.
import type { Context, Handle } from '../../core/context.js';
import { type Desk, keepBase, type Noise, noiseAt, type Task } from './desk.js';
import {
  createDifferences,
  type Differences,
  layDifferences,
  readDifferences,
  writeDifference,
} from './differences.js';
import {
  drawCentral,
  gather,
  moveAlong,
  moveVariable,
  room,
  rowBytesOf,
  scatter,
  widthOf,
} from './frame.js';
import { createGauge, type Gauge, gauge } from './gauge.js';
import {
  createInverseHessian,
  descend,
  diagonalEntry,
  type InverseHessian,
  learn,
  resetTo,
} from './inverse-hessian.js';
import { continueLine, createLineSearch, type LineSearch } from './line-search.js';
import { lowestSample } from './parabola.js';

const FIRST_SPAN = 0.01;
/** Central steps are long enough for the curvature to move the value by this many times the noise. */
const CLEARANCE = 400;
/** After this many steps in a row without a gain, the search is stuck. */
const MOST_FAILURES = 3;
/** A slice ends early when a step gains under this share of what the slice has. */
const DWINDLED = 1e-3;
/** Smoothing differences start at this length. They follow the steps down, but no faster than this. */
const SMOOTHING_SPAN = 0.1;
const SMOOTHING_FALL = 0.85;
/** A first step moves no variable further than this: in spans if it smooths, or else in its range. */
const SMOOTHING_REACH = 2;
const REACH = 0.5;

export interface QuasiNewtonSettings {
  /** Pairs kept; zero for the whole matrix. */
  readonly memory: number;
  /** A slice ends with the first step past this many evaluations. */
  readonly slice: number;
  /**
   * Whether differences are as long as the steps, which smooths over kinks, stairs and ripples. Such
   * a search keeps to a path of its own, since others' best points lie on ridges that it cannot leave.
   */
  readonly smooths?: boolean;
}

export interface QuasiNewton {
  readonly kind: 'quasiNewton';
  readonly settings: QuasiNewtonSettings;
  readonly differences: Differences;
  readonly model: InverseHessian;
  readonly direction: Handle;
  readonly gauge: Gauge;
  /** Whether a slice starts from a random point, and lasts while the best is within its reach. */
  roams: boolean;
  noise: Noise | undefined;
  line: LineSearch;
  phase: 'idle' | 'start' | 'gauge' | 'gradient' | 'line';
  /** Where the last gradient was taken, while a step from there can teach the model. */
  last: { x: Float64Array; gradient: Float64Array } | undefined;
  /** Whether the next gradient starts the model again. */
  fresh: boolean;
  /** The root mean square of the last step, and a fading memory of the gains. */
  span: number;
  gain: number;
  failures: number;
  /** Whether it last failed although the gradient promised more, as it does at a kink. */
  snagged: boolean;
  /** Whether a quarter of the variables were on straight slopes at the last fresh start. */
  faceted: boolean;
  /** The evaluations at which the slice ends, and the value at which it began. */
  sliceEnd: number;
  sliceValue: number;
  /** Where the last slice ended, and the value there. */
  rest: { x: Float64Array; value: number } | undefined;
}

export function createQuasiNewton(
  variables: Int32Array,
  settings: QuasiNewtonSettings,
  context: Context,
): QuasiNewton {
  return {
    kind: 'quasiNewton',
    settings,
    differences: createDifferences(variables),
    model: createInverseHessian(variables.length, settings.memory, context),
    direction: context.memory.allocate(rowBytesOf(variables.length)),
    gauge: createGauge(variables),
    roams: false,
    noise: undefined,
    line: createLineSearch(0, 0, 0, 0),
    phase: 'idle',
    last: undefined,
    fresh: true,
    span: settings.smooths ? SMOOTHING_SPAN : FIRST_SPAN,
    gain: Number.POSITIVE_INFINITY,
    failures: 0,
    snagged: false,
    faceted: false,
    sliceEnd: 0,
    sliceValue: 0,
    rest: undefined,
  };
}

export const isStuck = ({ failures }: QuasiNewton) => failures >= MOST_FAILURES;

/** For when the point has jumped to another valley. */
export function forget(state: QuasiNewton, span = FIRST_SPAN): void {
  state.fresh = true;
  state.span = span;
  state.gain = Number.POSITIVE_INFINITY;
  state.failures = 0;
  state.noise = undefined;
  state.phase = 'idle';
  state.gauge.spacing = undefined;
}

/** For when the function itself has changed a little. */
export function unsettle(state: QuasiNewton): void {
  state.last = undefined;
  state.failures = 0;
}

const noiseOf = (state: QuasiNewton, desk: Desk) => noiseAt(state.noise ?? desk.noise, desk.value);

/** Whether the error of forward differences would cost a step much of its gain. */
function needsCentral(
  { model, differences, gain, failures }: QuasiNewton,
  noise: number,
  context: Context,
) {
  let loss = 0;
  for (let i = 0; i < model.size; i++) {
    loss += noise * differences.curvatures[i] * diagonalEntry(model, i, context);
  }
  return failures > 0 || gain < 10 * loss;
}

function beginGradient(state: QuasiNewton, desk: Desk, context: Context): number {
  const noise = noiseOf(state, desk);
  const isLong = state.fresh || state.settings.smooths;
  const central = isLong || needsCentral(state, noise, context);
  const rise = noise * (central ? CLEARANCE : 16);
  const lengthOf = (curvature: number) => {
    const clear = curvature > 0 ? Math.sqrt(rise / curvature) : 0;
    return isLong ? Math.max(state.span, clear) : clear;
  };
  state.phase = 'gradient';
  return layDifferences(state.differences, central, lengthOf, desk.base, context);
}

function resetModel(state: QuasiNewton, noise: number, context: Context): void {
  const { curvatures, gradient } = state.differences;
  const faintest = (20 * noise) / (state.span * state.span);
  const isStraight = (c: number, i: number) => c < faintest && Math.abs(gradient[i]) > 1e4 * c;
  state.faceted = 4 * curvatures.filter(isStraight).length > curvatures.length;
  // On a straight slope there is no curvature to say how far to go.
  const reach = state.settings.smooths ? SMOOTHING_REACH * state.span : REACH;
  const floored = curvatures.map((c, i) => Math.max(c, Math.abs(gradient[i]) / reach));
  resetTo(state.model, floored, context);
}

function updateModel(state: QuasiNewton, desk: Desk, noise: number, context: Context): void {
  const { differences, model, last } = state;
  const { variables, gradient } = differences;
  const x = gather(desk.base, variables, context);
  if (state.fresh) resetModel(state, noise, context);
  else if (last) {
    for (let i = 0; i < x.length; i++) {
      last.x[i] = (x[i] - last.x[i]) / widthOf(variables[i], context);
      last.gradient[i] = gradient[i] - last.gradient[i];
    }
    learn(model, last.x, last.gradient, context);
  }
  state.last = { x, gradient: gradient.slice() };
  state.fresh = false;
}

function beginLine(state: QuasiNewton, desk: Desk, context: Context): void {
  const { differences, model, direction } = state;
  const { size } = model;
  const noise = noiseOf(state, desk);
  readDifferences(differences, desk, noise);
  updateModel(state, desk, noise, context);
  const leeway = { down: new Float64Array(size), up: new Float64Array(size) };
  for (let i = 0; i < size; i++) {
    leeway.down[i] = room(desk.base, differences.variables[i], -1, context);
    leeway.up[i] = room(desk.base, differences.variables[i], 1, context);
  }
  const slope = descend(model, direction, differences.gradient, leeway, context);
  // On a flat or straight slope the model asks for far more than the box holds.
  const length = Math.max(lengthOfStep(state, context), 1);
  context.kernels.scaleRow(direction, direction, 1 / length, rowBytesOf(size));
  state.line = createLineSearch(desk.value, slope / length, 0.3 / (size + 2), noise);
  state.phase = 'line';
}

function lengthOfStep({ direction, model: { size } }: QuasiNewton, { kernels }: Context): number {
  return Math.sqrt(kernels.dot(direction, direction, size) / size);
}

/** Under random noise, long central differences see further than the values along the line can. */
function isTakenOnTrust({ steps, values, slope, noise }: LineSearch, desk: Desk): boolean {
  return (
    desk.noise.random && -slope < 20 * noise && values[steps.indexOf(1)] < values[0] + 4 * noise
  );
}

function endLine(state: QuasiNewton, desk: Desk, context: Context): void {
  const { line, differences, direction } = state;
  const best = isTakenOnTrust(line, desk) ? line.steps.indexOf(1) : lowestSample(line);
  const gain = Math.max(desk.value - line.values[best], 0);
  if (best > 0) {
    moveAlong(desk.base, differences.variables, direction, line.steps[best], context);
    desk.value = line.values[best];
  }
  const stride = line.steps[best] * lengthOfStep(state, context) || 0;
  if (state.settings.smooths) {
    const least = state.span * (best > 0 ? SMOOTHING_FALL : 0.25);
    state.span = Math.min(Math.max(stride, least), SMOOTHING_SPAN);
  } else if (best > 0) state.span = Math.min(stride, FIRST_SPAN);
  state.gain = Math.min(state.gain / 2, 100 * gain) + gain / 2;
  if (gain > 2 * line.noise) {
    state.failures = 0;
    return;
  }
  state.last = undefined;
  state.snagged = differences.central && -line.slope > 1e4 * line.noise;
  state.fresh = ++state.failures % 2 === 0;
}

function isOver(state: QuasiNewton, desk: Desk): boolean {
  const behind = desk.value - desk.bestValue;
  const isHopeless = state.roams && state.gain < 1e-3 * behind;
  const hasDwindled = !state.roams && state.gain < DWINDLED * (state.sliceValue - desk.value);
  return isHopeless || hasDwindled || isStuck(state) || desk.spent >= state.sliceEnd;
}

function beginSlice(state: QuasiNewton, desk: Desk, context: Context): number {
  const { size } = state.model;
  state.sliceEnd = desk.spent + (state.roams ? (200 + 10 * size) * size : state.settings.slice);
  state.sliceValue = desk.value;
  if (desk.noise.random) state.noise = undefined;
  if (isStuck(state)) state.failures = MOST_FAILURES - 1;
  if (!state.roams && !state.settings.smooths) return beginGradient(state, desk, context);
  const { variables } = state.differences;
  if (state.roams) forget(state);
  const own = state.roams ? drawCentral(variables, 1, context) : state.rest?.x;
  if (own) scatter(desk.base, variables, own, context);
  else
    for (const j of variables)
      moveVariable(desk.base, j, state.span * (context.kernels.uniform() - 0.5), context);
  state.phase = 'start';
  return 1;
}

function advance(state: QuasiNewton, desk: Desk, context: Context): number {
  if (state.phase === 'idle') return beginSlice(state, desk, context);
  if (state.phase === 'start') {
    desk.value = desk.values[0];
    state.sliceValue = desk.value;
    return Number.isFinite(desk.value) ? beginGradient(state, desk, context) : 0;
  }
  if (state.phase === 'gradient') beginLine(state, desk, context);
  if (state.phase === 'line') {
    const size = state.line.slope < 0 ? continueLine(state.line, desk.values, desk.width) : 0;
    if (size > 0) return size;
    endLine(state, desk, context);
    if (state.failures === 1) state.phase = 'gauge';
  }
  if (state.phase === 'gauge') {
    const size = gauge.next(state.gauge, desk, context);
    if (size > 0) return size;
    state.noise = state.gauge.noise;
  }
  return isOver(state, desk) ? 0 : beginGradient(state, desk, context);
}

export const quasiNewton: Task<QuasiNewton> = {
  next(state, desk, context) {
    const size = advance(state, desk, context);
    if (size > 0) return size;
    state.phase = 'idle';
    state.rest = { x: gather(desk.base, state.differences.variables, context), value: desk.value };
    if (desk.noise.random && !state.roams && !state.settings.smooths) keepBase(desk, context);
    return 0;
  },

  write(state, k, point, context) {
    const { phase, differences, direction, line } = state;
    if (phase === 'gradient') writeDifference(differences, k, point, context);
    if (phase === 'gauge') gauge.write(state.gauge, k, point, context);
    if (phase === 'line')
      moveAlong(point, differences.variables, direction, line.pending[k], context);
  },
};
