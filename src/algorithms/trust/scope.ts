// A scope is a trust region with a model of each output, fitted to the points nearest its centre.
import type { Context } from '../../core/context.js';
import type { Outcome } from '../../core/outcome.js';
import { leastOf } from '../../parts/surrogates/archive.js';
import {
  type Beliefs,
  createBeliefs,
  createBlend,
  solveBlend,
} from '../../parts/surrogates/blend.js';
import { chooseWarp, considerQuadratic, takeLesson } from '../../parts/surrogates/lessons.js';
import { createMatrix, storePoints } from '../../parts/surrogates/matrices.js';
import {
  createMetric,
  type Metric,
  storeMetric,
  transform,
} from '../../parts/surrogates/metric.js';
import { Probe } from '../../parts/surrogates/probe.js';
import { heightsOf, type Warped } from '../../parts/surrogates/warp.js';
import { type History, inputOf, pendingPoints, worked } from './history.js';

/** Points in a near model, for each feature, and how many of them set its scale. */
const NEAR_POINTS = 8;
const NEAR_CORE = 3.5;
/** A wide model has enough points for a full quadratic, and at least this many. */
const WIDE_POINTS = 100;
const MOST_POINTS = 300;
/** A wide model takes last the points that lie within this share of its radius of earlier ones. */
const CROWDED = 0.15;
/**
 * A failure teaches far less than a broken constraint does. So the chance of success counts this
 * many times over, and its model must lean this far towards success.
 */
const FAILURE_WEIGHT = 6;
const WARINESS = 0.6;
/** Of the pending points, a model takes this many of the nearest. */
const MOST_PENDING = 64;

export interface Scope {
  readonly wide: boolean;
  /** In the metric of its first model. */
  radius: number;
  /** For each objective, each constraint, and last for whether a point is usable. Made when needed. */
  readonly beliefs: (Beliefs | undefined)[];
}

export interface Fitted {
  readonly probe: Probe;
  readonly warped: Warped;
}

/** A scope's models, in scratch memory. */
export interface View {
  readonly objectives: readonly Fitted[];
  /** Models that must stay at or below their `level`. */
  readonly limits: readonly (Fitted & { readonly level: number; readonly weight: number })[];
  /** The features of the pending points near by. */
  readonly pending: readonly Float64Array[];
}

export function createScope(wide: boolean, radius: number): Scope {
  return { wide, radius, beliefs: [] };
}

/** The squared distance of each of `inputs` from `centre`. */
function distancesFrom(
  centre: Float64Array,
  inputs: readonly Float64Array[],
  metric: Metric,
  context: Context,
): Float64Array {
  const { kernels, memory } = context;
  const [count, width] = [inputs.length, centre.length];
  return memory.briefly(() => {
    const [points, lengths] = [storePoints(inputs, context), memory.allocate(8 * count)];
    const ones = memory.store(new Float64Array(width).fill(1));
    const turned = createMatrix(count, width, context);
    kernels.standardise(
      points.start,
      lengths,
      points.start,
      count,
      width,
      memory.store(centre),
      ones,
    );
    transform(turned, points, count, storeMetric(metric, context), 1, context);
    kernels.standardise(
      turned.start,
      lengths,
      turned.start,
      count,
      width,
      memory.allocate(points.bytes),
      ones,
    );
    return memory.numbers(lengths, count).slice();
  });
}

/** The points round one centre, and the models of them. */
class Survey {
  readonly centre: Float64Array;
  /** The nearest points that worked, and the nearest of all. */
  readonly members: number[];
  readonly nearby: number[];
  readonly pending: Float64Array[];
  private readonly inputs: Float64Array[];

  constructor(
    private readonly scope: Scope,
    point: Float64Array,
    private readonly history: History,
    private readonly context: Context,
  ) {
    const { width, outcomes, gaps } = history;
    this.centre = inputOf(history, point, context);
    this.inputs = [...history.points, ...pendingPoints(history)].map((u) =>
      inputOf(history, u, context),
    );
    const metric = (context.objectives === 1 && scope.beliefs[0]?.metric) || createMetric(width);
    const all = distancesFrom(this.centre, this.inputs, metric, context);
    this.pending = leastOf(all.subarray(gaps.length), MOST_PENDING).map(
      (k) => this.inputs[gaps.length + k],
    );

    const crowded =
      scope.wide && !context.noisy && context.objectives === 1 ? CROWDED * scope.radius : 0;
    const keys = all
      .subarray(0, gaps.length)
      .map((far, a) => (gaps[a] < crowded && far > 0 ? far + 1e6 : far));
    const wanted = scope.wide
      ? Math.max(WIDE_POINTS, 0.6 * (width + 1) * (width + 2))
      : NEAR_POINTS * width + 2;
    // A front can lie anywhere, so its models take all the points that they can.
    const count = Math.min(context.objectives > 1 ? MOST_POINTS : Math.ceil(wanted), MOST_POINTS);
    this.nearby = leastOf(keys, count);
    const usable = (a: number) => worked(outcomes[a]);
    this.members = this.nearby.every(usable)
      ? this.nearby
      : leastOf(
          keys.map((key, a) => (usable(a) ? key : Number.POSITIVE_INFINITY)),
          count,
        ).filter(usable);
  }

