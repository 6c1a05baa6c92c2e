import { flag, knownKeys, oneOf } from '../core/checks.js';
import { count, invalid } from '../core/errors.js';
import { chiSquareTail, normalTail } from './distributions.js';
import {
  type Alternative,
  checkSample,
  conclude,
  rank,
  type Sample,
  sum,
  type Tails,
  type TestResult,
} from './samples.js';

export interface RankTestOptions {
  alternative?: Alternative;
  /** `'auto'` is exact up to 60 ranked values, ties included, and normal beyond. */
  method?: 'auto' | 'exact' | 'normal';
}

const USUALLY_EXACT = 60;
/** The rank-sum's count takes the fourth power of this. */
const MOST_EXACT = 150;

function isExact({ method = 'auto' }: RankTestOptions, size: number): boolean {
  if (oneOf('method', method, ['auto', 'exact', 'normal']) === 'auto') return size <= USUALLY_EXACT;
  if (method === 'normal' || size <= MOST_EXACT) return method === 'exact';
  const problem = `that takes at most ${MOST_EXACT} values, not ${size}. Use "normal".`;
  throw invalid('method', method, problem, 'limit');
}

/** `ways` counts the equally likely cases by twice their rank sum, which ties leave whole. */
function countedTails(ways: Float64Array, rankSum: number): Tails {
  const all = [...ways];
  const [less, greater] = [all.slice(0, 2 * rankSum + 1), all.slice(2 * rankSum)].map(sum);
  return { less: less / sum(all), greater: greater / sum(all) };
}

function normalTails(excess: number, variance: number, correction: number): Tails {
  const tail = (beyond: number) => normalTail((beyond - correction) / Math.sqrt(variance));
  return { less: tail(-excess), greater: tail(excess) };
}

/** Adds to `to` the cases of `from` with one more rank. They may be the same list. */
function include(to: Float64Array, from: Float64Array, rank: number): void {
  for (let at = to.length - 1; at >= 2 * rank; at--) to[at] += from[at - 2 * rank];
}

const noWays = ({ length }: readonly number[]) => new Float64Array(length * (length + 1) + 1);

function waysToChoose(size: number, ranks: readonly number[]): Float64Array {
  const bySize = Array.from({ length: size + 1 }, () => noWays(ranks));
  bySize[0][0] = 1;
  for (const [i, next] of ranks.entries()) {
    const fewest = Math.max(1, size - (ranks.length - 1 - i));
    for (let k = Math.min(size, i + 1); k >= fewest; k--) include(bySize[k], bySize[k - 1], next);
  }
  return bySize[size];
}

/**
 * Wilcoxon's rank-sum test of two independent samples, which is Mann and Whitney's. The statistic is
 * U of `a`, and the effect size is the chance that a value of `a` is above one of `b`.
 */
export function rankSumTest(
  a: Sample,
  b: Sample,
  options: RankTestOptions & { continuity?: boolean } = {},
): TestResult & { effectSize: number } {
  knownKeys('rankSumTest', options, ['alternative', 'method', 'continuity']);
  const correction = flag('continuity', options.continuity ?? true) ? 0.5 : 0;
  const { ranks, ties } = rank([...checkSample('a', a), ...checkSample('b', b)]);
  const [n, pairs] = [ranks.length, a.length * b.length];
  const exact = isExact(options, n);
  const rankSum = sum(ranks.slice(0, a.length));
  const u = rankSum - (a.length * (a.length + 1)) / 2;
  const variance = (pairs / 12) * (n + 1 - ties / (n * (n - 1)));
  const tails = () =>
    exact
      ? countedTails(waysToChoose(a.length, ranks), rankSum)
      : normalTails(u - pairs / 2, variance, correction);
  return { ...conclude(u, ties === n ** 3 - n, options.alternative, tails), effectSize: u / pairs };
}

/** Wilcoxon's signed-rank test of paired samples. The statistic is the rank sum of the pairs with a > b. */
export function signedRankTest(a: Sample, b: Sample, options: RankTestOptions = {}): TestResult {
  knownKeys('signedRankTest', options, ['alternative', 'method']);
  const [first, second] = [checkSample('a', a), checkSample('b', b)];
  if (first.length !== second.length) {
    const problem = `it must pair with the ${count(a.length, 'value')} of a. For unpaired samples, use rankSumTest.`;
    throw invalid('b', b, problem, 'invalid-call');
  }
  const differences = first.flatMap((value, i) => (value === second[i] ? [] : value - second[i]));
  const { ranks, ties } = rank(differences.map(Math.abs));
  const n = ranks.length;
  const exact = isExact(options, n);
  const positive = sum(ranks.filter((_, i) => differences[i] > 0));
  return conclude(positive, n === 0, options.alternative, () => {
    const variance = (n * (n + 1) * (2 * n + 1)) / 24 - ties / 48;
    if (!exact) return normalTails(positive - (n * (n + 1)) / 4, variance, 0);
    const ways = noWays(ranks).fill(1, 0, 1);
    for (const next of ranks) include(ways, ways, next);
    return countedTails(ways, positive);
  });
}

/** Friedman's test. Each row is a problem and each column an algorithm; the lowest value ranks 1. */
export function friedmanTest(
  rows: readonly Sample[],
): TestResult & { df: number; meanRanks: number[] } {
  if (!Array.isArray(rows) || rows.length === 0) {
    throw invalid('rows', rows, 'it must hold a list of values for each problem.', 'invalid-call');
  }
  const [n, k] = [rows.length, rows[0]?.length];
  const ranked = rows.map((row, i) => {
    const values = checkSample(`rows[${i}]`, row);
    if (values.length === k) return rank(values);
    throw invalid(`rows[${i}]`, row, `every row here must have ${k} values.`, 'invalid-call');
  });
  const meanRanks = ranked[0].ranks.map((_, j) => sum(ranked.map(({ ranks }) => ranks[j])) / n);
  const untied = 1 - sum(ranked.map(({ ties }) => ties)) / (n * k * (k * k - 1));
  const squares = sum(meanRanks.map((mean) => (mean - (k + 1) / 2) ** 2));
  const statistic = untied === 0 ? 0 : (12 * n * squares) / (k * (k + 1)) / untied;
  const p = chiSquareTail(statistic, k - 1);
  return { statistic, p, degenerate: untied === 0, df: k - 1, meanRanks };
}

/** Holm's adjustment of p-values for having made several tests. They keep their order. */
export function holm(p: Sample): number[] {
  const values = checkSample('p', p, 0);
  const wrong = values.findIndex((value) => value < 0 || value > 1);
  if (wrong >= 0)
    throw invalid(`p[${wrong}]`, values[wrong], 'it must be from 0 to 1.', 'invalid-call');
  let most = 0;
  for (const [place, i] of [...values.keys()].sort((i, j) => p[i] - p[j]).entries()) {
    most = Math.max(most, (values.length - place) * p[i]);
    values[i] = Math.min(most, 1);
  }
  return values;
}
