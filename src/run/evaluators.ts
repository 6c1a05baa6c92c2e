import type { Proposal } from '../core/algorithm.js';
import { count, isList, show } from '../core/errors.js';
import type { Run } from './run.js';
import { Slabs } from './slabs.js';

/** Evaluates the run's next points, and gives a promise if their results are still to come. */
export type Evaluator = (max: number) => Promise<void> | undefined;

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && typeof (value as PromiseLike<unknown>)?.then === 'function';
}

/** Whether an objective gave up because the run was aborted, which says nothing of the point. */
function isInterruption(error: unknown, signal: AbortSignal | undefined): boolean {
  if (!signal?.aborted) return false;
  return error === signal.reason || (error instanceof Error && error.name === 'AbortError');
}

/**
 * Makes the objective's arguments. They are views of slabs once the objective is known to be
 * synchronous, and otherwise arrays of their own, which are safe to clone or transfer.
 */
class Arguments {
  private readonly slabs: Slabs;
  /** Unknown until the first call has returned. */
  synchronous: boolean | undefined;

  constructor(private readonly run: Run) {
    this.slabs = new Slabs(run.space.size);
  }

  of(proposal: Proposal): Float64Array {
    return this.run.decode(proposal, this.synchronous ? this.slabs.next() : undefined);
  }

  /** Whether `returned` is still to come. */
  mustAwait(returned: unknown): returned is PromiseLike<unknown> {
    const later = isThenable(returned);
    this.synchronous = !later && this.synchronous !== false;
    return later;
  }
}

/** Calls `objective` with one point at a time. */
export function pointwise(
  run: Run,
  objective: (x: Float64Array) => unknown,
  signal: AbortSignal | undefined,
): Evaluator {
  const points = new Arguments(run);
  const fail = (trial: number, proposal: Proposal, error: unknown) => {
    if (!isInterruption(error, signal)) run.fail(trial, proposal, error);
  };
  const later = (trial: number, proposal: Proposal, returned: PromiseLike<unknown>) =>
    Promise.resolve(returned).then(
      (value) => run.record(trial, proposal, value),
      (error) => fail(trial, proposal, error),
    );

  return () => {
    const trial = run.ledger.issued;
    const proposal = run.take(1)[0];
    const x = points.of(proposal);
    let returned: unknown;
    try {
      returned = objective(x);
    } catch (error) {
      fail(trial, proposal, error);
      return undefined;
    }
    if (points.mustAwait(returned)) return later(trial, proposal, returned);
    run.record(trial, proposal, returned);
    return undefined;
  };
}

/** Calls `objective` with as many points as the method has ready, up to `size`. */
export function batched(
  run: Run,
  objective: (points: Float64Array[]) => unknown,
  size: number,
  signal: AbortSignal | undefined,
): Evaluator {
  const points = new Arguments(run);

  return (max) => {
    const first = run.ledger.issued;
    const proposals = run.take(Math.min(size, max));
    const failAll = (error: unknown) => {
      if (isInterruption(error, signal)) return;
      for (const [i, proposal] of proposals.entries()) run.fail(first + i, proposal, error);
    };
    const recordAll = (results: unknown) => {
      if (isList(results) && results.length === proposals.length) {
        for (let i = 0; i < proposals.length; i++) run.record(first + i, proposals[i], results[i]);
      } else {
        const wanted = `a list of ${count(proposals.length, 'result')}, one for each point`;
        failAll(`The batch objective returned ${show(results)}, but it must return ${wanted}.`);
      }
    };

    const batch = proposals.map((proposal) => points.of(proposal));
    let returned: unknown;
    try {
      returned = objective(batch);
    } catch (error) {
      failAll(error);
      return undefined;
    }
    if (points.mustAwait(returned)) return Promise.resolve(returned).then(recordAll, failAll);
    recordAll(returned);
    return undefined;
  };
}
