// Decides what each row of a table means for a study: a result, a correction, a replicate, or nothing new.
import { show } from '../../core/errors.js';
import { failedOutcome, type Outcome } from '../../core/outcome.js';
import { type Goals, requiredMetrics } from '../../run/goals.js';
import { readOutcome } from '../../run/reading.js';
import { type Row, translator } from '../../run/rows.js';
import type { Column, Space } from '../../space/space.js';
import { isFixed } from './header.js';
import type { TableRecord } from './records.js';

/** A spreadsheet may round a number by this share of it. */
const ROUNDING = 1e-8;
/** Amounts as weighed are within this share of a variable's range. Further off, the id is another's. */
const WEIGHED = 0.25;

export interface Edit {
  readonly kind: 'result' | 'correction' | 'replicate' | 'history';
  /** As it will stand. A new one has the id −1. */
  readonly row: Row & { readonly x: Float64Array };
  /** Whether its point is not the one that was asked for. */
  readonly moved?: boolean;
  readonly old?: Row;
}

export interface Merge {
  readonly edits: Edit[];
  readonly problems: string[];
  readonly remarks: string[];
  unchanged: number;
  waiting: number;
}

type Known = Row & { readonly x: Float64Array };

const isClose = (a: number, b: number) =>
  Object.is(a, b) || Math.abs(a - b) <= ROUNDING * Math.abs(a);
const samePoint = (a: Float64Array, b: Float64Array) => a.every((value, j) => isClose(value, b[j]));

class Merger {
  readonly merge: Merge = { edits: [], problems: [], remarks: [], unchanged: 0, waiting: 0 };
  private readonly columns: readonly Column[];
  private readonly required: readonly string[];
  private readonly byId = new Map<number, Known>();
  /** Finished rows that no record has been matched to, by their result. */
  private readonly byResult = new Map<string, Set<Known>>();
  private readonly pending = new Set<Known>();
  /** Trials that a record has been matched to. Another record for one is a replicate. */
  private readonly claimed = new Set<number>();
  private readonly outcome: Outcome;

  constructor(
    rows: Iterable<Row>,
    private readonly space: Space,
    private readonly goals: Goals,
  ) {
    this.columns = space.columns();
    this.required = requiredMetrics(goals);
    this.outcome = failedOutcome(goals.signs.length, goals.limits.length);
    const translate = translator(space);
    for (const row of rows) {
      const known = { ...row, x: translate(row) ?? new Float64Array(space.size).fill(Number.NaN) };
      this.byId.set(row.id, known);
      if (row.status === 'pending') this.pending.add(known);
      else {
        const key = this.keyOf(row);
        this.byResult.set(key, (this.byResult.get(key) ?? new Set<Known>()).add(known));
      }
    }
  }

  /** Whether the study has this very row. Those with their own ids are matched first. */
  isKnown(record: TableRecord, byIdAlone: boolean): boolean {
    const named = this.namedBy(record);
    if (this.byResult.size === 0 || (byIdAlone && !named)) return false;
    const bucket = this.byResult.get(this.keyOf(record));
    if (!bucket) return false;
    const given = this.filled(record, undefined);
    // A trial that was asked for has its own result, even if another has the same.
    const isAsked = named && !named.added && this.isNear(given, named.x);
    for (const known of named && byIdAlone ? [named] : bucket) {
      const related = named && (known === named || known.replicates === named.id);
      const same = related
        ? samePoint(this.filled(record, known), known.x)
        : !isAsked && samePoint(given, known.x);
      if (!same || !bucket.delete(known)) continue;
      if (known === named) this.claimed.add(known.id);
      this.merge.unchanged++;
      return true;
    }
    return false;
  }

