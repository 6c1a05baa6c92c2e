/**
 * Ant colony optimisation for continuous domains, ACO-R. Socha and Dorigo, European Journal of
 * Operational Research 185(3), 2008.
 *
 * NPSO's paper says only "ant colony optimisation"; this is the usual continuous form.
 * Departures: q is 0.1, since the authors' 1e-4 for unimodal functions always picks the best
 * member; and their rotation of the axes is left out, since it needs an archive of D points.
 */
import { realOption } from '../../core/options.js';
import { defineGenerational } from '../../parts/generations.js';
import { createOrder, entryAt, sortByRank } from '../../parts/order.js';
import {
  createPopulation,
  populationSizeOption,
  replaceWorst,
  row,
} from '../../parts/population.js';
import { createWheel, spin } from '../../parts/roulette.js';

export const aco = /* @__PURE__ */ defineGenerational({
  name: 'aco',
  summary: 'Ant colony optimisation for continuous domains, ACO-R',
  revision: 1,
  options: {
    populationSize: populationSizeOption({
      about: 'Points in the archive, k',
      min: 2,
      default: 50,
    }),
    ants: populationSizeOption({ about: 'New points in a generation, m', min: 1, default: 2 }),
    locality: realOption({
      about: 'Width of the choice among ranks, q',
      min: 1e-9,
      max: 100,
      default: 0.1,
    }),
    spread: realOption({ about: "Scale of an ant's step, ξ", min: 1e-9, max: 10, default: 0.85 }),
  },

  start({ populationSize, ants, locality }, context) {
    const weights = Array.from({ length: populationSize }, (_, rank) => {
      const distance = rank / (locality * populationSize);
      return context.kernels.exp((-distance * distance) / 2);
    });
    return {
      members: createPopulation(populationSize, context),
      ants: createPopulation(ants, context),
      order: createOrder(populationSize, context),
      ranks: createWheel(weights),
    };
  },

  step({ members, ants, order, ranks }, { spread }, context) {
    const { kernels, box } = context;
    sortByRank(order, members, context);
    for (let ant = 0; ant < ants.size; ant++) {
      const guide = row(members.points, entryAt(order, spin(ranks, context), context));
      const x = row(ants.points, ant);
      // σ = ξ · Σ |member − guide| / (k − 1); x ← clamp(guide + zσ)
      kernels.totalDistance(x, members.points.start, guide, members.size, box.rowBytes);
      kernels.sampleNormal(x, guide, x, spread / (members.size - 1), box.handle);
    }
    return { population: ants };
  },

  select: ({ members, ants }, _settings, context) => replaceWorst(members, ants, context),
});
