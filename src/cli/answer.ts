// A result, as a person reads it.
import { count, grouped } from '../core/errors.js';
import { sideCounts } from '../report/counts.js';
import { type Goals, objectiveNames, requiredMetrics } from '../run/goals.js';
import type { Account, AnyResult, Estimate, Metrics, StopReason } from '../run/types.js';
import { flatten } from '../space/flatten.js';
import { brief, table } from './text.js';

const MOST_ROWS = 20;
const MOST_COLUMNS = 12;

const STOPS: Readonly<Record<StopReason, string>> = {
  budget: 'The budget is spent.',
  target: 'The target was reached.',
  timeLimit: 'The time limit was reached.',
  signal: 'Interrupted.',
  failures: 'Stopped after too many failures in a row.',
  exhausted: 'Every point of the space has been tried.',
  where: 'No point could be found that the where rule allows.',
};

function vectorText(vector: ArrayLike<unknown>): string {
  const first = Array.from({ length: Math.min(vector.length, 4) }, (_, i) => brief(vector[i]));
  const rest = vector.length > first.length ? `, … ${grouped(vector.length)} in all` : '';
  return `[${first.join(', ')}${rest}]`;
}

/** A point's names and values, with a mixture by its parts and a long vector cut short. */
function settings(x: unknown): [string, string][] {
  return Array.from(flatten(x, vectorText), ([name, value]) => [name, brief(value)]);
}

function roleOf(name: string, goals: Goals): string {
  const sign = goals.signs[objectiveNames(goals).indexOf(name)];
  const limits = goals.limits.filter(({ metric }) => metric === name);
  const roles = limits.map(
    (limit) => `${limit.sign > 0 ? 'at most' : 'at least'} ${brief(limit.bound)}`,
  );
  return [...(sign ? [sign > 0 ? 'minimised' : 'maximised'] : []), ...roles].join(', ');
}

function listing(rows: readonly (readonly string[])[]): string {
  const columns = [0, 1, 2].map((at) => ({
    title: '',
    cell: (row: readonly string[]) => row[at] ?? '',
  }));
  return table(columns, rows)
    .slice(1)
    .replace(/^(?=.)/gm, '  ');
}

function estimateText({ samples, standardError }: Estimate): string {
  const error = standardError === undefined ? '' : `, standard error ${brief(standardError, 2)}`;
  return ` An estimate from ${count(samples, 'measurement')}${error}.`;
}

function frontText(
  front: readonly { id: number; x: unknown; values: number[] | Metrics }[],
  goals: Goals,
): string {
  const step = Math.max((front.length - 1) / (MOST_ROWS - 1), 1);
  const shown = front.filter((_, i) => i === Math.round(Math.round(i / step) * step));
  const rows = shown.map(({ id, x, values }) => {
    const metrics = requiredMetrics(goals).map((name, m): [string, string] => [
      name,
      brief(Array.isArray(values) ? values[m] : values[name]),
    ]);
    return new Map([['id', String(id)], ...metrics, ...settings(x)]);
  });
  const titles = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const columns = titles.slice(0, MOST_COLUMNS).map((title) => ({
    title,
    right: true,
    cell: (row: Map<string, string>) => row.get(title) ?? '',
  }));
  const cut = shown.length < front.length || titles.length > MOST_COLUMNS;
  return (
    table(columns, rows) +
    (cut ? `\n(${shown.length} of ${front.length} points, rounded; --json has all in full)` : '')
  );
}

export function answerText(result: AnyResult, goals: Goals): string {
  if ('front' in result ? result.front.length === 0 : result.x === undefined)
    return 'No result yet.';
  if ('front' in result) {
    const noisy = result.front[0].estimate ? ', with estimated values' : '';
    const title = result.feasible
      ? `The best trade-offs (${count(result.front.length, 'point')}${noisy}):`
      : 'Nothing feasible was found. The nearest:';
    return `${title}\n\n${frontText(result.front, goals)}`;
  }
  const { id, feasible, violation, estimate, metrics, x } = result as Extract<
    AnyResult,
    { id: number }
  >;
  const title = feasible
    ? `The best is trial ${id}.`
    : `Nothing feasible was found. The nearest is trial ${id}, which misses the constraints by ${brief(violation)}.`;
  const names = [...new Set([...requiredMetrics(goals), ...Object.keys(metrics)])];
  const rows = [
    ...names.map((name) => [name, brief(metrics[name]), roleOf(name, goals)]),
    [],
    ...settings(x),
  ];
  return `${title}${estimate ? estimateText(estimate) : ''}\n\n${listing(rows)}`;
}

export function accountText(account: Account<unknown>, budget: number): string {
  const { evaluations, stopReason, failureLog } = account;
  const details = sideCounts(account).map(([what, amount]) => `${grouped(amount)} ${what}`);
  const counts = `${grouped(evaluations)} of ${count(budget, 'evaluation')}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
  const lines = [
    `${counts}, by ${account.algorithm} with seed ${account.seed}. ${stopReason ? STOPS[stopReason] : ''}`.trimEnd(),
  ];
  if (failureLog.length > 0)
    lines.push(`The first failure, trial ${failureLog[0].id}: ${brief(failureLog[0].reason)}`);
  return lines.join('\n');
}
