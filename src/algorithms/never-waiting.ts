import { type Algorithm, takesOver } from '../core/algorithm.js';
import type { Context, Handle } from '../core/context.js';
import { assignOutcome, compareOutcomes, failedOutcome, type Outcome } from '../core/outcome.js';
import { createRows } from '../parts/population.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../parts/slots.js';
import { changeSome } from '../parts/sparse.js';

interface State {
  readonly inner: unknown;
  /** Where the inner method keeps each point that it proposed, by id. */
  readonly proposed: Handle[];
  /** The points proposed while it waited. */
  readonly spare: Slots;
  readonly best: Handle;
  readonly bestOutcome: Outcome;
}

function remember(state: State, point: Handle, outcome: Outcome, context: Context): void {
  if (compareOutcomes(outcome, state.bestOutcome) >= 0) return;
  context.kernels.copy(state.best, point, context.box.rowBytes);
  assignOutcome(state.bestOutcome, outcome);
}

/** Makes `point` a copy of `centre` with about two variables moved. */
function sampleNear(point: Handle, centre: Handle, context: Context): void {
  const { kernels, box } = context;
  kernels.copy(point, centre, box.rowBytes);
  // From 0.3 down to 0.0003 of the range, evenly in the logarithm.
  const reach = 0.3 * kernels.exp(-7 * kernels.uniform());
  const move = (j: number, x: number) => {
    const step = reach * kernels.normal() * (box.upper[j] - box.lower[j]);
    // Turned back at a bound, since clamping could give one point twice.
    return x + step < box.lower[j] || x + step > box.upper[j] ? x - step : x + step;
  };
  changeSome(point, 1 / box.dimension, move, context);
}

/**
 * The same method, but while it waits for results, points near the best are proposed in its
 * stead, and it adopts their outcomes. Its own proposals get even ids, and those get odd ones.
 */
export function neverWaiting(method: Algorithm): Algorithm<unknown, State> {
  return {
    ...method,
    generational: false,

    start: (settings, context) => ({
      inner: method.start(settings, context),
      proposed: [],
      spare: createSlots(),
      best: createRows(1, context).start,
      bestOutcome: failedOutcome(context.objectives, context.constraints),
    }),

    // `auto` has no paper to follow: its answer is the front of all that it evaluated.
    population: undefined,

    details: (state, context) => method.details?.(state.inner, context),

    upgrade: (state, revision) => takesOver(method, state.inner, revision),

    propose(state, max, context) {
      const proposals = method.propose(state.inner, max, context).map(({ id, point }) => {
        state.proposed[id] = point;
        return { id: 2 * id, point };
      });
      if (proposals.length > 0) return proposals;
      const slot = takeSlot(state.spare, context);
      const point = state.spare.points[slot];
      if (state.bestOutcome.values[0] < Number.POSITIVE_INFINITY)
        sampleNear(point, state.best, context);
      else context.kernels.sampleUniform(point, context.box.handle);
      return [{ id: 2 * slot + 1, point }];
    },

    observe(state, id, outcome, context) {
      const index = id >>> 1;
      if (id % 2 === 0) {
        remember(state, state.proposed[index], outcome, context);
        method.observe(state.inner, index, outcome, context);
      } else {
        this.adopt(state, state.spare.points[index], outcome, context);
        freeSlot(state.spare, index);
      }
    },

    adopt(state, point, outcome, context) {
      remember(state, point, outcome, context);
      method.adopt(state.inner, point, outcome, context);
    },
  };
}
