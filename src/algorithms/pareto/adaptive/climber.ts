// CMA-ES on the merit, which reaches a front however the variables are rotated. Where no single
// variable leads along the front, it then leans towards each of up to three objectives in turn.
import type { Context, Handle } from '../../../core/context.js';
import { createRows } from '../../../parts/population.js';
import { variable } from '../../../parts/sparse.js';
import {
  adapt,
  createStrategy,
  place,
  ranked,
  restart,
  type Strategy,
  sample,
  usualPopulation,
} from '../../../parts/strategy.js';
import { allVariables } from '../../../parts/tasks/frame.js';
import { type Herd, pointOf, type Score } from './herd.js';
import { byMerit, meritOf, meritUnit, type Weights } from './merit.js';

const STEP_SIZE = 0.1;
/** Past this many variables the covariance matrix is of limited rank. */
const MOST_FULL = 100;
/** A stage ends when a generation's merits agree to this share of the herd's extent. */
const SETTLED = 3e-4;
/** A variable is steep at this many times the median slope. */
const STEEP = 3;
const FEWEST_GENERATIONS = 10;
/** The weight left to the other objectives while it leans towards one. */
const LEAN = 0.2;
/** The step size grows by this at each new stage. */
const REOPENING = 10;

export interface Climber {
  readonly strategy: Strategy;
  readonly base: Handle;
  weights: Weights;
  /** The objective that it leans towards, from 1, and the generation at which that began. */
  stage: number;
  began: number;
  readonly violations: Float64Array;
  readonly merits: Float64Array;
  proposed: number;
  observed: number;
}

/** The centre of the herd's better half. */
export function centreOf(herd: Herd, weights: Weights, context: Context): Float64Array {
  const better = byMerit(herd, weights).slice(0, Math.ceil(herd.members.length / 2));
  return Float64Array.from(allVariables(context), (j) =>
    better.reduce((sum, one) => sum + variable(pointOf(herd, one), j, context) / better.length, 0),
  );
}

/** One steep variable would hold back the steps of all, for as long as the shape takes to learn. */
function shortenSteep(
  { variables, scales }: Strategy,
  slopes: Float64Array,
  { memory }: Context,
): void {
  const own = Float64Array.from(variables, (j) => slopes[j]);
  const usual = own.toSorted()[own.length >> 1];
  for (const [i, slope] of own.entries()) {
    if (usual > 0 && slope > STEEP * usual)
      memory.f64[(scales >>> 3) + i] *= Math.max(usual / slope, 0.01);
  }
}

/** It searches `variables` from `centre`. The others stay as they are in the herd's best member. */
export function createClimber(
  variables: Int32Array,
  centre: Float64Array,
  slopes: Float64Array | undefined,
  herd: Herd,
  weights: Weights,
  context: Context,
): Climber {
  const base = createRows(1, context).start;
  context.kernels.copy(base, pointOf(herd, byMerit(herd, weights)[0]), context.box.rowBytes);
  const form = variables.length > MOST_FULL ? 'limited' : 'full';
  const strategy = createStrategy(variables, form, context);
  const mean = Float64Array.from(variables, (j) => centre[j]);
  restart(strategy, mean, STEP_SIZE, usualPopulation(variables.length), context);
  if (slopes) shortenSteep(strategy, slopes, context);
  const size = sample(strategy, context);
  const [violations, merits] = [new Float64Array(size), new Float64Array(size)];
  return {
    strategy,
    base,
    weights,
    stage: 0,
    began: 0,
    violations,
    merits,
    proposed: 0,
    observed: 0,
  };
}

/** Writes the next point and gives its number, or −1 while the generation's results are awaited. */
export function climb(climber: Climber, point: Handle, context: Context): number {
  if (climber.proposed === climber.merits.length) return -1;
  context.kernels.copy(point, climber.base, context.box.rowBytes);
  place(climber.strategy, climber.proposed, point, context);
  return climber.proposed++;
}

function isSettled(
  { strategy, began, violations, merits }: Climber,
  unit: number,
  context: Context,
) {
  if (strategy.generation - began <= FEWEST_GENERATIONS) return false;
  const [best, middle] = [0, strategy.rates.parents].map((k) => ranked(strategy, k, context));
  if (strategy.spread < 1e-9) return true;
  return violations[middle] === 0 && merits[middle] - merits[best] < SETTLED * unit;
}

/** Takes in the score of point `k`. False once the climber is done. */
export function climbed(
  climber: Climber,
  k: number,
  score: Score,
  herd: Herd,
  weights: Weights,
  context: Context,
): boolean {
  const { strategy, violations, merits } = climber;
  violations[k] = score[0];
  merits[k] = meritOf(score, climber.weights);
  if (++climber.observed < merits.length) return true;
  adapt(strategy, violations, merits, context);
  if (!strategy.sound) return false;
  if (isSettled(climber, meritUnit(herd, weights), context)) {
    const leans = context.objectives <= 3 && strategy.variables.length === context.dimension;
    if (!leans || ++climber.stage > context.objectives) return false;
    climber.weights = weights.map((weight, m) => (m === climber.stage ? weight : LEAN * weight));
    climber.began = strategy.generation;
    strategy.stepSize *= REOPENING;
  }
  sample(strategy, context);
  climber.proposed = 0;
  climber.observed = 0;
  return true;
}
