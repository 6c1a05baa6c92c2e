// One entry of the log: what a run did between two commits, in order.
import { parse, stringify } from 'devalue';
import { isList } from '../../core/errors.js';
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

class Numbers {
  private all = new Float64Array(256);
  length = 0;

  /** Makes room for `count` more, and gives the array to write them to. */
  grow(count: number): Float64Array {
    if (this.length + count > this.all.length) {
      const larger = new Float64Array(2 * (this.length + count));
      larger.set(this.all);
      this.all = larger;
    }
    this.length += count;
    return this.all;
  }

  get used(): Float64Array {
    return this.all.subarray(0, this.length);
  }
}

export class EntryWriter {
  private readonly steps: number[] = [];
  private readonly points = new Numbers();
  private readonly numbers = new Numbers();
  private readonly notes = new Map<number, Note>();
  private names: string[];
  private results = 0;

  constructor(private readonly required: readonly string[]) {
    this.names = [...required];
  }

  get bytes(): number {
    return (
      8 * (this.steps.length + this.points.length + this.numbers.length) + 200 * this.notes.size
    );
  }

  step(kind: number, first: number, count: number, max = 0): void {
    const { steps } = this;
    const last = steps.length - 4;
    if (kind === STEP.tell && last >= 0 && steps[last] === STEP.ask) {
      if (steps[last + 1] === first && steps[last + 2] === 1 && steps[last + 3] === 1) {
        steps.length = last;
        this.step(STEP.turn, first, 1);
        return;
      }
    }
    const follows =
      last >= 0 && steps[last] === kind && steps[last + 1] + steps[last + 2] === first;
    if (follows && kind !== STEP.ask) steps[last + 2] += count;
    else steps.push(kind, first, count, max);
  }

  point(run: Run, pick: Pick): void {
    const at = this.points.length;
    run.numbersOf(pick, this.points.grow(run.space.size), at);
  }

  /** `returned` is a usable result, or undefined for a failure. */
  result(returned: unknown, note: Note | undefined): void {
    const metrics = typeof returned === 'number' ? undefined : metricsOf(returned);
    if (metrics && this.results === 0) {
      const numeric = Object.keys(metrics).filter((name) => typeof metrics[name] === 'number');
      this.names = [...new Set([...this.required, ...numeric])];
    }
    const { names } = this;
    const at = this.numbers.length;
    const numbers = this.numbers.grow(names.length);
    const list = isList(returned) ? returned : undefined;
    for (let k = 0; k < names.length; k++) {
      const value = metrics ? metrics[names[k]] : list ? list[k] : k === 0 ? returned : undefined;
      numbers[at + k] = typeof value === 'number' ? value : Number.NaN;
    }
    let rest: Record<string, Metrics[string]> | undefined;
    for (const name in metrics) {
      const value = metrics[name];
      if (typeof value !== 'number' || !names.includes(name)) rest = { ...rest, [name]: value };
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
      ...[seq, definition, Float64Array.from(steps), points.length > 0 ? points.used : null],
      ...[JSON.stringify(names), numbers.used, notes.size > 0 ? stringify(notes) : null],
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
