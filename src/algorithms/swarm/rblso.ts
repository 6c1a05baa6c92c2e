/**
 * Ranking-based biased learning swarm optimiser. Deng, Peng, Zhang, Yang and Chen, Information
 * Sciences 493, 2019.
 *
 * The paper's, as recalled without its text: the worse half learns from the better half rank for
 * rank, and is drawn to a centre weighted by fitness.
 * Reconstructed: the weights, CSO's rule as the update, and CSO's defaults.
 */
import type { Context } from '../../core/context.js';
import { defineGenerational } from '../../parts/generations.js';
import { competitiveOptions, createCentredSwarm, learn } from '../../parts/learning.js';
import { ranked } from '../../parts/order.js';
import { feasibleValue, type Population, weightedCentre } from '../../parts/population.js';

/** Weights that sum to 1, falling linearly from the best value to nothing at the worst finite one. */
function fitnessWeights(members: Population, order: Int32Array, context: Context): Float64Array {
  const weights = new Float64Array(members.size);
  // Halved, so that no difference overflows.
  const value = (member: number) => feasibleValue(members, member, context) / 2;
  const measured = order.filter((member) => Number.isFinite(value(member)));
  if (measured.length === 0) return weights.fill(1 / members.size);
  const best = value(measured[0]);
  const worst = value(measured[measured.length - 1]);
  let sum = 0;
  for (const member of measured) {
    weights[member] = worst > best ? (worst - value(member)) / (worst - best) : 1;
    sum += weights[member];
  }
  return weights.map((weight) => weight / sum);
}

export const rblso = /* @__PURE__ */ defineGenerational({
  name: 'rblso',
  summary: 'Ranking-based biased learning swarm (reconstructed)',
  revision: 1,
  options: competitiveOptions,

  start: ({ populationSize }, context) => createCentredSwarm(populationSize, context),

  step(swarm, { centrePull }, context) {
    const { members, centre } = swarm;
    const order = ranked(swarm.order, members, context);
    weightedCentre(centre, members, fitnessWeights(members, order, context), context);
    const half = members.size / 2;
    for (let i = 0; i < half; i++)
      learn(swarm, order[half + i], order[i], centre, centrePull, context);
    return { population: members, rows: order.slice(half) };
  },
});
