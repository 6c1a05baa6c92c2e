import { type Context, type Handle, KIND } from '../../core/context.js';
import { isNew, leastOf, snap } from '../../parts/surrogates/archive.js';
import { descend } from '../../parts/surrogates/descent.js';
import type { Probe } from '../../parts/surrogates/probe.js';
import type { Loss } from './criterion.js';
import { type History, inputOf } from './history.js';
import { stepAlong } from './walk.js';

/** Random starts of a search, and calls of the loss in one descent. */
const STARTS = 10;
const CALLS = 20;
/** With constraints the loss has steep walls, and a descent needs this many times the calls. */
const WALLED = 3;
/** Of more rounded variables than this, a random share is tried. */
const MOST_NEIGHBOURS = 16;

export interface Slide {
  /** The first step's length. */
  readonly reach: number;
  /** Whether integers move too, as if they were real. */
  readonly relaxed?: boolean;
  /** The most that any variable moves. */
  readonly span?: number;
  /** Whether steps ignore the metric, which belongs to one objective only. */
  readonly plain?: boolean;
}

/** Searches for the least of a loss, with steps shaped by a model's metric. */
export class Seeker {
  private readonly buffer: Handle;

  constructor(
    private readonly loss: Loss,
    private readonly probe: Probe,
    private readonly history: History,
    private readonly context: Context,
  ) {
    this.buffer = context.memory.allocate(8 * history.width);
  }

  lossAt(point: Float64Array, gradient?: Float64Array): number {
    const loss = this.loss(inputOf(this.history, point, this.context), gradient?.fill(0));
    return Number.isNaN(loss) ? Number.POSITIVE_INFINITY : loss;
  }

  pick(candidates: readonly Float64Array[]): Float64Array {
    return candidates[
      leastOf(
        candidates.map((point) => this.lossAt(point)),
        1,
      )[0]
    ];
  }

  /** A random point about `reach` from `centre`, with the same choices. */
  scatter(centre: Float64Array, reach: number): Float64Array {
    const { kernels, memory, box } = this.context;
    const { metric } = this.probe.blend;
    const step = memory.numbers(this.buffer, this.history.width);
    for (let j = 0; j < step.length; j++)
      step[j] = (reach / Math.sqrt(centre.length)) * kernels.normal();
    kernels.solveUpper(this.buffer, metric.start, metric.bytes, step.length);
    return centre.map((u, j) =>
      box.kinds[j] === KIND.choice ? u : Math.min(Math.max(u + step[j], 0), 1),
    );
  }

  /** Moves `point` downhill, and gives it. */
  slide(point: Float64Array, { reach, relaxed = false, span = 1, plain }: Slide): Float64Array {
    const { kernels, memory, box, constraints, discrete } = this.context;
    const { metric } = this.probe.blend;
    const { width } = this.history;
    if (!relaxed && discrete === point.length) return point;
    const room = (j: number) =>
      box.kinds[j] === KIND.real || (relaxed && box.kinds[j] === KIND.whole) ? span : 0;
    const lower = point.map((u, j) => Math.max(u - room(j), 0));
    const upper = point.map((u, j) => Math.min(u + room(j), 1));
    const shape = (vector: Float64Array) => {
      const { f64 } = memory;
      const at = this.buffer >>> 3;
      for (let j = 0; j < width; j++) f64[at + j] = j < vector.length ? vector[j] : 0;
      kernels.solveLower(this.buffer, metric.start, metric.bytes, width);
      kernels.solveUpper(this.buffer, metric.start, metric.bytes, width);
      for (let j = 0; j < vector.length; j++) vector[j] = f64[at + j];
    };
    const calls = constraints > 0 ? WALLED * CALLS : CALLS;
    descend((x, gradient) => this.lossAt(x, gradient), point, {
      lower,
      upper,
      calls,
      shape: plain ? undefined : shape,
      reach,
      tolerance: 1e-3,
    });
    return point;
  }

  /** The points one step from `point` in one rounded variable. */
  neighbours(point: Float64Array): Float64Array[] {
    const { box, kernels, discrete } = this.context;
    return [...point.keys()]
      .filter((j) => box.kinds[j] !== KIND.real && kernels.below(discrete) < MOST_NEIGHBOURS)
      .flatMap((j) => [-1e-17, 1e-17].map((step) => stepAlong(point, j, step, this.context)));
  }

  /** Rounds `start`, and then steps through its rounded variables for as long as that helps. */
  settle(start: Float64Array, reach: number): Float64Array {
    const { history, context } = this;
    if (context.discrete === 0) return start;
    let point = this.slide(snap(start, context), { reach });
    for (let round = 0; round < 4; round++) {
      const around = [point, ...this.neighbours(point)];
      const untried = around.filter((other) => context.noisy || isNew(history, other, 0, context));
      const best = this.pick(untried) ?? around[context.kernels.below(around.length)];
      if (best === point) break;
      point = this.slide(best, { reach });
    }
    return point;
  }

  /** A good point within about `radius` of `centre`. */
  seek(centre: Float64Array, radius: number): Float64Array {
    const { kernels } = this.context;
    const starts = Array.from({ length: STARTS }, () =>
      this.scatter(centre, radius * kernels.exp(-3 * kernels.uniform())),
    );
    return this.settle(
      this.slide(this.pick(starts), { reach: radius / 5, relaxed: true }),
      radius / 20,
    );
  }
}
