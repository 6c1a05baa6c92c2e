// One run of an evolution strategy, which can pause between generations, and when to end it.
import type { Context } from '../../core/context.js';
import {
  adapt,
  createStrategy,
  type Form,
  place,
  ranked,
  restart,
  type Strategy,
  sample,
} from '../strategy.js';
import { type Desk, noiseAt, type Task } from './desk.js';

/** An impatient run ends when its values vary by less than this share of its distance from the best. */
const HOPELESS = 0.03;
/** It also ends when they vary by less than this share of what they did at first. */
const SETTLED = 1e-14;

/** What some generations in a row came to. */
interface Spell {
  generations: number;
  /** The lowest and highest of their best values, and the sum of their medians. */
  lowest: number;
  highest: number;
  medians: number;
}

export interface Evolution {
  readonly kind: 'evolution';
  readonly strategy: Strategy;
  /** A slice ends with the first generation past this many evaluations. */
  readonly slice: number;
  readonly impatient: boolean;
  sliceEnd: number | undefined;
  running: boolean;
  spell: Spell;
  /** The lowest mean of a spell's medians, and the generation that it ended. */
  record: number;
  recordAt: number;
  /** The gap from the best value to the median: in the first generation, and in the latest. */
  firstRange: number;
  range: number;
  /** The latest generation's best value. */
  latest: number;
}

const emptySpell = (): Spell => ({
  generations: 0,
  lowest: Number.POSITIVE_INFINITY,
  highest: Number.NEGATIVE_INFINITY,
  medians: 0,
});

export function createEvolution(
  variables: Int32Array,
  { form, slice, impatient = false }: { form: Form; slice: number; impatient?: boolean },
  context: Context,
): Evolution {
  return {
    kind: 'evolution',
    strategy: createStrategy(variables, form, context),
    slice,
    impatient,
    sliceEnd: undefined,
    running: false,
    spell: emptySpell(),
    record: 0,
    recordAt: 0,
    firstRange: 0,
    range: 0,
    latest: 0,
  };
}

export function launch(
  state: Evolution,
  mean: Float64Array,
  stepSize: number,
  populationSize: number,
  context: Context,
): void {
  restart(state.strategy, mean, stepSize, populationSize, context);
  state.running = true;
  forgetValues(state);
}

/** For when earlier values say nothing of later ones. */
export function forgetValues(state: Evolution): void {
  state.spell = emptySpell();
  state.record = Number.POSITIVE_INFINITY;
  state.recordAt = state.strategy.generation;
}

/** For when other variables have changed every value by `change`. */
export function shiftValues(state: Evolution, change: number): void {
  if (!Number.isFinite(change)) return;
  state.record += change;
  state.spell.lowest += change;
  state.spell.highest += change;
  state.spell.medians += change * state.spell.generations;
}

function isSpent(state: Evolution, desk: Desk): boolean {
  const { spell, strategy, impatient } = state;
  const { generation, variables, rates } = strategy;
  const length = (10 + (30 * variables.length) / rates.weights.length) / (impatient ? 3 : 1);
  if (spell.generations < length) return false;
  state.spell = emptySpell();
  if (spell.medians / spell.generations < state.record) {
    state.record = spell.medians / spell.generations;
    state.recordAt = generation;
  }
  const range = Math.max(spell.highest - spell.lowest, state.range);
  const flat = 8 * noiseAt({ level: 0, at: 0, random: false }, spell.lowest);
  const settled = impatient
    ? Math.max(HOPELESS * (spell.lowest - desk.bestValue), SETTLED * state.firstRange)
    : 0;
  const stalled = generation - state.recordAt > Math.max(60 + 2 * length, 0.2 * generation);
  return stalled || !(range > Math.max(flat, settled || 0));
}

function record(state: Evolution, desk: Desk, context: Context): void {
  const { strategy, spell } = state;
  const [best, middle] = [0, strategy.rates.parents].map((rank) => ranked(strategy, rank, context));
  const scores = desk.excesses[best] > 0 ? desk.excesses : desk.values;
  state.latest = scores[best];
  state.range = Math.abs(scores[middle] - scores[best]);
  if (strategy.generation === 1) state.firstRange = Number.isFinite(state.range) ? state.range : 0;
  spell.generations++;
  spell.lowest = Math.min(spell.lowest, scores[best]);
  spell.highest = Math.max(spell.highest, scores[best]);
  spell.medians += Number.isFinite(scores[middle]) ? scores[middle] : scores[best];
  const isSound = strategy.sound && strategy.stepSize > 1e-140 && strategy.stepSize < 1e100;
  state.running = isSound && !isSpent(state, desk);
}

export const evolution: Task<Evolution> = {
  next(state, desk, context) {
    if (state.sliceEnd === undefined) state.sliceEnd = desk.spent + state.slice;
    else {
      adapt(state.strategy, desk.excesses, desk.values, context);
      record(state, desk, context);
    }
    if (state.running && desk.spent < state.sliceEnd) return sample(state.strategy, context);
    state.sliceEnd = undefined;
    return 0;
  },

  write: (state, k, point, context) => place(state.strategy, k, point, context),
};
