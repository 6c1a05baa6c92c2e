// Runs the product's own swarms on a surrogate, where evaluations are free.
import type { Algorithm, Population, Rows } from '../../core/algorithm.js';
import { type Context, createBox } from '../../core/context.js';
import { settle } from '../../core/options.js';
import { failedOutcome } from '../../core/outcome.js';
import type { GenerationalState } from '../../parts/generations.js';
import { createOrder, ranked } from '../../parts/order.js';
import { row } from '../../parts/population.js';
import { type Archive, isNew, newPointNear, snap } from '../../parts/surrogates/archive.js';
import { pso } from '../swarm/pso.js';
import { slPso } from '../swarm/sl-pso.js';

/** What a swarm minimises, inside bounds in the unit cube. */
export interface Landscape {
  readonly lower?: Float64Array;
  readonly upper?: Float64Array;
  heights(points: Rows, count: number): Float64Array;
}

export interface Flight {
  readonly generations: number;
  /** At that share of the flight. */
  inertia(progress: number): number;
  readonly pull: number;
  /** The fastest first velocity, as a share of the range. */
  readonly launch: number;
}

/** The study's context, but for one objective inside bounds in the unit cube. */
export function unitContext(context: Context, bounds: Omit<Landscape, 'heights'> = {}): Context {
  const { dimension, memory } = context;
  const { lower = new Float64Array(dimension), upper = new Float64Array(dimension).fill(1) } =
    bounds;
  return { ...context, box: createBox({ lower, upper, kinds: new Uint8Array(dimension) }, memory) };
}

/** Gives one generation its heights. */
function advance<Settings, State>(
  swarm: Algorithm<Settings, GenerationalState<Settings, State>>,
  state: GenerationalState<Settings, State>,
  landscape: Landscape,
  context: Context,
): void {
  const proposals = swarm.propose(state, Number.POSITIVE_INFINITY, context);
  const heights = landscape.heights(state.population.points, state.population.size);
  const outcome = { ...failedOutcome(1), violation: 0 };
  for (const { id } of proposals) {
    outcome.values[0] = heights[id];
    swarm.observe(state, id, outcome, context);
  }
}

/** The best member that is not as good as tried, or failing that a point near the archive's best. */
function bestNewMember(members: Population, archive: Archive, context: Context): Float64Array {
  const { memory, dimension } = context;
  for (const i of ranked(createOrder(members.size, context), members, context)) {
    const point = snap(memory.numbers(row(members.points, i), dimension).slice(), context);
    if (isNew(archive, point, 1e-6 * Math.sqrt(dimension), context)) return point;
  }
  return newPointNear(archive, archive.points[archive.best], 0.01, context);
}

/** The lowest new point that a fresh PSO of 50 particles finds. */
export function searchByPso(
  landscape: Landscape,
  flight: Flight,
  archive: Archive,
  context: Context,
): Float64Array {
  const { generations, pull, launch } = flight;
  const { kernels, memory } = context;
  return memory.briefly(() => {
    const inner = unitContext(context, landscape);
    const settings = {
      populationSize: 50,
      inertia: 0,
      ownPull: pull,
      bestPull: pull,
      speedLimit: 0.5,
    };
    const state = pso.start(settings, inner);
    const { members, velocities } = state.method;
    const upper = inner.box.upper.map((top, j) => launch * (top - inner.box.lower[j]));
    const speeds = unitContext(context, { lower: upper.map((top) => -top), upper }).box;
    for (let i = 0; i < members.size; i++) kernels.sampleUniform(row(velocities, i), speeds.handle);
    for (let generation = 0; generation <= generations; generation++) {
      settings.inertia = flight.inertia(generation / generations);
      advance(pso, state, landscape, inner);
    }
    return bestNewMember(members, archive, context);
  });
}

/** The lowest new point that a fresh SL-PSO finds. */
export function searchBySlPso(
  landscape: Landscape,
  generations: number,
  archive: Archive,
  context: Context,
): Float64Array {
  return context.memory.briefly(() => {
    const inner = unitContext(context, landscape);
    const state = slPso.start(settle(slPso.name, slPso.options, {}, inner), inner);
    for (let generation = 0; generation <= generations; generation++)
      advance(slPso, state, landscape, inner);
    return bestNewMember(state.method.members, archive, context);
  });
}
