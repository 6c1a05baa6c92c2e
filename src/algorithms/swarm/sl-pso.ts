/**
 * Social learning particle swarm. Cheng and Jin, Information Sciences 291, 2015.
 *
 * Particles that would leave the box stop on its bound.
 */
import type { Context, Handle } from '../../core/context.js';
import { realOption } from '../../core/options.js';
import { defineGenerational } from '../../parts/generations.js';
import { type CentredSwarm, centreOnMean, createCentredSwarm } from '../../parts/learning.js';
import { ranked } from '../../parts/order.js';
import { createRows, populationSizeOption, row } from '../../parts/population.js';

export interface SocialSwarm extends CentredSwarm {
  /** For each variable, the position of its own demonstrator. */
  readonly example: Handle;
}

export function createSocialSwarm(size: number, context: Context): SocialSwarm {
  return { example: createRows(1, context).start, ...createCentredSwarm(size, context) };
}

/** Moves the particles that learn in this generation, and gives their numbers. */
export function learnSocially(
  swarm: SocialSwarm,
  centrePull: number,
  context: Context,
): Int32Array {
  const { kernels, box, dimension } = context;
  const { members, velocities, centre, example } = swarm;
  const { size, points } = members;
  centreOnMean(swarm, context);
  const order = ranked(swarm.order, members, context);
  const reluctance = kernels.log(Math.ceil(dimension / 100)) / 2;
  const learners: number[] = [];
  // From the worst up, so that each learns from particles that have not moved yet.
  for (let rank = size - 1; rank > 0; rank--) {
    if (reluctance > 0 && kernels.uniform() >= kernels.pow((rank + 1) / size, reluctance)) continue;
    const i = order[rank];
    kernels.mixRows(example, points.start, swarm.order.handle, rank, box.handle);
    kernels.learn(row(points, i), row(velocities, i), example, centre, centrePull, box.handle);
    learners.push(i);
  }
  return Int32Array.from(learners);
}

export const slPso = /* @__PURE__ */ defineGenerational({
  name: 'sl-pso',
  summary: 'Social learning particle swarm',
  revision: 1,
  options: {
    populationSize: populationSizeOption({
      about: 'Particles, m',
      min: 2,
      default: {
        rule: '100 + variables/10',
        of: ({ dimension }) => 100 + Math.floor(dimension / 10),
      },
    }),
    centrePull: realOption({
      about: "Pull towards the swarm's centre, ε",
      min: 0,
      max: 100,
      default: { rule: 'variables/10,000', of: ({ dimension }) => dimension / 10_000 },
    }),
  },

  start: ({ populationSize }, context) => createSocialSwarm(populationSize, context),

  step: (swarm, { centrePull }, context) => ({
    population: swarm.members,
    rows: learnSocially(swarm, centrePull, context),
  }),
});
