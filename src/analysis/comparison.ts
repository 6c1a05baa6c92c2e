import { flag, knownKeys, oneOf } from '../core/checks.js';
import { invalid } from '../core/errors.js';
import { friedmanTest, holm, rankSumTest } from './rank-tests.js';
import { checkSample, type Sample } from './samples.js';
import { summarise } from './summary.js';
import { tTest } from './t-test.js';

export interface ComparisonOptions {
  /** Two-sided, at 0.05. `'welch'` also ranks by means instead of medians. */
  test?: 'rank-sum' | 'welch';
  /** Whether each problem's tests get Holm's adjustment. The default is true. */
  adjust?: boolean;
  higherIsBetter?: boolean;
}

/** How the first algorithm fared against another. */
export interface Duel {
  readonly outcome: 'win' | 'tie' | 'loss';
  readonly p: number;
}

export interface Comparison {
  /** By problem, and then by rival: the algorithms from the second on. */
  readonly duels: Duel[][];
  /** By rival. */
  readonly tallies: Record<Duel['outcome'], number>[];
  /** By algorithm; 1 is best. */
  readonly meanRanks: number[];
  /** Friedman's test of whether the mean ranks differ. */
  readonly p: number;
}

const LEVEL = 0.05;

/** `lead` is positive if `a` is the lower. One run a side can show nothing. */
function duel(a: number[], b: number[], test: 'rank-sum' | 'welch'): { p: number; lead: number } {
  if (Math.min(a.length, b.length) < 2) return { p: 1, lead: 0 };
  if (test === 'welch') {
    const { p, statistic } = tTest(a, b);
    return { p, lead: -statistic };
  }
  const { p, effectSize } = rankSumTest(a, b);
  return { p, lead: 0.5 - effectSize };
}

/** Tests the first algorithm against each other one. `samples[problem][algorithm]` holds the runs' values. */
export function compareAlgorithms(
  samples: readonly (readonly Sample[])[],
  options: ComparisonOptions = {},
): Comparison {
  knownKeys('compareAlgorithms', options, ['test', 'adjust', 'higherIsBetter']);
  const test = oneOf('test', options.test ?? 'rank-sum', ['rank-sum', 'welch']);
  const adjust = flag('adjust', options.adjust ?? true);
  const sign = flag('higherIsBetter', options.higherIsBetter ?? false) ? -1 : 1;
  const fits = (row: readonly Sample[]) => Array.isArray(row) && row.length === samples[0].length;
  if (!Array.isArray(samples) || !(samples[0]?.length >= 2) || !samples.every(fits)) {
    const problem = "each problem needs a list of runs' values for each of two or more algorithms.";
    throw invalid('samples', samples, problem, 'invalid-call');
  }
  // A mean cannot be taken of infinite values.
  const infinite = test === 'rank-sum';
  const rows = samples.map((row: readonly Sample[], i) =>
    row.map((runs, j) =>
      checkSample(`samples[${i}][${j}]`, runs, 1, infinite).map((value) => sign * value),
    ),
  );
  const duels = rows.map(([first, ...rivals]) => {
    const tests = rivals.map((rival) => duel(first, rival, test));
    const raw = tests.map(({ p }) => p);
    return (adjust ? holm(raw) : raw).map(
      (p, j): Duel => ({ outcome: p >= LEVEL ? 'tie' : tests[j].lead > 0 ? 'win' : 'loss', p }),
    );
  });
  const tallies = duels[0].map((_, j) => {
    const tally = { win: 0, tie: 0, loss: 0 };
    for (const row of duels) tally[row[j].outcome]++;
    return tally;
  });
  const centre = test === 'welch' ? 'mean' : 'median';
  const { meanRanks, p } = friedmanTest(
    rows.map((row) => row.map((runs) => summarise(runs)[centre])),
  );
  return { duels, tallies, meanRanks, p };
}
