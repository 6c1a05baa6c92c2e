// What `thalweg bench` prints.
import { summarise } from '../analysis/summary.js';
import type { Experiment, ExperimentEntry, Score } from '../benchmarks/experiment.js';
import { captionOf, gridTable, type Standings, summaryTable } from '../benchmarks/standings.js';
import { type Cell, type Format, formatTable, type Table } from '../benchmarks/tables.js';
import { grouped } from '../core/errors.js';
import { allStandings } from '../report/experiment.js';
import { duration } from './text.js';

type Row = ExperimentEntry & Score;

const STATISTICS = ['best', 'median', 'worst', 'mean', 'deviation'] as const;

/** How the first algorithm fared against the one of this row. */
function duelOf(row: Row, all: readonly Standings[]) {
  const found = all.find(
    ({ metric, scores }) => metric === row.metric && scores[0][0].evaluations === row.evaluations,
  );
  return found?.comparison?.duels[found.problems.indexOf(row.problem)]?.[
    found.algorithms.indexOf(row.algorithm) - 1
  ];
}

/** A row for each problem, algorithm, checkpoint and metric. For programs, numbers are `raw`. */
function longTable(
  { results, budget }: Experiment,
  all: readonly Standings[],
  raw: boolean,
): Table {
  const rows = results.flatMap((entry) => entry.scores.map((score) => ({ ...entry, ...score })));
  const seconds = (row: Row) => summarise(row.seconds).median;
  const columns: Record<string, (row: Row) => Cell> = {
    problem: (row) => row.problem,
    instance: (row) => row.instance,
    algorithm: ({ algorithm, method }) =>
      algorithm === 'auto' && !raw ? `auto (${method})` : algorithm,
    evaluations: (row) => (raw ? row.evaluations : grouped(row.evaluations)),
    runs: (row) => String(row.values.length),
    ...((raw || rows.some(({ metric }) => metric !== 'value')) && {
      metric: (row: Row) => row.metric,
    }),
    ...Object.fromEntries(STATISTICS.map((name) => [name, (row: Row) => row[name]])),
    [raw ? 'seconds' : 'time/run']: (row) => {
      if (row.evaluations < budget) return '';
      return raw ? seconds(row) : duration(seconds(row));
    },
    ...(all.some(({ comparison }) => comparison) && {
      [raw ? 'outcome' : `for ${results[0].algorithm}`]: (row: Row) =>
        duelOf(row, all)?.outcome ?? '',
      p: (row: Row) => duelOf(row, all)?.p ?? '',
    }),
  };
  const cells = Object.values(columns);
  return {
    caption: '',
    titles: Object.keys(columns),
    rows: rows.map((row) => cells.map((cell) => cell(row))),
  };
}

function tablesOf(experiment: Experiment, format: Format): Table[] {
  const all = allStandings(experiment, experiment.checkpoints);
  if (format === 'csv') return [longTable(experiment, all, true)];
  if (format !== 'text') return all.map((standings) => gridTable(standings, captionOf(standings)));
  const summaries = all
    .filter(
      ({ comparison, scores }) => comparison && scores[0][0].evaluations === experiment.budget,
    )
    .map((standings) => summaryTable(standings, captionOf(standings)));
  return [longTable(experiment, all, false), ...summaries];
}

export function describeExperiment(experiment: Experiment, format: Format): string {
  return tablesOf(experiment, format)
    .map((table) => formatTable(table, format))
    .join('\n\n');
}
