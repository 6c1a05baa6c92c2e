import { knownKeys, wholeNumber } from '../core/checks.js';
import { count, describe, invalid, ThalwegError } from '../core/errors.js';
import { define, SEARCH_KEYS } from './definition.js';
import { drive } from './drive.js';
import { batched, pointwise } from './evaluators.js';
import { Run } from './run.js';
import type { Direction, PartialResult, Result, SearchOptions, Value } from './types.js';
import { Watch } from './watch.js';

type Awaitable<T> = T | PromiseLike<T>;

export type Objective<Batch = false, Count extends number = 1> = Batch extends false | undefined
  ? (x: Float64Array) => Awaitable<Value<Count>>
  : (points: Float64Array[]) => Awaitable<ArrayLike<Value<Count>>>;

export interface Options<
  Batch = false,
  Count extends number = 1,
  Signal extends AbortSignal | undefined = AbortSignal | undefined,
> extends SearchOptions<Count> {
  /** Call the objective with a list of points: `true`, or the most that a call may get. */
  batch?: Batch;
  signal?: Signal;
}

/** Only a signal can end a run before its first success without an error. */
export type Optimizer = <
  Batch extends boolean | number | undefined = false,
  Count extends number = 1,
  Signal extends AbortSignal | undefined = undefined,
>(
  objective: Objective<NoInfer<Batch>, NoInfer<Count>>,
  options: Options<Batch, Count, Signal>,
) => Promise<Signal extends AbortSignal ? PartialResult<Count> : Result<Count>>;

/** A run that could not end as asked. Nothing is lost: `result` holds what there was. */
export class RunError extends ThalwegError {
  override readonly name = 'RunError';

  constructor(
    message: string,
    cause: unknown,
    readonly result: PartialResult<number>,
  ) {
    super('run-failed', `${message} ${describe(cause)}`, { cause });
  }
}

/** `true` allows 1,000 points, or fewer where they would take more than 64 MB. */
function batchSize(batch: unknown, variables: number): number {
  if (batch === true) return Math.min(1000, Math.ceil(8e6 / variables));
  if (typeof batch === 'number') return wholeNumber('batch', batch, 1);
  throw invalid('batch', batch, 'it must be true, false, or the most points for one call.');
}

function optimizer(name: string, direction: Direction): Optimizer {
  return (async (objective: (x: unknown) => unknown, options: Options<unknown, number>) => {
    if (typeof objective !== 'function') {
      throw invalid(
        'The objective',
        objective,
        `it must be a function: ${name}(objective, options).`,
      );
    }
    knownKeys(name, options, [...SEARCH_KEYS, 'batch']);
    const { batch = false, signal } = options;
    const run = new Run(define(options, direction, batch !== false));
    const watch = new Watch(run, options);

    const evaluate =
      batch === false
        ? pointwise(run, objective, signal)
        : batched(run, objective, batchSize(batch, run.space.size), signal);

    try {
      await drive(run, evaluate, watch);
    } catch (cause) {
      throw new RunError(
        'The run was cut short by an error outside the objective.',
        cause,
        run.result(),
      );
    }
    if (!run.hasAnswer && run.stopReason !== 'signal') {
      const tried = count(run.ledger.evaluations, 'evaluation');
      throw new RunError(`No success in ${tried}. The first failure:`, run.cause, run.result());
    }
    return run.result();
  }) as Optimizer;
}

/** Finds the point with the lowest value, or with several objectives the front of low values. */
export const minimize: Optimizer = /* @__PURE__ */ optimizer('minimize', 'min');

/** Finds the point with the highest value, or with several objectives the front of high values. */
export const maximize: Optimizer = /* @__PURE__ */ optimizer('maximize', 'max');
