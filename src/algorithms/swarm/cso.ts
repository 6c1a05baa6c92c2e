/**
 * Competitive swarm optimiser. Cheng and Jin, IEEE Trans. Cybernetics 45(2), 2015.
 *
 * The rule and the defaults follow the authors' program. It has one φ for separable functions and
 * one for the rest; we take the second, since an optimiser is not told which it faces.
 */
import { defineGenerational } from '../../parts/generations.js';
import {
  centreOnMean,
  competitiveOptions,
  createCentredSwarm,
  learn,
} from '../../parts/learning.js';
import { shuffled } from '../../parts/order.js';
import { compareMembers } from '../../parts/population.js';

export const cso = /* @__PURE__ */ defineGenerational({
  name: 'cso',
  summary: 'Competitive swarm optimiser',
  revision: 1,
  options: competitiveOptions,

  start: ({ populationSize }, context) => createCentredSwarm(populationSize, context),

  step(swarm, { centrePull }, context) {
    const { members, centre } = swarm;
    centreOnMean(swarm, context);
    const order = shuffled(swarm.order, context);
    const losers = new Int32Array(members.size / 2);
    for (let pair = 0; pair < losers.length; pair++) {
      const first = order[2 * pair];
      const second = order[2 * pair + 1];
      // The order within a pair is random, so ties favour no row.
      const firstWins = compareMembers(members, first, members, second, context) <= 0;
      losers[pair] = firstWins ? second : first;
      learn(swarm, losers[pair], firstWins ? first : second, centre, centrePull, context);
    }
    return { population: members, rows: losers };
  },
});
