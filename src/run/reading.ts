import { show } from '../core/errors.js';
import { FAILED, type Outcome } from '../core/outcome.js';

export function markFailed(outcome: Outcome): void {
  outcome.violation = FAILED;
  outcome.values.fill(FAILED);
}

/**
 * Writes what an objective returned into `outcome`, times `sign` so that lower is better.
 * Gives the reason if it is no usable result.
 */
export function readOutcome(returned: unknown, sign: number, outcome: Outcome): string | undefined {
  if (typeof returned === 'number' && sign * returned > Number.NEGATIVE_INFINITY) {
    outcome.violation = 0;
    outcome.values[0] = sign * returned;
    return undefined;
  }
  markFailed(outcome);
  if (typeof returned !== 'number') {
    return `The objective returned ${show(returned)}, but it must return one number.`;
  }
  if (Number.isNaN(returned)) return 'The objective returned NaN.';
  return `The objective returned ${returned}, which no point could beat. To rule a point out, return ${-returned}.`;
}
