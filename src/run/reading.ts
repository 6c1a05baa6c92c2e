import { isList, show } from '../core/errors.js';
import { FAILED, type Outcome, RULED_OUT } from '../core/outcome.js';

/** A result that breaks constraints by `violation` in all. */
export class Violating {
  constructor(
    readonly returned: unknown,
    readonly violation: number,
  ) {}
}

export function markFailed(outcome: Outcome): void {
  outcome.violation = FAILED;
  outcome.values.fill(FAILED);
}

/** Values in the user's own signs. */
export function signed(values: ArrayLike<number>, sign: number): number[] {
  const result: number[] = [];
  for (let m = 0; m < values.length; m++) result.push(sign * values[m]);
  return result;
}

function isUsable(value: unknown, sign: number): value is number {
  return typeof value === 'number' && sign * value > Number.NEGATIVE_INFINITY;
}

function readList(returned: unknown, sign: number, outcome: Outcome): boolean {
  const { values } = outcome;
  if (!isList(returned) || returned.length !== values.length) return false;
  outcome.violation = 0;
  for (let m = 0; m < values.length; m++) {
    const value = returned[m];
    if (!isUsable(value, sign)) return false;
    values[m] = sign * value;
    if (values[m] === Number.POSITIVE_INFINITY) outcome.violation = RULED_OUT;
  }
  return true;
}

function whyUnusable(returned: unknown, sign: number, objectives: number): string {
  const start = `The objective returned ${show(returned)}`;
  const values = objectives > 1 && isList(returned) ? Array.from(returned) : [returned];
  if (values.length !== objectives || values.some((value) => typeof value !== 'number')) {
    if (objectives > 1)
      return `${start}, but objectives is ${objectives}: it must return a list of ${objectives} numbers.`;
    const several = isList(returned) && returned.length > 1;
    const hint = several
      ? ` For several objectives, set objectives: ${returned.length} and use auto or a method for fronts, such as nsga2.`
      : '';
    return `${start}, but it must return one number.${hint}`;
  }
  if (values.some(Number.isNaN)) return `${start}.`;
  return `${start}, which no point could beat. To rule a point out, return ${sign / 0}.`;
}

/**
 * Writes what an objective returned into `outcome`, times `sign` so that lower is better.
 * Gives the reason if it is no usable result.
 */
export function readOutcome(returned: unknown, sign: number, outcome: Outcome): string | undefined {
  const objectives = outcome.values.length;
  if (objectives === 1 && isUsable(returned, sign)) {
    outcome.violation = 0;
    outcome.values[0] = sign * returned;
    return undefined;
  }
  if (objectives > 1 && readList(returned, sign, outcome)) return undefined;
  if (returned instanceof Violating) {
    const reason = readOutcome(returned.returned, sign, outcome);
    outcome.violation = Math.max(outcome.violation, returned.violation);
    return reason;
  }
  markFailed(outcome);
  return whyUnusable(returned, sign, objectives);
}
