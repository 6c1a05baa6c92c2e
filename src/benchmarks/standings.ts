// An experiment's results as a grid of problems by algorithms, with the first tested against the rest.
import {
  type Comparison,
  type ComparisonOptions,
  compareAlgorithms,
} from '../analysis/comparison.js';
import { grouped } from '../core/errors.js';
import type { ExperimentEntry, Score } from './experiment.js';
import { higherIsBetter } from './scoring.js';
import { type Cell, scientific, type Table } from './tables.js';

export interface Standings {
  readonly metric: string;
  readonly problems: readonly string[];
  readonly algorithms: readonly string[];
  /** By problem and algorithm. */
  readonly scores: readonly (readonly Score[])[];
  /** Undefined for one algorithm. */
  readonly comparison: Comparison | undefined;
}

export interface StandingsOptions extends Omit<ComparisonOptions, 'higherIsBetter'> {
  /** The default is every one in the entries, in their order. */
  algorithms?: readonly string[];
  /** The default is each run's end. */
  evaluations?: number;
}

export const distinct = (names: string[]) => [...new Set(names)];

/** Leaves out a problem for which some algorithm has no score. Undefined if that leaves none. */
export function standingsOf(
  entries: readonly ExperimentEntry[],
  metric: string,
  { algorithms: wanted, evaluations, ...options }: StandingsOptions = {},
): Standings | undefined {
  const algorithms = wanted ?? distinct(entries.map(({ algorithm }) => algorithm));
  const scoreOf = (problem: string, algorithm: string) =>
    entries
      .find((entry) => entry.problem === problem && entry.algorithm === algorithm)
      ?.scores.findLast(
        (score) =>
          score.metric === metric && score.evaluations === (evaluations ?? score.evaluations),
      ) ?? [];
  const rowOf = (problem: string) => algorithms.flatMap((algorithm) => scoreOf(problem, algorithm));
  const problems = distinct(entries.map(({ problem }) => problem)).filter(
    (problem) => rowOf(problem).length === algorithms.length,
  );
  if (problems.length === 0 || algorithms.length === 0) return undefined;
  const scores = problems.map(rowOf);
  const samples = scores.map((row) => row.map(({ values }) => values));
  const comparison =
    algorithms.length > 1
      ? compareAlgorithms(samples, { ...options, higherIsBetter: higherIsBetter(metric) })
      : undefined;
  return { metric, problems, algorithms, scores, comparison };
}

/** How many in `row` are better than the one at `index`. */
export function placesBehind(
  row: readonly Score[],
  index: number,
  by: 'mean' | 'median' | 'deviation',
): number {
  const sign = by !== 'deviation' && higherIsBetter(row[index].metric) ? -1 : 1;
  return row.filter((score) => sign * (score[by] ?? 0) < sign * (row[index][by] ?? 0)).length;
}

const MARKS = { win: ' +', tie: ' =', loss: ' −' };

/** The first algorithm's wins, ties and losses against each, and the mean ranks. */
function footer({ algorithms, comparison }: Standings): string[][] {
  if (!comparison) return [];
  const tallies = comparison.tallies.map(({ win, tie, loss }) => `${win}/${tie}/${loss}`);
  return [
    [`${algorithms[0]}: win/tie/loss`, '', ...tallies],
    ['mean rank', ...comparison.meanRanks.map((rank) => rank.toFixed(2))],
  ];
}

export function summaryTable(standings: Standings, caption: string): Table {
  const [tallies = [], ranks = []] = footer(standings);
  return {
    caption,
    titles: ['algorithm', 'mean rank', tallies[0]],
    rows: standings.algorithms.map((name, j) => [name, ranks[j + 1], tallies[j + 1]]),
  };
}

/** As papers print it: mean ± deviation, the best mean in bold, and how the first fared against each. */
export function gridTable(standings: Standings, caption: string): Table {
  const { problems, algorithms, scores, comparison } = standings;
  const rows = scores.map((row, i): Cell[] => [
    problems[i],
    ...row.map(({ mean, deviation }, j) => {
      const spread = deviation === undefined ? '' : ` ± ${scientific(deviation, 1)}`;
      const mark = comparison && j > 0 ? MARKS[comparison.duels[i][j - 1].outcome] : '';
      const bold = row.length > 1 && placesBehind(row, j, 'mean') === 0;
      return { text: scientific(mean, 2) + spread + mark, bold };
    }),
  ]);
  return { caption, titles: ['problem', ...algorithms], rows: [...rows, ...footer(standings)] };
}

export function captionOf({ metric, scores, comparison, problems }: Standings): string {
  const friedman =
    comparison && problems.length > 1 ? `; Friedman's p = ${scientific(comparison.p, 1)}` : '';
  return `${metric} after ${grouped(scores[0][0].evaluations)} evaluations${friedman}`;
}
