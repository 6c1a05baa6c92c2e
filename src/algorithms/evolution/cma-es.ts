/**
 * The covariance matrix adaptation evolution strategy, restarted with a growing population (Auger
 * and Hansen, CEC 2005). parts/strategy.ts has its updates and their sources.
 *
 * Departure: a point outside the box is evaluated at its mirror image inside.
 */
import { choiceOption, realOption } from '../../core/options.js';
import { populationSizeOption } from '../../parts/population.js';
import { FORMS, largestPopulation, usualPopulation } from '../../parts/strategy.js';
import { LARGE } from '../../parts/tasks/cover.js';
import { createDesk } from '../../parts/tasks/desk.js';
import { defineDirected } from '../../parts/tasks/director.js';
import { createEvolution, launch } from '../../parts/tasks/evolution.js';
import { allVariables, drawCentral, gather } from '../../parts/tasks/frame.js';

/** Runs start in this share of each range, around its middle. */
const STARTS = 0.8;

export const cmaEs = /* @__PURE__ */ defineDirected({
  name: 'cma-es',
  summary: 'Active CMA-ES with restarts, and its separable and limited-memory forms',
  revision: 1,
  options: {
    form: choiceOption({
      about: 'The covariance matrix',
      among: FORMS,
      default: {
        rule: 'full; past 300 variables, limited',
        of: ({ dimension }) => (dimension > LARGE ? 'limited' : 'full'),
      },
    }),
    populationSize: populationSizeOption({
      about: 'Points in a generation of the first run, λ',
      min: 4,
      default: { rule: '4 + ⌊3 ln variables⌋', of: ({ dimension }) => usualPopulation(dimension) },
    }),
    stepSize: realOption({
      about: "First step size, as a share of a variable's range, σ",
      min: 1e-12,
      max: 0.5,
      default: 0.2,
    }),
    growth: realOption({
      about: 'Factor on the population at each restart',
      min: 1,
      max: 10,
      default: 2,
    }),
  },

  start: (settings, context) => ({
    settings,
    desk: createDesk({ width: 1, smooth: false }, context),
    run: createEvolution(
      allVariables(context),
      { form: settings.form, slice: Number.POSITIVE_INFINITY },
      context,
    ),
    size: 0,
  }),

  choose(state, context) {
    const { desk, run, settings } = state;
    const { variables } = run.strategy;
    const hasStart = state.size === 0 && desk.bestValue < Number.POSITIVE_INFINITY;
    const mean = hasStart
      ? gather(desk.best, variables, context)
      : drawCentral(variables, STARTS, context);
    const grown = Math.min(state.size * settings.growth, largestPopulation(variables.length));
    state.size = Math.max(grown, settings.populationSize);
    launch(run, mean, settings.stepSize, Math.round(state.size), context);
    return run;
  },
});
