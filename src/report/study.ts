// A study, or a result alone, as the data of a page.
import { count, grouped, isRecord } from '../core/errors.js';
import { type Goals, objectiveNames, requiredMetrics } from '../run/goals.js';
import type { AnyResult, Estimate, Metrics } from '../run/types.js';
import { flatten } from '../space/flatten.js';
import { layoutOf } from '../space/layout.js';
import { Space } from '../space/space.js';
import { sideCounts } from './counts.js';
import type { Axis, Dot, StudyPage } from './data.js';
import { Gathering, type Sample } from './gathering.js';
import { importanceOf } from './importance.js';

/** Up to this many variables are all drawn. Of more, the ones that matter most are. */
const ALL_AXES = 14;
const MOST = { named: 2000, wholeNumbers: 80_000, metrics: 24, frontNumbers: 60_000, leading: 12 };

export interface StudySource {
  readonly title: string;
  readonly result: AnyResult;
  readonly goals: Goals;
  readonly variables: readonly Axis[];
  readonly gathering: Gathering;
  readonly budget?: number;
}

interface Answer {
  readonly id: number;
  readonly x: unknown;
  readonly metrics: Metrics;
  readonly estimate?: Estimate;
}

function answersOf(result: AnyResult, goals: Goals): Answer[] {
  if (!('front' in result)) return 'id' in result ? [result] : [];
  const names = objectiveNames(goals);
  return result.front.map(({ values, ...point }) => ({
    ...point,
    metrics: Array.isArray(values)
      ? Object.fromEntries(names.map((name, m) => [name, values[m]]))
      : values,
  }));
}

const cellsOf = (x: unknown) =>
  flatten(x, (vector) => Array.prototype.slice.call(vector, 0, MOST.named));

/** The point nearest the ideal one by the sum of its scaled objectives: for two, the deepest bulge. */
function kneeOf(answers: readonly Answer[], goals: Goals): number {
  const sums = answers.map(() => 0);
  for (const [m, name] of objectiveNames(goals).entries()) {
    const values = answers.map(({ metrics }) => goals.signs[m] * Number(metrics[name]));
    const [least, most] = [Math.min(...values), Math.max(...values)];
    // A little curvature picks the middle of a straight or hollow front.
    for (const [i, value] of values.entries())
      sums[i] += ((value - least) / (most - least) || 0) ** 1.02;
  }
  return Math.max(sums.indexOf(Math.min(...sums)), 0);
}

function factsOf({ result, budget }: StudySource): [string, string][] {
  const { evaluations, algorithm, seed, stopReason } = result;
  return [
    ['evaluations', grouped(evaluations) + (budget ? ` of ${grouped(budget)}` : '')],
    ...sideCounts(result).map(([label, amount]): [string, string] => [label, grouped(amount)]),
    ['method', algorithm],
    ['seed', String(seed)],
    ...(stopReason ? [['stopped by', stopReason] as [string, string]] : []),
  ];
}

const short = (value: number) => (Number.isNaN(value) ? null : Number(value.toPrecision(7)));

function briefMetrics(metrics: Metrics, first: readonly string[], most: number): Metrics {
  const names = [...new Set([...first, ...Object.keys(metrics)])].slice(
    0,
    Math.max(most, first.length),
  );
  return Object.fromEntries(
    names.map((name) => [
      name,
      typeof metrics[name] === 'string' ? metrics[name].slice(0, 200) : metrics[name],
    ]),
  );
}

