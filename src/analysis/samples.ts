// What the statistical tests share.
import { oneOf } from '../core/checks.js';
import { invalid, isList } from '../core/errors.js';

export type Sample = ArrayLike<number>;

/** `'less'` asks whether the first sample tends to be smaller. */
export type Alternative = 'two-sided' | 'less' | 'greater';

export interface TestResult {
  readonly statistic: number;
  readonly p: number;
  /** True if all values were equal, which leaves nothing to test. Then `p` is 1. */
  readonly degenerate: boolean;
}

/** A copy of a sample of at least `fewest` numbers. Ranks can use ±∞; means cannot. */
export function checkSample(option: string, given: Sample, fewest = 2, infinite = true): number[] {
  if (!isList(given) || given.length < fewest) {
    throw invalid(
      option,
      given,
      `it must be a list of at least ${fewest} numbers.`,
      'invalid-call',
    );
  }
  return Array.from(given, (value, i) => {
    if (Number.isFinite(value) || (infinite && Math.abs(value) === Number.POSITIVE_INFINITY))
      return value;
    const fix = infinite ? 'a number. Leave it out.' : 'finite. Leave it out, or test by ranks.';
    throw invalid(`${option}[${i}]`, value, `it must be ${fix}`, 'invalid-call');
  });
}

export const sum = (values: readonly number[]) => values.reduce((total, v) => total + v, 0);

/** The chance of a statistic at most, and at least, the one that was seen. */
export interface Tails {
  readonly less: number;
  readonly greater: number;
}

/** `tails` is not called for a degenerate test. */
export function conclude(
  statistic: number,
  degenerate: boolean,
  alternative: Alternative | undefined,
  tails: () => Tails,
): TestResult {
  const side = oneOf('alternative', alternative ?? 'two-sided', ['two-sided', 'less', 'greater']);
  if (degenerate) return { statistic, p: 1, degenerate };
  const chances = tails();
  const p = side === 'two-sided' ? 2 * Math.min(chances.less, chances.greater) : chances[side];
  return { statistic, p: Math.min(p, 1), degenerate };
}

/** Ranks from 1, with ties sharing their mean, and Σ(c³ − c) over each group of c tied values. */
export function rank(values: readonly number[]): { ranks: number[]; ties: number } {
  const order = [...values.keys()].sort(
    (i, j) => Number(values[i] > values[j]) - Number(values[i] < values[j]),
  );
  const ranks = new Array<number>(values.length);
  let ties = 0;
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let k = start; k < end; k++) ranks[order[k]] = (start + end + 1) / 2;
    ties += (end - start) ** 3 - (end - start);
  }
  return { ranks, ties };
}
