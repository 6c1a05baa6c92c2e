import type { Algorithm, Description, Details, Proposal } from '../../core/algorithm.js';
import type { Context } from '../../core/context.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../slots.js';
import { type Axes, axes } from './axes.js';
import { type Banded, banded } from './banded.js';
import { type Desk, excessOf, offer, scoreOf, type Task } from './desk.js';
import { type Evolution, evolution } from './evolution.js';
import { type Gauge, gauge } from './gauge.js';
import { type Opening, opening } from './opening.js';
import { type QuasiNewton, quasiNewton } from './quasi-newton.js';
import { type Scan, scan } from './scan.js';
import { type Survey, survey } from './survey.js';
import { type Sweep, sweep } from './sweep.js';

export type Job = Axes | Banded | Evolution | Gauge | Opening | QuasiNewton | Scan | Survey | Sweep;

const TASKS: Record<Job['kind'], Task<Job>> = {
  axes,
  banded,
  evolution,
  gauge,
  opening,
  quasiNewton,
  scan,
  survey,
  sweep,
};

/** A method that only decides which task has the next slice. */
export interface Directed<Settings, State extends { readonly desk: Desk }>
  extends Description<Settings> {
  start(settings: Settings, context: Context): State;
  /** Called at the start and whenever a slice has ended. */
  choose(state: State, context: Context): Job;
  details?(state: State): Details | undefined;
}

export interface DirectedState<State> {
  readonly method: State;
  job: Job | undefined;
  /** The batch's size, and how many of it have been proposed and observed. */
  size: number;
  proposed: number;
  observed: number;
  /** The pending points, and each one's number in the batch. */
  readonly slots: Slots;
  readonly numbers: number[];
}

/** Drops the rest of the slice. Nothing may be pending. */
export function interrupt(state: DirectedState<unknown>): void {
  state.job = undefined;
}

/** Adapts such a method to the contract. It waits for a whole batch's outcomes. */
export function defineDirected<Settings, State extends { readonly desk: Desk }>(
  method: Directed<Settings, State>,
): Algorithm<Settings, DirectedState<State>> {
  function advance(state: DirectedState<State>, context: Context): Job {
    const { desk } = state.method;
    let { job } = state;
    state.size = job ? TASKS[job.kind].next(job, desk, context) : 0;
    while (!job || state.size === 0) {
      job = method.choose(state.method, context);
      context.kernels.copy(desk.base, desk.best, context.box.rowBytes);
      desk.value = desk.bestValue;
      state.size = TASKS[job.kind].next(job, desk, context);
    }
    if (state.size > desk.values.length) {
      desk.values = new Float64Array(state.size);
      desk.excesses = new Float64Array(state.size);
    }
    state.proposed = 0;
    state.observed = 0;
    state.job = job;
    return job;
  }

  return {
    ...method,

    start: (settings, context) => ({
      method: method.start(settings, context),
      job: undefined,
      size: 0,
      proposed: 0,
      observed: 0,
      slots: createSlots(),
      numbers: [],
    }),

    propose(state, max, context) {
      const job = state.job && state.observed < state.size ? state.job : advance(state, context);
      const task = TASKS[job.kind];
      const proposals: Proposal[] = [];
      while (proposals.length < max && state.proposed < state.size) {
        const id = takeSlot(state.slots, context);
        const point = state.slots.points[id];
        context.kernels.copy(point, state.method.desk.base, context.box.rowBytes);
        state.numbers[id] = state.proposed++;
        task.write(job, state.numbers[id], point, context);
        proposals.push({ id, point });
      }
      return proposals;
    },

    observe(state, id, outcome, context) {
      const { desk } = state.method;
      desk.values[state.numbers[id]] = scoreOf(desk, outcome);
      desk.excesses[state.numbers[id]] = excessOf(desk, outcome);
      desk.spent++;
      if (outcome.values[0] === Number.POSITIVE_INFINITY) desk.voids++;
      state.observed++;
      this.adopt(state, state.slots.points[id], outcome, context);
      freeSlot(state.slots, id);
    },

    adopt({ method: { desk } }, point, outcome, context) {
      offer(desk, point, outcome, context);
    },

    details: (state) => method.details?.(state.method),
  };
}
