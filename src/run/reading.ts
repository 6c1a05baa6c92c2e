// From what an objective returned to an outcome.
import { didYouMean, isList, isRecord, show } from '../core/errors.js';
import { FAILED, type Outcome, RULED_OUT } from '../core/outcome.js';
import { type Goals, objectiveName, objectiveNames, requiredMetrics } from './goals.js';
import type { Metrics } from './types.js';

/** A result that breaks constraints by `violation` in all. */
export class Violating {
  constructor(
    readonly returned: unknown,
    readonly violation: number,
  ) {}
}

export function markFailed(outcome: Outcome, violation = FAILED): void {
  outcome.violation = violation;
  outcome.values.fill(FAILED);
  outcome.constraints.fill(FAILED);
}

function isUsable(value: unknown, sign: number): value is number {
  return typeof value === 'number' && sign * value > Number.NEGATIVE_INFINITY;
}

/** Writes objective `m`, if it is usable. */
function readValue(value: unknown, m: number, { signs }: Goals, outcome: Outcome): boolean {
  if (!isUsable(value, signs[m])) return false;
  const lowered = signs[m] * value;
  outcome.values[m] = lowered;
  if (lowered === Number.POSITIVE_INFINITY && signs.length > 1) outcome.violation = RULED_OUT;
  return true;
}

function readList(list: ArrayLike<unknown>, goals: Goals, outcome: Outcome): boolean {
  if (list.length !== goals.signs.length) return false;
  for (let m = 0; m < list.length; m++) if (!readValue(list[m], m, goals, outcome)) return false;
  return true;
}

function readRecord(record: Record<string, unknown>, goals: Goals, outcome: Outcome): boolean {
  for (let m = 0; m < goals.signs.length; m++) {
    if (!readValue(record[objectiveName(goals, m)], m, goals, outcome)) return false;
  }
  for (let i = 0; i < goals.limits.length; i++) {
    const { metric, bound, sign } = goals.limits[i];
    const value = record[metric];
    if (typeof value !== 'number' || Number.isNaN(value)) return false;
    const excess = sign * (value - bound);
    outcome.constraints[i] = excess;
    outcome.violation = Math.min(outcome.violation + Math.max(excess, 0), RULED_OUT);
  }
  return true;
}

function whyNot(value: unknown, sign: number): string {
  if (typeof value !== 'number') return ', but it must be a number.';
  if (Number.isNaN(value)) return '.';
  return `, which no point could beat. To rule a point out, return ${sign / 0}.`;
}

/** The first metric that the goals need and that a returned record lacks. */
export function missingMetric(returned: unknown, goals: Goals): string | undefined {
  return isRecord(returned)
    ? requiredMetrics(goals).find((name) => !(name in returned))
    : undefined;
}

function whyNotRecord(record: Record<string, unknown>, goals: Goals): string {
  const missing = missingMetric(record, goals);
  const objectives = objectiveNames(goals);
  if (missing !== undefined) {
    const owner = objectives.includes(missing) ? 'objectives' : 'constraints';
    const fix =
      goals.names || owner === 'constraints'
        ? `Return it, or correct its name in ${owner}.${didYouMean(missing, Object.keys(record))}`
        : 'Return it, or name the metrics to improve in objectives, such as { mass: "min" }.';
    return `The objective returned ${show(record)}, with no metric ${show(missing)}. ${fix}`;
  }
  const m = objectives.findIndex((name, i) => !isUsable(record[name], goals.signs[i]));
  const isNumber = (name: string) =>
    typeof record[name] === 'number' && !Number.isNaN(record[name]);
  const name = objectives[m] ?? requiredMetrics(goals).find((metric) => !isNumber(metric));
  return `The metric ${name} is ${show(record[name])}${whyNot(record[name], goals.signs[m])}`;
}

function whyUnusable(returned: unknown, goals: Goals): string {
  if (isRecord(returned)) return whyNotRecord(returned, goals);
  const start = `The objective returned ${show(returned)}`;
  const { signs, names, limits } = goals;
  if (limits.length > 0 || (names && (names.length > 1 || typeof returned !== 'number'))) {
    return `${start}, but it must return a record { ${requiredMetrics(goals).join(', ')} }.`;
  }
  const objectives = signs.length;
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
  return start + whyNot(values.find(Number.isNaN) ?? values[0], signs[0]);
}

/**
 * Writes what an objective returned into `outcome`, with lower being better.
 * Gives the reason if it is no usable result.
 */
export function readOutcome(returned: unknown, goals: Goals, outcome: Outcome): string | undefined {
  const { signs, names, limits } = goals;
  outcome.violation = 0;
  if (typeof returned === 'number') {
    const fits = limits.length === 0 && signs.length === 1;
    if (fits && readValue(returned, 0, goals, outcome)) return undefined;
  } else if (isList(returned)) {
    const fits = limits.length === 0 && signs.length > 1 && !names;
    if (fits && readList(returned, goals, outcome)) return undefined;
  } else if (returned instanceof Violating) {
    const reason = readOutcome(returned.returned, goals, outcome);
    outcome.violation = Math.max(outcome.violation, returned.violation);
    return reason;
  } else if (isRecord(returned) && readRecord(returned, goals, outcome)) return undefined;
  markFailed(outcome);
  return whyUnusable(returned, goals);
}

/** A copy of the numbers, text and flags in a returned record. Undefined for any other result. */
export function metricsOf(returned: unknown): Metrics | undefined {
  if (!isRecord(returned) || returned instanceof Violating) return undefined;
  const metrics: Record<string, Metrics[string]> = {};
  for (const name in returned) {
    const value = returned[name];
    if (typeof value === 'number' || typeof value === 'string' || typeof value === 'boolean') {
      metrics[name] = value;
    }
  }
  return metrics;
}

/** The objectives of an outcome, under their names and in the user's own signs. */
export function valuesByName(values: ArrayLike<number>, goals: Goals): Record<string, number> {
  return Object.fromEntries(
    objectiveNames(goals).map((name, m) => [name, goals.signs[m] * values[m]]),
  );
}
