/**
 * Differential evolution with binomial crossover. Storn and Price, Journal of Global Optimization
 * 11, 1997. A mutant that leaves the box is clamped.
 */
import { choiceOption, realOption } from '../../core/options.js';
import { FEWEST_MEMBERS, makeMutant, STRATEGIES, scaleOption } from '../../parts/differential.js';
import { defineGenerational } from '../../parts/generations.js';
import {
  bestMember,
  createPopulation,
  keepBetter,
  populationSizeOption,
  row,
} from '../../parts/population.js';

export const de = /* @__PURE__ */ defineGenerational({
  name: 'de',
  summary: 'Differential evolution',
  revision: 1,
  options: {
    populationSize: populationSizeOption({
      about: 'Members, N',
      min: FEWEST_MEMBERS,
      default: 100,
    }),
    strategy: choiceOption({ about: 'The mutant', among: STRATEGIES, default: 'rand/1' }),
    scale: scaleOption,
    crossoverRate: realOption({
      about: 'Chance that a variable comes from the mutant, CR',
      min: 0,
      max: 1,
      default: 0.9,
    }),
  },

  start: ({ populationSize }, context) => ({
    members: createPopulation(populationSize, context),
    trials: createPopulation(populationSize, context),
  }),

  step({ members, trials }, { strategy, scale, crossoverRate }, context) {
    const best = row(members.points, bestMember(members, context));
    for (let i = 0; i < members.size; i++) {
      const trial = row(trials.points, i);
      makeMutant(trial, members, i, best, strategy, scale, context);
      context.kernels.crossover(trial, row(members.points, i), crossoverRate, context.box.handle);
    }
    return { population: trials };
  },

  select: ({ members, trials }, _settings, context) =>
    keepBetter(members, trials, { onTies: true }, context),
});
