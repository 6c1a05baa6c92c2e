import { type AlgorithmChoice, choiceOf } from '../algorithms/plan.js';
import { wholeNumber } from '../core/checks.js';
import { invalid, isList } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { type Bounds, boundsOf } from '../space/box.js';
import { Space } from '../space/space.js';
import type { Controls, Direction, SearchOptions } from './types.js';

export const CONTROL_KEYS = ['timeLimit', 'signal', 'onProgress'];
export const SEARCH_KEYS = [
  'space',
  'budget',
  'algorithm',
  'seed',
  'start',
  'target',
  'objectives',
  'frontSize',
  ...CONTROL_KEYS,
];

/** The checked options that decide a run's course. Plain data that a snapshot holds. */
export interface Definition {
  readonly bounds: Bounds;
  readonly direction: Direction;
  readonly objectives: number;
  readonly frontSize: number;
  /** The budget that the method was chosen and set up for. */
  readonly budget: number;
  readonly batched: boolean;
  readonly algorithm: AlgorithmChoice;
  readonly seed: number;
  readonly start: readonly Float64Array[];
  readonly target: number | undefined;
}

export function checkTarget(target: unknown, objectives: number): number | undefined {
  if (target !== undefined && objectives > 1) {
    throw invalid('target', target, 'several objectives have no one best value. Leave it out.');
  }
  if (target === undefined || (typeof target === 'number' && !Number.isNaN(target))) return target;
  throw invalid('target', target, 'it must be a number: the value that is good enough.');
}

function checkStart(start: unknown, bounds: Bounds): Float64Array[] {
  if (start === undefined) return [];
  if (!isList(start) || typeof start[0] === 'number') {
    throw invalid(
      'start',
      start,
      'it must be a list of points. For one point x, write start: [x].',
    );
  }
  const space = new Space(bounds);
  return Array.from(start, (x, i) => space.check(`start[${i}]`, x, 'invalid-option'));
}

export function define(
  options: Omit<SearchOptions<number>, keyof Controls>,
  direction: Direction,
  batched = false,
): Definition {
  const bounds = boundsOf(options.space);
  const objectives = wholeNumber('objectives', options.objectives ?? 1, 1, LIMITS.objectives);
  if (objectives === 1 && options.frontSize !== undefined) {
    throw invalid(
      'frontSize',
      options.frontSize,
      'one objective has no front. Set objectives, or leave it out.',
    );
  }
  return {
    bounds,
    direction,
    objectives,
    frontSize: wholeNumber('frontSize', options.frontSize ?? 100, 1, LIMITS.frontSize),
    budget: wholeNumber('budget', options.budget, 1),
    batched,
    algorithm: choiceOf(options.algorithm),
    seed:
      options.seed === undefined
        ? crypto.getRandomValues(new Uint32Array(1))[0]
        : wholeNumber('seed', options.seed, 0),
    start: checkStart(options.start, bounds),
    target: checkTarget(options.target, objectives),
  };
}
