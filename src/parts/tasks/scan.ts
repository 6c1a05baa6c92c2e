// Looks for the lowest valley along each axis of a frame, all from one origin, and then tries those
// valleys together. On each line it is Brent-STEP (Baudiš and Pošík, 2015).
import type { Context, Handle } from '../../core/context.js';
import { type Desk, noiseAt, type Task } from './desk.js';
import {
  type Frame,
  gather,
  move,
  put,
  read,
  room,
  rowBytesOf,
  scatter,
  snap,
  widthOf,
} from './frame.js';
import {
  depthOf,
  insertSample,
  lowestSample,
  parabolaAt,
  type Samples,
  vertexOf,
} from './parabola.js';

/** Each line opens with this many samples, evenly spread. */
const OPENING = 10;
/** A valley counts as lower if it is so by this share of the line's typical height. */
const RESOLUTION = 1e-4;
const GOLDEN = 0.382;

interface Line extends Samples {
  readonly from: number;
  readonly to: number;
  /** The median of the opening samples. */
  typical: number;
}

export interface Scan {
  readonly kind: 'scan';
  readonly frame: Frame;
  /** The frame's variables at the lines' crossing. Left out, the best point's when the scan begins. */
  origin: Float64Array | undefined;
  /** Their values are differences from the origin's, which hold while other groups move. */
  lines: Line[];
  /** Samples on each line: in all, and still to come in this slice. */
  rounds: number;
  roundsLeft: number;
  readonly roundsInASlice: number;
  phase: 'idle' | 'origin' | 'round' | 'together';
  batch: { axis: number; step: number }[];
  /** The share of the lines' gains that they gave when they were last tried together. */
  fidelity: number;
}

export function createScan(frame: Frame, roundsInASlice: number, origin?: Float64Array): Scan {
  return {
    kind: 'scan',
    frame,
    origin,
    lines: [],
    rounds: 0,
    roundsLeft: 0,
    roundsInASlice,
    phase: 'idle',
    batch: [],
    fidelity: 0,
  };
}

/** An axis's component along variable number `i` of the frame. */
function component({ variables, axes = 0 }: Frame, axis: number, i: number, context: Context) {
  return context.memory.f64[((axes + axis * rowBytesOf(variables.length)) >>> 3) + i];
}

function reachOf(frame: Frame, axis: number, sign: number, base: Handle, context: Context): number {
  if (frame.axes === undefined) return room(base, frame.variables[axis], sign, context);
  return frame.variables.reduce((reach, j, i) => {
    const share = sign * component(frame, axis, i, context);
    return share === 0 ? reach : Math.min(reach, room(base, j, share, context) / Math.abs(share));
  }, Number.POSITIVE_INFINITY);
}

/** Where the best point lies along an axis, seen from the base. */
function projection(frame: Frame, axis: number, desk: Desk, context: Context): number {
  const offset = (j: number) =>
    (read(desk.best, j, context) - read(desk.base, j, context)) / widthOf(j, context);
  if (frame.axes === undefined) return offset(frame.variables[axis]);
  return frame.variables.reduce(
    (sum, j, i) => sum + offset(j) * component(frame, axis, i, context),
    0,
  );
}

/** The vertex of the valley that promises to be lower than `level` by most, or NaN. */
function promisingVertex({ steps, values }: Line, level: number): number {
  let chosen = Number.NaN;
  for (let i = 1; i + 1 < steps.length; i++) {
    if (values[i] > values[i - 1] || values[i] > values[i + 1]) continue;
    const curve = parabolaAt(steps, values, i);
    const span = steps[i + 1] - steps[i - 1];
    if (!(values[i] - depthOf(curve) < level) || span < 1e-9) continue;
    level = values[i] - depthOf(curve);
    const vertex = vertexOf(curve);
    const longer = steps[i + 1] - steps[i] > span / 2 ? i + 1 : i - 1;
    const isTimid = Math.abs(vertex) < 0.02 * span;
    chosen = steps[i] + (isTimid ? GOLDEN * (steps[longer] - steps[i]) : vertex);
  }
  return chosen;
}

/** The middle of the gap where the gentlest parabola would reach down to `level`, or NaN. */
function easiestGap({ steps, values }: Line, level: number, shortest: number): number {
  let chosen = Number.NaN;
  let easiest = Number.POSITIVE_INFINITY;
  let left = Math.sqrt(values[0] - level);
  for (let i = 1; i < steps.length; i++) {
    const right = Math.sqrt(values[i] - level);
    const length = steps[i] - steps[i - 1];
    // Beside a point with no value, the other end speaks for both.
    const heights =
      left + right < Number.POSITIVE_INFINITY ? left + right : 4 * Math.min(left, right);
    if (heights < easiest * length && length > shortest) {
      easiest = heights / length;
      chosen = steps[i - 1] + length / 2;
    }
    left = right;
  }
  return chosen;
}