export function studyPage(source: StudySource): StudyPage {
  const { title, result, goals, gathering } = source;
  const names = objectiveNames(goals);
  const required = requiredMetrics(goals);
  const samples = gathering.samples();
  const placed = samples.filter(
    (sample): sample is Sample & { x: Float64Array } => sample.x !== undefined,
  );
  const variables = source.variables.slice(0, MOST.named);
  const shares = names.map((name) =>
    importanceOf(
      placed.map(({ x }) => x),
      placed.map(({ metrics }) => Number(metrics[name])),
      variables,
    ),
  );
  const weight = (j: number) => shares.reduce((sum, own) => sum + (own[j] ?? 0), 0);
  const free = [...variables.keys()].filter((j) => variables[j].lower < variables[j].upper);
  const axes =
    variables.length <= ALL_AXES
      ? [...variables.keys()]
      : free
          .sort((a, b) => weight(b) - weight(a))
          .slice(0, MOST.leading)
          .sort((a, b) => a - b);

  const found = answersOf(result, goals);
  const suggested = kneeOf(found, goals);
  const every =
    Math.ceil((found.length * (required.length + axes.length)) / MOST.frontNumbers) || 1;
  const wholeEvery = Math.ceil((found.length * variables.length) / MOST.wholeNumbers) || 1;
  const shown = [...found.keys()].filter(
    (i) => i % every === 0 || i === suggested || i === found.length - 1,
  );
  const answers = shown.map((i): Dot => {
    const { id, x, metrics, estimate } = found[i];
    const cells = cellsOf(x);
    const numberOf = ({ name, choices }: Axis) =>
      !cells.has(name)
        ? null
        : choices
          ? (choices as readonly unknown[]).indexOf(cells.get(name))
          : (cells.get(name) as number);
    const whole =
      axes.length < variables.length && (i % wholeEvery === 0 || i === suggested)
        ? variables.map(numberOf)
        : undefined;
    const own = briefMetrics(metrics, required, found.length > 1000 ? 0 : MOST.metrics);
    return {
      id,
      order: gathering.orders[id] ?? id + 1,
      feasible: result.feasible,
      metrics: own,
      x: axes.map((j) => numberOf(variables[j])),
      whole,
      estimate,
    };
  });
  const dots = samples.map(
    ({ id, order, violation, metrics, x }): Dot => ({
      id,
      order,
      feasible: violation === 0,
      metrics: briefMetrics(metrics, required.slice(0, 40), 0),
      x: axes.map((j) => (x ? short(x[j]) : null)),
    }),
  );

  const { succeeded, unfit, spans } = gathering;
  const timed = 2 * spans.seen >= result.evaluations;
  const notes = [
    succeeded > dots.length &&
      `The plots show ${grouped(dots.length)} of ${count(succeeded, 'result')}: evenly over the run, and the best.`,
    placed.length < samples.length && 'This run kept the settings of only some trials.',
    shown.length < found.length &&
      `${grouped(shown.length)} of the front's ${grouped(found.length)} points are shown.`,
    axes.length < source.variables.length &&
      `${axes.length} of ${count(source.variables.length, 'variable')} are drawn, those that matter most first. Export has them all.`,
    timed &&
      spans.seen > spans.items.length &&
      `The timeline shows ${grouped(spans.items.length)} of ${count(spans.seen, 'evaluation')}.`,
    unfit > 0 &&
      `${count(unfit, 'result')} outside the present space, or without a needed metric, left out.`,
  ];
  return {
    kind: 'study',
    title,
    facts: factsOf(source),
    variables,
    axes,
    answers,
    dots,
    succeeded,
    suggested: Math.max(shown.indexOf(suggested), 0),
    objectives: names.map((name, m) => ({ name, sign: goals.signs[m] })),
    limits: goals.limits.map((limit, i) => ({ ...limit, met: gathering.met[i] })),
    trace: result.trace.map((entry) => [
      entry.evaluations,
      ...('values' in entry ? entry.values : [entry.value]),
    ]),
    importance: shares.map((own) =>
      own
        .map((share, j) => ({ name: variables[j].name, share }))
        .sort((a, b) => b.share - a.share)
        .slice(0, MOST.leading),
    ),
    failures: [...gathering.failures.values()].sort((a, b) => b.count - a.count),
    // Quick evaluations are not timed, and a timeline of the few others would mislead.
    spans: timed ? spans.items : [],
    details: JSON.stringify(result.details ?? null).length < 500_000 ? result.details : undefined,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** A result does not say what was asked, but its trace holds the best of each objective. */
function goalsIn(result: AnyResult): Goals {
  if (!('front' in result)) {
    const name = Object.keys(result.metrics ?? {}).find(
      (key) => result.metrics?.[key] === result.value,
    );
    const rises = (result.trace.at(-1)?.value ?? 0) > (result.trace[0]?.value ?? 0);
    return { names: [name ?? 'value'], signs: [rises ? -1 : 1], limits: [] };
  }
  const ideal = result.trace.at(-1)?.values ?? [0, 0];
  const rows = result.front.map(({ values }) => values as Record<string, number>);
  const keys = Object.keys(rows[0] ?? ideal);
  const listed = !isRecord(rows[0]);
  const gap = (key: string, m: number) =>
    Math.min(...rows.map((row) => Math.abs(row[key] - ideal[m]) || 0));
  const names: string[] = [];
  for (const m of ideal.keys()) {
    const others = keys.filter(
      (key) => !names.includes(key) && typeof (rows[0]?.[key] ?? 0) === 'number',
    );
    names.push(
      listed ? keys[m] : others.reduce((best, key) => (gap(key, m) < gap(best, m) ? key : best)),
    );
  }
  const signs = names.map((key, m) => (rows.some((row) => row[key] < ideal[m]) ? -1 : 1));
  return { names: listed ? undefined : names, signs, limits: [] };
}

/** The axes that a result's own points span. */
function axesIn(points: readonly unknown[]): Axis[] {
  const all = points.map(cellsOf);
  return [...new Set(all.flatMap((cells) => [...cells.keys()]))].map((name) => {
    const values = all.flatMap((cells) => (cells.has(name) ? [cells.get(name)] : []));
    const numbers = values.filter((value) => typeof value === 'number');
    if (numbers.length === values.length)
      return { name, lower: Math.min(...numbers), upper: Math.max(...numbers) };
    const choices = [...new Set(values)] as Axis['choices'] & object;
    return { name, lower: 0, upper: choices.length - 1, choices };
  });
}

export function resultPage(result: AnyResult, title: string): StudyPage {
  const goals = goalsIn(result);
  const gathering = new Gathering(new Space(layoutOf([[0, 0]])), goals);
  for (const { id, reason } of result.failureLog) gathering.addFailure(id, reason);
  const variables = axesIn(answersOf(result, goals).map(({ x }) => x));
  const page = studyPage({ title, result, goals, variables, gathering });
  return {
    ...page,
    notes: [
      ...page.notes,
      'A result holds only the best trials. A report of a study file shows the rest.',
    ],
  };
}
