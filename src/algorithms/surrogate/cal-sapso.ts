/**
 * Committee-based active learning for surrogate-assisted PSO. Wang, Jin and Doherty, IEEE Trans.
 * Cybernetics 47(9), 2017.
 *
 * The authors take their three models from a toolbox; ours are the product's, weighted by their
 * leave-one-out errors. The swarm is the product's PSO, so it starts from uniform points and stops
 * at the bounds, where theirs starts from a Latin hypercube and is reflected.
 */
import type { Context } from '../../core/context.js';
import { compareOutcomes, type Outcome } from '../../core/outcome.js';
import { latinHypercube } from '../../parts/designs.js';
import { type Archive, merits } from '../../parts/surrogates/archive.js';
import { dot } from '../../parts/surrogates/descent.js';
import { firstLengthScales, ordinaryKriging } from '../../parts/surrogates/kriging.js';
import { squaredDistance } from '../../parts/surrogates/matrices.js';
import { defineSampler, designSizeOption } from '../../parts/surrogates/method.js';
import {
  leaveOneOut,
  type Model,
  modelOf,
  PROFILE,
  predict,
  solve,
} from '../../parts/surrogates/model.js';
import { rbfForm, solveRbf } from '../../parts/surrogates/rbf.js';
import { type Flight, type Landscape, searchByPso } from './swarm-search.js';

const STEP = { uncertain: 0, global: 1, local: 2 };

const FLIGHT: Flight = {
  generations: 100,
  inertia: (progress) => 0.9 - 0.5 * progress,
  pull: 1.49445,
  launch: 0.5,
};

/** The best point, then again and again the one farthest from those chosen. */
function spreadOut({ points, best }: Archive, count: number): number[] {
  const chosen = [best];
  const gaps = points.map(() => Number.POSITIVE_INFINITY);
  while (chosen.length < Math.min(count, points.length)) {
    const last = points[chosen[chosen.length - 1]];
    for (const [i, point] of points.entries())
      gaps[i] = Math.min(gaps[i], squaredDistance(point, last));
    chosen.push(gaps.indexOf(Math.max(...gaps)));
  }
  return chosen;
}

function fitCommittee(
  points: Float64Array[],
  values: Float64Array,
  logs: Float64Array,
  context: Context,
): Model[] {
  const { dimension } = context;
  // As its ridge vanishes, this is the least-squares quadratic, or the flattest that fits exactly.
  const quadratic = modelOf(
    { profile: PROFILE.quadratic, dimension, terms: 1 },
    points,
    1e-9,
    context,
  );
  solve(quadratic, values, context);
  const rbf = modelOf(rbfForm(dimension), points, 1e-10, context);
  solveRbf(rbf, values, context);
  return [quadratic, rbf, ordinaryKriging(points, values, logs, context)];
}

function disagreement(committee: Model[], context: Context): Landscape['heights'] {
  return (points, count) => {
    const [a, b, c] = committee.map((model) => predict(model, points, count, context));
    return a.map((_, i) => Math.min(a[i], b[i], c[i]) - Math.max(a[i], b[i], c[i]));
  };
}

function ensemble(committee: Model[], context: Context): Landscape['heights'] {
  const weights = committee.map((model) => {
    // With no more points than terms, none can be left out.
    if (model.size <= model.terms) return 0;
    const errors = leaveOneOut(model, context);
    return 1 / (dot(errors, errors) + 1e-30) || 0;
  });
  return (points, count) => {
    const [a, b, c] = committee.map((model) => predict(model, points, count, context));
    return a.map((_, i) => weights[0] * a[i] + weights[1] * b[i] + weights[2] * c[i]);
  };
}

function boundingBox(points: Float64Array[]): Pick<Landscape, 'lower' | 'upper'> {
  const extreme = (pick: (...values: number[]) => number) =>
    points[0].map((_, j) => pick(...points.map((point) => point[j])));
  return { lower: extreme(Math.min), upper: extreme(Math.max) };
}

export const calSapso = /* @__PURE__ */ defineSampler({
  name: 'cal-sapso',
  summary: 'PSO on a committee of a quadratic, an RBF and Kriging',
  revision: 1,
  options: { designSize: designSizeOption('5 × variables', (dimension) => 5 * dimension) },

  design: ({ designSize }, context) => latinHypercube(designSize, context.dimension, context),

  start: ({ designSize }, context) => ({
    step: STEP.uncertain,
    globalSize: designSize,
    /** The design's best, which a point must beat to join the local set. */
    bar: undefined as Outcome | undefined,
    globalScales: firstLengthScales(context.dimension, context),
    localScales: firstLengthScales(context.dimension, context),
  }),

  choose(state, { archive }, context) {
    const { outcomes } = archive;
    state.bar ??= outcomes[archive.best];
    const { bar, step } = state;
    const better = [...outcomes.keys()].filter((i) => compareOutcomes(outcomes[i], bar) < 0);
    const isLocal = step === STEP.local && better.length >= 3;
    const members = isLocal ? better : spreadOut(archive, state.globalSize);
    const points = members.map((i) => archive.points[i]);
    const values = merits(members.map((i) => outcomes[i]));
    const point = context.memory.briefly(() => {
      const committee = fitCommittee(
        points,
        values,
        isLocal ? state.localScales : state.globalScales,
        context,
      );
      const heights = (isLocal || step === STEP.global ? ensemble : disagreement)(
        committee,
        context,
      );
      return searchByPso(
        { heights, ...(isLocal && boundingBox(points)) },
        FLIGHT,
        archive,
        context,
      );
    });
    return { point, note: step };
  },

  learn(state, { note, before }, { archive: { outcomes } }) {
    const success = compareOutcomes(outcomes[outcomes.length - 1], before) <= 0;
    if (note === STEP.uncertain) state.step = STEP.global;
    else if (note === STEP.global) state.step = success ? STEP.uncertain : STEP.local;
    else state.step = success ? STEP.local : STEP.uncertain;
    if (note === STEP.global && success) state.globalSize++;
  },
});
