// Visits the axes of a frame in turn: a step each way, then the vertex of the parabola through them.
import { type Context, type Handle, KIND } from '../../core/context.js';
import { type Desk, noiseAt, type Task } from './desk.js';
import { type Frame, grain, isReal, move, room, snap, widthOf } from './frame.js';
import { parabola, vertexOf } from './parabola.js';

const FIRST_STEP = 0.2;
const LONGEST_STEP = 0.25;
/** A vertex is tried up to this many steps away. */
const REACH = 4;
/** The next step is this share of the last move, but falls by no more than this factor. */
const STEP_SHARE = 0.5;
const SHRINKAGE = 16;
const VISITS_IN_A_SLICE = 2000;
/** An axis whose last gain was under this share of the mean sits out a round. */
const WORTHWHILE = 0.02;

interface Visit {
  readonly axis: number;
  readonly first: number;
  readonly second: number;
  vertex: number;
  /** The best step so far, and by how much it lowers the value. */
  step: number;
  gain: number;
  flat: boolean;
}

export interface Sweep {
  readonly kind: 'sweep';
  readonly frame: Frame;
  readonly steps: Float64Array;
  /** Each axis's last gain, which grows while the axis waits. */
  readonly promises: Float64Array;
  /** The axes left in this round. */
  queue: number[];
  visitsLeft: number;
  /** The most that this slice's steps were too long to find. */
  hidden: number;
  phase: 'idle' | 'ends' | 'vertices' | 'together';
  /** Those made at once, and those of them that have a vertex to try. */
  visits: Visit[];
  curved: Visit[];
}

export function createSweep(frame: Frame, step = FIRST_STEP): Sweep {
  const { length } = frame.variables;
  return {
    kind: 'sweep',
    frame,
    steps: new Float64Array(length).fill(step),
    promises: new Float64Array(length),
    queue: [],
    visitsLeft: 0,
    hidden: 0,
    phase: 'idle',
    visits: [],
    curved: [],
  };
}

function fillQueue({ promises, queue }: Sweep, { kernels }: Context): void {
  const mean = promises.reduce((sum, promise) => sum + promise / promises.length, 0);
  const bar = mean < Number.POSITIVE_INFINITY ? WORTHWHILE * mean : 0;
  for (let axis = 0; axis < promises.length; axis++) {
    if (promises[axis] < bar) {
      promises[axis] = Math.max(4 * promises[axis], bar / 8);
      continue;
    }
    const place = kernels.below(queue.length + 1);
    queue.push(queue[place] ?? axis);
    queue[place] = axis;
  }
}

/** Two different steps that stay in the box: either way if there is room, and otherwise one way. */
function endsOf({ frame, steps }: Sweep, axis: number, base: Handle, context: Context) {
  const j = frame.variables[axis];
  const step = Math.max(snap(frame, axis, steps[axis], context), grain(base, j, context));
  if (frame.axes !== undefined) return [-step, step];
  const down = -room(base, j, -1, context);
  const up = room(base, j, 1, context);
  if (context.box.kinds[j] === KIND.choice) {
    const count = widthOf(j, context);
    const drawn = context.kernels.below(count - 1);
    const others = [drawn, (drawn + 1) % (count - 1)].map((other) => (other + 1) / count);
    return others.map((other) => (other > up + 0.5 / count ? other - 1 : other));
  }
  if (down > -step / 1000) return [Math.min(step, up), Math.min(2 * step, up)];
  if (up < step / 1000) return [Math.max(-step, down), Math.max(-2 * step, down)];
  return [Math.max(-step, down), Math.min(step, up)];
}

function beginVisits(state: Sweep, desk: Desk, context: Context): number {
  const count = Math.min(Math.ceil(desk.width / 2), state.queue.length, state.visitsLeft);
  state.visitsLeft -= count;
  state.visits = [];
  for (let i = 0; i < count; i++) {
    const axis = state.queue.pop() ?? 0;
    const [first, second] = endsOf(state, axis, desk.base, context);
    state.visits.push({ axis, first, second, vertex: 0, step: 0, gain: 0, flat: false });
  }
  state.phase = count > 0 ? 'ends' : 'idle';
  return 2 * count;
}

