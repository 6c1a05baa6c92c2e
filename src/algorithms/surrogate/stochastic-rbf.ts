/**
 * Two methods of Regis and Shoemaker that score random steps from the best point on a cubic RBF:
 * LMSRBF (INFORMS Journal on Computing 19(4), 2007), and DYCORS (Engineering Optimization 45(5),
 * 2013), which changes fewer and fewer variables as the budget runs out.
 *
 * DYCORS has pySOT's settings, but does not restart, and measures its least gap in the unit cube.
 * LMSRBF restarts when its step would fall below the floor, where the original waits until a tiny
 * ball round the best point is well sampled.
 */
import type { Context } from '../../core/context.js';
import { realOption } from '../../core/options.js';
import type { Outcome } from '../../core/outcome.js';
import { symmetricHypercube } from '../../parts/designs.js';
import {
  type Archive,
  isNew,
  keepOnly,
  newPointNear,
  snap,
} from '../../parts/surrogates/archive.js';
import {
  createFollower,
  defineSampler,
  designSizeOption,
  follow,
  type Sampler,
} from '../../parts/surrogates/method.js';
import type { Model } from '../../parts/surrogates/model.js';

interface Search {
  readonly count: number;
  /** That a variable is changed, p. */
  readonly chance: number;
  /** Whether a step that leaves the box is clipped, or drawn again. */
  readonly clips: boolean;
  /** Of the prediction, against the distance from the data, w. */
  readonly weight: number;
  readonly leastGap: number;
}

interface Variant {
  readonly nugget: number;
  /** The share of |best| that a success must gain. */
  readonly margin: number;
  readonly restarts: boolean;
  /** As a share of the first step. */
  readonly leastStep: number;
  /** Failures in a row that halve the step. */
  patience(dimension: number): number;
  /** For step number `made` of `planned`. */
  search(made: number, planned: number, context: Context): Search;
}

interface Settings {
  readonly designSize: number;
  readonly stepSize: number;
}

function bestCandidate(
  model: Model,
  archive: Archive,
  stepSize: number,
  search: Search,
  context: Context,
): Float64Array {
  const { kernels, memory, dimension } = context;
  const { count, chance, clips } = search;
  const best = archive.points[archive.best];
  // Room for twice the changes expected, which the count of so many draws never reaches.
  const entries = Math.ceil(count * Math.min(dimension, 2 * chance * dimension + 2)) + dimension;
  const steps = [
    memory.allocate(4 * count + 4),
    memory.allocate(2 * entries),
    memory.allocate(8 * entries),
  ] as const;
  const [values, gaps] = [memory.allocate(8 * count), memory.allocate(8 * count)];
  kernels.drawSteps(...steps, count, memory.store(best), dimension, chance, stepSize, clips);
  const { points, weights, size, coefficients } = model;
  const centre = memory.store(best.map((u) => u - 0.5));
  kernels.scoreSteps(
    values,
    gaps,
    ...steps,
    count,
    centre,
    dimension,
    points.start,
    points.bytes,
    weights,
    size,
    coefficients + 8,
  );

  kernels.weighSteps(values, gaps, count, search.weight, search.leastGap);
  const starts = memory.integers(steps[0], count + 1);
  const variables = new Uint16Array(starts.buffer, steps[1], entries);
  const changes = memory.numbers(steps[2], entries);
  // Rounding can turn the winner into a point that was tried.
  for (let tries = 0; tries < 50; tries++) {
    const winner = kernels.takeLeast(values, count);
    const point = best.slice();
    for (let k = starts[winner]; k < starts[winner + 1]; k++) point[variables[k]] += changes[k];
    if (isNew(archive, snap(point, context), 0, context)) return point;
  }
  return newPointNear(archive, best, stepSize, context);
}

function gainsEnough(now: Outcome, before: Outcome, margin: number): boolean {
  const [best] = before.values;
  return (
    before.violation > 0 || !Number.isFinite(best) || now.values[0] < best - margin * Math.abs(best)
  );
}

function startSearch({ stepSize }: Settings, variant: Variant, context: Context) {
  return {
    rbf: createFollower(variant.nugget, context),
    stepSize, // σ
    /** Successes in a row, or minus the failures. */
    streak: 0,
    made: 0,
    spent: false,
  };
}

function stochasticRbf(
  firstStep: number,
  variant: Variant,
): Omit<Sampler<Settings, ReturnType<typeof startSearch>>, 'name' | 'summary'> {
  const design = ({ designSize }: Settings, context: Context) =>
    symmetricHypercube(Math.ceil(designSize / 2), context.dimension, context);
  return {
    revision: 1,
    options: {
      designSize: designSizeOption('2 × (variables + 1)', (dimension) => 2 * (dimension + 1)),
      stepSize: realOption({
        about: "First and longest deviation of a step, σ, as a share of a variable's range",
        min: 1e-6,
        max: 1,
        default: firstStep,
      }),
    },
    design,
    start: (settings, context) => startSearch(settings, variant, context),

    choose(state, sampling, context) {
      const { settings, archive } = sampling;
      if (state.spent) {
        if (sampling.pending > 0) return undefined;
        Object.assign(state, { stepSize: settings.stepSize, spent: false });
        keepOnly(archive, []);
        sampling.design = design(settings, context);
        return undefined;
      }
      const model = follow(state.rbf, archive, context);
      const search = variant.search(state.made++, context.budget - settings.designSize, context);
      const point = context.memory.briefly(() =>
        bestCandidate(model, archive, state.stepSize, search, context),
      );
      return { point, note: 0 };
    },

    learn(state, { improved, before }, { settings, archive }, { dimension }) {
      const success =
        improved && gainsEnough(archive.outcomes[archive.best], before, variant.margin);
      state.streak = success ? Math.max(state.streak, 0) + 1 : Math.min(state.streak, 0) - 1;
      if (state.streak < 3 && -state.streak < variant.patience(dimension)) return;
      const wanted = success ? 2 * state.stepSize : state.stepSize / 2;
      const floor = variant.leastStep * settings.stepSize;
      state.spent ||= variant.restarts && wanted < floor;
      state.stepSize = Math.min(Math.max(wanted, floor), settings.stepSize);
      state.streak = 0;
    },
  };
}

export const lmsrbf = /* @__PURE__ */ defineSampler({
  name: 'lmsrbf',
  summary: 'Local metric stochastic RBF',
  ...stochasticRbf(0.1, {
    nugget: 1e-10,
    margin: 0,
    restarts: true,
    leastStep: 0.005,
    patience: (dimension) => Math.min(Math.max(dimension, 5), 30),
    search: (_made, _planned, { dimension }) => ({
      count: Math.min(1000 * dimension, 20_000),
      chance: 1,
      clips: true,
      weight: 0.95,
      leastGap: 0.0005 * Math.sqrt(dimension),
    }),
  }),
});

export const dycors = /* @__PURE__ */ defineSampler({
  name: 'dycors',
  summary: 'Dynamic coordinate search on an RBF',
  ...stochasticRbf(0.2, {
    nugget: 1e-6,
    margin: 0.001,
    restarts: false,
    leastStep: 1 / 64,
    patience: (dimension) => Math.max(dimension, 4),
    search(made, planned, { dimension, kernels }) {
      const left = 1 - kernels.log(made + 1) / kernels.log(Math.max(planned, 2));
      return {
        count: 100 * dimension,
        chance: Math.max(Math.min(20 / dimension, 1) * left, 1 / dimension),
        clips: false,
        weight: [0.3, 0.5, 0.8, 0.95][made % 4],
        leastGap: 1e-4,
      };
    },
  }),
});
