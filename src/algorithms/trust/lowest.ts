// The search for one objective. Each evaluation goes to one of a few moves, drawn by how much each
// has lately gained: a step on a near or a wide model, a hop along an axis, or a switch of a
// rounded variable. Once the best point has settled, a scout descends into other basins.
import type { Context } from '../../core/context.js';
import { compareOutcomes, type Outcome } from '../../core/outcome.js';
import { createWheel, spin } from '../../parts/roulette.js';
import { leastOf } from '../../parts/surrogates/archive.js';
import { squaredDistance } from '../../parts/surrogates/matrices.js';
import { type History, inputOf, remotePoint, type Site, siteAt, worked } from './history.js';
import { axisStep, type Step, switchStep, trustStep } from './moves.js';
import { createScope, look, type Scope, type View } from './scope.js';

const MOVES = ['near', 'wide', 'axis', 'switch', 'scout'] as const;
type Credited = Exclude<(typeof MOVES)[number], 'scout'>;

/** Radii, in units of √variables. */
const FIRST_RADIUS = 0.12;
const MOST_RADIUS = 0.3;
const LEAST_WIDE_RADIUS = 0.02;
const SCOUT_RADIUS = 0.1;
/** What a step that gains nothing does to its radius. */
const NEAR_SHRINK = 0.7;
const WIDE_SHRINK = 0.95;
/** The chance that a step must go far. */
const NEAR_FAR = 0.33;
const WIDE_FAR = 0.7;
/** Each move's weight is its credit and this. */
const NEAR_FLOOR = 0.5;
const WIDE_FLOOR = 0.1;
const AXIS_FLOOR = 0.05;
const SWITCH_FLOOR = 0.15;
const SCOUT_WEIGHT = 0.3;
/** The best has settled when its recent gains are this share of the spread of values, in a region this small. */
const SETTLED = 1e-8;
const SETTLED_RADIUS = 1e-4;
/** A move earns its full reward for gaining this share of the spread of the best values. */
const FULL_GAIN = 0.1;
/** The weight of the latest reward in a move's credit. */
const RECENCY = 0.2;
/** A move other than a near one earns nothing for a step shorter than this. */
const LEAST_REWARDED = 0.005;

export interface Attempt extends Partial<Step> {
  readonly point: Float64Array;
  readonly move: (typeof MOVES)[number] | 'leap' | 'walk' | 'fill' | 'front';
  /** The radius that it was chosen under. */
  readonly radius?: number;
  /** For a scout's step, the number of its leap. */
  readonly leap?: number;
}

interface Scout {
  readonly scope: Scope;
  centre: Site;
  /** Its centre's latest standings. */
  readonly trail: number[];
}

export interface Lowest {
  near: Scope;
  readonly wide: Scope;
  readonly credits: Record<Credited, number>;
  /** The best point's latest standings. */
  readonly trail: number[];
  scout: Scout | undefined;
  leaps: number;
  /** Where earlier descents ended. */
  readonly basins: Site[];
  /** With noise, the point that the wide model thinks best. */
  favourite: Site | undefined;
}

export function createLowest({ dimension, discrete }: Context): Lowest {
  const radius = FIRST_RADIUS * Math.sqrt(dimension);
  return {
    near: createScope(false, radius),
    wide: createScope(true, radius),
    credits: { near: 0.5, wide: 0.5, axis: 0.1, switch: discrete > 0 ? 0.3 : 0 },
    trail: [],
    scout: undefined,
    leaps: 0,
    basins: [],
    favourite: undefined,
  };
}

/** What a descent is lowering: the violation, and then the value. */
const standing = ({ violation, values }: Outcome) => violation || values[0];

/** Adds to a trail, which holds enough evaluations for a descent to show progress. */
function extend(trail: number[], outcome: Outcome, { dimension, parallel }: Context): void {
  if (trail.push(standing(outcome)) > 2 * dimension + 4 + parallel) trail.shift();
}

function recentGain(trail: readonly number[], { dimension, parallel }: Context): number {
  if (trail.length < 2 * dimension + 4 + parallel) return Number.POSITIVE_INFINITY;
  return Math.abs(trail[0] - trail[trail.length - 1]);
}