function nextStep({ frame, lines, rounds }: Scan, axis: number, desk: Desk, context: Context) {
  const line = lines[axis];
  if (rounds < OPENING) {
    const jitter = rounds % (OPENING - 1) === 0 ? 0 : 0.6 * (context.kernels.uniform() - 0.5);
    const step = line.from + ((line.to - line.from) * (rounds + jitter)) / (OPENING - 1);
    return snap(frame, axis, step, context);
  }
  if (rounds === OPENING)
    line.typical = line.values.toSorted((a, b) => a - b)[line.values.length >> 1];
  const lowest = line.values[lowestSample(line)];
  const height = Number.isFinite(line.typical) ? line.typical - lowest : -lowest;
  const margin = Math.max(RESOLUTION * height, 4 * noiseAt(desk.noise, desk.value));
  const vertex = rounds % 5 ? promisingVertex(line, lowest - margin / 10) : Number.NaN;
  const step = snap(frame, axis, vertex, context);
  if (!Number.isNaN(step) && !line.steps.includes(step)) return step;
  const width = widthOf(frame.variables[axis], context);
  const shortest = snap(frame, axis, 0.1 / width, context) === 0 ? 1.5 / width : 1e-9;
  return snap(frame, axis, easiestGap(line, lowest - margin, shortest), context);
}

/** The batch takes each line's step, if that is new to the line. */
function gatherBatch(state: Scan, stepOf: (axis: number) => number): number {
  state.batch = [];
  for (const [axis, { from, to, steps }] of state.lines.entries()) {
    const step = Math.min(Math.max(stepOf(axis), from), to);
    if (!Number.isNaN(step) && !steps.includes(step)) state.batch.push({ axis, step });
  }
  return state.batch.length;
}

function beginSlice(state: Scan, desk: Desk, context: Context): number {
  const { frame } = state;
  state.origin ??= gather(desk.base, frame.variables, context);
  scatter(desk.base, frame.variables, state.origin, context);
  if (state.rounds === 0) {
    state.lines = Array.from(frame.variables, (_, axis) => ({
      steps: [0],
      values: [0],
      from: -reachOf(frame, axis, -1, desk.base, context),
      to: reachOf(frame, axis, 1, desk.base, context),
      typical: 0,
    }));
  }
  state.roundsLeft = state.roundsInASlice;
  state.phase = 'origin';
  return 1;
}

const lowestOf = (line: Line) => line.values[lowestSample(line)];

export const scan: Task<Scan> = {
  next(state, desk, context) {
    if (state.phase === 'idle') return beginSlice(state, desk, context);
    if (state.phase === 'together') {
      const expected = state.lines.reduce((sum, line) => sum + lowestOf(line), 0);
      state.fidelity = expected < 0 ? (desk.values[0] - desk.value) / expected : 0;
      state.phase = 'idle';
      return 0;
    }
    if (state.phase === 'origin') {
      desk.value = desk.values[0];
      state.phase = Number.isFinite(desk.value) ? 'round' : 'idle';
      if (state.phase === 'idle') return 0;
      if (gatherBatch(state, (axis) => projection(state.frame, axis, desk, context)))
        return state.batch.length;
    }
    for (const [k, { axis, step }] of state.batch.entries()) {
      insertSample(state.lines[axis], step, desk.values[k] - desk.value);
    }
    while (state.roundsLeft-- > 0) {
      const size = gatherBatch(state, (axis) => nextStep(state, axis, desk, context));
      state.rounds++;
      if (size > 0) return size;
    }
    state.phase = 'together';
    return 1;
  },

  write({ frame, phase, batch, lines }, k, point, context) {
    if (phase === 'round') move(point, frame, batch[k].axis, batch[k].step, context);
    if (phase !== 'together') return;
    const steps = lines.map((line) => line.steps[lowestSample(line)]);
    for (const [i, j] of frame.variables.entries()) {
      // Summed first, since the way there may leave the box.
      const share =
        frame.axes === undefined
          ? steps[i]
          : steps.reduce((sum, step, axis) => sum + step * component(frame, axis, i, context), 0);
      put(point, j, read(point, j, context) + share * widthOf(j, context), context);
    }
  },
};

/** The depth of the deepest valley that a ridge parts from its line's lowest: the median over the lines. */
export function ruggedness({ lines }: Scan): number {
  const depths = lines.map((line) => {
    const lowest = lowestSample(line);
    let deepest = 0;
    for (const side of [line.values.slice(lowest), line.values.slice(0, lowest + 1).reverse()]) {
      let ridge = Number.NEGATIVE_INFINITY;
      for (const value of side.filter(Number.isFinite)) {
        ridge = Math.max(ridge, value);
        deepest = Math.max(deepest, Math.min(ridge - value, line.typical - side[0]));
      }
    }
    return deepest;
  });
  return depths.sort((a, b) => a - b)[depths.length >> 1];
}
