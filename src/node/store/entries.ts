// One entry of the log: what a run did between two commits, in order.
import { parse, stringify } from 'devalue';
import { isList } from '../../core/errors.js';
import { Numbers } from '../../core/numbers.js';
import { metricsOf } from '../../run/reading.js';
import type { Row } from '../../run/rows.js';
import type { Run } from '../../run/run.js';
import type { Pick } from '../../run/search.js';
import type { Metrics } from '../../run/types.js';
import { type Database, numbersIn } from './database.js';

/** A step is four numbers: its kind, its first id, how many ids, and for ASK how many were wanted. */
export const STEP = {
  ask: 0,
  tell: 1,
  /** One trial at a time is asked for and told. */
  turn: 2,
  add: 3,
  /** Pending trials are begun again. */
  rerun: 4,
} as const;

/** What does not fit the table of numbers. `metrics` holds only the rest of them. */
export type Note = Omit<Row, 'id' | 'status' | 'x' | 'space' | 'added' | 'earlier'>;

export class EntryWriter {
  private readonly steps = new Numbers();
  private readonly points = new Numbers();
  private readonly numbers = new Numbers();
  private readonly notes = new Map<number, Note>();
  /** The metrics in the table of numbers. */
  private names: string[];
  private tabled: Set<string>;
  private results = 0;

  constructor(private readonly required: readonly string[]) {
    this.names = [...required];
    this.tabled = new Set(required);
  }

  get bytes(): number {
    return (
      8 * (this.steps.length + this.points.length + this.numbers.length) + 200 * this.notes.size
    );
  }

  step(kind: number, first: number, count: number, max = 0): void {
    const { steps } = this;
    const { all } = steps;
    const last = steps.length - 4;
    const previous = last >= 0 ? all[last] : -1;
    if (kind === STEP.tell && previous === STEP.ask) {
      if (all[last + 1] === first && all[last + 2] === 1 && all[last + 3] === 1) {
        steps.length = last;
        this.step(STEP.turn, first, 1);
        return;
      }
    }
    if (kind === previous && kind !== STEP.ask && all[last + 1] + all[last + 2] === first) {
      all[last + 2] += count;
      return;
    }
    const at = steps.extend(4);
    steps.all[at] = kind;
    steps.all[at + 1] = first;
    steps.all[at + 2] = count;
    steps.all[at + 3] = max;
  }

  point(run: Run, pick: Pick): void {
    const at = this.points.extend(run.space.size);
    run.numbersOf(pick, this.points.all, at);
  }

  /** `returned` is a usable result, or undefined for a failure. */
  result(returned: unknown, note: Note | undefined): void {
    const metrics = typeof returned === 'number' ? undefined : metricsOf(returned);
    if (metrics && this.results === 0) {
      const numeric = Object.keys(metrics).filter((name) => typeof metrics[name] === 'number');
      this.tabled = new Set([...this.required, ...numeric]);
      this.names = [...this.tabled];
    }
    const { names } = this;
    const at = this.numbers.extend(names.length);
    const numbers = this.numbers.all;
    const list = isList(returned) ? returned : undefined;
    for (let k = 0; k < names.length; k++) {
      const value = metrics ? metrics[names[k]] : list ? list[k] : k === 0 ? returned : undefined;
      numbers[at + k] = typeof value === 'number' ? value : Number.NaN;
    }
    let rest: Record<string, Metrics[string]> | undefined;
    for (const name in metrics) {
      const value = metrics[name];
      if (typeof value === 'number' && this.tabled.has(name)) continue;
      rest ??= {};
      rest[name] = value;
    }
    if (note || rest)
      this.notes.set(this.results, rest ? { ...note, metrics: rest } : (note as Note));
    this.results++;
  }

  /** Inserts it as number `seq`, and starts the next. */
  flush(database: Database, seq: number, definition: number): void {
    const { steps, points, names, numbers, notes } = this;
    database.run(
      'INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)',
      seq,
      definition,
      steps.used,
      points.length > 0 ? points.used : null,
      JSON.stringify(names),
      numbers.used,
      notes.size > 0 ? stringify(notes) : null,
    );
    steps.length = points.length = numbers.length = this.results = 0;
    notes.clear();
  }
}

interface Stored {
  readonly seq: number;
  readonly definition: number;
  readonly steps: Uint8Array;
  readonly points: Uint8Array | null;
  readonly metrics: string;
  readonly numbers: Uint8Array;
  readonly notes: string | null;
}

/** Its points and its results are taken in the order of its steps. */
export class Entry {
  readonly seq: number;
  readonly definition: number;
  readonly steps: Float64Array;
  private readonly points: Float64Array | undefined;
  private readonly names: readonly string[];
  private readonly numbers: Float64Array;
  private readonly notes: Map<number, Note> | undefined;
  private pointAt = 0;
  private results = 0;

  constructor({ seq, definition, steps, points, metrics, numbers, notes }: Stored) {
    this.seq = seq;
    this.definition = definition;
    this.steps = numbersIn(steps);
    this.points = points ? numbersIn(points) : undefined;
    this.names = JSON.parse(metrics);
    this.numbers = numbersIn(numbers);
    this.notes = notes ? parse(notes) : undefined;
  }

  nextPoint(size: number): Float64Array | undefined {
    this.pointAt += size;
    return this.points?.subarray(this.pointAt - size, this.pointAt);
  }

  /** With a `reason` it is a failure. Otherwise `metrics` is whole. */
  nextResult(): Note {
    const { names, numbers } = this;
    const index = this.results++;
    const note = this.notes?.get(index);
    if (note?.reason !== undefined) return note;
    const metrics: Record<string, Metrics[string]> = {};
    for (let k = 0; k < names.length; k++) {
      const value = numbers[index * names.length + k];
      if (!Number.isNaN(value)) metrics[names[k]] = value;
    }
    return note ? { ...note, metrics: Object.assign(metrics, note.metrics) } : { metrics };
  }
}

export function lastSeq(database: Database): number {
  return database.get<{ seq: number | null }>('SELECT max(seq) AS seq FROM log')?.seq ?? 0;
}

/** The entries after `after`, up to `last`. They are read a few at a time, so no writer waits long. */
export function* entriesOf(database: Database, after: number, last: number): Generator<Entry> {
  for (let seq = after, stride = 4; seq < last; ) {
    const upTo = Math.min(seq + stride, last);
    const stored = database.all<Stored>('SELECT * FROM log WHERE seq > ? AND seq <= ?', seq, upTo);
    const bytes = stored.reduce(
      (sum, { numbers, points }) => sum + numbers.length + (points?.length ?? 0),
      0,
    );
    stride = bytes < 1e6 ? Math.min(2 * stride, 256) : Math.ceil(stride / 4);
    seq = upTo;
    for (const row of stored) yield new Entry(row);
  }
}
