// The rows of a table, read in a study's terms.
import { count, didYouMean, show, ThalwegError } from '../../core/errors.js';
import { type Goals, requiredMetrics } from '../../run/goals.js';
import type { Status } from '../../run/rows.js';
import type { Metrics } from '../../run/types.js';
import type { Column, Space } from '../../space/space.js';
import { choiceIn, isEmpty, type NumberReader, numberReader, textOf, Unreadable } from './cells.js';
import type { Cells, Grid } from './grids.js';
import { findHeader, type Header, isFixed } from './header.js';
import { BOOKKEEPING } from './layout.js';

export interface TableRecord {
  /** Such as "row 7". */
  readonly label: string;
  readonly id: number | undefined;
  /** NaN where a cell is empty or the table has no such column. */
  readonly x: Float64Array;
  readonly status: Status;
  readonly metrics: Metrics | undefined;
  readonly reason: string | undefined;
}

const STATUSES: readonly (readonly [RegExp, Status])[] = [
  [/^(fail(ed|ure)?|error)$/i, 'failed'],
  [/^(abandon(ed)?|cancell?ed|skip(ped)?)$/i, 'abandoned'],
  [/^(|done|ok|pending|completed?|finished|success)$/i, 'done'],
];
const MOST_PROBLEMS = 10;

function statusIn(cell: unknown): Status | undefined {
  const text = textOf(cell);
  return STATUSES.find(([words]) => words.test(text))?.[1];
}

/** Stops with the first few problems, if there are any. */
export function refuseRows(source: string, problems: readonly string[]): void {
  if (problems.length === 0) return;
  const more =
    problems.length > MOST_PROBLEMS
      ? [`and ${count(problems.length - MOST_PROBLEMS, 'more problem')}.`]
      : [];
  const lines = [...problems.slice(0, MOST_PROBLEMS), ...more];
  throw new ThalwegError('bad-data', `Nothing was taken from ${source}:\n  ${lines.join('\n  ')}`);
}

function idIn(cell: unknown): number | undefined {
  const text = textOf(cell);
  return /^\d+([.,]0*)?$/.test(text) ? Number.parseInt(text, 10) : undefined;
}

function statedIn(cell: unknown): Status | Unreadable | undefined {
  const status = statusIn(cell);
  if (status || isEmpty(cell)) return status;
  return new Unreadable(`is ${show(cell)}. Use done, failed, abandoned, or leave it empty.`);
}

class RowReader {
  readonly problems: string[] = [];
  /** The columns of notes and other measurements, which are kept with the result. */
  private readonly extras: readonly number[];
  private readonly readNumber: NumberReader;
  /** For each variable, its column if the table has one. */
  private readonly places: readonly (number | undefined)[];

  constructor(
    private readonly header: Header,
    private readonly variables: readonly Column[],
    private readonly required: readonly string[],
    body: readonly Cells[],
  ) {
    const { titles, columns } = header;
    const taken = new Set(columns.values());
    const reserved = new Set(['', ...BOOKKEEPING, ...required]);
    this.extras = [...titles.keys()].filter((at) => !taken.has(at) && !reserved.has(titles[at]));
    this.places = variables.map(({ name }) => columns.get(name));
    const numeric = [...this.places, ...required.map((name) => columns.get(name))];
    this.readNumber = numberReader(function* () {
      for (const row of body) for (const at of numeric) if (at !== undefined) yield row[at];
    });
  }

