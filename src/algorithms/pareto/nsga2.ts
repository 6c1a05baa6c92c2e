/**
 * NSGA-II. Deb, Pratap, Agarwal and Meyarivan, IEEE Trans. Evolutionary Computation 6(2), 2002.
 * Departure: a child that would be a plain copy of its parent has one variable mutated.
 */
import { LIMITS } from '../../core/limits.js';
import { defineGenerational } from '../../parts/generations.js';
import {
  type GeneticSettings,
  geneticOptions,
  geneticSteps,
  tournament,
} from '../../parts/genetic.js';
import { byCrowding, createPool, type Pool } from '../../parts/pool.js';
import { populationSizeOption } from '../../parts/population.js';

export const nsga2 = /* @__PURE__ */ defineGenerational<
  GeneticSettings & { populationSize: number },
  Pool
>({
  name: 'nsga2',
  summary: 'Genetic algorithm that keeps the best fronts, and thins by crowding',
  revision: 1,
  objectives: [2, LIMITS.objectives],
  options: {
    populationSize: populationSizeOption({ about: 'Members, N', min: 2, default: 100 }),
    ...geneticOptions(0.9, 15),
  },
  start: ({ populationSize }, context) => createPool(populationSize, populationSize, context),
  ...geneticSteps(tournament, byCrowding),
});
