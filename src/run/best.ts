import { compareOutcomes, failedOutcome, type Outcome } from '../core/outcome.js';
import { createTrace, extendTrace, type Trace } from './trace.js';
import type { Answer, NoAnswer } from './types.js';

/** A point in the user's coordinates, with its outcome. */
export interface Evaluation {
  readonly x: Float64Array;
  readonly outcome: Outcome;
}

/** The best evaluation of one objective, and how it came to be. Plain data. */
export interface Best extends Evaluation {
  readonly trace: Trace;
}

export function createBest(size: number): Best {
  return { x: new Float64Array(size), outcome: failedOutcome(1), trace: createTrace() };
}

/** Takes `outcome` if it is the best so far. If so, the caller writes its point to `best.x`. */
export function improve(best: Best, outcome: Outcome, evaluations: number): boolean {
  if (compareOutcomes(outcome, best.outcome) >= 0) return false;

  best.outcome.violation = outcome.violation;
  best.outcome.values[0] = outcome.values[0];
  extendTrace(best.trace, evaluations, outcome.values);
  return true;
}

export function bestValue({ outcome, trace }: Best, sign: number): number | undefined {
  return trace.entries.length > 0 ? sign * outcome.values[0] : undefined;
}

export function answerOf(best: Best, sign: number): Answer | NoAnswer {
  const value = bestValue(best, sign);
  const trace = best.trace.entries.map(({ evaluations, values }) => ({
    evaluations,
    value: sign * values[0],
  }));
  if (value === undefined)
    return { x: undefined, value, metrics: undefined, feasible: false, trace };
  const feasible = best.outcome.violation === 0;
  return { x: best.x.slice(), value, metrics: { value }, feasible, trace };
}