  read(row: Cells, label: string): TableRecord {
    const { titles, columns } = this.header;
    if (row.slice(titles.length).some((cell) => textOf(cell) !== '')) {
      this.problems.push(
        `${label} has ${row.length} cells under ${count(titles.length, 'title')}. Put quotes round any cell that holds the separator, such as "0,25".`,
      );
    }
    const cellOf = (name: string) => row[columns.get(name) ?? row.length];
    const checked = <T>(name: string, value: T | Unreadable): T | undefined => {
      if (!(value instanceof Unreadable)) return value;
      this.problems.push(`${label}, column ${name}, ${value.problem}`);
      return undefined;
    };
    const x = new Float64Array(this.variables.length).fill(Number.NaN);
    for (const [j, at] of this.places.entries()) {
      const column = this.variables[j];
      if (at !== undefined)
        x[j] = checked(column.name, this.variable(column, row[at])) ?? Number.NaN;
    }
    const stated = checked('status', statedIn(cellOf('status')));
    const values = this.required.map((name) => checked(name, this.result(cellOf(name))));
    const whole = values.every((value) => typeof value === 'number');
    const otherwise = [stated, ...values].find(
      (value): value is Status => value === 'failed' || value === 'abandoned',
    );
    const status = otherwise ?? (whole ? 'done' : 'pending');
    return {
      label,
      id: idIn(cellOf('id')),
      x,
      status,
      metrics: whole && !otherwise ? this.metrics(row, values) : undefined,
      reason: textOf(cellOf('reason')) || undefined,
    };
  }

  private variable({ choices }: Column, cell: unknown): number | Unreadable | undefined {
    if (!choices) {
      const value = this.readNumber(cell);
      return value instanceof Unreadable && isEmpty(cell) ? undefined : value;
    }
    const index = choiceIn(cell, choices, this.readNumber);
    if (index >= 0) return index;
    if (isEmpty(cell)) return undefined;
    const names = choices.map(String);
    return new Unreadable(
      `is ${show(cell)}, but it must be one of ${names.slice(0, 20).join(', ')}.${didYouMean(cell, names)}`,
    );
  }

  /** A metric's cell may also say that there is no result. */
  private result(cell: unknown): number | Status | Unreadable | undefined {
    const value = this.readNumber(cell);
    if (typeof value === 'number') return value;
    if (isEmpty(cell)) return undefined;
    const status = statusIn(cell);
    return status && status !== 'done' ? status : value;
  }

  private metrics(row: Cells, values: readonly number[]): Metrics {
    const entries = this.required.map((name, k): [string, string | number] => [name, values[k]]);
    for (const at of this.extras) {
      const cell = row[at];
      if (isEmpty(cell)) continue;
      const value = cell instanceof Date ? cell.toJSON() : this.readNumber(cell);
      entries.push([this.header.titles[at], value instanceof Unreadable ? textOf(cell) : value]);
    }
    return Object.fromEntries(entries);
  }
}

export function recordsOf(
  source: string,
  grids: readonly Grid[],
  space: Space,
  goals: Goals,
): TableRecord[] {
  const variables = space.columns();
  const required = requiredMetrics(goals);
  const names = [
    ...new Set([...variables.map(({ name }) => name), ...required, 'id', 'status', 'reason']),
  ];
  const header = findHeader(source, grids, names, (columns) => {
    // An id stands for its trial's point, and with a status alone it can mark that trial.
    const inputs = columns.has('id')
      ? []
      : variables.filter((column) => !isFixed(column) && !column.conditional);
    const onlyMarks =
      columns.has('id') &&
      columns.has('status') &&
      columns.size <= 3 &&
      !required.some((name) => columns.has(name));
    const needed = [...inputs.map(({ name }) => name), ...(onlyMarks ? [] : required)];
    return needed.filter((name) => !columns.has(name));
  });
  const all = header.grid.rows();
  const places = [...header.columns.values()];
  const isData = (row: Cells, index: number) =>
    index > header.index &&
    places.some((at) => textOf(row[at]) !== '') &&
    // Tables that were joined repeat their header.
    places.some((at) => textOf(row[at]) !== header.titles[at]) &&
    !textOf(row[0]).startsWith('# ');
  const indices = [...all.keys()].filter((index) => isData(all[index], index));
  const reader = new RowReader(
    header,
    variables,
    required,
    indices.map((index) => all[index]),
  );
  const records = indices.map((index) => reader.read(all[index], header.grid.label(index)));
  refuseRows(source, reader.problems);
  return records;
}
