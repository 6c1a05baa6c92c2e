// The ways to choose a point on the models round a centre.
import type { Context } from '../../core/context.js';
import { leastOf } from '../../parts/surrogates/archive.js';
import { fence, type Loss, risk, shortfall, sumOf } from './criterion.js';
import { type History, inputOf, type Site } from './history.js';
import type { View } from './scope.js';
import { Seeker } from './seeker.js';
import { stepAlong } from './walk.js';

/** The models are surer than they should be, so their deviations are widened by this. */
const BOLDNESS = 1.5;
/** With noise, far steps do the learning, and the rest go to about the model's lowest point. */
const NOISY_BOLDNESS = 0.2;
/** A step that must go far goes at least this share of the radius. */
const INNER = 0.5;
/** The deviation of a step along an axis, and the least that it is. */
const AXIS_STEP = 0.12;
const LEAST_AXIS_STEP = 0.03;

/**
 * Sure models of the limits leave a corridor too narrow and bent to slide along, so a long slide
 * starts on blurred ones.
 */
const BLURS = [0.01, 0.001, 0];

export interface Step {
  readonly point: Float64Array;
  /** Its distance from the centre in the model's metric, and the gain that the model predicts. */
  readonly length: number;
  readonly promise: number;
}

/** Improvement on the centre and on what is pending, while the limits hold. Those come first. */
function worth(
  view: View,
  { point, outcome }: Site,
  history: History,
  context: Context,
  boldness = BOLDNESS,
): Loss {
  const danger = risk(view, context);
  if (outcome.violation > 0) return danger;
  const [{ probe }] = view.objectives;
  const rivals = [
    inputOf(history, point, context),
    ...view.pending.filter((input) => danger(input) < 0.7),
  ];
  const level = Math.min(...rivals.map((input) => probe.meanAt(input)));
  return sumOf([shortfall(probe, level, boldness, context), danger]);
}

/**
 * The point of most expected improvement within `radius`. Left free, such steps soon fall along a
 * line and teach the model little, so some must go `far`.
 */
export function trustStep(
  view: View,
  centre: Site,
  { radius, far }: { radius: number; far: boolean },
  history: History,
  context: Context,
): Step {
  const [{ probe, warped }] = view.objectives;
  const boldness = context.noisy && !far ? NOISY_BOLDNESS : BOLDNESS;
  const loss = sumOf([
    worth(view, centre, history, context, boldness),
    fence(probe, far ? INNER * radius : 0, radius),
  ]);
  const point = new Seeker(loss, probe, history, context).seek(centre.point, radius);
  const [from, to] = [centre.point, point].map((u) => inputOf(history, u, context));
  const promise = warped.valueAt(probe.meanAt(from)) - warped.valueAt(probe.meanAt(to));
  return { point, length: probe.distanceTo(to), promise };
}

/** `centre` with a variable or a few moved a long way. */
export function hop(centre: Float64Array, context: Context): Float64Array {
  const { kernels, dimension } = context;
  let point = centre;
  do {
    const draw = kernels.normal();
    const step = AXIS_STEP * draw + LEAST_AXIS_STEP * Math.sign(draw);
    point = stepAlong(point, kernels.below(dimension), step, context);
  } while (kernels.uniform() < 0.5);
  return point;
}

/** The lowest of many hops. It suits ripples, which a trust region settles into. */
export function axisStep(
  view: View,
  centre: Site,
  history: History,
  context: Context,
): Float64Array {
  const [{ probe }] = view.objectives;
  const danger = risk(view, context);
  const hops = Array.from({ length: 4 * context.dimension }, () => hop(centre.point, context));
  const losses = hops.map((point) => {
    const input = inputOf(history, point, context);
    return probe.meanAt(input) + 100 * Math.max(danger(input) - 0.7, 0);
  });
  return hops[leastOf(losses, 1)[0]];
}

/**
 * A step in one rounded variable, with the real ones moved to suit it. Such a step seldom pays
 * before they have.
 */
export function switchStep(
  view: View,
  centre: Site,
  history: History,
  context: Context,
): Float64Array {
  const [{ probe }] = view.objectives;
  const seeker = new Seeker(worth(view, centre, history, context), probe, history, context);
  const around = seeker.neighbours(centre.point);
  // The way back leads to the centre, which the models like best and which would teach them nothing.
  const isElsewhere = (point: Float64Array) => point.some((u, j) => u !== centre.point[j]);
  const tried = Array.from({ length: 4 }, () => {
    const neighbour = around[context.kernels.below(around.length)] ?? centre.point;
    const twice =
      context.kernels.uniform() < 0.3 ? seeker.neighbours(neighbour).filter(isElsewhere) : [];
    const point = (seeker.pick(twice) ?? neighbour).slice();
    for (const blur of view.limits.length > 0 ? BLURS : [0]) {
      for (const { probe } of [...view.objectives, ...view.limits]) probe.blur = blur;
      seeker.slide(point, { reach: 0.02 });
    }
    return point;
  });
  return seeker.pick(tried);
}
