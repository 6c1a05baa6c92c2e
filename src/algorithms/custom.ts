// Users' own methods. They meet the same contract, with arrays in place of kernel memory.
import type { Algorithm } from '../core/algorithm.js';
import { knownKeys } from '../core/checks.js';
import type { Context, Region, Shape } from '../core/context.js';
import { count, invalid, isList, isRecord } from '../core/errors.js';
import { copyOutcome, type Outcome } from '../core/outcome.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../parts/slots.js';

/** What a method may know of the problem, and its only source of chance. */
export interface MethodContext extends Shape, Region {
  /** Uniform in [0, 1). */
  uniform(): number;
  normal(): number;
}

export interface Method<State> {
  readonly name: string;
  /** The fewest and the most objectives that it takes. Left out, exactly one. */
  readonly objectives?: readonly [number, number];
  /** Raise it when the state's meaning changes, so that stored states are set aside. */
  readonly revision?: number;
  /** The state must be plain data, so that a study can be saved and resumed. */
  start(context: MethodContext): State;
  /** Up to `max` points inside the bounds. None means "wait", allowed only while some are pending. */
  propose(
    state: State,
    max: number,
    context: MethodContext,
  ): { id: number; x: ArrayLike<number> }[];
  observe(state: State, id: number, outcome: Outcome, context: MethodContext): void;
  /** A point that the method did not propose. */
  adopt?(state: State, x: Float64Array, outcome: Outcome, context: MethodContext): void;
}

/** A method made by `defineAlgorithm`, for the `algorithm` option. */
export interface CustomAlgorithm {
  readonly name: string;
  readonly custom: true;
}

interface Wrapped<State> {
  readonly own: State;
  readonly slots: Slots;
  /** The method's own id for the point in each slot. */
  readonly ids: number[];
}

export function isCustom(given: unknown): given is Algorithm {
  return isRecord(given) && given.custom === true && typeof given.propose === 'function';
}

function viewOf(context: Context): MethodContext {
  const { box, kernels } = context;
  // Field by field, since this runs twice for each evaluation and a spread is slow.
  return {
    dimension: context.dimension,
    discrete: context.discrete,
    objectives: context.objectives,
    constraints: context.constraints,
    budget: context.budget,
    noisy: context.noisy,
    parallel: context.parallel,
    batched: context.batched,
    lower: box.lower,
    upper: box.upper,
    kinds: box.kinds,
    uniform: kernels.uniform,
    normal: kernels.normal,
  };
}

function checkObjectives(range: unknown): void {
  if (Array.isArray(range) && range.length === 2 && range[0] >= 1 && range[0] <= range[1]) return;
  throw invalid('objectives', range, 'it must be the fewest and the most, such as [2, 5].');
}

function checkProposal(name: string, x: unknown, { box }: Context): ArrayLike<number> {
  const inside = (value: unknown, j: number) =>
    typeof value === 'number' && value >= box.lower[j] && value <= box.upper[j];
  if (isList(x) && x.length === box.dimension && Array.from(x).every(inside)) {
    return x as ArrayLike<number>;
  }
  const problem = `it must be ${count(box.dimension, 'number')} between lower and upper.`;
  throw invalid(`A point that ${name} proposed`, x, problem, 'invalid-call');
}

/** Makes a method of your own, which then gets budgets, failures, threads and resuming like any. */
export function defineAlgorithm<State>(method: Method<State>): CustomAlgorithm {
  const calls = ['start', 'propose', 'observe'] as const;
  knownKeys('defineAlgorithm', method, ['name', ...calls, 'adopt', 'objectives', 'revision']);
  const { name, objectives, revision = 1 } = method;
  if (typeof name !== 'string') throw invalid('name', name, 'a method needs one, as text.');
  if (objectives !== undefined) checkObjectives(objectives);
  for (const call of calls) {
    if (typeof method[call] !== 'function')
      throw invalid(call, method[call], 'it must be a function.');
  }
  const algorithm: Algorithm<unknown, Wrapped<State>> & CustomAlgorithm = {
    name,
    objectives,
    revision,
    summary: name,
    options: {},
    custom: true,
    start: (_, context) => ({ own: method.start(viewOf(context)), slots: createSlots(), ids: [] }),
    propose({ own, slots, ids }, max, context) {
      const proposals = method.propose(own, max, viewOf(context));
      if (!Array.isArray(proposals) || proposals.length > max || !proposals.every(isRecord)) {
        const problem = `it must be a list of at most ${max} { id, x }.`;
        throw invalid(`What ${name} proposed`, proposals, problem, 'invalid-call');
      }
      return proposals.map(({ id, x }) => {
        const slot = takeSlot(slots, context);
        ids[slot] = id;
        context.memory.f64.set(checkProposal(name, x, context), slots.points[slot] >>> 3);
        return { id: slot, point: slots.points[slot] };
      });
    },
    observe({ own, slots, ids }, slot, outcome, context) {
      freeSlot(slots, slot);
      method.observe(own, ids[slot], copyOutcome(outcome), viewOf(context));
    },
    adopt({ own }, point, outcome, context) {
      const x = context.memory.numbers(point, context.dimension).slice();
      method.adopt?.(own, x, copyOutcome(outcome), viewOf(context));
    },
  };
  return algorithm;
}
