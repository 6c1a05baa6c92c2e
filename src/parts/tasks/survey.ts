// Learns which variables interact: those whose effects on the value do not add up.
import type { Details } from '../../core/algorithm.js';
import type { Context, Handle } from '../../core/context.js';
import { type Cover, continueCover, createCover, type Group, groupsOf } from './cover.js';
import { type Desk, noiseAt, ROUGH, type Task } from './desk.js';
import { grain, isReal, put, read, room, widthOf } from './frame.js';
import { createGauge, type Gauge, gauge } from './gauge.js';
import {
  continueSearch,
  createPartnerSearch,
  type PartnerSearch,
  tolerance,
  writeSearch,
} from './partners.js';

/** The most of the budget that one survey takes. */
const SHARE = 0.15;
/** Moves are from this share of a range to twice that. Longer ones stand out from noise. */
const MOVE = 0.05;
const NOISY_MOVE = 0.2;
const LEVELLINGS = 4;
/** A variable's partners are taken to be known if its own effect was this far above the noise. */
const CERTAIN = 1e6;
/** Partners are looked for where interactions are this far above the noise; the second if none is. */
const CLEAR = 1e4;
const TRACEABLE = 30;
/** The findings are tested this many times, and dropped at a link this far above the noise. */
const AUDITS = 3;
const DOUBT = 1000;

export interface Survey {
  readonly kind: 'survey';
  readonly variables: Int32Array;
  /** It gives up on finding partners after this many evaluations in all. */
  readonly deadline: number;
  /** Pieces that an earlier survey found. */
  readonly known: readonly Int32Array[];
  /** By variable: its value once moved, and what that move alone does to the objective. */
  readonly moved: Float64Array;
  readonly effects: Float64Array;
  /** By variable: how many times the noise its interaction with all the others is. */
  readonly signals: Float64Array;
  phase: 'idle' | 'level' | 'whole' | 'gauge' | 'screen' | 'cover' | 'audit';
  batch: Int32Array;
  levellings: number;
  readonly gauge: Gauge;
  /** The value with every variable moved, and the noise to allow for. */
  whole: number;
  noise: number;
  cover: Cover | undefined;
  check: PartnerSearch | undefined;
  audits: number;
  /** The findings. */
  separable: Int32Array;
  groups: Group[];
}

export function createSurvey(
  variables: Int32Array,
  known: readonly Int32Array[],
  { spent }: Desk,
  { dimension, budget }: Context,
): Survey {
  return {
    kind: 'survey',
    variables,
    deadline: spent + SHARE * budget,
    known,
    moved: new Float64Array(dimension),
    effects: new Float64Array(dimension),
    signals: new Float64Array(dimension),
    phase: 'idle',
    batch: variables,
    levellings: 0,
    gauge: createGauge(variables),
    whole: 0,
    noise: 0,
    cover: undefined,
    check: undefined,
    audits: 0,
    separable: new Int32Array(0),
    groups: [],
  };
}

/** Whether the variable's effect was so faint that rounding may have hidden its partners. */
export function isFaint({ effects, noise, whole }: Survey, j: number): boolean {
  return Math.abs(effects[j]) < CERTAIN * tolerance(noise, Math.abs(whole));
}

/** Whether a group is only what was left over, on signals that a misjudged noise could have made. */
export function isDoubtful({ signals }: Survey, { variables, traced }: Group): boolean {
  return !traced && variables.every((j) => signals[j] <= TRACEABLE);
}

/** The groups that are worth telling of. */
export function soundGroups(survey: Survey): Group[] {
  return survey.groups.filter((group) => !isDoubtful(survey, group));
}

/** Whether it ran to its end, with most variables' effects well above the noise. */
export function isClear(survey: Survey): boolean {
  const { variables, effects, noise, whole } = survey;
  const bar = TRACEABLE * tolerance(noise, Math.abs(whole));
  const heard = variables.filter((j) => Math.abs(effects[j]) > bar);
  return 2 * heard.length > variables.length && soundGroups(survey).every(({ traced }) => traced);
}