  take(record: TableRecord, mayRevert: boolean): void {
    const { label, id } = record;
    const { merge } = this;
    const old = this.ownerOf(record);
    const x = this.filled(record, old);
    const gap = this.columns.find((_, j) => Number.isNaN(x[j]) && this.space.isActiveAt(x, j));
    if (old && !this.isNear(x, old.x)) {
      merge.problems.push(
        `${label} has the id ${id}, but its point is far from that trial's. If it is another experiment, clear its id.`,
      );
    } else if (!old && record.status === 'abandoned') merge.unchanged++;
    else if (gap && !old) {
      const unknown = id === undefined ? '' : `, and the study has no trial ${id} to take it from`;
      merge.problems.push(
        `${label} has no value for ${gap.name}${unknown}. Give one${unknown && ', or correct the id'}.`,
      );
    } else if (!old || this.claimed.has(old.id)) {
      this.edit(record, old ? 'replicate' : 'history', {
        id: -1,
        x,
        added: true,
        replicates: old?.id,
      });
    } else {
      this.claimed.add(old.id);
      this.pending.delete(old);
      const moved = !samePoint(x, old.x);
      if (
        !mayRevert &&
        !moved &&
        old.earlier?.some((version) => this.keyOf(version) === this.keyOf(record))
      ) {
        merge.unchanged++;
        merge.remarks.push(
          `${label} has a result of trial ${old.id} that was corrected since. To go back to it, use tell --correct.`,
        );
      } else {
        const place = {
          id: old.id,
          x: moved ? x : old.x,
          added: old.added,
          replicates: old.replicates,
        };
        this.edit(record, old.status === 'pending' ? 'result' : 'correction', place, {
          moved,
          old,
        });
      }
    }
  }

  /** With its failure spelt out, if its values are no result. */
  judged(record: TableRecord): TableRecord {
    if (record.status === 'failed')
      return { ...record, reason: record.reason ?? 'Marked as failed.' };
    const reason = record.metrics && readOutcome(record.metrics, this.goals, this.outcome);
    if (reason !== undefined) return { ...record, status: 'failed', metrics: undefined, reason };
    return record.reason === undefined ? record : { ...record, reason };
  }

  private edit(
    record: TableRecord,
    kind: Edit['kind'],
    { id, x, added, replicates }: Pick<Known, 'id' | 'x' | 'added' | 'replicates'>,
    more?: Pick<Edit, 'moved' | 'old'>,
  ): void {
    const { label, status, metrics, reason } = record;
    const misfit = status === 'done' && this.space.misfit(x, true);
    if (misfit) {
      const problem = misfit.problem.replace(/ Move the point.*/, '');
      this.merge.remarks.push(
        `${label}, column ${misfit.path}, is ${show(misfit.value)}, but ${problem} It is kept on record, and cannot be the answer.`,
      );
    }
    if (kind === 'replicate' && status === 'abandoned') this.merge.unchanged++;
    else {
      const row = { id, x, added, replicates, space: this.space, status, metrics, reason };
      this.merge.edits.push({ kind, row, ...more });
    }
  }

  /** The trial that a record is about. A table from elsewhere may have ids of its own. */
  private ownerOf(record: TableRecord): Known | undefined {
    const named = this.namedBy(record);
    if (!named && this.pending.size === 0) return undefined;
    const x = this.filled(record, named);
    if (!named) {
      for (const known of this.pending) if (samePoint(x, known.x)) return known;
      return undefined;
    }
    const mended = this.keyOf(named) === this.keyOf(record) && this.isNear(x, named.x);
    return !named.added || samePoint(x, named.x) || mended ? named : undefined;
  }

  private namedBy({ id }: TableRecord): Known | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  /** A record's point, with its empty cells taken `from` a trial, or fixed by the space. */
  private filled({ x }: TableRecord, from: Known | undefined): Float64Array {
    const fill = (j: number) =>
      from?.x[j] ?? (isFixed(this.columns[j]) ? this.columns[j].lower : Number.NaN);
    const whole = x.slice();
    for (let j = 0; j < x.length; j++) if (Number.isNaN(x[j])) whole[j] = fill(j);
    return this.space.deactivate(whole);
  }

  private isNear(x: Float64Array, asked: Float64Array): boolean {
    return this.columns.every(({ lower, upper, choices }, j) => {
      const allowed = choices ? 0 : WEIGHED * (upper - lower || Math.abs(lower));
      return !(Math.abs(x[j] - asked[j]) > allowed);
    });
  }

  private keyOf({ status, metrics }: Pick<Row, 'status' | 'metrics'>): string {
    return status === 'done'
      ? this.required.map((name) => Number(metrics?.[name]).toPrecision(10)).join()
      : status;
  }
}

/** With `mayRevert`, a result that was corrected since is taken again. */
export function mergeOf(
  records: readonly TableRecord[],
  rows: Iterable<Row>,
  space: Space,
  goals: Goals,
  mayRevert = false,
): Merge {
  const merger = new Merger(rows, space, goals);
  const finished = records
    .filter(({ status }) => status !== 'pending')
    .map((record) => merger.judged(record));
  merger.merge.waiting = records.length - finished.length;
  const fresh = finished
    .filter((record) => !merger.isKnown(record, true))
    .filter((record) => !merger.isKnown(record, false));
  for (const record of fresh) merger.take(record, mayRevert);
  return merger.merge;
}
