/**
 * Surrogate-assisted SL-PSO: a swarm moves on an RBF's predictions, and only particles that promise
 * a new best are evaluated.
 *
 * QL-SAEA's paper gives no reference for its SSLPSO. We take it to be the baseline of Yu, Kang, Tan,
 * Sun and Zeng, Applied Soft Computing 97, 2020. Their swarm of over 100 would use nearly all of a
 * budget of 110, so ours has 5 particles for each variable.
 */
import type { Context } from '../../core/context.js';
import type { Outcome } from '../../core/outcome.js';
import { latinHypercube } from '../../parts/designs.js';
import { row } from '../../parts/population.js';
import {
  type Archive,
  isNew,
  leastOf,
  merits,
  nearest,
  newPointNear,
  snap,
} from '../../parts/surrogates/archive.js';
import { defineSampler, designSizeOption } from '../../parts/surrogates/method.js';
import { modelOf, predict } from '../../parts/surrogates/model.js';
import { rbfForm, solveRbf } from '../../parts/surrogates/rbf.js';
import { createSocialSwarm, learnSocially, type SocialSwarm } from '../swarm/sl-pso.js';
import { unitContext } from './swarm-search.js';

interface State {
  readonly swarm: SocialSwarm;
  /** The true outcome of each particle that was evaluated where it now stands. */
  readonly known: (Outcome | undefined)[];
  /** The archive's points that the generation's model is fitted to, and their outcomes. */
  data: Pick<Archive, 'points' | 'outcomes'>;
  /** The particles of this generation that are yet to be proposed. */
  queue: number[];
}

function positionOf({ swarm }: State, i: number, { memory, dimension }: Context): Float64Array {
  return memory.numbers(row(swarm.members.points, i), dimension);
}

/** Each particle's value, true where known and otherwise predicted, and last the value of `best`. */
function currentValues(
  { swarm: { members }, known, data }: State,
  best: Outcome,
  context: Context,
): Float64Array {
  const { size, points } = members;
  // All on one scale, on which a known outcome stands in the place of each prediction.
  const values = merits([
    ...Array.from(known, (outcome) => outcome ?? best),
    best,
    ...data.outcomes,
  ]);
  if (data.points.length > 0) {
    context.memory.briefly(() => {
      const model = modelOf(rbfForm(context.dimension), data.points, 1e-10, context);
      solveRbf(model, values.subarray(size + 1), context);
      for (const [i, value] of predict(model, points, size, context).entries())
        if (!known[i]) values[i] = value;
    });
  }
  return values.subarray(0, size + 1);
}

/** The swarm begins as the design, or as the best of the archive if that has more points. */
function seat(state: State, { points, outcomes }: Archive, context: Context): void {
  const best = leastOf(merits(outcomes), state.swarm.members.size);
  for (let i = 0; i < state.swarm.members.size; i++) {
    positionOf(state, i, context).set(points[best[i % best.length]]);
    state.known[i] = outcomes[best[i % best.length]];
  }
}

function nextGeneration(state: State, archive: Archive, context: Context): void {
  const { swarm, known } = state;
  const { size, scores } = swarm.members;
  const { memory, dimension } = context;
  const best = archive.outcomes[archive.best];
  if (known.length === 0) seat(state, archive, context);
  for (const [i, value] of currentValues(state, best, context).subarray(0, size).entries()) {
    memory.f64.set([0, value], row(scores, i) >>> 3);
  }
  for (const i of memory.briefly(() => learnSocially(swarm, 0, unitContext(context))))
    known[i] = undefined;

  const near = new Set(
    known.flatMap((_, i) => nearest(archive, positionOf(state, i, context), 2 * (dimension + 1))),
  );
  state.data = {
    points: [...near].map((a) => archive.points[a]),
    outcomes: [...near].map((a) => archive.outcomes[a]),
  };
  const values = currentValues(state, best, context);
  const untried = leastOf(values.subarray(0, size), size).filter(
    (i) =>
      !known[i] && isNew(archive, snap(positionOf(state, i, context).slice(), context), 0, context),
  );
  state.queue = untried.filter((i, place) => place === 0 || values[i] < values[size]);
}

export const sslpso = /* @__PURE__ */ defineSampler({
  name: 'sslpso',
  summary: 'SL-PSO that evaluates only the particles that an RBF favours',
  revision: 1,
  options: { designSize: designSizeOption('5 × variables', (dimension) => 5 * dimension) },

  design: ({ designSize }, context) => latinHypercube(designSize, context.dimension, context),

  start: ({ designSize }, context): State => ({
    swarm: createSocialSwarm(designSize, context),
    known: [],
    data: { points: [], outcomes: [] },
    queue: [],
  }),

  choose(state, { archive, pending }, context) {
    if (state.queue.length === 0) {
      if (pending > 0) return undefined;
      nextGeneration(state, archive, context);
    }
    // When the whole swarm stands on tried points, one particle is moved off them.
    const note = state.queue.shift() ?? context.kernels.below(state.known.length);
    const position = positionOf(state, note, context);
    const point = snap(position.slice(), context);
    if (isNew(archive, point, 0, context)) return { point, note };
    position.set(newPointNear(archive, point, 0.01, context));
    return { point: position.slice(), note };
  },

  learn({ known }, { note }, { archive: { outcomes } }) {
    known[note] = outcomes[outcomes.length - 1];
  },
});
