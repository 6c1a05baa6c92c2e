/**
 * Limited-memory BFGS within bounds (Byrd, Lu, Nocedal and Zhu, 1995), on finite differences.
 *
 * Departures:
 * - Variables that press on a bound are left out of the step, and the path is clamped. The paper
 *   finds a Cauchy point and minimises over the free variables.
 * - The first estimate of the Hessian is its measured diagonal, and the differences' steps follow
 *   the noise. So the units of the variables and of the objective do not matter.
 * - The line search uses values alone, since a gradient costs far more.
 * - Constraints enter through an augmented Lagrangian. When it is stuck, it starts from a new point.
 */
import type { Context, Handle } from '../../core/context.js';
import { integerOption } from '../../core/options.js';
import type { Outcome } from '../../core/outcome.js';
import { createDesk, type Desk, setBest, tighten } from '../../parts/tasks/desk.js';
import { type DirectedState, defineDirected, interrupt } from '../../parts/tasks/director.js';
import { allVariables } from '../../parts/tasks/frame.js';
import { createOpening } from '../../parts/tasks/opening.js';
import {
  createQuasiNewton,
  forget,
  isStuck,
  type QuasiNewton,
  unsettle,
} from '../../parts/tasks/quasi-newton.js';

interface State {
  readonly desk: Desk;
  readonly newton: QuasiNewton;
  /** The best value when the last slice began. */
  value: number;
}

export const lBfgsB = /* @__PURE__ */ defineDirected({
  name: 'l-bfgs-b',
  summary: 'Quasi-Newton search on finite differences, with restarts',
  revision: 1,
  options: {
    memory: integerOption({ about: 'Steps remembered, m', min: 1, max: 1000, default: 10 }),
  },

  start: ({ memory }, context): State => ({
    desk: createDesk({ width: 1, smooth: true }, context),
    newton: createQuasiNewton(
      allVariables(context),
      { memory, slice: 10 * context.dimension },
      context,
    ),
    value: Number.POSITIVE_INFINITY,
  }),

  choose(state, context) {
    const { desk, newton } = state;
    if (desk.bestValue === Number.POSITIVE_INFINITY) return createOpening(1);
    const gain = state.value - desk.bestValue;
    if (newton.roams && gain > 0) forget(newton);
    if (tighten(desk, gain, context) > 0) unsettle(newton);
    newton.roams = isStuck(newton) || (newton.roams && !(gain > 0));
    state.value = desk.bestValue;
    return newton;
  },
});

/** Starts the search afresh from a point. Nothing may be pending. */
export function resumeNewtonAt(
  state: DirectedState<State>,
  point: Handle,
  outcome: Outcome,
  context: Context,
): void {
  const { desk, newton } = state.method;
  interrupt(state);
  forget(newton);
  newton.roams = false;
  setBest(desk, point, outcome, context);
}

export const hasConverged = ({ method }: DirectedState<State>) => method.newton.roams;
