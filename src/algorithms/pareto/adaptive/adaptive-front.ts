/**
 * Our own method for several cheap objectives. A small herd spreads along the front, with moves
 * chosen by their recent success. For the first part of the budget two scouts run ahead of it on one
 * number, the merit: CMA-ES for variables that interact, and searches along single variables for
 * those that are many or rugged. The herd is offered every point, and widens again at the end.
 */
import { defineAlgorithm, type Proposal } from '../../../core/algorithm.js';
import type { Context, Handle } from '../../../core/context.js';
import { LIMITS } from '../../../core/limits.js';
import { integerOption } from '../../../core/options.js';
import { type Outcome, RULED_OUT } from '../../../core/outcome.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../../../parts/slots.js';
import { allVariables } from '../../../parts/tasks/frame.js';
import { type Climber, centreOf, climb, climbed, createClimber } from './climber.js';
import { admit, createHerd, type Herd, rescale, type Score } from './herd.js';
import { createMender, inspect, type Mender, mend, mended } from './mender.js';
import { type Weights, weightsOf } from './merit.js';
import { FEWEST_MEMBERS, MOVE_COUNT, makeChild } from './moves.js';
import {
  createProspector,
  isSpent,
  noteReception,
  type Prospector,
  prospect,
  prospected,
} from './prospector.js';
import { createRecords, noteResult, type Records, shareOf } from './records.js';

/** The scouts stop at this share of the budget. */
const SCOUTING = 0.55;
/** Evaluations a variable with which CMA-ES cannot settle, and with which it gets its full share. */
const SCANT = 100;
const AMPLE = 400;
/** The mender has this share of the herd's turns, and more as it wins. */
const LEAST_MENDING = 0.03;
/** Values are held within this, so that their differences and weighted sums stay finite. */
const HUGE = 1e150;

/** Who proposed a pending point, and their own number for it. */
interface Source {
  readonly by: 'chance' | 'herd' | 'climber' | 'prospector' | 'mender';
  readonly number: number;
}

interface State {
  readonly width: number;
  /** How many uniform points come first, and the herd's least and greatest capacity. */
  readonly sizes: { readonly opening: number; readonly narrow: number; readonly wide: number };
  readonly herd: Herd;
  /** Of the herd's moves; and of all those, against the mender. */
  readonly records: Records;
  readonly mending: Records;
  /** Set when the opening ends. */
  weights: Weights | undefined;
  /** Where the climber will start, until it has. */
  outset: Float64Array | undefined;
  climber: Climber | undefined;
  /** Made at the first infeasible child. */
  mender: Mender | undefined;
  prospector: Prospector | undefined;
  readonly slots: Slots;
  readonly sources: Source[];
  observed: number;
  admitted: number;
  rescaleAt: number;
}

function sizesFor({ budget, dimension, objectives }: Context): State['sizes'] {
  // A larger herd is slower, but less often trapped.
  const growth = Math.min(Math.max(Math.sqrt(budget / Math.max(12_500, 400 * dimension)), 1), 3);
  const wide = Math.max(40, 10 * objectives);
  // With very many variables, the herd is held to ten million numbers.
  const most = Math.max(2 * objectives + 6, Math.floor(1e7 / dimension));
  const held = (size: number) => Math.min(Math.round(size), most);
  return {
    opening: held(Math.min(100, Math.max(budget / 10, 2 * FEWEST_MEMBERS))),
    narrow: held(growth * (6 + 2 * objectives)),
    wide: held(growth * wide),
  };
}

const progressOf = ({ observed }: State, { budget }: Context) => Math.min(observed / budget, 1);

/** From 0 to 1. It grows by degrees, since a sudden start would make a larger budget do worse. */
const plentyOf = ({ budget, dimension }: Context) =>
  Math.min(Math.max((budget / dimension - SCANT) / (AMPLE - SCANT), 0), 1);

/** Wide at first, narrow while the scouts are out, and wide again at the end. */
function capacityOf(state: State, context: Context): number {
  const { opening, narrow, wide } = state.sizes;
  if (!state.weights) return Math.max(opening, wide);
  if (!(state.climber ?? state.prospector ?? state.outset)) return wide;
  const progress = progressOf(state, context);
  const late = progress * progress * progress * progress;
  return Math.round(narrow + (wide - narrow) * Math.max(late, 1 - 10 * progress));
}

function scoreOf({ violation, values }: Outcome): Score {
  const score = [violation];
  for (const value of values) score.push(Math.min(Math.max(value, -HUGE), HUGE));
  return score;
}

function offer(state: State, point: Handle, score: Score, context: Context) {
  if (score[0] >= RULED_OUT) return undefined;
  const capacity = capacityOf(state, context);
  if (++state.admitted >= state.rescaleAt) {
    rescale(state.herd);
    state.rescaleAt = state.admitted + Math.min(capacity, state.admitted);
  }
  return admit(state.herd, point, score, capacity, context);
}

function endOpening(state: State, context: Context): Weights {
  const { herd } = state;
  rescale(herd);
  const weights = weightsOf(herd);
  if (plentyOf(context) > 0) state.outset = centreOf(herd, weights, context);
  // One noisy value says too little to steer a line by.
  if (!context.noisy) state.prospector = createProspector(herd, weights, context);
  return weights;
}

