/** What an evaluation came to, in the terms that methods use. */
export interface Outcome {
  /** How far the point is from feasible: 0 if it is, and FAILED if there is no result at all. */
  violation: number;
  /** One for each objective, lower being better. Never NaN; all +∞ after a failure. */
  readonly values: Float64Array;
  /** Each g, which holds at g ≤ 0; `violation` sums their excess. All +∞ after a failure. */
  readonly constraints: Float64Array;
}

export const FAILED = Number.POSITIVE_INFINITY;
/** The violation of a point with an infinitely bad value among several: below all finite ones. */
export const RULED_OUT = Number.MAX_VALUE;

/** An outcome that everything else beats or equals. */
export function failedOutcome(objectives: number, constraints = 0): Outcome {
  return {
    violation: FAILED,
    values: new Float64Array(objectives).fill(FAILED),
    constraints: new Float64Array(constraints).fill(FAILED),
  };
}

export function copyOutcome({ violation, values, constraints }: Outcome): Outcome {
  return { violation, values: values.slice(), constraints: constraints.slice() };
}

/** Overwrites `target`, which must be of the same problem. */
export function assignOutcome(target: Outcome, { violation, values, constraints }: Outcome): void {
  target.violation = violation;
  for (let m = 0; m < values.length; m++) target.values[m] = values[m];
  for (let i = 0; i < constraints.length; i++) target.constraints[i] = constraints[i];
}

/** The violation, the values and the constraints, in one list. */
export function flattenOutcome({ violation, values, constraints }: Outcome): number[] {
  // Sized at once, since `push` would reserve several times the room, and millions may be kept.
  const numbers = new Array<number>(1 + values.length + constraints.length);
  numbers[0] = violation;
  for (let m = 0; m < values.length; m++) numbers[1 + m] = values[m];
  for (let i = 0; i < constraints.length; i++) numbers[1 + values.length + i] = constraints[i];
  return numbers;
}

/** Overwrites `target` with what `flattenOutcome` gave. */
export function unflattenOutcome(target: Outcome, numbers: ArrayLike<number>): Outcome {
  const { values, constraints } = target;
  target.violation = numbers[0];
  for (let m = 0; m < values.length; m++) values[m] = numbers[1 + m];
  for (let i = 0; i < constraints.length; i++) constraints[i] = numbers[1 + values.length + i];
  return target;
}

/**
 * The ranking for one objective: less violation first, then the lower value. So a failure ranks
 * last, and +∞ just before it. Negative when `a` is better, and zero for a tie.
 */
export function compare(aViolation: number, a: number, bViolation: number, b: number): number {
  if (aViolation !== bViolation) return aViolation < bViolation ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

export function compareOutcomes(a: Outcome, b: Outcome): number {
  return compare(a.violation, a.values[0], b.violation, b.values[0]);
}
