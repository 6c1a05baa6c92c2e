/**
 * The first local search of Multiple Trajectory Search (Tseng and Chen, CEC 2008), in the form
 * that SHADE-ILS gives it (Molina, LaTorre and Herrera, CEC 2018): variables that paid go first.
 *
 * Departures, to let it run alone:
 * - It starts from a uniform point, drawn again until one has a finite value.
 * - A step down that the bound cancels counts as worse, unevaluated. Otherwise a variable on its
 *   lower bound would tie with itself for ever and never try a step up.
 * - A round does not end before every variable has had its first visit.
 */
import { defineAlgorithm } from '../../core/algorithm.js';
import type { Context, Handle } from '../../core/context.js';
import { realOption } from '../../core/options.js';
import { compareOutcomes, copyOutcome, failedOutcome, type Outcome } from '../../core/outcome.js';
import { createOrder, entryAt, type Order } from '../../parts/order.js';
import { createRows } from '../../parts/population.js';
import { clamped, setVariable, variable } from '../../parts/sparse.js';

const SMALLEST_STEP = 1e-15;

export interface State {
  readonly firstSteps: Float64Array;
  readonly steps: Float64Array; // s
  /** The incumbent. While a trial is pending, it holds the trial's value of one variable. */
  readonly point: Handle;
  outcome: Outcome;
  /** What that variable was before the trial. */
  before: number;
  pending: boolean;
  /** A better point from elsewhere, which takes over once no trial is pending. */
  readonly arrival: Handle;
  arrivalOutcome: Outcome;
  /** A sample has no incumbent to improve on; the others step one variable. */
  move: 'sample' | 'down' | 'up';
  /** The variables in the order of their visits, and each one's last gain, negated for sorting. */
  readonly order: Order;
  readonly losses: Handle;
  position: number;
  surveying: boolean;
  evaluationsLeft: number;
}

const isUsable = ({ values }: Outcome) => values[0] < Number.POSITIVE_INFINITY;

function startRound(state: State, context: Context): void {
  const { steps, firstSteps, order } = state;
  for (let j = 0; j < steps.length; j++) if (steps[j] < SMALLEST_STEP) steps[j] = firstSteps[j];
  context.kernels.shuffle(order.handle, order.size);
  state.position = 0;
  state.surveying = true;
  state.evaluationsLeft = Math.min(50 * order.size, 25_000);
  state.move = 'down';
}

/** Moves the variable at the current position down the order, past all that gained more. */
function demote(state: State, context: Context): void {
  const { position, losses } = state;
  const order = context.memory.integers(state.order.handle, state.order.size);
  const j = order[position];
  let to = position;
  while (
    to + 1 < order.length &&
    variable(losses, order[to + 1], context) < variable(losses, j, context)
  )
    to++;
  order.copyWithin(position, position + 1, to + 1);
  order[to] = j;
}

function endVisit(state: State, improved: boolean, gain: number, context: Context): void {
  const { order, losses } = state;
  const j = entryAt(state.order, state.position, context);
  setVariable(losses, j, -gain, context);
  if (!improved) state.steps[j] /= 2;
  state.move = 'down';
  if (state.surveying) {
    if (++state.position < order.size) return;
    context.kernels.sortRows(order.handle, order.size, losses, 8, 1);
    state.surveying = false;
    state.position = 0;
  } else if (improved) {
    demote(state, context);
  } else {
    state.position = (state.position + 1) % order.size;
  }
  if (state.evaluationsLeft <= 0) startRound(state, context);
}

function takeArrival(state: State, context: Context): void {
  context.kernels.copy(state.point, state.arrival, context.box.rowBytes);
  state.outcome = copyOutcome(state.arrivalOutcome);
  if (state.move === 'sample' && isUsable(state.outcome)) startRound(state, context);
}

function stepVariable(state: State, context: Context): void {
  const j = entryAt(state.order, state.position, context);
  const x = variable(state.point, j, context);
  if (x === context.box.lower[j]) state.move = 'up';
  const step = state.move === 'down' ? -state.steps[j] : state.steps[j] / 2;
  state.before = x;
  setVariable(state.point, j, clamped(x + step, j, context), context);
}

/** Moves the search to a point, better or not. Nothing may be pending. */
export function resumeStepsAt(
  state: State,
  point: Handle,
  outcome: Outcome,
  context: Context,
): void {
  context.kernels.copy(state.arrival, point, context.box.rowBytes);
  state.arrivalOutcome = copyOutcome(outcome);
  state.move = 'sample';
  takeArrival(state, context);
}

export function resetSteps({ steps, firstSteps }: State): void {
  steps.set(firstSteps);
}

export const mtsLs1 = /* @__PURE__ */ defineAlgorithm({
  name: 'mts-ls1',
  summary: 'Coordinate search that favours the variables that pay',
  revision: 1,
  options: {
    firstStep: realOption({
      about: "First step, as a share of a variable's range",
      min: 1e-12,
      max: 1,
      default: 0.2,
    }),
  },

  start({ firstStep }, context): State {
    const { lower, upper } = context.box;
    const firstSteps = lower.map((low, j) => firstStep * (upper[j] - low));
    return {
      firstSteps,
      steps: firstSteps.slice(),
      point: createRows(1, context).start,
      outcome: failedOutcome(1),
      before: 0,
      pending: false,
      arrival: createRows(1, context).start,
      arrivalOutcome: failedOutcome(1),
      move: 'sample',
      order: createOrder(context.dimension, context),
      losses: createRows(1, context).start,
      position: 0,
      surveying: true,
      evaluationsLeft: 0,
    };
  },

  propose(state, _max, context) {
    if (state.pending) return [];
    if (compareOutcomes(state.arrivalOutcome, state.outcome) < 0) takeArrival(state, context);
    if (state.move === 'sample') context.kernels.sampleUniform(state.point, context.box.handle);
    else stepVariable(state, context);
    state.pending = true;
    return [{ id: 0, point: state.point }];
  },

  observe(state, _id, outcome, context) {
    state.pending = false;
    if (state.move === 'sample') {
      state.outcome = copyOutcome(outcome);
      if (isUsable(outcome)) startRound(state, context);
      return;
    }
    state.evaluationsLeft--;
    const order = compareOutcomes(outcome, state.outcome);
    if (order < 0) {
      const gain = state.outcome.values[0] - outcome.values[0];
      state.outcome.violation = outcome.violation;
      state.outcome.values[0] = outcome.values[0];
      endVisit(state, true, gain, context);
      return;
    }
    setVariable(state.point, entryAt(state.order, state.position, context), state.before, context);
    if (order > 0 && state.move === 'down') state.move = 'up';
    else endVisit(state, false, 0, context);
  },

  adopt(state, point, outcome, context) {
    if (compareOutcomes(outcome, state.arrivalOutcome) >= 0) return;
    context.kernels.copy(state.arrival, point, context.box.rowBytes);
    state.arrivalOutcome = copyOutcome(outcome);
  },
});
