/**
 * MOEA/D with differential evolution. Li and Zhang, IEEE Trans. Evolutionary Computation 13(2), 2009.
 *
 * As in the paper, objectives are not scaled, so give them like ranges. Departures: a child that
 * leaves the box is clamped, and less violation beats a lower cost.
 */
import type { Context } from '../../core/context.js';
import { LIMITS } from '../../core/limits.js';
import { integerOption, realOption } from '../../core/options.js';
import { compare } from '../../core/outcome.js';
import { scaleOption } from '../../parts/differential.js';
import { directions } from '../../parts/directions.js';
import { defineGenerational } from '../../parts/generations.js';
import { mutationIndexOption } from '../../parts/genetic.js';
import {
  copyMember,
  createPopulation,
  objectiveOf,
  type Population,
  row,
} from '../../parts/population.js';
import { distinctPair } from '../../parts/sparse.js';

/** Stands in for a weight of zero, so that every objective counts. */
const LEAST_WEIGHT = 1e-6;

interface State {
  /** One for each weight vector. */
  readonly members: Population;
  readonly child: Population;
  readonly weights: number[][];
  readonly neighbourhoods: Int32Array[];
  readonly everyone: Int32Array;
  readonly ideal: number[];
  /** The member whose neighbours bred the child; −1 if everyone did. */
  source: number;
}

function neighbourhoods(weights: number[][], size: number): Int32Array[] {
  return weights.map((own) => {
    const distances = weights.map((other) =>
      other.reduce((sum, w, m) => sum + (w - own[m]) * (w - own[m]), 0),
    );
    return Int32Array.from(weights.keys())
      .sort((a, b) => distances[a] - distances[b] || a - b)
      .slice(0, size);
  });
}

function updateIdeal({ ideal }: State, points: Population, context: Context): void {
  for (let i = 0; i < points.size; i++) {
    for (let m = 0; m < ideal.length; m++)
      ideal[m] = Math.min(ideal[m], objectiveOf(points, i, m, context));
  }
}

/** The Tchebycheff cost, under `weights`, of the values from `numbers[first]` on. */
function cost(numbers: Float64Array, first: number, weights: number[], ideal: number[]): number {
  let most = 0;
  for (let m = 0; m < ideal.length; m++) {
    most = Math.max(most, (weights[m] || LEAST_WEIGHT) * (numbers[first + m] - ideal[m]));
  }
  return most;
}

/** Goes through `pool` in random order, and lets `child` replace up to `most` members that it beats. */
function replace(
  state: State,
  child: Population,
  pool: Int32Array,
  most: number,
  context: Context,
): void {
  const { members, weights, ideal } = state;
  const { below } = context.kernels;
  const { f64 } = context.memory;
  const own = child.scores.start >>> 3;
  updateIdeal(state, child, context);
  for (let left = pool.length, replaced = 0; left > 0 && replaced < most; left--) {
    const drawn = below(left);
    const member = pool[drawn];
    pool[drawn] = pool[left - 1];
    pool[left - 1] = member;
    const rival = row(members.scores, member) >>> 3;
    const order = compare(
      f64[own],
      cost(f64, own + 1, weights[member], ideal),
      f64[rival],
      cost(f64, rival + 1, weights[member], ideal),
    );
    if (order >= 0) continue;
    copyMember(members, member, child, 0, context);
    replaced++;
  }
}

const poolOf = ({ neighbourhoods, everyone, source }: State) =>
  source < 0 ? everyone : neighbourhoods[source];

export const moead = /* @__PURE__ */ defineGenerational({
  name: 'moead',
  summary: 'Decomposition into weighted subproblems, with differential evolution',
  revision: 1,
  objectives: [2, LIMITS.objectives],
  options: {
    populationSize: integerOption({
      about: 'The most weight vectors, N',
      min: 2,
      max: 2000,
      default: 100,
    }),
    neighbours: integerOption({ about: 'Size of a neighbourhood, T', min: 2, default: 20 }),
    localChance: realOption({
      about: 'Chance that parents are neighbours, δ',
      min: 0,
      max: 1,
      default: 0.9,
    }),
    replacements: integerOption({
      about: 'The most members that a child replaces, nᵣ',
      min: 1,
      default: 2,
    }),
    scale: scaleOption,
    mutationIndex: mutationIndexOption,
  },

  start({ populationSize, neighbours }, context): State {
    const weights = directions(context.objectives, populationSize);
    return {
      members: createPopulation(weights.length, context),
      child: createPopulation(1, context),
      weights,
      neighbourhoods: neighbourhoods(weights, neighbours),
      everyone: Int32Array.from(weights.keys()),
      ideal: new Array(context.objectives).fill(Number.POSITIVE_INFINITY),
      source: -1,
    };
  },

  begin: (state, _settings, context) => updateIdeal(state, state.members, context),

  step(state, { localChance, scale, mutationIndex }, context, steps) {
    const { members, child } = state;
    const { kernels, box } = context;
    const member = steps % members.size;
    state.source = kernels.uniform() < localChance ? member : -1;
    const pool = poolOf(state);
    const [a, b] = distinctPair(pool.length, context).map((i) => row(members.points, pool[i]));
    const x = row(members.points, member);
    kernels.differential(child.points.start, x, a, b, x, x, scale, box.handle);
    kernels.mutate(child.points.start, mutationIndex, box.handle);
    return { population: child };
  },

  select: (state, { replacements }, context) =>
    replace(state, state.child, poolOf(state), replacements, context),

  admit: (state, arrival, { replacements }, context) =>
    replace(state, arrival, state.everyone, replacements, context),
});
