/**
 * NPSO, the particle swarm for large-scale problems of Xiao Tianyu and Zhang Zhuhong.
 *
 * The paper's: the sorted quarters, who learns from whom, which variables are perturbed, and
 * equations (3) and (5).
 * Reconstructed, since the copy that we had lacks them: equations (4) and (6), every parameter
 * value, zero first velocities, and clamping. Equation (4) is CSO's rule with the two changes that
 * the text describes. Equation (6) is the one reading that searches "near the global best".
 */
import { realOption } from '../../core/options.js';
import { defineGenerational } from '../../parts/generations.js';
import { competitiveDefaults, createSwarm, learn } from '../../parts/learning.js';
import { ranked } from '../../parts/order.js';
import { populationSizeOption, row } from '../../parts/population.js';
import { changeSome, setVariable, variable } from '../../parts/sparse.js';

export const npso = /* @__PURE__ */ defineGenerational({
  name: 'npso',
  summary: 'Swarm with symmetric learning and position perturbation (partly reconstructed)',
  revision: 1,
  options: {
    populationSize: populationSizeOption({
      about: 'Particles, N; a multiple of 4',
      min: 4,
      multiple: { of: 4, because: 'the swarm is cut into quarters' },
      default: {
        rule: "0.6 × cso's, so 300 at 1,000 variables",
        of: ({ dimension }) => 4 * Math.round(0.15 * competitiveDefaults(dimension).size),
      },
    }),
    bestPull: realOption({ about: 'Pull towards the best, φ', min: 0, max: 10, default: 0.1 }),
    changeChance: realOption({
      about: 'Chance that a variable is perturbed, pₘ',
      min: 0,
      max: 1,
      default: { rule: '2 / variables', of: ({ dimension }) => Math.min(1, 2 / dimension) },
    }),
  },

  start: ({ populationSize }, context) => createSwarm(populationSize, context),

  step(swarm, { bestPull, changeChance }, context) {
    const { members, velocities } = swarm;
    const order = ranked(swarm.order, members, context);
    const quarter = members.size / 4;
    const best = row(members.points, order[0]); // g

    // Symmetric learning, (3) and (4): the poor quarter learns from the elite, rank for rank.
    for (let i = 0; i < quarter; i++) {
      learn(swarm, order[3 * quarter + i], order[i], best, bestPull, context);
    }

    // Position perturbation, (5) and (6): the middling quarter redraws a few variables around g.
    for (const particle of order.subarray(2 * quarter, 3 * quarter)) {
      const perturb = (j: number, x: number) => {
        const gap = variable(best, j, context) - x;
        const velocity = gap + context.kernels.normal() * Math.abs(gap);
        setVariable(row(velocities, particle), j, velocity, context);
        return x + velocity;
      };
      changeSome(row(members.points, particle), changeChance, perturb, context);
    }

    return { population: members, rows: order.slice(2 * quarter) };
  },
});
