// Calling a function of the user's, on this thread.
import { count, isList, show } from '../core/errors.js';
import type { Report, Session } from './evaluator.js';
import type { Run, Ticket } from './run.js';
import { Slabs } from './slabs.js';

/** Evaluates trials, and gives a promise if their results are still to come. */
export interface Caller {
  /** The most trials for one call. */
  readonly size: number;
  call(tickets: readonly Ticket[]): Promise<void> | undefined;
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && typeof (value as PromiseLike<unknown>)?.then === 'function';
}

/** Whether an objective gave up because the run was aborted, which says nothing of the point. */
function isInterruption(error: unknown, signal: AbortSignal | undefined): boolean {
  if (!signal?.aborted) return false;
  return error === signal.reason || (error instanceof Error && error.name === 'AbortError');
}

/**
 * Makes the objective's arguments. Vectors are views of slabs once the objective is known to be
 * synchronous, and otherwise arrays of their own, which are safe to clone or transfer.
 */
class Arguments {
  private readonly slabs: Slabs;
  /** Unknown until the first call has returned. */
  synchronous: boolean | undefined;

  constructor(private readonly run: Run) {
    this.slabs = new Slabs(run.space.size);
  }

  of(ticket: Ticket): unknown {
    return this.run.pointOf(ticket, this.synchronous ? this.slabs : undefined);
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
  objective: (x: never) => unknown,
  signal: AbortSignal | undefined,
): Caller {
  const points = new Arguments(run);
  const fail = (ticket: Ticket, error: unknown) => {
    if (!isInterruption(error, signal)) run.fail(ticket, error);
  };
  const later = (ticket: Ticket, returned: PromiseLike<unknown>) =>
    Promise.resolve(returned).then(
      (value) => run.record(ticket, value),
      (error) => fail(ticket, error),
    );

  return {
    size: 1,
    call(tickets) {
      const ticket = tickets[0];
      const x = points.of(ticket);
      let returned: unknown;
      try {
        returned = objective(x as never);
      } catch (error) {
        fail(ticket, error);
        return undefined;
      }
      if (points.mustAwait(returned)) return later(ticket, returned);
      run.record(ticket, returned);
      return undefined;
    },
  };
}

function checkBatch(results: unknown, size: number): asserts results is ArrayLike<unknown> {
  if (isList(results) && results.length === size) return;
  const wanted = `a list of ${count(size, 'result')}, one for each point`;
  throw new TypeError(
    `The batch objective returned ${show(results)}, but it must return ${wanted}.`,
  );
}

/** Calls `objective` with as many points as the method has ready, up to `size`. */
export function batched(
  run: Run,
  objective: (points: never) => unknown,
  size: number,
  signal: AbortSignal | undefined,
): Caller {
  const points = new Arguments(run);
  return {
    size,
    call(tickets) {
      const failAll = (error: unknown) => {
        if (!isInterruption(error, signal)) for (const ticket of tickets) run.fail(ticket, error);
      };
      const recordAll = (results: unknown) => {
        try {
          checkBatch(results, tickets.length);
        } catch (error) {
          return failAll(error);
        }
        for (let i = 0; i < tickets.length; i++) run.record(tickets[i], results[i]);
      };
      const batch = tickets.map((ticket) => points.of(ticket));
      let returned: unknown;
      try {
        returned = objective(batch as never);
      } catch (error) {
        failAll(error);
        return undefined;
      }
      if (points.mustAwait(returned)) return Promise.resolve(returned).then(recordAll, failAll);
      recordAll(returned);
      return undefined;
    },
  };
}

/** Several calls of an async `objective` at once. With a `batch` size, each gets a list. */
export function concurrent(
  { space }: Pick<Run, 'space'>,
  objective: (x: never) => unknown,
  batch: number | undefined,
  signal: AbortSignal | undefined,
): Session {
  return {
    local: true,
    share: () => batch ?? 1,
    async evaluate(trials, slot) {
      const worker = `slot ${slot + 1}`;
      const points = trials.map(({ x }) => space.present(x));
      try {
        const answer = await objective((batch ? points : points[0]) as never);
        const results = batch ? answer : [answer];
        checkBatch(results, trials.length);
        return Array.from(results, (returned): Report => ({ returned, worker }));
      } catch (error) {
        return trials.map(() => (isInterruption(error, signal) ? undefined : { error, worker }));
      }
    },
  };
}
