/**
 * The ant lion optimiser. Mirjalili, Advances in Engineering Software 83, 2015, as its program behaves.
 *
 * Kept from it: a walk's window comes from the bounds themselves and not from their width, so the
 * method depends on where the origin is.
 * Departures: the roulette on 1/f is unsound unless every f is positive, and then uses N − rank;
 * and an iteration's ants sample among 512 exact walks instead of each drawing its own.
 */
import type { Context } from '../../core/context.js';
import { defineGenerational } from '../../parts/generations.js';
import { createOrder, ranked } from '../../parts/order.js';
import {
  createPopulation,
  feasibleValue,
  type Population,
  populationSizeOption,
  replaceWorst,
  row,
} from '../../parts/population.js';
import { createWheel, spin, type Wheel } from '../../parts/roulette.js';
import { beginWalks } from '../../parts/walks.js';

function wheelByRank(antlions: Population, order: Int32Array, context: Context): Wheel {
  const best = feasibleValue(antlions, order[0], context);
  const weight =
    best > 0 && best < Number.POSITIVE_INFINITY
      ? (rank: number) => best / feasibleValue(antlions, order[rank], context)
      : (rank: number) => order.length - rank;
  return createWheel(new Float64Array(order.length).map((_, rank) => weight(rank)));
}

export const alo = /* @__PURE__ */ defineGenerational({
  name: 'alo',
  summary: 'Ant lion optimiser',
  revision: 1,
  options: {
    populationSize: populationSizeOption({ about: 'Ants, and antlions, N', min: 2, default: 100 }),
  },

  start: ({ populationSize }, context) => ({
    members: createPopulation(populationSize, context), // the antlions
    ants: createPopulation(populationSize, context),
    order: createOrder(populationSize, context),
  }),

  step({ members, ants, order }, _settings, context, steps) {
    const byRank = ranked(order, members, context);
    const wheel = wheelByRank(members, byRank, context);
    const elite = row(members.points, byRank[0]);
    // The first antlions count as iteration 1.
    const ratio = beginWalks(steps + 2, ants.size, context);
    for (let i = 0; i < ants.size; i++) {
      const antlion = row(members.points, byRank[spin(wheel, context)]);
      context.kernels.walkAround(row(ants.points, i), antlion, elite, ratio, context.box.handle);
    }
    return { population: ants };
  },

  select: ({ members, ants }, _settings, context) => replaceWorst(members, ants, context),
});
