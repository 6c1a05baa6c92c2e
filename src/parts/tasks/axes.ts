// Finds a group's principal axes: the eigenvectors of its Hessian, by central differences.
// Where a function is a sum of terms along some turned set of axes, these are those axes.
import type { Context, Handle } from '../../core/context.js';
import { type Desk, noiseAt, type Task } from './desk.js';
import { type Frame, move, rowBytesOf, scatter } from './frame.js';

const TRIAL_STEP = 1e-4;
/** The share of a range over which curvature is taken to change. With the noise, it sets the step. */
const FEATURE = 0.02;

export interface Axes {
  readonly kind: 'axes';
  /** The result. It starts as the identity, and a further slice refines it. */
  readonly frame: Frame & { readonly axes: Handle };
  /** Where the Hessian is taken: the caller puts it well inside the box. */
  readonly origin: Float64Array;
  readonly steps: Float64Array;
  phase: 'idle' | 'trial' | 'pairs';
}

export function createAxes(variables: Int32Array, context: Context): Axes {
  const { memory } = context;
  const size = variables.length;
  const axes = memory.allocate(size * rowBytesOf(size));
  for (let i = 0; i < size; i++) memory.f64[((axes + i * rowBytesOf(size)) >>> 3) + i] = 1;
  const steps = new Float64Array(size);
  return {
    kind: 'axes',
    frame: { variables, axes },
    origin: new Float64Array(size),
    steps,
    phase: 'idle',
  };
}

/** Pairs (i, j ≤ i) are numbered row by row. Each has two points, opposite each other. */
const pairNumber = (i: number, j: number) => (i * (i + 1)) / 2 + j;

function secondDifference({ values, value }: Desk, pair: number): number {
  return values[2 * pair] - value + (values[2 * pair + 1] - value);
}

function chooseSteps({ steps }: Axes, desk: Desk): void {
  const noise = noiseAt(desk.noise, desk.value);
  for (let i = 0; i < steps.length; i++) {
    const curvature = (Math.abs(secondDifference(desk, i)) + noise) / (TRIAL_STEP * TRIAL_STEP);
    steps[i] = Math.min(Math.sqrt(FEATURE * Math.sqrt(noise / curvature)), 0.05) || TRIAL_STEP;
  }
}

function turnAxes({ frame, steps }: Axes, desk: Desk, { kernels, memory }: Context): void {
  const size = steps.length;
  const stride = rowBytesOf(size) / 8;
  const hessian = new Float64Array(size * stride);
  const alone = steps.map((_, i) => secondDifference(desk, pairNumber(i, i)));
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const both = secondDifference(desk, pairNumber(i, j));
      const entry = (i === j ? both : (both - alone[i] - alone[j]) / 2) / steps[i] / steps[j];
      hessian[i * stride + j] = entry;
      hessian[j * stride + i] = entry;
    }
  }
  if (!hessian.every((entry) => Math.abs(entry) < 1e300)) return;
  memory.briefly(() => kernels.diagonalise(memory.store(hessian), frame.axes, size));
}

export const axes: Task<Axes> = {
  next(state, desk, context) {
    const size = state.steps.length;
    if (state.phase === 'idle') {
      scatter(desk.base, state.frame.variables, state.origin, context);
      state.phase = 'trial';
      return 2 * size + 1;
    }
    if (state.phase === 'trial') {
      desk.value = desk.values[2 * size];
      chooseSteps(state, desk);
      state.phase = 'pairs';
      return size * (size + 1);
    }
    turnAxes(state, desk, context);
    state.phase = 'idle';
    return 0;
  },

  write({ frame, steps, phase }, k, point, context) {
    const sign = k % 2 ? -1 : 1;
    const pair = k >>> 1;
    if (phase === 'trial') {
      if (pair < steps.length) move(point, frame, pair, sign * TRIAL_STEP, context);
      return;
    }
    const i = Math.floor((Math.sqrt(8 * pair + 1) - 1) / 2);
    const j = pair - pairNumber(i, 0);
    move(point, frame, i, sign * steps[i], context);
    if (j < i) move(point, frame, j, sign * steps[j], context);
  },
};