/** What a result says of them. A variable in no group was not seen to interact. */
export function describeGroups(groups: readonly { readonly variables: Int32Array }[]): Details {
  const lists = groups.map(({ variables }) => [...variables]).filter(({ length }) => length > 1);
  return { groups: lists.sort((a, b) => a[0] - b[0]) };
}

function setMove({ moved }: Survey, j: number, share: number, base: Handle, context: Context) {
  const sign = room(base, j, 1, context) > room(base, j, -1, context) ? 1 : -1;
  const length = Math.max(share, grain(base, j, context)) * widthOf(j, context);
  const x = read(base, j, context) + sign * length;
  moved[j] = Math.min(Math.max(x, context.box.lower[j]), context.box.upper[j]);
}

/** Shortens the moves that raise the value so much that its rounding would hide other variables. */
function level(state: Survey, desk: Desk, context: Context): number {
  const { batch, effects, moved, variables } = state;
  for (const [k, j] of batch.entries()) effects[j] = desk.values[k] - desk.value;
  const sizes = Float64Array.from(variables, (j) => Math.abs(effects[j])).sort();
  const unheard = (1e16 * noiseAt(desk.noise, desk.value)) / Math.sqrt(variables.length);
  // No move need be quieter than the faint ones are.
  const ceiling = Math.min(Math.max(unheard, 1e4 * sizes[sizes.length >> 4]), Number.MAX_VALUE);
  if (++state.levellings > LEVELLINGS) return 0;
  state.batch = batch.filter((j) => Math.abs(effects[j]) > ceiling);
  for (const j of state.batch) {
    const share = Math.abs(moved[j] - read(desk.base, j, context)) / widthOf(j, context);
    const factor = Number.isFinite(effects[j])
      ? Math.sqrt(ceiling / Math.abs(effects[j])) / 3
      : 0.1;
    setMove(state, j, share * factor, desk.base, context);
  }
  return state.batch.length;
}

/** A variable is separable if it has the same effect when all the others are moved. */
function screen(state: Survey, desk: Desk, context: Context): void {
  const { variables, effects, signals, whole, noise } = state;
  for (const [k, j] of variables.entries()) {
    const size = Math.max(Math.abs(whole), Math.abs(desk.values[k]), Math.abs(desk.value));
    const signal = Math.abs(whole - desk.values[k] - effects[j]) / tolerance(noise, size);
    signals[j] = Number.isNaN(signal) ? 2 : signal;
  }
  const inPieces = new Set(state.known.flatMap((piece) => [...piece]));
  const linked = variables.filter((j) => signals[j] > 1 || inPieces.has(j));
  state.separable = variables.filter((j) => signals[j] <= 1 && !inPieces.has(j));
  const strongest = signals.reduce((most, signal) => Math.max(most, signal), 0);
  const bar = Math.max(Math.min(strongest / 30, CLEAR), TRACEABLE);
  const seeds = variables.filter((j) => signals[j] > bar);
  state.cover = createCover([...linked], [...seeds], state.known, context.dimension);
}

function moveAll({ variables, moved }: Survey, point: Handle, { memory: { f64 } }: Context): void {
  for (let i = 0; i < variables.length; i++)
    f64[(point >>> 3) + variables[i]] = moved[variables[i]];
}

/** Measures the noise where the values are largest, with the base there for the time being. */
function measureNoise(state: Survey, desk: Desk, context: Context): number {
  const { variables, moved, whole } = state;
  const swap = () => {
    for (const j of variables) {
      const x = context.memory.f64[(desk.base >>> 3) + j];
      put(desk.base, j, moved[j], context);
      moved[j] = x;
    }
    [desk.value, state.whole] = [state.phase === 'whole' ? desk.values[0] : whole, desk.value];
  };
  if (state.phase === 'whole') swap();
  state.phase = 'gauge';
  const size = gauge.next(state.gauge, desk, context);
  if (size > 0) return size;
  swap();
  // So few draws can make random noise look a third of what it is, and printed digits step with size.
  const { level, at, random } = state.gauge.noise;
  state.noise = Math.max(
    level * (random || level > ROUGH * at ? 3 : 1),
    noiseAt(desk.noise, desk.value),
  );
  state.phase = 'screen';
  return variables.length;
}

