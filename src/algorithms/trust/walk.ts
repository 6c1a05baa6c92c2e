// The opening: two steps along each variable in turn, always from the best point so far. It gives
// the models a slope and a curvature for every variable, and goes downhill meanwhile.
import { type Context, KIND } from '../../core/context.js';
import { type Archive, snap } from '../../parts/surrogates/archive.js';
import { cellsOf } from '../../parts/surrogates/features.js';

/** The mean step, as a share of a variable's range. */
const STRIDE = 0.2;

/** A first step along a variable, whose second is yet to be taken. */
interface Leg {
  readonly variable: number;
  readonly from: Float64Array;
  readonly point: Float64Array;
  /** Undefined until its result comes. */
  improved?: boolean;
}

export interface Walk {
  /** Where it starts, unless there are results already. */
  readonly origin: Float64Array;
  /** The next variable; −1 before the origin. */
  variable: number;
  readonly legs: Leg[];
}

export function createWalk(context: Context): Walk {
  const origin = new Float64Array(context.dimension).map((_, j) =>
    context.box.kinds[j] === KIND.choice
      ? context.kernels.uniform()
      : 0.4 + 0.2 * context.kernels.uniform(),
  );
  return { origin: snap(origin, context), variable: -1, legs: [] };
}

/** `point` with one variable moved by `step`: by at least one value, or to any other choice. */
export function stepAlong(
  point: Float64Array,
  j: number,
  step: number,
  context: Context,
): Float64Array {
  const { box, kernels } = context;
  const moved = point.slice();
  const cells = cellsOf(box, j);
  if (box.kinds[j] === KIND.choice) {
    moved[j] = (point[j] + (1 + kernels.below(cells - 1)) / cells) % 1;
  } else {
    const whole = box.kinds[j] === KIND.whole;
    const length = Math.max(Math.abs(step), whole ? 1 / cells : 0);
    const room = (step < 0 ? point[j] : 1 - point[j]) >= (whole ? 1 / cells : length / 4);
    moved[j] += step < 0 === room ? -length : length;
  }
  return snap(moved, context);
}

function secondStep(
  { variable, from, point, improved }: Leg,
  best: Float64Array,
  context: Context,
): Float64Array {
  const step = point[variable] - from[variable];
  const [near, ahead] = improved ? [point, step] : [from, -step];
  const start = best.slice();
  start[variable] = near[variable];
  const blocked = Math.abs(start[variable] + ahead / 4 - 0.5) > 0.5;
  return stepAlong(start, variable, blocked ? -ahead / 2 : ahead, context);
}

/** The walk's next point, or undefined once it is over. It never waits for a result. */
export function nextStep(walk: Walk, archive: Archive, context: Context): Float64Array | undefined {
  const { kernels, dimension, budget } = context;
  const best = archive.points[archive.best] ?? walk.origin;
  if (walk.variable < 0) {
    walk.variable = 0;
    if (archive.points.length === 0) return walk.origin;
  }
  const ready = walk.legs.findIndex(({ improved }) => improved !== undefined);
  if (ready >= 0 || walk.variable === dimension) {
    const [leg] = walk.legs.splice(Math.max(ready, 0), 1);
    return leg && secondStep(leg, best, context);
  }
  const variable = walk.variable++;
  const step = (kernels.below(2) ? 1 : -1) * STRIDE * (0.75 + 0.5 * kernels.uniform());
  const point = stepAlong(best, variable, step, context);
  if (budget >= 4 * dimension) walk.legs.push({ variable, from: best, point });
  return point;
}

/** Ends a walk that has not begun. */
export function skipWalk(walk: Walk): void {
  if (walk.variable < 0) walk.variable = walk.origin.length;
}

export function noteStep({ legs }: Walk, point: Float64Array, improved: boolean): void {
  const leg = legs.find((candidate) => candidate.point.every((u, j) => u === point[j]));
  if (leg) leg.improved = improved;
}