/** After the prospector's first pass, on the variables that did more than trade. */
function launchClimber(state: State, weights: Weights, context: Context): void {
  const { outset, prospector, herd } = state;
  if (!outset || (prospector?.trip === 0 && prospector.pass.number === 0)) return;
  const variables = allVariables(context).filter((j) => !prospector?.trades[j]);
  if (variables.length > 1)
    state.climber = createClimber(variables, outset, prospector?.slopes, herd, weights, context);
  state.outset = undefined;
}

function scout(
  state: State,
  point: Handle,
  weights: Weights,
  context: Context,
): Source | undefined {
  launchClimber(state, weights, context);
  const { climber, prospector, herd } = state;
  const { kernels } = context;
  if (!(climber ?? prospector) || progressOf(state, context) > SCOUTING) return undefined;
  const plenty = plentyOf(context);
  const herdShare = 0.1 + 0.2 * plenty;
  if (kernels.uniform() < herdShare) return undefined;
  if (climber && kernels.uniform() < (prospector ? plenty / 2 : plenty)) {
    const number = climb(climber, point, context);
    if (number >= 0) return { by: 'climber', number };
  }
  const number = prospector ? prospect(prospector, point, herd, weights, context) : -1;
  if (prospector && isSpent(prospector, context)) state.prospector = undefined;
  return number < 0 ? undefined : { by: 'prospector', number };
}

function write(state: State, point: Handle, context: Context): Source {
  const { herd, records } = state;
  if (state.admitted < state.sizes.opening || herd.members.length < FEWEST_MEMBERS) {
    context.kernels.sampleUniform(point, context.box.handle);
    return { by: 'chance', number: 0 };
  }
  state.weights ??= endOpening(state, context);
  const scouted = scout(state, point, state.weights, context);
  if (scouted) return scouted;
  if (state.mender) {
    const success = shareOf(state.mending, 1);
    const isDue = context.kernels.uniform() < LEAST_MENDING + success * success;
    if (isDue && mend(state.mender, point, context)) return { by: 'mender', number: 0 };
  }
  return {
    by: 'herd',
    number: makeChild(point, herd, records, progressOf(state, context), context),
  };
}

function observeChild(
  state: State,
  { by, number }: Source,
  point: Handle,
  score: Score,
  context: Context,
): void {
  if (by === 'herd' && score[0] < RULED_OUT) {
    if (score[0] > 0) state.mender ??= createMender(context);
    if (state.mender) inspect(state.mender, point, score, state.herd, context);
  } else if (by === 'mender' && state.mender) mended(state.mender, score, state.herd);
  const won = Boolean(offer(state, point, score, context)?.lead);
  if (state.mender) noteResult(state.mending, Number(by === 'mender'), won);
  if (by === 'herd') noteResult(state.records, number, won);
}

function observeScout(
  state: State,
  { by, number }: Source,
  point: Handle,
  score: Score,
  context: Context,
): void {
  const { herd, weights, climber, prospector } = state;
  const reception = offer(state, point, score, context);
  if (by === 'climber' && climber && weights) {
    if (!climbed(climber, number, score, herd, weights, context)) state.climber = undefined;
  } else if (by === 'prospector' && prospector && weights) {
    if (reception) noteReception(prospector, reception, herd);
    prospected(prospector, number, score, weights, context);
  }
}

export const adaptiveFront = /* @__PURE__ */ defineAlgorithm<{ width: number }, State>({
  name: 'adaptive-front',
  summary: 'A herd with adaptive moves, led by CMA-ES and by searches along single variables',
  revision: 2,
  objectives: [2, LIMITS.objectives],
  options: {
    width: integerOption({
      about: 'The most points in one batch',
      min: 1,
      max: 10_000,
      default: 1,
    }),
  },

  start({ width }, context) {
    const sizes = sizesFor(context);
    return {
      width,
      sizes,
      herd: createHerd(Math.max(sizes.opening, sizes.wide), context),
      records: createRecords(MOVE_COUNT),
      mending: createRecords(2),
      weights: undefined,
      outset: undefined,
      mender: undefined,
      climber: undefined,
      prospector: undefined,
      slots: createSlots(),
      sources: [],
      observed: 0,
      admitted: 0,
      rescaleAt: 0,
    };
  },

  propose(state, max, context) {
    const proposals: Proposal[] = [];
    while (proposals.length < Math.min(max, state.width)) {
      const id = takeSlot(state.slots, context);
      const point = state.slots.points[id];
      state.sources[id] = write(state, point, context);
      proposals.push({ id, point });
    }
    return proposals;
  },

  observe(state, id, outcome, context) {
    const source = state.sources[id];
    const observe = source.by === 'herd' || source.by === 'mender' ? observeChild : observeScout;
    state.observed++;
    observe(state, source, state.slots.points[id], scoreOf(outcome), context);
    freeSlot(state.slots, id);
  },

  adopt(state, point, outcome, context) {
    offer(state, point, scoreOf(outcome), context);
  },

  upgrade: (_state, revision) => revision === 1,
});
