// A study's rows as the columns of a table.
import { failedOutcome } from '../../core/outcome.js';
import { type Goals, requiredMetrics } from '../../run/goals.js';
import { readOutcome } from '../../run/reading.js';
import type { Row } from '../../run/rows.js';
import type { Space } from '../../space/space.js';

export type TableCell = string | number | boolean | null | undefined;

/** Columns that export adds, and that import passes over. */
export const BOOKKEEPING = [
  'feasible',
  'added',
  'replicates',
  'seconds',
  'worker',
  'exitCode',
  'stderr',
  'earlier',
];

export interface Table {
  readonly titles: readonly string[];
  readonly rows: Iterable<readonly TableCell[]>;
}

/** Undefined where there is no result, or no constraint. */
function isFeasible({ metrics }: Row, goals: Goals): boolean | undefined {
  if (goals.limits.length === 0) return undefined;
  const outcome = failedOutcome(goals.signs.length, goals.limits.length);
  return metrics && readOutcome(metrics, goals, outcome) === undefined
    ? outcome.violation === 0
    : undefined;
}

function earlierText({ earlier = [] }: Row, goals: Goals): string | undefined {
  const texts = earlier.map(({ status, metrics, reason }) =>
    metrics
      ? requiredMetrics(goals)
          .map((name) => `${name}=${metrics[name]}`)
          .join(' ')
      : [status, reason].filter(Boolean).join(': '),
  );
  return texts.join('; ') || undefined;
}

/** Every variable and metric that any row has gets a column. `rows` is called twice. */
export function tableOf(rows: () => Iterable<Row>, space: Space, goals: Goals): Table {
  const spaces = new Set([space]);
  const metrics = new Set(requiredMetrics(goals));
  const optional: Record<string, (row: Row) => TableCell> = {
    feasible: (row) => isFeasible(row, goals),
    reason: (row) => row.reason,
    added: (row) => row.added || undefined,
    replicates: (row) => row.replicates,
    seconds: (row) => row.seconds,
    worker: (row) => row.worker,
    exitCode: (row) => row.exitCode,
    stderr: (row) => row.stderr,
    earlier: (row) => row.earlier && earlierText(row, goals),
  };
  const unused = new Map(Object.entries(optional));
  for (const row of rows()) {
    spaces.add(row.space);
    for (const name in row.metrics) metrics.add(name);
    for (const [name, cell] of unused) if (cell(row) !== undefined) unused.delete(name);
  }
  const columns = new Map([...spaces].map((each) => [each, each.columns()]));
  const names = new Set([...columns.values()].flat().map(({ name }) => name));
  const variables = new Map([...names].map((name, at) => [name, at]));
  const extras = Object.entries(optional).filter(([name]) => !unused.has(name));
  const titles = new Set<string>();
  for (const title of [
    'id',
    ...variables.keys(),
    ...metrics,
    'status',
    ...extras.map(([name]) => name),
  ]) {
    let unique = title;
    for (let n = 2; titles.has(unique); n++) unique = `${title} ${n}`;
    titles.add(unique);
  }
  function* cells(): Generator<TableCell[]> {
    for (const row of rows()) {
      const inputs: TableCell[] = Array(variables.size).fill(undefined);
      for (const [at, { name, choices }] of (columns.get(row.space) ?? []).entries()) {
        const value = row.x?.[at] ?? Number.NaN;
        if (!Number.isNaN(value))
          inputs[variables.get(name) as number] = choices ? choices[value] : value;
      }
      const outputs = Array.from(metrics, (name) => row.metrics?.[name]);
      yield [row.id, ...inputs, ...outputs, row.status, ...extras.map(([, cell]) => cell(row))];
    }
  }
  return { titles: [...titles], rows: cells() };
}

/** A row as export's JSON has it. */
export function recordOf(row: Row, goals: Goals): Record<string, unknown> {
  const { id, x, space, metrics = {}, status, added, earlier, began, ...rest } = row;
  return {
    id,
    x: x ? space.present(x) : null,
    metrics,
    status,
    feasible: isFeasible(row, goals),
    ...rest,
    added: added || undefined,
    began: began && new Date(began),
    earlier: earlier?.length ? earlier.map((version) => recordOf(version, goals)) : undefined,
  };
}