/**
 * Tests random halves of the findings against each other, with new moves. Kinks and stairs can hide
 * a link from one move and not from another, and then the findings are worthless.
 */
function audit(state: Survey, desk: Desk, context: Context): number {
  const { variables, moved, check } = state;
  if (check) {
    continueSearch(check, desk, DOUBT * tolerance(state.noise, Math.abs(state.whole)));
    if (check.found.length > 0) {
      state.groups = [{ variables, pieces: [], traced: true, band: variables.length }];
      state.separable = new Int32Array(0);
      return 0;
    }
  }
  const parts: number[][] = [
    ...state.groups.map((group) => [...group.variables]),
    ...Array.from(state.separable, (j) => [j]),
  ];
  if (parts.length < 2 || state.audits++ === AUDITS) return 0;
  const sides = parts.map((_, i) => (i < 2 ? i : context.kernels.below(2)));
  const [set, others] = [0, 1].map((side) => parts.filter((_, i) => sides[i] === side).flat());
  for (const j of variables) {
    const x = read(desk.base, j, context);
    const share = (context.kernels.below(2) ? 1 : -1) * (0.9 + 0.1 * context.kernels.uniform());
    const { lower, upper } = context.box;
    const to = x + share * (moved[j] - x);
    if (to > lower[j] && to < upper[j] && isReal(j, context)) moved[j] = to;
  }
  state.phase = 'audit';
  state.check = createPartnerSearch(set, others, true);
  return continueSearch(state.check, desk, 0);
}

export const survey: Task<Survey> = {
  next(state, desk, context) {
    if (state.phase === 'idle') {
      const least = desk.noise.level > ROUGH * desk.noise.at ? NOISY_MOVE : MOVE;
      for (const j of state.variables) {
        setMove(state, j, least + least * context.kernels.uniform(), desk.base, context);
      }
      state.phase = 'level';
      return state.batch.length;
    }
    if (state.phase === 'level') {
      if (level(state, desk, context) > 0) return state.batch.length;
      state.phase = 'whole';
      return 1;
    }
    if (state.phase === 'whole' || state.phase === 'gauge')
      return measureNoise(state, desk, context);
    if (state.phase === 'screen') screen(state, desk, context);
    if (!state.cover) return audit(state, desk, context);
    state.phase = 'cover';
    const size = desk.spent < state.deadline ? continueCover(state.cover, desk, state.noise) : 0;
    if (size > 0) return size;
    const groups = groupsOf(state.cover);
    const lone = groups
      .filter(({ variables }) => variables.length === 1)
      .map(({ variables }) => variables[0]);
    state.groups = groups.filter(({ variables }) => variables.length > 1);
    state.separable = Int32Array.from([...state.separable, ...lone]).sort();
    state.cover = undefined;
    return audit(state, desk, context);
  },

  write(state, k, point, context) {
    const { phase, batch, moved, variables, cover } = state;
    if (phase === 'level') put(point, batch[k], moved[batch[k]], context);
    else if (phase === 'gauge') gauge.write(state.gauge, k, point, context);
    else if (state.check) writeSearch(state.check, k, point, moved, context);
    else if (cover?.search) writeSearch(cover.search, k, point, moved, context);
    else if (phase === 'whole') moveAll(state, point, context);
    else {
      const kept = context.memory.f64[(point >>> 3) + variables[k]];
      moveAll(state, point, context);
      put(point, variables[k], kept, context);
    }
  },
};
