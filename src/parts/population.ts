import type { Population, Rows } from '../core/algorithm.js';
import type { Context, Handle } from '../core/context.js';
import { LIMITS } from '../core/limits.js';
import { integerOption, type Option } from '../core/options.js';
import { compare, FAILED, type Outcome } from '../core/outcome.js';

export type { Population, Rows };

export function row({ start, bytes }: Rows, index: number): Handle {
  return start + index * bytes;
}

/** `count` points, all zero. */
export function createRows(count: number, { memory, box }: Context): Rows {
  return { start: memory.allocate(count * box.rowBytes), bytes: box.rowBytes };
}

/** Every member starts as a failure, so that one without an outcome yet ranks last. */
export function createPopulation(size: number, context: Context): Population {
  const { memory, objectives } = context;
  const points = createRows(size, context);
  const width = objectives + 1;
  const scores = { start: memory.allocate(size * width * 8), bytes: width * 8 };
  memory.numbers(scores.start, size * width).fill(FAILED);
  return { size, points, scores };
}

/** `size` members from `first` on, in the same memory. */
export function part({ points, scores }: Population, first: number, size: number): Population {
  return {
    size,
    points: { start: row(points, first), bytes: points.bytes },
    scores: { start: row(scores, first), bytes: scores.bytes },
  };
}

export function violationOf({ scores }: Population, index: number, { memory }: Context): number {
  return memory.f64[row(scores, index) >>> 3];
}

/** A member's value of objective `m`. */
export function objectiveOf(
  { scores }: Population,
  index: number,
  m: number,
  { memory }: Context,
): number {
  return memory.f64[(row(scores, index) >>> 3) + 1 + m];
}

export function populationSizeOption(
  rules: Omit<Parameters<typeof integerOption>[0], 'max'>,
): Option<number> {
  return integerOption({ ...rules, max: LIMITS.populationSize });
}

export function setOutcome(
  { scores }: Population,
  index: number,
  { violation, values }: Outcome,
  { memory: { f64 } }: Context,
): void {
  const at = row(scores, index) >>> 3;
  f64[at] = violation;
  for (let m = 0; m < values.length; m++) f64[at + 1 + m] = values[m];
}

/** A member's first value, or +∞ unless it is feasible. */
export function feasibleValue({ scores }: Population, index: number, { memory }: Context): number {
  const at = row(scores, index) >>> 3;
  return memory.f64[at] === 0 ? memory.f64[at + 1] : Number.POSITIVE_INFINITY;
}

/** Negative when member `i` of `a` is better than member `j` of `b`. */
export function compareMembers(
  a: Population,
  i: number,
  b: Population,
  j: number,
  { memory: { f64 } }: Context,
): number {
  const first = row(a.scores, i) >>> 3;
  const second = row(b.scores, j) >>> 3;
  return compare(f64[first], f64[first + 1], f64[second], f64[second + 1]);
}

/** Member `i` of `to` becomes a copy of member `j` of `from`. */
export function copyMember(
  to: Population,
  i: number,
  from: Population,
  j: number,
  { kernels }: Context,
): void {
  kernels.copy(row(to.points, i), row(from.points, j), to.points.bytes);
  kernels.copy(row(to.scores, i), row(from.scores, j), to.scores.bytes);
}

/** The first of the best members. */
export function bestMember(members: Population, context: Context): number {
  let best = 0;
  for (let i = 1; i < members.size; i++) {
    if (compareMembers(members, i, members, best, context) < 0) best = i;
  }
  return best;
}

/** The last of the worst members. */
function worstMember({ scores, size }: Population, { memory: { f64 } }: Context): number {
  const width = scores.bytes >>> 3;
  let worst = 0;
  let violation = Number.NEGATIVE_INFINITY;
  let value = 0;
  for (let i = 0, at = scores.start >>> 3; i < size; i++, at += width) {
    if (compare(f64[at], f64[at + 1], violation, value) < 0) continue;
    worst = i;
    violation = f64[at];
    value = f64[at + 1];
  }
  return worst;
}

/** Each of the `arrivals` in turn takes the place of the worst member, if it is better. */
export function replaceWorst(members: Population, arrivals: Population, context: Context): void {
  let worst: number | undefined;
  for (let i = 0; i < arrivals.size; i++) {
    worst ??= worstMember(members, context);
    if (compareMembers(arrivals, i, members, worst, context) >= 0) continue;
    copyMember(members, worst, arrivals, i, context);
    worst = undefined;
  }
}

/** Each trial replaces the member of the same number if it is better, or, with `onTies`, as good. */
export function keepBetter(
  members: Population,
  trials: Population,
  { onTies }: { onTies: boolean },
  context: Context,
): void {
  for (let i = 0; i < members.size; i++) {
    const order = compareMembers(trials, i, members, i, context);
    if (order < 0 || (onTies && order === 0)) copyMember(members, i, trials, i, context);
  }
}

/** Writes Σ weights[i] · point i to `centre`. */
export function weightedCentre(
  centre: Handle,
  { points, size }: Population,
  weights: Float64Array,
  { kernels, memory }: Context,
): void {
  memory.briefly(() =>
    kernels.weightedSum(centre, points.start, memory.store(weights), size, points.bytes),
  );
}
