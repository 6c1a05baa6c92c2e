// The scheme that NSGA-II, NSGA-III and SMS-EMOA share. They differ in who mates and who survives.
import type { Context } from '../core/context.js';
import { integerOption, realOption } from '../core/options.js';
import type { Generational } from './generations.js';
import { type Pool, survive, type Thinning } from './pool.js';
import { copyMember } from './population.js';

export interface GeneticSettings {
  readonly crossoverChance: number;
  readonly crossoverIndex: number;
  readonly mutationIndex: number;
}

export const mutationIndexOption = /* @__PURE__ */ integerOption({
  about: 'How near a mutation stays, η',
  min: 0,
  max: 1000,
  default: 20,
});

export function geneticOptions(chance: number, index: number) {
  return {
    crossoverChance: realOption({
      about: 'Chance that two parents cross',
      min: 0,
      max: 1,
      default: chance,
    }),
    crossoverIndex: integerOption({
      about: 'How near children stay to their parents, η',
      min: 0,
      max: 1000,
      default: index,
    }),
    mutationIndex: mutationIndexOption,
  };
}

/** Picks a parent. */
export type Mating = (pool: Pool, context: Context) => number;

export const anyMember: Mating = ({ members }, { kernels }) => kernels.below(members.size);

/** The better of two random members: by rank, and then by merit. */
export const tournament: Mating = (
  { members, ranks, merits },
  { kernels, memory: { i32, f64 } },
) => {
  const a = kernels.below(members.size);
  const b = kernels.below(members.size);
  const lead = i32[(ranks >>> 2) + b] - i32[(ranks >>> 2) + a];
  return lead > 0 || (lead === 0 && f64[(merits >>> 3) + a] <= f64[(merits >>> 3) + b]) ? a : b;
};

/** The steps of a method that breeds by crossover and mutation, and keeps its best fronts. */
export function geneticSteps<State extends Pool>(
  mating: Mating,
  thinning: (state: State, context: Context) => Thinning,
): Pick<Generational<GeneticSettings, State>, 'begin' | 'step' | 'select' | 'admit'> {
  const keep = (state: State, children: number, context: Context) =>
    survive(state, children, thinning(state, context), context);
  return {
    begin: (state, _settings, context) => keep(state, 0, context),

    step(state, { crossoverChance, crossoverIndex, mutationIndex }, context) {
      const { members, children, order } = state;
      const { kernels, memory, box } = context;
      // The order is free between survivals, and holds the parents: one more if the count is odd.
      for (let i = 0; i < children.size + (children.size % 2); i++) {
        memory.i32[(order >>> 2) + i] = mating(state, context);
      }
      kernels.breed(
        children.points.start,
        children.size,
        members.points.start,
        order,
        crossoverChance,
        crossoverIndex,
        mutationIndex,
        box.handle,
      );
      return { population: children };
    },

    select: (state, _settings, context) => keep(state, state.children.size, context),

    admit(state, arrival, _settings, context) {
      copyMember(state.children, 0, arrival, 0, context);
      keep(state, 1, context);
    },
  };
}