/** How far the value of that rank lies above the lowest, among the points that `counts`. */
function spreadOf(
  { outcomes }: History,
  rankOf: (count: number) => number,
  counts: (a: number) => boolean,
): number {
  const values: number[] = [];
  for (const [a, outcome] of outcomes.entries())
    if (counts(a) && worked(outcome)) values.push(outcome.values[0]);
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(rankOf(sorted.length), sorted.length - 1)] - sorted[0] || 0;
}

function drawMove(
  { credits, trail, near }: Lowest,
  history: History,
  context: Context,
): (typeof MOVES)[number] {
  const { discrete, noisy, objectives } = context;
  const switching = discrete > 0 ? credits.switch + SWITCH_FLOOR : 0;
  if (noisy) return MOVES[spin(createWheel([0, 1, 0.05, switching / 2]), context)];
  const spread = spreadOf(
    history,
    (count) => count >> 2,
    (a) => history.gaps[a] > 0.02 || a === history.best,
  );
  const gain = recentGain(trail, context);
  const settled = gain <= SETTLED * spread && near.radius < SETTLED_RADIUS;
  const done = near.radius < 1e-9 || gain <= 1e-15 * spread;
  // While near steps pay, little else is tried.
  const idle = (1 - credits.near) * (1 - credits.near) * (settled ? 0.3 : 1);
  const weights = [
    credits.near + (done ? 0.05 : NEAR_FLOOR),
    credits.wide + idle * WIDE_FLOOR,
    credits.axis + idle * AXIS_FLOOR,
    switching,
    settled && objectives === 1 ? SCOUT_WEIGHT : 0,
  ];
  return MOVES[spin(createWheel(weights), context)];
}

/** Of the points that drew the lowest values and the last favourite, the one that the model likes best. */
function favouriteOf(state: Lowest, view: View, history: History, context: Context): Site {
  const feasible = history.outcomes.map(({ violation, values }) =>
    violation > 0 ? Number.POSITIVE_INFINITY : values[0],
  );
  const latest = [...feasible.keys()].slice(-5);
  const sites = [...leastOf(feasible, 10), ...latest]
    .filter((a) => Number.isFinite(feasible[a]))
    .map((a) => siteAt(history, a));
  if (state.favourite?.outcome.violation === 0) sites.push(state.favourite);
  const means = sites.map(({ point }) =>
    view.objectives[0].probe.meanAt(inputOf(history, point, context)),
  );
  return sites[leastOf(means, 1)[0]] ?? siteAt(history, history.best);
}

/** A new start for the scout: the wide model's best guess, however far, or more often a remote point. */
function leap(state: Lowest, history: History, context: Context): Attempt {
  const { kernels, dimension } = context;
  if (state.leaps++ % 3 > 0) return { point: remotePoint(history, context, 0.05), move: 'leap' };
  const best = siteAt(history, history.best);
  const reach = { radius: MOST_RADIUS * Math.sqrt(dimension), far: kernels.uniform() < WIDE_FAR };
  const { point } = look(state.wide, best.point, history, context, (view) =>
    trustStep(view, best, reach, history, context),
  );
  return { point, move: 'leap' };
}

export function chooseLowest(state: Lowest, history: History, context: Context): Attempt {
  const { kernels, noisy, budget } = context;
  const move = drawMove(state, history, context);
  const scout = move === 'scout' ? state.scout : undefined;
  if (move === 'scout' && !scout) return leap(state, history, context);
  const scope = scout?.scope ?? (move === 'near' ? state.near : state.wide);
  const centre = scout?.centre ?? state.favourite ?? siteAt(history, history.best);
  return look(scope, centre.point, history, context, (view) => {
    if (noisy) state.favourite = favouriteOf(state, view, history, context);
    const from = (noisy && state.favourite) || centre;
    if (move === 'axis') return { point: axisStep(view, from, history, context), move };
    if (move === 'switch') return { point: switchStep(view, from, history, context), move };
    // One noisy value cannot say whether a step paid, so there the radius is drawn.
    const radius = noisy
      ? MOST_RADIUS * Math.sqrt(context.dimension) * kernels.exp(-1.5 * kernels.uniform())
      : scope.radius;
    // A noisy study answers with a point that it has measured, so the last ones must be good ones.
    const closing = noisy && history.results > 0.7 * budget;
    const far = !closing && kernels.uniform() < (scope.wide ? WIDE_FAR : NEAR_FAR);
    return {
      ...trustStep(view, from, { radius, far }, history, context),
      move,
      radius,
      leap: state.leaps,
    };
  });
}

