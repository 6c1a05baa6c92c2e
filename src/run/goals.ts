import { knownKeys, oneOf, wholeNumber } from '../core/checks.js';
import { invalid, isRecord } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Direction } from './types.js';

/** One side of a constraint. It holds where sign · (metric − bound) ≤ 0. */
export interface Limit {
  readonly metric: string;
  readonly bound: number;
  readonly sign: number;
}

/** What is wanted of the metrics. Plain data. */
export interface Goals {
  /** Undefined where the objectives are only counted. */
  readonly names: readonly string[] | undefined;
  /** For each objective, the factor that makes lower better. */
  readonly signs: readonly number[];
  readonly limits: readonly Limit[];
}

const signOf = (direction: Direction) => (direction === 'min' ? 1 : -1);

const NUMBERED = /* @__PURE__ */ Array.from({ length: LIMITS.objectives }, (_, m) => `f${m + 1}`);

/** The metric that each objective is stored under: its name, or `value`, or `f1`, `f2`, … */
export function objectiveName({ names, signs }: Goals, m: number): string {
  return names?.[m] ?? (signs.length === 1 ? 'value' : NUMBERED[m]);
}

export function objectiveNames(goals: Goals): readonly string[] {
  return goals.signs.map((_, m) => objectiveName(goals, m));
}

/** An outcome's values in the user's own signs. */
export function signed({ signs }: Goals, values: ArrayLike<number>): number[] {
  return signs.map((sign, m) => sign * values[m]);
}

/** The metrics that every result must have. */
export function requiredMetrics(goals: Goals): string[] {
  return [...new Set([...objectiveNames(goals), ...goals.limits.map(({ metric }) => metric)])];
}

function limitsOf(constraints: unknown = {}): Limit[] {
  const example = '{ stress: { max: 250 } }';
  if (!isRecord(constraints)) {
    throw invalid('constraints', constraints, `it must be a record, such as ${example}.`);
  }
  return Object.entries(constraints).flatMap(([metric, range]) => {
    const option = `constraints.${metric}`;
    if (isRecord(range)) knownKeys(option, range, ['min', 'max']);
    if (!isRecord(range) || (range.min ?? range.max) === undefined) {
      throw invalid(option, range, `it needs a min, a max or both, as in ${example}.`);
    }
    const limits = (['min', 'max'] as const).flatMap((side) => {
      const bound = range[side];
      if (bound === undefined) return [];
      if (typeof bound === 'number' && Number.isFinite(bound)) {
        return [{ metric, bound, sign: -signOf(side) }];
      }
      throw invalid(`${option}.${side}`, bound, 'it must be a finite number.');
    });
    if (limits.length < 2 || limits[0].bound <= limits[1].bound) return limits;
    throw invalid(`${option}.min`, range.min, `max is ${range.max}, so nothing could meet both.`);
  });
}

/** `direction` is that of the call; without one, `objectives` must give each its own. */
export function goalsOf(
  objectives: unknown,
  constraints: unknown,
  direction: Direction | undefined,
): Goals {
  const limits = limitsOf(constraints);
  if (!isRecord(objectives)) {
    if (!direction) {
      const problem = `optimize needs each metric's direction, such as { mass: "min" }. For one plain number, call minimize or maximize.`;
      throw invalid('objectives', objectives, problem);
    }
    const count = wholeNumber('objectives', objectives ?? 1, 1, LIMITS.objectives);
    return { names: undefined, signs: Array(count).fill(signOf(direction)), limits };
  }
  const names = Object.keys(objectives);
  wholeNumber('The number of objectives', names.length, 1, LIMITS.objectives);
  const signs = names.map((name) => {
    const own = oneOf(`objectives.${name}`, objectives[name], ['min', 'max']);
    if (!direction || own === direction) return signOf(own);
    const problem = `this call would ${direction}imize it. Call optimize, or leave out direction.`;
    throw invalid(`objectives.${name}`, own, problem);
  });
  return { names, signs, limits };
}
