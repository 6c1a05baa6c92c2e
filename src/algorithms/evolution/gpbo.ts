/**
 * A STAND-IN for GPBO, which we take to be the global-best guided phase based optimisation of
 * Cao, Wang and Hei, Journal of Computational Science 25, 2018. We found none of its formulas.
 *
 * The paper's, as recalled: gas, liquid and solid phases, with wholly random diffusion and the
 * global best guiding the solids. Every formula and value is ours, so results say nothing of the
 * real GPBO.
 */
import { defineGenerational } from '../../parts/generations.js';
import { ranked } from '../../parts/order.js';
import { populationSizeOption, row } from '../../parts/population.js';
import { variable } from '../../parts/sparse.js';
import {
  acceptTrials,
  changeChanceOption,
  createSparseSearch,
  differenceRule,
  makeTrial,
} from '../../parts/sparse-trials.js';

export const gpbo = /* @__PURE__ */ defineGenerational({
  name: 'gpbo',
  summary: 'Stand-in for global-best guided phase based optimisation (our formulas)',
  revision: 1,
  options: {
    populationSize: populationSizeOption({
      about: 'Members, N; a multiple of 3',
      min: 3,
      multiple: { of: 3, because: 'the population is cut into three phases' },
      default: 60,
    }),
    changeChance: changeChanceOption,
  },

  start: ({ populationSize }, context) => createSparseSearch(populationSize, context),

  step(search, { changeChance }, context) {
    const { members, trials } = search;
    const { uniform, below } = context.kernels;
    const { lower, upper } = context.box;
    const order = ranked(search.order, members, context);
    const third = members.size / 3;
    const best = row(members.points, order[0]);

    for (const solid of order.subarray(0, third)) {
      const perturb = differenceRule(members, best, () => 2 * uniform() - 1, context);
      makeTrial(search, solid, changeChance, perturb, context);
    }
    for (const liquid of order.subarray(third, 2 * third)) {
      const solid = row(members.points, order[below(third)]);
      const flow = (j: number, x: number) => x + 2 * uniform() * (variable(solid, j, context) - x);
      makeTrial(search, liquid, changeChance, flow, context);
    }
    for (const gas of order.subarray(2 * third)) {
      makeTrial(search, gas, 0, (j) => lower[j] + uniform() * (upper[j] - lower[j]), context);
    }
    return { population: trials };
  },

  select: acceptTrials,
});
