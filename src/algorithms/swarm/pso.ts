/**
 * Global-best particle swarm, with the constriction values of Clerc and Kennedy, IEEE Trans.
 * Evolutionary Computation 6(1), 2002.
 *
 * NPSO's paper does not say which PSO it ran. This is the textbook one; the swarm's size, the
 * speed limit and stopping at the bounds are our choices.
 */
import { realOption } from '../../core/options.js';
import { defineGenerational } from '../../parts/generations.js';
import {
  bestMember,
  createPopulation,
  createRows,
  keepBetter,
  populationSizeOption,
  row,
} from '../../parts/population.js';

const pull = (about: string) => realOption({ about, min: 0, max: 10, default: 1.49618 });

export const pso = /* @__PURE__ */ defineGenerational({
  name: 'pso',
  summary: 'Classic global-best particle swarm',
  revision: 1,
  options: {
    populationSize: populationSizeOption({ about: 'Particles, N', min: 2, default: 100 }),
    inertia: realOption({ about: 'Share of velocity kept, ω', min: 0, max: 2, default: 0.7298 }),
    ownPull: pull("Pull towards a particle's own best, c₁"),
    bestPull: pull("Pull towards the swarm's best, c₂"),
    speedLimit: realOption({
      about: "Longest step, as a share of a variable's range",
      min: 1e-9,
      max: 1,
      default: 0.2,
    }),
  },

  start: ({ populationSize }, context) => ({
    members: createPopulation(populationSize, context), // each particle's best, p
    particles: createPopulation(populationSize, context), // x
    velocities: createRows(populationSize, context),
  }),

  step({ members, particles, velocities }, settings, context, steps) {
    const { inertia, ownPull, bestPull, speedLimit } = settings;
    const { kernels, box } = context;
    const best = row(members.points, bestMember(members, context)); // g
    for (let i = 0; i < members.size; i++) {
      const x = row(particles.points, i);
      const own = row(members.points, i);
      if (steps === 0) kernels.copy(x, own, box.rowBytes);
      kernels.fly(
        x,
        row(velocities, i),
        own,
        best,
        inertia,
        ownPull,
        bestPull,
        speedLimit,
        box.handle,
      );
    }
    return { population: particles };
  },

  select: ({ members, particles }, _settings, context) =>
    keepBetter(members, particles, { onTies: false }, context),
});
