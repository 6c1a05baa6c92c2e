// Searches along one variable after another. Its first trip starts from the herd's best merit, and
// hops between the dips of rugged variables. Later trips start anywhere, to find parts of the front
// that the herd has lost. A variable that only trades one objective for another is left alone.
import type { Context, Handle } from '../../../core/context.js';
import { createRows } from '../../../parts/population.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../../../parts/slots.js';
import { setVariable, variable } from '../../../parts/sparse.js';
import { grain, moveVariable, room } from '../../../parts/tasks/frame.js';
import { dominance, type Herd, pointOf, type Reception, type Score } from './herd.js';
import { addSample, advance, bestSample, isRugged, type Line, slopeOf } from './line.js';
import { byMerit, meritOf, meritUnit, type Weights } from './merit.js';

/** Strides are shares of a variable's range. */
const FIRST_STRIDE = 0.2;
const LEAST_STRIDE = 1e-4;
/** Passes over the variables: before hops begin, on a later trip, and at most where none is rugged. */
const PASSES = { beforeHops: 2, later: 3, smooth: 10 };
/** Hops end after this many passes in which none found a better dip. */
const PATIENCE = 30;
/** This many searches in a row show that a variable only trades, or has one dip. */
const PROOF = 2;
const RUGGED = -1;

interface Lane {
  readonly line: Line;
  /** The centre's version when the line began. */
  readonly version: number;
  busy: boolean;
}

interface Pass {
  readonly number: number;
  /** Twice the next variable, and one more for its hop. */
  cursor: number;
  readonly opening: Score | undefined;
  hopped: boolean;
}

export interface Prospector {
  readonly centre: Handle;
  /** Unknown at a trip's start, and after lines that ran side by side have each changed the centre. */
  score: Score | undefined;
  version: number;
  readonly strides: Float64Array;
  /** The steepest that the merit was found to change along each variable. */
  readonly slopes: Float64Array;
  /** By variable: searches in a row that only traded, and hops that found one dip, or RUGGED. */
  readonly trades: Uint8Array;
  readonly calm: Int8Array;
  ruggedHops: number;
  readonly bases: Slots;
  readonly lanes: (Lane | undefined)[];
  pass: Pass;
  lastFind: number;
  trip: number;
  /** Whether this trip has added to the herd, and how many in a row have not. */
  useful: boolean;
  wasted: number;
}

export function createProspector(herd: Herd, weights: Weights, context: Context): Prospector {
  const { dimension, kernels, box } = context;
  const [best] = byMerit(herd, weights);
  const centre = createRows(1, context).start;
  kernels.copy(centre, pointOf(herd, best), box.rowBytes);
  return {
    centre,
    score: best.score,
    version: 0,
    ruggedHops: 0,
    lastFind: 0,
    trip: 0,
    useful: true,
    wasted: 0,
    strides: new Float64Array(dimension).fill(FIRST_STRIDE),
    slopes: new Float64Array(dimension),
    trades: new Uint8Array(dimension),
    calm: new Int8Array(dimension),
    bases: createSlots(),
    lanes: [],
    pass: { number: 0, cursor: 0, opening: best.score, hopped: false },
  };
}

/** Later trips go on until as many in a row are wasted as cost about a twentieth of the budget. */
export function isSpent({ wasted }: Prospector, { budget, dimension }: Context): boolean {
  return wasted >= Math.max(3, budget / (200 * dimension));
}

function isTripOver(state: Prospector, herd: Herd, weights: Weights): boolean {
  const { number, opening, hopped } = state.pass;
  const { score } = state;
  if (state.trip > 0) return number + 1 >= PASSES.later;
  if (hopped) return number - state.lastFind > PATIENCE;
  if (number < PASSES.beforeHops) return false;
  if (!opening || !score || score[0] < opening[0]) return number >= PASSES.smooth;
  const gain = meritOf(opening, weights) - meritOf(score, weights);
  return gain < LEAST_STRIDE * meritUnit(herd, weights) || number >= PASSES.smooth;
}

function nextPass(state: Prospector, herd: Herd, weights: Weights, context: Context): void {
  let number = state.pass.number + 1;
  if (state.ruggedHops > context.dimension) state.calm.fill(RUGGED);
  if (isTripOver(state, herd, weights)) {
    state.wasted = state.useful ? 0 : state.wasted + 1;
    Object.assign(state, { trip: state.trip + 1, useful: false, score: undefined });
    state.version++;
    state.strides.fill(FIRST_STRIDE);
    state.trades.fill(0);
    context.kernels.sampleUniform(state.centre, context.box.handle);
    number = 0;
  }
  state.pass = { number, cursor: 0, opening: state.score, hopped: false };
}

/** On the first trip, a member that dominates the centre takes its place. */
function follow(state: Prospector, herd: Herd, { kernels, box }: Context): void {
  for (const member of state.trip === 0 ? herd.members : []) {
    if (!state.score || dominance(member.score, state.score) >= 0) continue;
    kernels.copy(state.centre, pointOf(herd, member), box.rowBytes);
    state.score = member.score;
    state.version++;
  }
}

/** From a hundredth of the range to a half. One that would leave the box goes anywhere inside. */
function hopLength(centre: Handle, j: number, context: Context): number {
  const { kernels } = context;
  const [down, up] = [room(centre, j, -1, context), room(centre, j, 1, context)];
  const step = (kernels.below(2) - 0.5) * kernels.exp(-3.7 * kernels.uniform());
  return step >= -down && step <= up ? step : kernels.uniform() * (down + up) - down;
}

