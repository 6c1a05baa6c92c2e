// The opening: two steps along each variable in turn, always from the best point so far. It gives
// the models a slope and a curvature for every variable, and goes downhill meanwhile.
import { type Context, KIND } from '../../core/context.js';
import { compareOutcomes } from '../../core/outcome.js';
import { type Archive, isNew, snap } from '../../parts/surrogates/archive.js';
import { cellsOf } from '../../parts/surrogates/features.js';

/** The mean step, as a share of a variable's range. */
const STRIDE = 0.22;

/** Two or three points that differ in one variable, the first being where it began. */
interface Leg {
  readonly variable: number;
  readonly points: Float64Array[];
}

export interface Walk {
  /** Where it starts, unless there are results already. */
  readonly origin: Float64Array;
  /** The next variable; −1 before the origin. */
  variable: number;
  legs: Leg[];
  /** Points asked for since its last step. */
  waited: number;
}

export function createWalk(context: Context): Walk {
  const origin = new Float64Array(context.dimension).map((_, j) =>
    context.box.kinds[j] === KIND.choice
      ? context.kernels.uniform()
      : 0.4 + 0.2 * context.kernels.uniform(),
  );
  return { origin: snap(origin, context), variable: -1, legs: [], waited: 0 };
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

/** The place among a leg's points of the best one, once all have their results. */
function winnerOf({ points }: Leg, archive: Archive): number | undefined {
  const outcomes = points.map(
    (point) =>
      archive.outcomes[
        archive.points.findLastIndex((other) => other.every((u, j) => u === point[j]))
      ],
  );
  if (!outcomes.every(Boolean)) return undefined;
  return outcomes.reduce(
    (best, outcome, k) => (compareOutcomes(outcome, outcomes[best]) < 0 ? k : best),
    0,
  );
}

/** On beyond the first step if that paid, and otherwise the other way. */
function secondStep({ variable, points }: Leg, winner: number, context: Context): Float64Array {
  const start = points[winner];
  const ahead = start[variable] - points[1 - winner][variable];
  const blocked = Math.abs(start[variable] + ahead / 4 - 0.5) > 0.5;
  const point = stepAlong(start, variable, blocked ? -ahead / 2 : ahead, context);
  points.push(point);
  return point;
}

/** Legs that were in flight together each found a gain of their own. This point has all of them. */
function joinGains(walk: Walk, archive: Archive, context: Context): Float64Array | undefined {
  const joined = archive.points[archive.best].slice();
  for (const leg of walk.legs) {
    const winner = winnerOf(leg, archive);
    if (winner) joined[leg.variable] = leg.points[winner][leg.variable];
  }
  return isNew(archive, joined, 0, context) ? joined : undefined;
}

function nextLeg(walk: Walk, archive: Archive, context: Context): Float64Array | undefined {
  const { kernels, dimension, budget } = context;
  const hasThird = (j: number) => context.box.kinds[j] === KIND.real || cellsOf(context.box, j) > 2;
  const isOpen = ({ points, variable }: Leg) => points.length === 2 && hasThird(variable);
  const open = budget < 4 * dimension ? [] : walk.legs.filter(isOpen);
  for (const leg of open) {
    const winner = winnerOf(leg, archive);
    if (winner !== undefined) return secondStep(leg, winner, context);
  }
  if (walk.variable === dimension) return open[0] && secondStep(open[0], 0, context);
  const variable = walk.variable++;
  const from = archive.points[archive.best] ?? walk.origin;
  const step = (kernels.below(2) ? 1 : -1) * STRIDE * (0.75 + 0.5 * kernels.uniform());
  const point = stepAlong(from, variable, step, context);
  walk.legs.push({ variable, points: [from, point] });
  return point;
}

/** The walk's next point, or undefined once it is over. It never waits for a result. */
export function nextStep(
  walk: Walk,
  archive: Archive,
  pending: number,
  context: Context,
): Float64Array | undefined {
  if (walk.variable < 0) {
    walk.variable = 0;
    if (archive.points.length === 0) return walk.origin;
  }
  const point = nextLeg(walk, archive, context);
  if (point || walk.legs.length === 0 || archive.points.length === 0) return point;
  // Gains are joined when half of what was in flight has come in, and again when all of it has.
  const over = ++walk.waited > pending;
  const joined =
    over || walk.waited === pending >> 1 ? joinGains(walk, archive, context) : undefined;
  if (over) walk.legs = [];
  return joined;
}

/** Ends a walk that has not begun. */
export function skipWalk(walk: Walk): void {
  if (walk.variable < 0) walk.variable = walk.origin.length;
}
