import parseDuration from 'ms';
import { invalid } from '../core/errors.js';
import type { Run } from './run.js';
import type { AnyResult, Controls, Progress } from './types.js';

const PROGRESS_EVERY_MS = 100;

export type AnyProgress = Omit<Progress, 'result'> & { result(): AnyResult };
export type AnyControls = Omit<Controls, 'onProgress'> & {
  onProgress?: (progress: AnyProgress) => void;
};

/** Milliseconds, from a number of them or from text such as "90s". Left out, there is no limit. */
export function checkDuration(option: string, given: unknown): number {
  if (given === undefined) return Number.POSITIVE_INFINITY;
  const limit: unknown =
    typeof given === 'string' && given ? parseDuration(given as parseDuration.StringValue) : given;
  if (typeof limit === 'number' && limit > 0) return limit;
  const problem = `it must be a positive number of milliseconds, or text such as "90s" or "2h".`;
  throw invalid(option, given, problem);
}

export function checkControls({ timeLimit, signal, onProgress }: AnyControls): void {
  checkDuration('timeLimit', timeLimit);
  if (signal !== undefined && typeof signal?.aborted !== 'boolean') {
    throw invalid('signal', signal, "it must be an AbortSignal, such as a controller's signal.");
  }
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw invalid('onProgress', onProgress, 'it must be a function.');
  }
}

/** The side of a run that knows the time: the time limit, the signal and progress reports. */
export class Watch {
  readonly signal: AbortSignal | undefined;
  readonly timed: boolean;
  private readonly began = performance.now();
  private readonly deadline: number;
  private readonly onProgress: AnyControls['onProgress'];
  private readonly first: number;
  private reportedAt = Number.NEGATIVE_INFINITY;
  private reported = 0;

  constructor(
    private readonly run: Run,
    { timeLimit, signal, onProgress }: AnyControls,
  ) {
    checkControls({ timeLimit, signal, onProgress });
    this.first = run.ledger.issued;
    this.deadline = this.began + checkDuration('timeLimit', timeLimit);
    this.timed = Number.isFinite(this.deadline);
    this.signal = signal;
    this.onProgress = onProgress;
  }

  /** Applies the signal and the time limit. The first trial is begun however late it is. */
  checkStops(): void {
    if (this.signal?.aborted) this.run.halt('signal');
    if (this.timed && this.run.ledger.issued > this.first && performance.now() >= this.deadline) {
      this.run.halt('timeLimit');
    }
  }

  /** Calls `onProgress` if there is news, and either it is time or the run has stopped. */
  report(): void {
    const { run, onProgress } = this;
    const { evaluations, budget, failures } = run.ledger;
    if (!onProgress || evaluations === this.reported) return;
    const now = performance.now();
    if (now - this.reportedAt < PROGRESS_EVERY_MS && !run.stopReason) return;
    this.reportedAt = now;
    this.reported = evaluations;
    const elapsed = now - this.began;
    onProgress({
      evaluations,
      budget,
      failures,
      elapsed,
      value: run.value,
      result: () => run.result(),
    });
  }
}
