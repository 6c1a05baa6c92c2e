// How a problem with several objectives is declared, and becomes a `ParetoProblem`.
import { nonDominated } from '../../analysis/dominance.js';
import { wholeNumber } from '../../core/checks.js';
import { LIMITS } from '../../core/limits.js';
import { directions } from '../../parts/directions.js';
import { checkLength, type ParetoProblem, type ProblemEntry, type Size } from '../problem.js';

export type Point = ArrayLike<number>;

/** A problem at one size. */
export interface Formulas {
  readonly space: [number, number][];
  evaluate(x: Point): number[];
  violations?(x: Point): number[];
  front(problem: ParetoProblem): number[][];
}

export interface Family {
  readonly name: string;
  readonly suite: string;
  readonly summary: string;
  readonly objectives: number;
  /** The usual number of variables, for that many objectives. */
  variables(objectives: number): number;
  readonly scales: readonly (keyof Size)[];
  formulas(size: Size): Formulas;
}

/** About how many points a reference front has. */
export const FRONT_POINTS = 1000;

export function entryOf({ name, suite, summary, scales, ...family }: Family): ProblemEntry {
  return {
    name,
    suite,
    summary,
    objectives: family.objectives,
    variables: family.variables(family.objectives),
    options: scales,
    load(options) {
      const objectives = wholeNumber(
        'objectives',
        options.objectives ?? family.objectives,
        2,
        LIMITS.objectives,
      );
      const usual = family.variables(objectives);
      const fewest = Math.min(objectives, usual);
      const variables = wholeNumber(
        'variables',
        options.variables ?? usual,
        fewest,
        LIMITS.variables,
      );
      const { space, evaluate, violations, front } = family.formulas({ variables, objectives });
      const resized = objectives !== family.objectives || variables !== usual;
      const checked = (formula: (x: Point) => number[]) => (x: Point) => {
        checkLength(name, x, variables);
        return formula(x);
      };
      let reference: number[][] | undefined;
      const problem: ParetoProblem = {
        name,
        space,
        objectives,
        evaluate: checked(evaluate),
        ...(violations && { violations: checked(violations) }),
        get front() {
          reference ??= front(problem);
          return reference;
        },
        optimum: undefined,
        instance: resized ? `${variables} variables, ${objectives} objectives` : 'official',
      };
      return problem;
    },
  };
}

export function unitBox(variables: number): [number, number][] {
  return Array.from({ length: variables }, () => [0, 1]);
}

export function evenly(count: number, from: number, to: number): number[] {
  return Array.from({ length: count }, (_, i) => from + ((to - from) * i) / (count - 1));
}

/** `count` of the non-dominated points of a finely sampled curve, evenly by index. */
export function frontOfCurve(count: number, at: (t: number) => number[]): number[][] {
  const best = nonDominated(evenly(100_001, 0, 1).map(at));
  return evenly(count, 0, best.length - 1).map((i) => best[Math.round(i)]);
}

/** Evenly spread points of the simplex: 1,035 for three objectives. */
export function simplex(objectives: number): number[][] {
  return directions(objectives, objectives === 2 ? FRONT_POINTS : 1035);
}

/** Points of the unit sphere with no negative coordinate. */
export function sphere(objectives: number): number[][] {
  if (objectives === 2)
    return evenly(FRONT_POINTS, 0, Math.PI / 2).map((t) => [Math.sin(t), Math.cos(t)]);
  return simplex(objectives).map((point) => point.map((value) => value / Math.hypot(...point)));
}

/**
 * About FRONT_POINTS ways to pick one of `values(n)` for each of `axes` axes: all of them where
 * that leaves n ≥ 3, and otherwise a seeded sample.
 */
export function grid(axes: number, values: (count: number) => number[]): number[][] {
  const count = Math.round(1156 ** (1 / axes));
  if (count >= 3) {
    const along = values(Math.min(count, FRONT_POINTS));
    return Array.from({ length: along.length ** axes }, (_, i) =>
      Array.from(
        { length: axes },
        (_, axis) => along[Math.floor(i / along.length ** axis) % along.length],
      ),
    );
  }
  const along = values(8);
  let state = 1;
  const pick = () => {
    state = (state * 48_271) % 2_147_483_647;
    return along[state % along.length];
  };
  return Array.from({ length: FRONT_POINTS }, () => Array.from({ length: axes }, pick));
}

/** f_m = scale · a(p_1) ⋯ a(p_{M−m}) · b(p_{M−m+1}), with no b for m = 1: the form of most fronts. */
export function productShape(
  p: Point,
  objectives: number,
  scale: number,
  a: (p: number) => number,
  b: (p: number) => number,
): number[] {
  const values = new Array<number>(objectives);
  let product = scale;
  for (let i = 0; i < objectives - 1; i++) {
    values[objectives - 1 - i] = product * b(p[i]);
    product *= a(p[i]);
  }
  values[0] = product;
  return values;
}

export const cosine = (p: number) => Math.cos((p * Math.PI) / 2);
export const sine = (p: number) => Math.sin((p * Math.PI) / 2);
export const same = (p: number) => p;
export const rest = (p: number) => 1 - p;
export const excess = (g: number) => Math.max(0, g);
