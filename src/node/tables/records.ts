// The rows of a table, read in a study's terms.
import { count, didYouMean, show, ThalwegError } from '../../core/errors.js';
import { type Goals, requiredMetrics } from '../../run/goals.js';
import type { Status } from '../../run/rows.js';
import type { Metrics } from '../../run/types.js';
import type { Column, Space } from '../../space/space.js';
import { choiceIn, isEmpty, numberReader, textOf, Unreadable } from './cells.js';
import type { Grid } from './grids.js';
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
const statusIn = (cell: unknown) => STATUSES.find(([words]) => words.test(textOf(cell)))?.[1];
const MOST_PROBLEMS = 10;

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

class RowReader {
  readonly problems: string[] = [];
  private readonly extras: readonly number[];
  private readonly readNumber: (cell: unknown) => number;
  private row: readonly unknown[] = [];
  private label = '';

  constructor(
    private readonly header: Header,
    private readonly variables: readonly Column[],
    private readonly required: readonly string[],
    body: readonly (readonly unknown[])[],
  ) {
    const { titles, columns } = header;
    const taken = new Set(columns.values());
    this.extras = [...titles.keys()].filter(
      (at) => titles[at] && !taken.has(at) && !BOOKKEEPING.includes(titles[at]),
    );
    const numeric = [...variables.map(({ name }) => name), ...required].flatMap(
      (name) => columns.get(name) ?? [],
    );
    this.readNumber = numberReader(body.flatMap((row) => numeric.map((at) => row[at])));
  }

  read(row: readonly unknown[], label: string): TableRecord {
    [this.row, this.label] = [row, label];
    const { titles } = this.header;
    if (row.slice(titles.length).some((cell) => textOf(cell) !== '')) {
      this.problems.push(
        `${label} has ${row.length} cells under ${count(titles.length, 'title')}. Put quotes round any cell that holds the separator, such as "0,25".`,
      );
    }
    const x = Float64Array.from(
      this.variables,
      (column) => this.cell(column.name, (cell) => this.variable(column, cell)) ?? Number.NaN,
    );
    const id = this.cell('id', (cell) =>
      /^\d+([.,]0*)?$/.test(textOf(cell)) ? Number.parseInt(textOf(cell), 10) : undefined,
    );
    const reason = this.cell('reason', (cell) => textOf(cell) || undefined);
    const stated = this.cell('status', (cell) => {
      if (statusIn(cell) ?? isEmpty(cell)) return statusIn(cell);
      throw new Unreadable(`is ${show(cell)}. Use done, failed, abandoned, or leave it empty.`);
    });
    const values = this.required.map((name) =>
      this.cell(name, (cell) =>
        isEmpty(cell)
          ? undefined
          : (statusIn(cell) !== 'done' && statusIn(cell)) || this.readNumber(cell),
      ),
    );
    const whole = values.every((value) => typeof value === 'number');
    const otherwise = [stated, ...values].find(
      (value): value is Status => value === 'failed' || value === 'abandoned',
    );
    const status = otherwise ?? (whole ? 'done' : 'pending');
    const metrics =
      status === 'done'
        ? Object.fromEntries([
            ...this.required.map((name, k) => [name, values[k]]),
            ...this.others(),
          ])
        : undefined;
    return { label, id, x, status, metrics, reason };
  }

  private variable({ choices }: Column, cell: unknown): number | undefined {
    const index = choices ? choiceIn(cell, choices, this.readNumber) : -1;
    if (index >= 0) return index;
    if (isEmpty(cell)) return undefined;
    if (!choices) return this.readNumber(cell);
    const names = choices.map(String);
    throw new Unreadable(
      `is ${show(cell)}, but it must be one of ${names.slice(0, 20).join(', ')}.${didYouMean(cell, names)}`,
    );
  }

  /** Notes and other measurements are kept with the result. */
  private others(): [string, string | number][] {
    return this.extras
      .filter((at) => !isEmpty(this.row[at]) && !this.required.includes(this.header.titles[at]))
      .map((at) => {
        const cell = this.row[at];
        try {
          return [this.header.titles[at], this.readNumber(cell)];
        } catch {
          return [this.header.titles[at], cell instanceof Date ? cell.toJSON() : textOf(cell)];
        }
      });
  }

  private cell<T>(name: string, read: (cell: unknown) => T): T | undefined {
    const at = this.header.columns.get(name);
    try {
      return at === undefined ? undefined : read(this.row[at]);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.problems.push(`${this.label}, column ${name}, ${error.message}`);
      return undefined;
    }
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
    const inputs = columns.has('id')
      ? []
      : variables.filter((column) => !isFixed(column) && !column.conditional);
    const outputs =
      columns.has('status') &&
      !required.some((name) => columns.has(name)) &&
      columns.has('id') &&
      columns.size <= 3
        ? []
        : required;
    return [...inputs.map(({ name }) => name), ...outputs].filter((name) => !columns.has(name));
  });
  const all = header.grid.rows();
  const isData = (row: readonly unknown[], index: number) => {
    const cells = [...header.columns.values()].map((at) => [textOf(row[at]), header.titles[at]]);
    const repeatsHeader = cells.every(([cell, title]) => cell === title);
    return (
      index > header.index &&
      !repeatsHeader &&
      cells.some(([cell]) => cell !== '') &&
      !textOf(row[0]).startsWith('# ')
    );
  };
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
