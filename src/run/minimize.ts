import { knownKeys, wholeNumber } from '../core/checks.js';
import { count, describe, invalid, isRecord, ThalwegError } from '../core/errors.js';
import { Space } from '../space/space.js';
import type { PointOf, SpaceInput } from '../space/variables.js';
import { Caller, concurrent } from './calls.js';
import { type Definition, define, type GivenOptions, hooksOf, SEARCH_KEYS } from './definition.js';
import { bestIds, dispatch } from './dispatch.js';
import { drive } from './drive.js';
import { type Evaluator, isEvaluator } from './evaluator.js';
import { Run } from './run.js';
import type { Store } from './store.js';
import type {
  AnyResult,
  Direction,
  Objectives,
  PartialResult,
  Result,
  SearchOptions,
  Value,
} from './types.js';
import { type AnyControls, checkControls, Watch } from './watch.js';

type Awaitable<T> = T | PromiseLike<T>;

export type Objective<
  Batch = false,
  O extends Objectives = 1,
  X = Float64Array,
  Limited extends string = never,
> = Batch extends false | undefined
  ? (x: X) => Awaitable<Value<O, Limited>>
  : (points: X[]) => Awaitable<ArrayLike<Value<O, Limited>>>;

export interface Options<
  Batch = false,
  O extends Objectives = 1,
  S extends SpaceInput = SpaceInput,
  Limited extends string = string,
  Signal extends AbortSignal | undefined = AbortSignal | undefined,
> extends SearchOptions<O, S, Limited> {
  /** Call the objective with a list of points: `true`, or the most that a call may get. */
  batch?: Batch;
  signal?: Signal;
}

/** Only a signal can end a run before its first success without an error. */
export type Optimizer = <
  S extends SpaceInput,
  Batch extends boolean | number | undefined = false,
  const O extends Objectives = 1,
  Limited extends string = never,
  Signal extends AbortSignal | undefined = undefined,
>(
  objective: NoInfer<Objective<Batch, O, PointOf<S>, Limited>> | Evaluator,
  options: Options<Batch, O, S, Limited, Signal>,
) => Promise<
  Signal extends AbortSignal
    ? PartialResult<O, PointOf<S>, Limited>
    : Result<O, PointOf<S>, Limited>
>;

export type AnyObjective = Evaluator | ((x: never) => unknown);
export type AnyOptions = GivenOptions & AnyControls & { store?: Store; batch?: unknown };

/** A run that could not end as asked. Nothing is lost: `result` holds what there was. */
export class RunError extends ThalwegError {
  override readonly name = 'RunError';

  constructor(
    message: string,
    cause: unknown,
    readonly result: AnyResult,
  ) {
    const reason = cause instanceof ThalwegError ? cause.message : describe(cause);
    super('run-failed', cause === undefined ? message : `${message} ${reason}`, { cause });
  }
}

/** `true` allows 1,000 points, or fewer where they would take more than 64 MB. */
function batchSize(batch: unknown, variables: number): number | undefined {
  if (batch === undefined || batch === false) return undefined;
  if (batch === true) return Math.min(1000, Math.ceil(8e6 / variables));
  if (typeof batch === 'number') return wholeNumber('batch', batch, 1);
  throw invalid('batch', batch, 'it must be true, false, or the most points for one call.');
}

/** A new run, or the one in `store`. */
export function openRun(
  definition: Definition,
  options: AnyOptions,
  sources?: Evaluator['sources'],
): Run {
  const { store } = options;
  const hooks = hooksOf(options);
  checkControls(options);
  if (store === undefined) return new Run(definition, hooks);
  if (!isRecord(store) || typeof store.open !== 'function') {
    throw invalid('store', store, "it must be studyFile(path), from 'thalweg/node'.");
  }
  return store.open({ definition, hooks, sources, seeded: options.seed !== undefined });
}

const FINAL: readonly unknown[] = ['budget', 'target', 'exhausted'];

async function evaluateAll(run: Run, objective: AnyObjective, options: AnyOptions): Promise<void> {
  const { signal, store } = options;
  const { space, context, ledger } = run;
  const { parallel } = context;
  const watch = new Watch(run, options);
  if (typeof objective === 'function') {
    const size = batchSize(options.batch, space.size);
    if (parallel > 1) return dispatch(run, concurrent(run, objective, size, signal), watch);
    return drive(run, new Caller(run, objective, size), watch);
  }
  watch.checkStops();
  if (run.stopReason) return watch.report();
  const ending = new AbortController();
  const session = await objective.open({
    space,
    parallel,
    goals: run.definition.goals,
    budget: ledger.budget,
    folder: store?.folder,
    limited: options.parallel !== undefined,
    signal: signal ? AbortSignal.any([ending.signal, signal]) : ending.signal,
  });
  try {
    await dispatch(run, session, watch);
  } finally {
    ending.abort();
    await session.close?.(
      () => bestIds(run),
      run.open.length === 0 && FINAL.includes(run.stopReason),
    );
  }
}

/** What `minimize`, `maximize` and `optimize` do. */
export async function search(
  name: string,
  direction: Direction | undefined,
  objective: AnyObjective,
  options: AnyOptions,
): Promise<AnyResult> {
  const evaluator = isEvaluator(objective) ? objective : undefined;
  if (typeof objective !== 'function' && !evaluator) {
    throw invalid(
      'The objective',
      objective,
      `it must be a function: ${name}(objective, options).`,
    );
  }
  knownKeys(name, options, [...SEARCH_KEYS, ...(evaluator ? [] : ['batch'])]);
  const parallel = options.parallel ?? evaluator?.parallel;
  const many = batchSize(options.batch, 1) !== undefined;
  const definition = define({ ...options, parallel }, direction, { batched: many });
  evaluator?.check?.({ space: new Space(definition.layout), goals: definition.goals });
  const run = openRun(definition, options, evaluator?.sources);
  try {
    await evaluateAll(run, objective, options);
    run.close();
  } catch (cause) {
    run.close(false);
    if (cause instanceof ThalwegError && (cause.option === 'module' || cause.code === 'queue'))
      throw cause;
    const message = 'The run was cut short by an error outside the objective.';
    throw new RunError(message, cause, run.result());
  }
  if (run.stopReason === 'where') {
    const message =
      'No point could be found that the where rule allows. Check the rule, or give such a point in start.';
    throw new RunError(message, undefined, run.result());
  }
  if (!run.hasAnswer && run.stopReason !== 'signal') {
    const tried = count(run.ledger.evaluations, 'evaluation');
    const first = run.cause === undefined ? '' : ' The first failure:';
    throw new RunError(`No success in ${tried}.${first}`, run.cause, run.result());
  }
  return run.result();
}

function optimizer(name: string, direction?: Direction): Optimizer {
  return ((objective: AnyObjective, options: AnyOptions) =>
    search(name, direction, objective, options)) as unknown as Optimizer;
}

/** Finds the point with the lowest value, or with several objectives the front of low values. */
export const minimize: Optimizer = /* @__PURE__ */ optimizer('minimize', 'min');

/** Finds the point with the highest value, or with several objectives the front of high values. */
export const maximize: Optimizer = /* @__PURE__ */ optimizer('maximize', 'max');

/** Finds the best point or front, with each metric's direction taken from `objectives`. */
export const optimize: Optimizer = /* @__PURE__ */ optimizer('optimize');
