import type { Algorithm, Description, Proposal } from '../core/algorithm.js';
import type { Context } from '../core/context.js';
import { copyOutcome, type Outcome } from '../core/outcome.js';
import { createPopulation, type Population, replaceWorst, row, setOutcome } from './population.js';

/** The points to evaluate next: the given `rows` of a population, or all of it. */
export interface Generation {
  readonly population: Population;
  readonly rows?: Int32Array;
}

/**
 * A method that works a generation at a time. `members` is filled with uniform points and
 * evaluated; then `step` and `select` take turns.
 */
export interface Generational<Settings, State extends { readonly members: Population }>
  extends Description<Settings> {
  start(settings: Settings, context: Context): State;
  /** Makes the next generation. Every member has an outcome. `steps` counts the earlier calls. */
  step(state: State, settings: Settings, context: Context, steps: number): Generation;
  /** Folds an evaluated generation into `members`. Needless if the members themselves moved. */
  select?(state: State, settings: Settings, context: Context): void;
  /** Runs once the first members have their outcomes. */
  begin?(state: State, settings: Settings, context: Context): void;
  /** Offers a point from elsewhere, between generations. By default it may replace the worst. */
  admit?(state: State, arrival: Population, settings: Settings, context: Context): void;
  /** What the paper reports, if that is not `members`. */
  report?(state: State): Population;
}

export interface GenerationalState<Settings, State> {
  readonly settings: Settings;
  readonly method: State;
  steps: number;
  population: Population;
  rows: Int32Array | undefined;
  /** The generation's size, and how many of it have been proposed and observed. */
  size: number;
  proposed: number;
  observed: number;
  /** Points from elsewhere, held until the generation is complete, and a row to bring each in. */
  arrivals: { x: Float64Array; outcome: Outcome }[];
  readonly doorway: Population;
}

/** Adapts a generational method to the contract. It waits for a whole generation's outcomes. */
export function defineGenerational<Settings, State extends { readonly members: Population }>(
  method: Generational<Settings, State>,
): Algorithm<Settings, GenerationalState<Settings, State>> {
  function advance(state: GenerationalState<Settings, State>, context: Context): void {
    const { doorway, settings } = state;

    for (const { x, outcome } of state.arrivals.splice(0)) {
      context.memory.f64.set(x, doorway.points.start >>> 3);
      setOutcome(doorway, 0, outcome, context);
      if (method.admit) method.admit(state.method, doorway, settings, context);
      else replaceWorst(state.method.members, doorway, context);
    }
    const { population, rows } = method.step(state.method, settings, context, state.steps++);
    state.population = population;
    state.rows = rows;
    state.size = rows?.length ?? population.size;
    state.proposed = 0;
    state.observed = 0;
  }

  function record(
    state: GenerationalState<Settings, State>,
    id: number,
    outcome: Outcome,
    context: Context,
  ): void {
    setOutcome(state.population, id, outcome, context);
    if (++state.observed < state.size) return;
    (state.steps === 0 ? method.begin : method.select)?.(state.method, state.settings, context);
  }

  return {
    ...method,
    generational: true,

    start(settings, context) {
      const state = method.start(settings, context);
      return {
        settings,
        method: state,
        steps: 0,
        population: state.members,
        rows: undefined,
        size: state.members.size,
        proposed: 0,
        observed: 0,
        arrivals: [],
        doorway: createPopulation(1, context),
      };
    },

    propose(state, max, context) {
      if (state.observed === state.size) advance(state, context);
      const proposals: Proposal[] = [];
      while (proposals.length < max && state.proposed < state.size) {
        const id = state.rows ? state.rows[state.proposed] : state.proposed;
        const point = row(state.population.points, id);
        // Drawn only when wanted, so that a small budget never touches a large swarm's memory.
        if (state.steps === 0) context.kernels.sampleUniform(point, context.box.handle);
        proposals.push({ id, point });
        state.proposed++;
      }
      return proposals;
    },

    observe: record,

    population: (state) => method.report?.(state.method) ?? state.method.members,

    adopt(state, point, outcome, context) {
      const { kernels, memory, box } = context;
      if (state.steps === 0 && state.proposed < state.size) {
        // It takes the place of a first point that is yet to be drawn.
        kernels.copy(row(state.population.points, state.proposed), point, box.rowBytes);
        record(state, state.proposed++, outcome, context);
      } else {
        const x = memory.numbers(point, box.dimension).slice();
        state.arrivals.push({ x, outcome: copyOutcome(outcome) });
      }
    },
  };
}

/** Starts again from uniform members. Nothing may be pending. */
export function rewind(state: GenerationalState<unknown, { readonly members: Population }>): void {
  state.population = state.method.members;
  state.rows = undefined;
  state.size = state.population.size;
  state.steps = 0;
  state.proposed = 0;
  state.observed = 0;
  state.arrivals = [];
}