/** A radius grows after a step that kept some of its promise, and shrinks after one that gained nothing. */
function resize(
  scope: Scope,
  attempt: Attempt,
  before: Outcome,
  after: Outcome,
  context: Context,
): void {
  const { length = 0, promise = 0, radius } = attempt;
  const unit = Math.sqrt(context.dimension);
  if (compareOutcomes(after, before) < 0) {
    const kept =
      scope.wide || before.violation > 0 || before.values[0] - after.values[0] > 0.1 * promise;
    if (kept) scope.radius = Math.min(Math.max(scope.radius, 2 * length), MOST_RADIUS * unit);
    return;
  }
  // Steps that were in flight together share one verdict, in part.
  const share = radius === scope.radius ? 1 : 0.5;
  const shrunk = scope.radius * (1 - share * (1 - (scope.wide ? WIDE_SHRINK : NEAR_SHRINK)));
  scope.radius = Math.max(shrunk, scope.wide ? LEAST_WIDE_RADIUS * unit : 1e-10);
}

/** The scout goes on until it finds a new best, nears a known basin's floor, or slows too far above it. */
function followScout(
  state: Lowest,
  attempt: Attempt,
  found: Site,
  best: Site,
  context: Context,
): void {
  const { scout, basins } = state;
  if (!scout || attempt.leap !== state.leaps) return;
  resize(scout.scope, attempt, scout.centre.outcome, found.outcome, context);
  if (compareOutcomes(found.outcome, scout.centre.outcome) < 0) scout.centre = found;
  const { point, outcome } = scout.centre;
  extend(scout.trail, outcome, context);
  const leads = compareOutcomes(outcome, best.outcome) < 0;
  const known = [best, ...basins].some(
    (basin) =>
      compareOutcomes(basin.outcome, outcome) <= 0 && squaredDistance(basin.point, point) < 1e-3,
  );
  const behind = outcome.violation || outcome.values[0] - best.outcome.values[0];
  const hopeless = 4 * recentGain(scout.trail, context) <= behind;
  if (!leads && !known && !hopeless) return;
  if (leads) state.near = scout.scope;
  if (!known && basins.push(leads ? best : scout.centre) > 100) basins.shift();
  state.scout = undefined;
}

function startScout(state: Lowest, centre: Site, { dimension }: Context): void {
  const scope = createScope(false, SCOUT_RADIUS * Math.sqrt(dimension));
  const beliefs = state.wide.beliefs[0];
  if (beliefs) scope.beliefs[0] = { ...structuredClone(beliefs), taught: 0 };
  state.scout ??= { scope, centre, trail: [] };
}

/** Takes in the history's last point. `best` was the best before it. */
export function learnLowest(
  state: Lowest,
  attempt: Attempt,
  best: Site,
  history: History,
  context: Context,
): void {
  const { move, point } = attempt;
  const found = siteAt(history, history.points.length - 1);
  const improved = compareOutcomes(found.outcome, best.outcome) < 0;
  const distance = Math.sqrt(squaredDistance(point, best.point));
  // Failures say where the edge is, not that the way is exhausted.
  if (worked(found.outcome)) extend(state.trail, history.outcomes[history.best], context);
  if (move === 'leap' && !improved && worked(found.outcome)) startScout(state, found, context);
  if (move === 'scout') followScout(state, attempt, found, best, context);
  if (move === 'near' || move === 'wide')
    resize(state[move], attempt, best.outcome, found.outcome, context);
  if (improved && move !== 'near' && move !== 'scout')
    state.near.radius = Math.max(state.near.radius, 0.3 * distance);
  if (move !== 'near' && move !== 'wide' && move !== 'axis' && move !== 'switch') return;

  let reward = Number(improved && (move === 'near' || distance > LEAST_REWARDED));
  if (reward > 0 && best.outcome.violation === 0) {
    const spread = spreadOf(
      history,
      () => context.dimension,
      (a) => history.outcomes[a].violation === 0,
    );
    reward =
      Math.min((best.outcome.values[0] - found.outcome.values[0]) / (FULL_GAIN * spread), 1) || 0;
  }
  state.credits[move] += RECENCY * (reward - state.credits[move]);
}
