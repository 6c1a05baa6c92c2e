// Measures the noise in the values from their third differences along a very short line, after
// Moré and Wild. Rounded output and plateaus count as noise: the line grows until its values differ.
import type { Context, Handle } from '../../core/context.js';
import { type Desk, type Noise, ROUNDING, type Task } from './desk.js';
import { isReal, moveVariable, read, room, widthOf } from './frame.js';

const POINTS = 7;
const LONGEST_SPACING = 0.01;

export interface Gauge {
  readonly kind: 'gauge';
  readonly variables: Int32Array;
  /** From each point to the next. The first point is the base. */
  readonly steps: Float64Array;
  /** A share of the ranges; 0 stands for a few units in the last place. Undefined before the first. */
  spacing: number | undefined;
  noise: Noise;
}

export function createGauge(variables: Int32Array): Gauge {
  const noise = { level: 0, at: 0, random: false };
  const steps = new Float64Array(variables.length);
  return { kind: 'gauge', variables, steps, spacing: undefined, noise };
}

function layLine(gauge: Gauge, spacing: number, base: Handle, context: Context): number {
  for (const [i, j] of gauge.variables.entries()) {
    const size = Math.max(Math.abs(read(base, j, context)) / widthOf(j, context), 1e-6);
    const step = Math.max(spacing, 32 * ROUNDING * size) * (0.5 + context.kernels.uniform() / 2);
    const sign = context.kernels.below(2) ? 1 : -1;
    const inward = room(base, j, sign, context) > POINTS * step ? sign : -sign;
    gauge.steps[i] = isReal(j, context) ? inward * step : 0;
  }
  gauge.spacing = spacing;
  return POINTS;
}

function judge({ values, value, noise }: Desk): Noise & { ties: number } {
  let largest = 0;
  let ties = 0;
  let least = Number.POSITIVE_INFINITY;
  for (let k = 1; k < POINTS; k++) {
    const rise = Math.abs(values[k] - values[k - 1]);
    if (rise === 0) ties++;
    else if (rise < least) least = rise;
    if (k < 3) continue;
    const third = Math.abs(values[k] - values[k - 3] - 3 * (values[k - 1] - values[k - 2]));
    if (third > largest && third < Number.POSITIVE_INFINITY) largest = third;
  }
  const random = noise.random || (values[0] !== value && Number.isFinite(values[0] - value));
  // A third difference has 4.5 times the deviation of the noise. With ties, half a stair is the error.
  const level = Math.max(largest / 5, ties > 0 && ties < POINTS - 1 ? least / 2 : 0);
  return { level: level || 0, at: Math.abs(value), random, ties };
}

/**
 * For values that tied on a shorter line: the height of their stairs, where those are far above a
 * double's. Even steps can climb them without a wobble, so third differences may miss them.
 */
function stairOf({ values, value }: Desk): number {
  const rises = values.slice(1, POINTS).map((next, k) => next - values[k]);
  const bends = rises.slice(1).map((next, k) => next - rises[k]);
  const floor = 1e6 * ROUNDING * Math.abs(value);
  const least = Math.min(...[...rises, ...bends].map(Math.abs).filter((height) => height > floor));
  return Number.isFinite(least) ? least : 0;
}

/** Under random noise the points are as good as one, and their mean becomes the base's value. */
function average(desk: Desk): Noise {
  const draws = desk.values.slice(0, POINTS).filter(Number.isFinite);
  const mean = draws.reduce((sum, draw) => sum + draw / draws.length, 0);
  const squares = draws.reduce((sum, draw) => sum + (draw - mean) * (draw - mean), 0);
  if (draws.length < 2 || !Number.isFinite(squares)) return desk.noise;
  desk.value = mean;
  return { level: Math.sqrt(squares / (draws.length - 1)), at: Math.abs(mean), random: true };
}

export const gauge: Task<Gauge> = {
  next(state, desk, context) {
    const { spacing } = state;
    if (spacing === undefined) {
      const size = layLine(state, 0, desk.base, context);
      if (desk.noise.random) state.steps.fill(0);
      return size;
    }
    const { ties, ...noise } = judge(desk);
    if (!noise.random && ties > POINTS - 3 && spacing < LONGEST_SPACING) {
      const longer = Math.max(spacing * (ties === POINTS - 1 ? 300 : 10), 1e-12);
      return layLine(state, Math.min(longer, LONGEST_SPACING), desk.base, context);
    }
    const level = Math.max(noise.level, spacing > 0 ? stairOf(desk) / 2 : 0);
    state.noise = noise.random ? average(desk) : { ...noise, level };
    state.spacing = undefined;
    return 0;
  },

  write({ variables, steps }, k, point, context) {
    if (k === 0) return;
    for (let i = 0; i < steps.length; i++) moveVariable(point, variables[i], k * steps[i], context);
  },
};
