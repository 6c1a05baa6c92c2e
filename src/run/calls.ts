// Calling a function of the user's, on this thread.
import { count, isList, isThenable, show } from '../core/errors.js';
import type { Report, Session } from './evaluator.js';
import type { Run, Ticket } from './run.js';
import { Slabs } from './slabs.js';

/** Whether an objective gave up because the run was aborted, which says nothing of the point. */
export function isInterruption(error: unknown, signal: AbortSignal | undefined): boolean {
  if (!signal?.aborted) return false;
  return error === signal.reason || (error instanceof Error && error.name === 'AbortError');
}

/** What a batch objective returned, if that is a result for each of `size` points. */
function checkBatch(results: unknown, size: number): ArrayLike<unknown> {
  if (isList(results) && results.length === size) return results;
  const wanted = `a list of ${count(size, 'result')}, one for each point`;
  throw new TypeError(
    `The batch objective returned ${show(results)}, but it must return ${wanted}.`,
  );
}

/** Stands between a run and an objective that takes one point, or a list of up to `batch`. */
export class Caller {
  /** The most trials for one call. */
  readonly size: number;
  private readonly slabs: Slabs;
  /** Unknown until the first call has returned. */
  private synchronous: boolean | undefined;

  constructor(
    private readonly run: Run,
    readonly objective: (x: never) => unknown,
    private readonly batch?: number,
  ) {
    this.size = batch ?? 1;
    this.slabs = new Slabs(run.space.size);
  }

  /**
   * Vectors are views of slabs once the objective is known to be synchronous, and otherwise arrays
   * of their own, which are safe to clone or transfer.
   */
  argumentFor(tickets: readonly Ticket[]): unknown {
    const slabs = this.synchronous ? this.slabs : undefined;
    return this.batch ? this.pointsOf(tickets, slabs) : this.run.pointOf(tickets[0], slabs);
  }

  /** Whether `returned` is still to come. */
  mustAwait(returned: unknown): boolean {
    const later = isThenable(returned);
    this.synchronous = !later && this.synchronous !== false;
    return later;
  }

  /** Throws if `returned` cannot be shared among the trials. */
  check(tickets: readonly Ticket[], returned: unknown): void {
    if (this.batch) checkBatch(returned, tickets.length);
  }

  record(tickets: readonly Ticket[], returned: unknown): void {
    for (let i = 0; i < tickets.length; i++) {
      this.run.record(tickets[i], this.batch ? (returned as ArrayLike<unknown>)[i] : returned);
    }
  }

  private pointsOf(tickets: readonly Ticket[], slabs: Slabs | undefined): unknown[] {
    return tickets.map((ticket) => this.run.pointOf(ticket, slabs));
  }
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
        const results = batch ? checkBatch(answer, trials.length) : [answer];
        return trials.map((_, i): Report => ({ returned: results[i], worker }));
      } catch (error) {
        return trials.map(() => (isInterruption(error, signal) ? undefined : { error, worker }));
      }
    },
  };
}
