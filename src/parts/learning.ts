// What the competitive swarms share: particles that learn from better ones, not from their past.
import type { Context, Handle } from '../core/context.js';
import { realOption } from '../core/options.js';
import { createOrder, type Order } from './order.js';
import {
  createPopulation,
  createRows,
  type Population,
  populationSizeOption,
  type Rows,
  row,
  weightedCentre,
} from './population.js';

export interface Swarm {
  readonly members: Population; // X
  readonly velocities: Rows; // V
  readonly order: Order;
}

export function createSwarm(size: number, context: Context): Swarm {
  return {
    members: createPopulation(size, context),
    velocities: createRows(size, context),
    order: createOrder(size, context),
  };
}

export interface CentredSwarm extends Swarm {
  readonly centre: Handle; // x̄
}

export function createCentredSwarm(size: number, context: Context): CentredSwarm {
  return { centre: createRows(1, context).start, ...createSwarm(size, context) };
}

/** Puts the centre at the mean of the particles. */
export function centreOnMean({ members, centre }: CentredSwarm, context: Context): void {
  weightedCentre(centre, members, new Float64Array(members.size).fill(1 / members.size), context);
}

/** v ← r₁v + r₂(teacher − x) + pull·r₃(guide − x); x ← clamp(x + v) */
export function learn(
  { members: { points }, velocities }: Swarm,
  learner: number,
  teacher: number,
  guide: Handle,
  pull: number,
  { kernels, box }: Context,
): void {
  const x = row(points, learner);
  kernels.learn(x, row(velocities, learner), row(points, teacher), guide, pull, box.handle);
}

/** From the program of CSO's authors. The pulls are those for non-separable functions. */
const BY_DIMENSION = [
  { below: 500, size: 100, pull: 0 },
  { below: 1000, size: 250, pull: 0.05 },
  { below: 2000, size: 500, pull: 0.1 },
  { below: 5000, size: 1000, pull: 0.2 },
  { below: Number.POSITIVE_INFINITY, size: 1500, pull: 0.2 },
];

export function competitiveDefaults(dimension: number): { size: number; pull: number } {
  return BY_DIMENSION[BY_DIMENSION.findIndex(({ below }) => dimension < below)];
}

export const competitiveOptions = {
  populationSize: populationSizeOption({
    about: 'Particles, N; an even number',
    min: 2,
    multiple: { of: 2, because: 'particles learn in pairs' },
    default: {
      rule: '100; from 500, 1,000, 2,000 and 5,000 variables: 250, 500, 1,000, 1,500',
      of: ({ dimension }) => competitiveDefaults(dimension).size,
    },
  }),
  centrePull: realOption({
    about: "Pull towards the swarm's centre, φ",
    min: 0,
    max: 10,
    default: {
      rule: '0; from 500, 1,000 and 2,000 variables: 0.05, 0.1, 0.2',
      of: ({ dimension }) => competitiveDefaults(dimension).pull,
    },
  }),
};