/** Where the line at the cursor starts and its stride, if that line is wanted. */
function outset(state: Prospector, context: Context): [number, number] | undefined {
  const { pass, centre } = state;
  const j = pass.cursor >> 1;
  const isHop = pass.cursor++ % 2 === 1;
  if (state.trades[j] >= PROOF) return undefined;
  const signed = (stride: number) =>
    (context.kernels.below(2) ? 1 : -1) * Math.max(stride, grain(centre, j, context));
  if (!isHop) return state.strides[j] > LEAST_STRIDE ? [0, signed(state.strides[j])] : undefined;
  if (state.trip > 0 || pass.number < PASSES.beforeHops || state.calm[j] >= PROOF) return undefined;
  pass.hopped = true;
  const start = hopLength(centre, j, context);
  return [start, signed(0.12 * Math.abs(start))];
}

/** Hops seldom move the centre, so any number of them can run side by side. */
const isHopping = ({ trip, ruggedHops }: Prospector) => trip === 0 && ruggedHops > 0;

/** Gives the new lane's number, or −1 if no line is left to begin. */
function openLane(state: Prospector, herd: Herd, weights: Weights, context: Context): number {
  follow(state, herd, context);
  while (!isSpent(state, context)) {
    if (state.pass.cursor === 2 * context.dimension) {
      const mayOverlap = isHopping(state) && !isTripOver(state, herd, weights);
      if (!mayOverlap && state.lanes.some(Boolean)) break;
      nextPass(state, herd, weights, context);
      continue;
    }
    const j = state.pass.cursor >> 1;
    const [start, stride] = outset(state, context) ?? [];
    if (start === undefined || stride === undefined) continue;
    const number = takeSlot(state.bases, context);
    const [base, origin] = [state.bases.points[number], state.score];
    context.kernels.copy(base, state.centre, context.box.rowBytes);
    const samples = origin && start === 0 ? [{ step: 0, score: origin }] : [];
    const line = { base, variable: j, start, stride, origin, samples, step: 0 };
    if (advance(line, weights, context)) {
      state.lanes[number] = { line, version: state.version, busy: false };
      return number;
    }
    freeSlot(state.bases, number);
  }
  return -1;
}

/** Writes the next point and gives its lane, or −1 if none is ready. */
export function prospect(
  state: Prospector,
  point: Handle,
  herd: Herd,
  weights: Weights,
  context: Context,
): number {
  let number = state.lanes.findIndex((lane) => lane && !lane.busy);
  // Other lines that run side by side miss each other's gains, so most variables wait.
  const open = state.bases.points.length - state.bases.free.length;
  if (number < 0 && (isHopping(state) || open < context.dimension / 4))
    number = openLane(state, herd, weights, context);
  const lane = state.lanes[number];
  if (!lane) return -1;
  lane.busy = true;
  context.kernels.copy(point, lane.line.base, context.box.rowBytes);
  moveVariable(point, lane.line.variable, lane.line.step, context);
  return number;
}

/** Learns from a line that has ended, and says whether its best sample should become the centre. */
function judge(state: Prospector, line: Line, origin: Score, weights: Weights): boolean {
  const { variable: j, samples, stride } = line;
  const { step, score } = samples[bestSample(line, weights)];
  const dominates = dominance(score, origin) < 0;
  if (line.start === 0) {
    state.slopes[j] = Math.max(state.slopes[j], slopeOf(line, weights));
    const before = state.strides[j];
    state.strides[j] = Math.max(Math.min(Math.abs(step) / 2, before), before / 5);
    const onlyTrades = samples.every((sample) => dominance(sample.score, origin) === 0);
    state.trades[j] = onlyTrades ? state.trades[j] + 1 : 0;
    return dominates || (state.trip === 0 && !onlyTrades && step !== 0);
  }
  const rugged = isRugged(line, origin, weights);
  state.ruggedHops += Number(rugged);
  if (state.calm[j] !== RUGGED) state.calm[j] = rugged ? RUGGED : state.calm[j] + 1;
  if (!dominates || Math.abs(step) <= Math.abs(stride)) return false;
  state.strides[j] = Math.abs(stride) / 3;
  if (rugged) state.lastFind = state.pass.number;
  return true;
}

/** Takes in the score of the point of lane `number`. */
export function prospected(
  state: Prospector,
  number: number,
  score: Score,
  weights: Weights,
  context: Context,
): void {
  const lane = state.lanes[number] as Lane;
  const { line } = lane;
  const isCurrent = lane.version === state.version;
  if (!line.origin && isCurrent) state.score = score;
  addSample(line, score);
  lane.busy = false;
  if (advance(line, weights, context)) return;
  if (line.origin && line.samples.length > 0 && judge(state, line, line.origin, weights)) {
    const best = line.samples[bestSample(line, weights)];
    const { variable: j } = line;
    setVariable(state.centre, j, variable(line.base, j, context), context);
    moveVariable(state.centre, j, best.step, context);
    state.score = isCurrent ? best.score : undefined;
    state.version++;
  }
  state.lanes[number] = undefined;
  freeSlot(state.bases, number);
}

/** A trip is useful once it dominates a member by a hundredth of the range, or fills a wide gap. */
export function noteReception(state: Prospector, { margin, lead }: Reception, herd: Herd): void {
  if (state.useful || margin === 0) return;
  const margins = Float64Array.from(herd.members, (member) => member.margin).sort();
  state.useful = lead > 1e-4 || margin > 4 * margins[margins.length >> 1];
}
