// Takes in a study's rows, however many, and keeps what a page has room for.
import { compare, failedOutcome } from '../core/outcome.js';
import type { Goals } from '../run/goals.js';
import { readOutcome } from '../run/reading.js';
import { type Row, translator } from '../run/rows.js';
import type { Metrics } from '../run/types.js';
import type { Space } from '../space/space.js';
import type { FailureGroup, Span } from './data.js';

const MOST = { dots: 2000, numbers: 2e6, best: 50, spans: 2000, reasons: 30, ids: 8 };

export interface Sample {
  readonly id: number;
  readonly order: number;
  readonly violation: number;
  /** The first objective, lower being better. */
  readonly value: number;
  readonly metrics: Metrics;
  readonly x: Float64Array | undefined;
}

/** Every nth item, with n doubling whenever there are too many. */
class EveryNth<Item> {
  items: Item[] = [];
  seen = 0;
  private stride = 1;

  constructor(private readonly most: number) {}

  offer(make: () => Item): void {
    if (this.seen++ % this.stride !== 0) return;
    if (this.items.push(make()) <= this.most) return;
    this.items = this.items.filter((_, i) => i % 2 === 0);
    this.stride *= 2;
  }
}

const ranking = (a: Sample, b: Pick<Sample, 'violation' | 'value'>) =>
  compare(a.violation, a.value, b.violation, b.value);

export class Gathering {
  readonly spans = new EveryNth<Span>(MOST.spans);
  readonly failures = new Map<string, FailureGroup>();
  /** For each limit, how many results met it. */
  readonly met: number[];
  /** By id, how many evaluations had finished with each result. Any may turn out to be an answer. */
  readonly orders: number[] = [];
  /** Results that lie outside the space, or lack a metric. */
  unfit = 0;
  private readonly spread: EveryNth<Sample>;
  private readonly best: Sample[] = [];
  private readonly outcome;
  private readonly translate;
  private finished = 0;

  constructor(
    private readonly space: Space,
    private readonly goals: Goals,
  ) {
    this.spread = new EveryNth(Math.max(Math.min(MOST.dots, MOST.numbers / space.size), 20));
    this.outcome = failedOutcome(goals.signs.length, goals.limits.length);
    this.translate = translator(space);
    this.met = goals.limits.map(() => 0);
  }

  get succeeded(): number {
    return this.spread.seen;
  }

  /** Evenly over the run, and the best, in order. */
  samples(): Sample[] {
    const all = new Map([...this.spread.items, ...this.best].map((sample) => [sample.id, sample]));
    return [...all.values()].sort((a, b) => a.order - b.order);
  }

  add(row: Row): void {
    const { id, status, metrics = {}, began, seconds, worker = 'main' } = row;
    if (status !== 'done' && status !== 'failed') return;
    if (!row.added) this.finished++;
    this.orders[id] = this.finished;
    if (began !== undefined && seconds !== undefined)
      this.spans.offer(() => ({ id, worker, began, seconds, failed: status === 'failed' }));
    if (status === 'failed') {
      this.addFailure(id, row.reason ?? '', row.stderr);
      return;
    }
    const { outcome, best } = this;
    const x = this.translate(row);
    if (
      readOutcome(metrics, this.goals, outcome) !== undefined ||
      (x && this.space.misfit(x, true))
    ) {
      this.unfit++;
      return;
    }
    for (let i = 0; i < this.met.length; i++) if (outcome.constraints[i] <= 0) this.met[i]++;
    const score = { violation: outcome.violation, value: outcome.values[0] };
    const sample = (): Sample => ({ id, order: this.finished, ...score, metrics, x: x?.slice() });
    this.spread.offer(sample);
    if (best.length === MOST.best && ranking(best[MOST.best - 1], score) <= 0) return;
    best.splice(best.findLastIndex((other) => ranking(other, score) <= 0) + 1, 0, sample());
    best.length = Math.min(best.length, MOST.best);
  }

  /** Messages that differ only in their numbers are one kind. */
  addFailure(id: number, reason: string, stderr?: string): void {
    const kind = reason.slice(0, 300).replace(/(?<!code )\b\d[\d.e+-]*/g, '#');
    const full = !this.failures.has(kind) && this.failures.size >= MOST.reasons;
    const key = full ? '' : kind;
    const group = this.failures.get(key) ?? {
      reason: full ? 'Other reasons' : reason.slice(0, 1000),
      stderr: full ? undefined : stderr,
      ids: [],
      count: 0,
    };
    this.failures.set(key, group);
    if (++group.count <= MOST.ids) group.ids.push(id);
  }
}
