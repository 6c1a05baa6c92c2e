// What a study that is told its results remembers of them. It is kept as bare numbers, since an
// object for each result would cost more than a cheap method does.
import { Numbers } from '../core/numbers.js';
import {
  FAILED,
  failedOutcome,
  flattenOutcome,
  type Outcome,
  unflattenOutcome,
} from '../core/outcome.js';
import type { Goals } from './goals.js';
import type { Evaluation } from './ledger.js';

/** A result told twice is recognised for this many trials back. */
const REMEMBERED = 4096;

/** The values of the latest finished trials, in the user's signs. A failure has none. */
export class RecentValues {
  /** A ring of rows, each an id and its values. Those of a failure are NaN. */
  private readonly rows: number[] = [];
  private readonly width: number;
  private count = 0;

  constructor(
    private readonly goals: Goals,
    saved: ReadonlyMap<number, readonly number[]> = new Map(),
  ) {
    this.width = 1 + goals.signs.length;
    for (const [id, values] of saved) {
      const lowered = Float64Array.from(values, (value, m) => goals.signs[m] * value);
      this.note(id, { violation: values.length > 0 ? 0 : FAILED, values: lowered });
    }
  }

  note(id: number, { violation, values }: Omit<Outcome, 'constraints'>): void {
    const { rows } = this;
    const { signs } = this.goals;
    const at = (this.count++ % REMEMBERED) * this.width;
    rows[at] = id;
    for (let m = 0; m < signs.length; m++) {
      rows[at + 1 + m] = violation === FAILED ? Number.NaN : signs[m] * values[m];
    }
  }

  of(id: number): number[] | undefined {
    for (let at = 0; at < this.rows.length; at += this.width) {
      if (this.rows[at] === id) return this.valuesAt(at);
    }
    return undefined;
  }

  /** Oldest first. */
  save(): Map<number, number[]> {
    const saved = new Map<number, number[]>();
    for (let i = Math.max(this.count - REMEMBERED, 0); i < this.count; i++) {
      const at = (i % REMEMBERED) * this.width;
      saved.set(this.rows[at], this.valuesAt(at));
    }
    return saved;
  }

  private valuesAt(at: number): number[] {
    return Number.isNaN(this.rows[at + 1]) ? [] : this.rows.slice(at + 1, at + this.width);
  }
}

/** Every evaluation, for points of `size` numbers. */
export class History {
  private readonly points = new Numbers();
  private readonly outcomes: number[][] = [];

  constructor(
    private readonly size: number,
    private readonly goals: Goals,
    saved: readonly Evaluation[] = [],
  ) {
    for (const { x, outcome } of saved) this.note(x, outcome);
  }

  get length(): number {
    return this.outcomes.length;
  }

  note(x: Float64Array, outcome: Outcome): void {
    const at = this.points.extend(this.size);
    this.points.all.set(x, at);
    this.outcomes.push(flattenOutcome(outcome));
  }

  save(): Evaluation[] {
    const { points, size, goals } = this;
    return this.outcomes.map((numbers, i) => ({
      x: points.all.slice(i * size, (i + 1) * size),
      outcome: unflattenOutcome(failedOutcome(goals.signs.length, goals.limits.length), numbers),
    }));
  }
}
