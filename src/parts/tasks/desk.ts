// What the tasks of one search share. A task works in slices, and a slice in batches of points.
import type { Context, Handle } from '../../core/context.js';
import {
  compare,
  compareOutcomes,
  copyOutcome,
  failedOutcome,
  type Outcome,
} from '../../core/outcome.js';
import { createRows } from '../population.js';
import {
  calibrate,
  createLagrangian,
  easePenalties,
  type Lagrangian,
  meritOf,
  tensionOf,
  updateMultipliers,
  witness,
} from './lagrangian.js';

/** Half the gap between 1 and the next double. */
export const ROUNDING = 2 ** -53;

/** Under random noise, a value must be this many deviations lower to count as better. */
const LUCK = 3;
/** A search that gains this many times the tension is following constraints that it keeps with ease. */
const SLACK = 10;

/** Noise above this share of the values is more than a double's rounding. */
export const ROUGH = 1e-9;

/** How far values stray from a smooth function, and how large they were where that was measured. */
export interface Noise {
  readonly level: number;
  readonly at: number;
  /** Whether one point gave two values. */
  readonly random: boolean;
}

export interface Desk {
  /** The best point so far. */
  readonly best: Handle;
  bestValue: number;
  bestExcess: number;
  bestOutcome: Outcome;
  /** Every point of a batch begins as a copy of this. It is `best` when a slice begins. */
  readonly base: Handle;
  value: number;
  /** The last batch's values, +∞ where there was none, and the violations that rank before them. */
  values: Float64Array;
  excesses: Float64Array;
  /** Evaluations so far. */
  spent: number;
  /** Those of them that had no finite value. */
  voids: number;
  /** How many points are wanted at once. */
  readonly width: number;
  noise: Noise;
  /** With this, values include the constraints and every excess is zero. */
  readonly lagrangian: Lagrangian | undefined;
  /** With a Lagrangian, the best point by the usual ranking. */
  haven: { readonly point: Handle; outcome: Outcome } | undefined;
}

export interface Task<State> {
  /** Takes in the last batch, if any, and gives the size of the next. Zero ends the slice. */
  next(state: State, desk: Desk, context: Context): number;
  /** Makes `point`, a copy of the base, into point `k` of the batch. */
  write(state: State, k: number, point: Handle, context: Context): void;
}

/** A `smooth` desk folds the constraints into the values, for tasks that take differences. */
export function createDesk(
  { width, smooth }: { width: number; smooth: boolean },
  context: Context,
): Desk {
  return {
    best: createRows(1, context).start,
    bestValue: Number.POSITIVE_INFINITY,
    bestExcess: Number.POSITIVE_INFINITY,
    bestOutcome: failedOutcome(1, context.constraints),
    base: createRows(1, context).start,
    value: Number.POSITIVE_INFINITY,
    values: new Float64Array(8),
    excesses: new Float64Array(8),
    spent: 0,
    voids: 0,
    width,
    noise: { level: 0, at: 0, random: false },
    lagrangian:
      smooth && context.constraints > 0 ? createLagrangian(context.constraints) : undefined,
    haven: undefined,
  };
}

export function scoreOf({ lagrangian }: Desk, outcome: Outcome): number {
  return lagrangian ? meritOf(lagrangian, outcome) : outcome.values[0];
}

export function excessOf({ lagrangian }: Desk, { violation }: Outcome): number {
  return lagrangian ? 0 : violation;
}

export function setBest(desk: Desk, point: Handle, outcome: Outcome, context: Context): void {
  context.kernels.copy(desk.best, point, context.box.rowBytes);
  desk.bestValue = scoreOf(desk, outcome);
  desk.bestExcess = excessOf(desk, outcome);
  if (context.constraints > 0) desk.bestOutcome = copyOutcome(outcome);
}

/** For when the base is known to be better than its one noisy value says. */
export function keepBase(desk: Desk, { kernels, box }: Context): void {
  kernels.copy(desk.best, desk.base, box.rowBytes);
  desk.bestValue = desk.value;
}

function offerAsBest(desk: Desk, point: Handle, outcome: Outcome, context: Context): void {
  const luck = desk.noise.random ? LUCK * desk.noise.level : 0;
  const order = compare(
    excessOf(desk, outcome),
    scoreOf(desk, outcome) + luck,
    desk.bestExcess,
    desk.bestValue,
  );
  if (order < 0) setBest(desk, point, outcome, context);
}

/** Takes note of an evaluation. */
export function offer(desk: Desk, point: Handle, outcome: Outcome, context: Context): void {
  offerAsBest(desk, point, outcome, context);
  if (!desk.lagrangian) return;
  witness(desk.lagrangian, outcome);
  desk.haven ??= {
    point: createRows(1, context).start,
    outcome: failedOutcome(1, context.constraints),
  };
  if (compareOutcomes(outcome, desk.haven.outcome) >= 0) return;
  context.kernels.copy(desk.haven.point, point, context.box.rowBytes);
  desk.haven.outcome = copyOutcome(outcome);
}

/**
 * Updates the Lagrangian to suit the `gain` of the last local slice. Gives about how much the search
 * may gain from the change, and zero if there was none.
 */
export function tighten(desk: Desk, gain: number, context: Context): number {
  const { lagrangian, bestOutcome, haven } = desk;
  if (!lagrangian || !haven) return 0;
  let tension = Number.POSITIVE_INFINITY;
  if (lagrangian.terms.length === 0) calibrate(lagrangian);
  else {
    tension = tensionOf(lagrangian, bestOutcome);
    const isLoose = bestOutcome.violation > 0 || tension > noiseAt(desk.noise, desk.bestValue);
    if (isLoose && gain < tension) updateMultipliers(lagrangian, bestOutcome);
    else if (gain > SLACK * tension && easePenalties(lagrangian)) tension = gain;
    else return 0;
  }
  desk.bestValue = meritOf(lagrangian, bestOutcome);
  offerAsBest(desk, haven.point, haven.outcome, context);
  return tension;
}

/** The error to expect in a value. Measured noise is taken to fall with the values, unless random. */
export function noiseAt({ level, at, random }: Noise, value: number): number {
  const size = Math.abs(value);
  const measured = random || size >= at ? level : level * (size / at);
  return Math.max(measured, 2 * ROUNDING * size, 1e-290);
}