function offer(visit: Visit, step: number, gain: number): void {
  if (!(gain > visit.gain)) return;
  visit.step = step;
  visit.gain = gain;
}

function findVertex(state: Sweep, visit: Visit, k: number, desk: Desk, context: Context) {
  const { frame } = state;
  const { axis, first, second } = visit;
  const firstRise = desk.values[2 * k] - desk.value;
  const secondRise = desk.values[2 * k + 1] - desk.value;
  offer(visit, first, -firstRise);
  offer(visit, second, -secondRise);
  visit.flat = Math.abs(firstRise) + Math.abs(secondRise) <= 8 * noiseAt(desk.noise, desk.value);
  const j = frame.variables[axis];
  const rise = Math.min(firstRise, secondRise);
  if (
    rise > 0 &&
    rise < Number.POSITIVE_INFINITY &&
    !visit.flat &&
    first * second < 0 &&
    isReal(j, context)
  )
    state.hidden += rise / 4;
  const reach = (REACH * Math.abs(second - first)) / 2;
  const turned = frame.axes !== undefined;
  const down = turned ? reach : Math.min(reach, room(desk.base, j, -1, context));
  const up = turned ? reach : Math.min(reach, room(desk.base, j, 1, context));
  const vertex = vertexOf(parabola(first, firstRise, second, secondRise));
  visit.vertex = snap(frame, axis, Math.min(Math.max(vertex, -down), up), context);
  const isNew = Math.abs(visit.vertex) > 0 && visit.vertex !== first && visit.vertex !== second;
  return isNew && context.box.kinds[j] !== KIND.choice;
}

function adaptStep({ steps, promises }: Sweep, visit: Visit): void {
  const { axis, first, second, vertex, step, gain, flat } = visit;
  const atEnd = step === first || step === second;
  const next =
    atEnd || flat
      ? 2 * steps[axis]
      : Math.max(Math.abs(step || vertex || 0) * STEP_SHARE, steps[axis] / SHRINKAGE);
  // A step that has run out of digits starts again from the top.
  steps[axis] = next < 1e-140 ? FIRST_STEP : Math.min(next, LONGEST_STEP);
  promises[axis] = Math.max(gain, promises[axis] / 4);
}

function moveAll({ frame, visits }: Sweep, point: Handle, context: Context): void {
  for (const { axis, step, gain } of visits) if (gain > 0) move(point, frame, axis, step, context);
}

/** The best point seen is one of the visits', or all of theirs together. */
function takeBest(desk: Desk, { kernels, box }: Context): void {
  kernels.copy(desk.base, desk.best, box.rowBytes);
  desk.value = desk.bestValue;
}

export const sweep: Task<Sweep> = {
  next(state, desk, context) {
    if (state.phase === 'idle') {
      if (state.queue.length === 0) fillQueue(state, context);
      state.visitsLeft = VISITS_IN_A_SLICE;
      state.hidden = 0;
    }
    if (state.phase === 'ends') {
      state.curved = state.visits.filter((visit, k) => findVertex(state, visit, k, desk, context));
      state.phase = 'vertices';
      if (state.curved.length > 0) return state.curved.length;
    }
    if (state.phase === 'vertices') {
      for (const [k, visit] of state.curved.entries()) {
        offer(visit, visit.vertex, desk.value - desk.values[k]);
      }
      let gainers = 0;
      for (const visit of state.visits) {
        adaptStep(state, visit);
        if (visit.gain > 0) gainers++;
      }
      state.phase = 'together';
      if (gainers > 1) return 1;
    }
    if (desk.bestValue < desk.value) takeBest(desk, context);
    return beginVisits(state, desk, context);
  },

  write(state, k, point, context) {
    if (state.phase === 'together') moveAll(state, point, context);
    else if (state.phase === 'vertices') {
      move(point, state.frame, state.curved[k].axis, state.curved[k].vertex, context);
    } else {
      const { axis, first, second } = state.visits[k >>> 1];
      move(point, state.frame, axis, k % 2 ? second : first, context);
    }
  },
};