  values(among: readonly number[], read: (outcome: Outcome) => number): Float64Array {
    const values = new Float64Array(among.length);
    for (const [k, a] of among.entries()) values[k] = read(this.history.outcomes[a]);
    return values;
  }

  /** The model of output number `output`, which has those `values` at the points `among`. */
  fit(output: number, among: readonly number[], values: Float64Array): Fitted {
    const { scope, context, centre } = this;
    const { width, results } = this.history;
    scope.beliefs[output] ??= createBeliefs(width);
    const beliefs = scope.beliefs[output];
    const known = among.length;
    const core = scope.wide ? known : Math.min(Math.ceil(NEAR_CORE * width + 2), known);
    const window = {
      centre,
      known,
      core,
      inputs: [...among.map((a) => this.inputs[a]), ...this.pending],
    };
    const heights = heightsOf(values, core);
    const solved = () => {
      const blend = createBlend(beliefs, window, context);
      const warped = chooseWarp(blend, heights, context);
      solveBlend(blend, warped.targets, context);
      return { probe: new Probe(blend, context), warped };
    };

    // Beliefs that are new, or many points behind, catch up first.
    const behind = results - beliefs.taught;
    for (let extra = beliefs.taught === 0 ? 6 : Number(behind >= 4); extra > 0; extra--) {
      context.memory.briefly(() => takeLesson(solved().probe.blend, context.noisy, context));
    }
    const fitted = solved();
    const period = Math.max(width, 4);
    const due = !context.noisy && (results % period) - behind < 0;
    return due && considerQuadratic(fitted.probe.blend, fitted.warped, window, heights, context)
      ? solved()
      : fitted;
  }
}

/** Above 0 for a point that failed, or that is infeasible with no constraint to say why. */
function unusability(outcome: Outcome): number {
  if (!worked(outcome) || !outcome.constraints.every((g) => g < Number.POSITIVE_INFINITY)) return 1;
  return outcome.violation > 0 && outcome.constraints.length === 0
    ? 1 - 0.5 / (1 + outcome.violation)
    : -1;
}

function fitLimits(survey: Survey, { objectives, constraints }: Context): View['limits'] {
  const { members, nearby } = survey;
  return Array.from({ length: constraints + 1 }, (_, k) => {
    const among = k < constraints ? members : nearby;
    const read = ({ constraints: g }: Outcome) => Math.min(Math.max(g[k], -1e150), 1e150);
    const values = survey.values(among, k < constraints ? read : unusability);
    const [lowest, highest] = [Math.min(...values), Math.max(...values)];
    // One that holds by a wide margin throughout needs no model.
    if (highest + 2 * (highest - lowest) <= 0) return [];
    const fitted = survey.fit(objectives + k, among, values);
    return [
      {
        ...fitted,
        level: fitted.warped.targetOf(k < constraints ? 0 : -WARINESS),
        weight: k < constraints ? 1 : FAILURE_WEIGHT,
      },
    ];
  }).flat();
}

/** Fits the scope's models round `centre`, gives them to `use`, and then lets them learn. */
export function look<T>(
  scope: Scope,
  centre: Float64Array,
  history: History,
  context: Context,
  use: (view: View) => T,
): T {
  const survey = new Survey(scope, centre, history, context);
  const { members, pending } = survey;
  return context.memory.briefly(() => {
    const objectives = Array.from({ length: context.objectives }, (_, m) =>
      survey.fit(
        m,
        members,
        survey.values(members, ({ values }) => values[m]),
      ),
    );
    const limits = fitLimits(survey, context);
    const result = use({ objectives, limits, pending });
    for (const {
      probe: { blend },
    } of [...objectives, ...limits]) {
      if (blend.beliefs.taught < history.results) takeLesson(blend, context.noisy, context);
      blend.beliefs.taught = history.results;
    }
    return result;
  });
}
