// Experiments as the data of a page.
import type { Experiment, ExperimentEntry } from '../benchmarks/experiment.js';
import {
  captionOf,
  distinct,
  gridTable,
  type Standings,
  standingsOf,
} from '../benchmarks/standings.js';
import type { Table } from '../benchmarks/tables.js';
import { count, grouped } from '../core/errors.js';
import type { Band, ExperimentPage, Panel } from './data.js';

/** Errors from 1e2 down to 1e-8, five to a decade, as in the BBOB workshops. */
const TARGETS = /* @__PURE__ */ Array.from({ length: 51 }, (_, i) => 10 ** (2 - i / 5));
/** About this many numbers go to fronts in all. */
const FRONT_NUMBERS = 150_000;

const short = (value: number) => Number(value.toPrecision(5));

function quartiles(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return [0.25, 0.5, 0.75].map((share) => {
    const at = share * (sorted.length - 1);
    return short(sorted[Math.floor(at)] / 2 + sorted[Math.ceil(at)] / 2);
  });
}

function bandOf(
  { algorithm: name, curves, optimum, scores }: ExperimentEntry,
  steps: readonly number[],
): Band {
  const rows = curves
    ? steps.map((step, at) => [
        step,
        ...quartiles(
          curves.map((curve) => (curve[at] ?? Number.POSITIVE_INFINITY) - (optimum ?? 0)),
        ),
      ])
    : scores
        .filter(({ metric }) => metric === 'igd+')
        .map(({ evaluations, values }) => [evaluations, ...quartiles(values)]);
  return { name, rows };
}

function panelsOf({ results, steps }: Experiment, every: number): Panel[] {
  const thinned = (points: readonly number[][]) =>
    points.filter((_, i) => i % every === 0).map((point) => point.map(short));
  return distinct(results.map(({ problem }) => problem)).map((problem) => {
    const entries = results.filter((entry) => entry.problem === problem);
    const [{ curves, optimum, reference }] = entries;
    return {
      problem,
      measure: curves ? (typeof optimum === 'number' ? 'error' : 'best value') : 'IGD+',
      bands: entries.map((entry) => bandOf(entry, steps)),
      reference: reference ? thinned(reference) : undefined,
      fronts: entries.flatMap(({ algorithm: name, front }) =>
        front ? [{ name, points: thinned(front) }] : [],
      ),
    };
  });
}

function reachedOf({ results, steps, budget }: Experiment): ExperimentPage['reached'] {
  const known = results.filter(({ curves, optimum }) => curves && typeof optimum === 'number');
  const curves = distinct(known.map(({ algorithm }) => algorithm)).map((name) => {
    const runs = known
      .filter(({ algorithm }) => algorithm === name)
      .flatMap(({ curves: own = [], optimum = 0 }) => own.map((curve) => ({ curve, optimum })));
    const shareAt = (at: number) =>
      runs.reduce(
        (sum, { curve, optimum }) =>
          sum + TARGETS.filter((target) => curve[at] - optimum <= target).length,
        0,
      ) /
      (runs.length * TARGETS.length);
    return { name, rows: steps.map((step, at) => [step, ...Array(3).fill(short(shareAt(at)))]) };
  });
  const problems = distinct(known.map(({ problem }) => problem));
  const some = curves.some(({ rows }) => (rows.at(-1)?.[1] ?? 0) > 0);
  return some
    ? [
        {
          title: `${count(problems.length, 'problem')} from ${problems[0]}, ${grouped(budget)} evaluations`,
          curves,
        },
      ]
    : [];
}

/** The standings in each metric, at each of `checkpoints`. */
export function allStandings({ results }: Experiment, checkpoints: readonly number[]): Standings[] {
  const metrics = distinct(results.flatMap(({ scores }) => scores.map(({ metric }) => metric)));
  return checkpoints.flatMap((evaluations) =>
    metrics.flatMap((metric) => standingsOf(results, metric, { evaluations }) ?? []),
  );
}

function tablesOf(experiment: Experiment): Table[] {
  const all = allStandings(experiment, experiment.checkpoints.toReversed());
  return all.map((standings) => gridTable(standings, captionOf(standings)));
}

/** Problems of one name, such as one function at two sizes, are numbered from the second. */
function toldApart(experiment: Experiment): Experiment {
  const seen = new Map<string, number>();
  const results = experiment.results.map((entry) => {
    const pair = JSON.stringify([entry.problem, entry.algorithm]);
    const number = (seen.get(pair) ?? 0) + 1;
    seen.set(pair, number);
    return number === 1 ? entry : { ...entry, problem: `${entry.problem} (${number})` };
  });
  return { ...experiment, results };
}

export function experimentPage(
  given: readonly Experiment[],
  title: string,
  own: { summary?: string; tables?: readonly Table[] } = {},
): ExperimentPage {
  const experiments = given.map(toldApart);
  const entries = experiments.flatMap(({ results }) => results);
  const numbers = entries.reduce((sum, { front }) => sum + (front?.flat().length ?? 0), 0);
  const every = Math.ceil(numbers / FRONT_NUMBERS) || 1;
  const runs = `${count(experiments[0]?.runs ?? 0, 'run')} of each algorithm on each problem.`;
  return {
    kind: 'experiment',
    title,
    summary:
      own.summary ??
      `${runs} Cells are mean ± deviation, and +, = or − is a win, tie or loss of the first algorithm at 0.05.`,
    algorithms: distinct(entries.map(({ algorithm }) => algorithm)),
    tables: own.tables ?? experiments.flatMap(tablesOf),
    panels: experiments.flatMap((experiment) => panelsOf(experiment, every)),
    reached: experiments.flatMap(reachedOf),
    notes: [
      ...(experiments.every(({ complete }) => complete)
        ? []
        : ['It was interrupted. Only finished runs are shown.']),
      ...(every > 1 ? [`Fronts show one point in ${every}.`] : []),
    ],
  };
}
