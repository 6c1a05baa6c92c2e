/**
 * SHADE with a population that shrinks linearly over the budget. Tanabe and Fukunaga, CEC 2014.
 *
 * Departure: the default size is capped. The paper's 18 for each variable was set at up to 100
 * variables, and would take memory in proportion to their square.
 */
import { realOption } from '../../core/options.js';
import { defineGenerational } from '../../parts/generations.js';
import { populationSizeOption } from '../../parts/population.js';
import { createShade, makeTrials, selectTrials, shrink } from '../../parts/success-history.js';

const LAST_SIZE = 4;
const HISTORY = 6; // H

export const lShade = /* @__PURE__ */ defineGenerational({
  name: 'l-shade',
  summary: 'Self-adapting differential evolution with a shrinking population',
  revision: 1,
  options: {
    populationSize: populationSizeOption({
      about: 'Members at first',
      min: LAST_SIZE,
      default: {
        rule: '18 × variables, up to 1,800; from 1,000 variables, 1.8 million / variables, down to 50',
        of: ({ dimension }) =>
          Math.min(18 * dimension, 1800, Math.max(50, Math.floor(1.8e6 / dimension))),
      },
    }),
    greed: realOption({
      about: 'Share of the best that guide a trial, p',
      min: 0,
      max: 1,
      default: 0.11,
    }),
    archiveRate: realOption({
      about: 'Archived points for each member',
      min: 0.25,
      max: 10,
      default: 2.6,
    }),
  },

  start: ({ populationSize, archiveRate }, context) => ({
    spent: populationSize,
    ...createShade(populationSize, Math.round(archiveRate * populationSize), HISTORY, context),
  }),

  step: (state, { greed }, context) => ({ population: makeTrials(state, () => greed, context) }),

  select(state, { populationSize, archiveRate }, context) {
    selectTrials(state, true, context);
    state.spent += state.members.size;
    const left = Math.max(1 - state.spent / context.budget, 0);
    const size = Math.round(LAST_SIZE + (populationSize - LAST_SIZE) * left);
    if (size < state.members.size) shrink(state, size, Math.round(archiveRate * size), context);
  },
});
