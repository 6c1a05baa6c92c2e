import type { Trial } from '../run/types.js';

/** A batch holds about this much work: enough to hide a message, and little enough to balance. */
const BATCH_MS = 20;
/** And at most this many numbers. */
const BATCH_NUMBERS = 1e6;

/** Sizes batches to the objective's cost, as it is measured. */
export class Pace {
  private cost = BATCH_MS;
  private measured = false;

  constructor(private readonly size: number) {}

  note(evaluations: number, milliseconds: number): void {
    const cost = milliseconds / evaluations;
    this.cost = this.measured ? 0.7 * this.cost + 0.3 * cost : cost;
    this.measured = true;
  }

  get isQuick(): boolean {
    return this.cost < BATCH_MS;
  }

  /** The size of equal batches that `slots` can share `ready` trials in. */
  share(ready: number, slots: number): number {
    const most = Math.max(
      Math.floor(Math.min(BATCH_MS / this.cost, BATCH_NUMBERS / this.size, 4096)),
      1,
    );
    return Math.max(Math.ceil(ready / (slots * Math.ceil(ready / (slots * most)))) || 1, 1);
  }
}

/** A batch as it travels: the points of `trials` end to end, each of `size` numbers. */
export function packed(trials: readonly Trial[], size: number): Float64Array<ArrayBuffer> {
  const points = new Float64Array(trials.length * size);
  for (let i = 0; i < trials.length; i++) points.set(trials[i].x, i * size);
  return points;
}
