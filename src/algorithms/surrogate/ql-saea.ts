/**
 * QL-SAEA: Q-learning chooses, for each evaluation, one of two surrogates and one of two swarms.
 *
 * The four strategies, the table's size and start, the rates, the reward for a success and PSO's
 * constants are the paper's. Our copy has lost its equations and several settings. The softmax and
 * the reward of 0 follow the Evolutionary Sampling Agent, on which it builds. The sizes of the
 * design, of Kriging's subset and of the swarms' searches, the form of Kriging and the RBF's linear
 * tail are reconstructed.
 */
import type { Context } from '../../core/context.js';
import { LIMITS } from '../../core/limits.js';
import { choiceOption, integerOption, realOption } from '../../core/options.js';
import { latinHypercube } from '../../parts/designs.js';
import { createOrder, shuffled } from '../../parts/order.js';
import { createWheel, spin } from '../../parts/roulette.js';
import { type Archive, merits } from '../../parts/surrogates/archive.js';
import { firstLengthScales, ordinaryKriging } from '../../parts/surrogates/kriging.js';
import {
  createFollower,
  defineSampler,
  designSizeOption,
  follow,
} from '../../parts/surrogates/method.js';
import { type Model, predict } from '../../parts/surrogates/model.js';
import { type Landscape, searchByPso, searchBySlPso } from './swarm-search.js';

const STRATEGIES = ['kriging-pso', 'kriging-sl-pso', 'rbf-pso', 'rbf-sl-pso'];

interface Step {
  /** How many points the method had proposed before this one. */
  readonly proposal: number;
  readonly state: number; // s
  readonly action: number; // a
  improved: boolean | null;
}

function krigingOfSubset(
  archive: Archive,
  size: number,
  logs: Float64Array,
  context: Context,
): Model {
  const subset = [
    ...shuffled(createOrder(archive.points.length, context), context).subarray(0, size),
  ];
  const values = merits(subset.map((i) => archive.outcomes[i]));
  return ordinaryKriging(
    subset.map((i) => archive.points[i]),
    values,
    logs,
    context,
  );
}

export const qlSaea = /* @__PURE__ */ defineSampler({
  name: 'ql-saea',
  summary: 'Q-learning chooses among Kriging or an RBF, searched by PSO or SL-PSO',
  revision: 1,
  options: {
    designSize: designSizeOption('5 × variables', (dimension) => 5 * dimension),
    policy: choiceOption({
      about: 'How a strategy is chosen',
      among: ['q-learning', 'uniform', ...STRATEGIES],
      default: 'q-learning',
    }),
    learningRate: realOption({ about: 'Weight of a new reward, α', min: 0, max: 1, default: 0.1 }),
    discount: realOption({ about: 'Weight of later rewards, γ', min: 0, max: 1, default: 0.9 }),
    subsetSize: integerOption({
      about: 'Random points that Kriging is fitted to, N',
      min: 2,
      max: LIMITS.modelPoints,
      default: {
        rule: `5 × variables, at most ${LIMITS.modelPoints}`,
        of: ({ dimension }) => Math.min(5 * dimension, LIMITS.modelPoints),
      },
    }),
    generations: integerOption({
      about: "Of a swarm's search on a surrogate",
      min: 1,
      max: 100_000,
      default: 100,
    }),
  },

  design: ({ designSize }, context) => latinHypercube(designSize, context.dimension, context),

  start: (_, context) => ({
    table: Array.from({ length: 8 }, () => [0.25, 0.25, 0.25, 0.25]), // Q
    state: context.kernels.below(8), // s
    steps: [] as Step[],
    rbf: createFollower(1e-10, context),
    lengthScales: firstLengthScales(context.dimension, context),
  }),

  choose({ table, state, steps, rbf, lengthScales }, { settings, archive, proposed }, context) {
    const { policy, subsetSize, generations } = settings;
    const { kernels, memory } = context;
    const top = Math.max(...table[state]);
    let action: number;
    if (policy === 'q-learning')
      action = spin(createWheel(table[state].map((q) => kernels.exp(q - top))), context);
    else action = policy === 'uniform' ? kernels.below(4) : STRATEGIES.indexOf(policy);

    const lasting = action >= 2 ? follow(rbf, archive, context) : undefined;
    const point = memory.briefly(() => {
      const model = lasting ?? krigingOfSubset(archive, subsetSize, lengthScales, context);
      const landscape: Landscape = {
        heights: (points, count) => predict(model, points, count, context),
      };
      if (action % 2 === 1) return searchBySlPso(landscape, generations, archive, context);
      return searchByPso(
        landscape,
        { generations, inertia: () => 0.8, pull: 0.5, launch: 0.1 },
        archive,
        context,
      );
    });
    return { point, note: steps.push({ proposal: proposed, state, action, improved: null }) - 1 };
  },

  learn(agent, { note, improved }, { settings: { learningRate, discount } }) {
    const step = agent.steps[note];
    step.improved = improved;
    // Each strategy has a state for its success and one for its failure.
    agent.state = 2 * step.action + (improved ? 0 : 1);
    const worth = Number(improved) + discount * Math.max(...agent.table[agent.state]);
    const values = agent.table[step.state];
    values[step.action] += learningRate * (worth - values[step.action]);
  },

  details: ({ table, steps }) => ({
    strategies: [...STRATEGIES],
    steps: steps.map(({ action, ...step }) => ({ ...step, strategy: STRATEGIES[action] })),
    qTable: table.map((values) => [...values]),
  }),
});
