import { isCustom } from '../algorithms/custom.js';
import { type AlgorithmChoice, choiceOf } from '../algorithms/plan.js';
import type { Algorithm } from '../core/algorithm.js';
import { flag, wholeNumber } from '../core/checks.js';
import { invalid, isList } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { type Layout, layoutOf } from '../space/layout.js';
import { Space } from '../space/space.js';
import { type Goals, goalsOf } from './goals.js';
import type { Direction } from './types.js';

export const CONTROL_KEYS = ['timeLimit', 'signal', 'onProgress'] as const;
const DEFINING_KEYS = [
  'space',
  'budget',
  'algorithm',
  'seed',
  'start',
  'target',
  'objectives',
  'constraints',
  'where',
  'noisy',
  'parallel',
  'frontSize',
] as const;
export const SEARCH_KEYS = [...DEFINING_KEYS, 'store', ...CONTROL_KEYS];

export type GivenOptions = { readonly [Key in (typeof DEFINING_KEYS)[number]]?: unknown };

/** The checked options that decide a run's course. Plain data that is stored with it. */
export interface Definition {
  readonly layout: Layout;
  readonly goals: Goals;
  readonly frontSize: number;
  /** The budget that the method was chosen and set up for. */
  readonly budget: number;
  readonly batched: boolean;
  readonly parallel: number;
  readonly noisy: boolean;
  /** Whether every proposal is evaluated and counted, repeats too, as in a paper. */
  readonly benchmark: boolean;
  /** The text of the `where` rule, to tell when it has changed. */
  readonly where: string | undefined;
  readonly algorithm: AlgorithmChoice;
  readonly seed: number;
  readonly start: readonly Float64Array[];
  readonly target: number | undefined;
}

/** The options that are code, which cannot be stored. */
export interface Hooks {
  readonly where?: (point: unknown) => unknown;
  readonly method?: Algorithm;
}

export function hooksOf({ where, algorithm }: GivenOptions): Hooks {
  if (where !== undefined && typeof where !== 'function') {
    throw invalid('where', where, 'it must be a function that says whether a point is allowed.');
  }
  return { where: where as Hooks['where'], method: isCustom(algorithm) ? algorithm : undefined };
}

export function checkTarget(target: unknown, { signs }: Goals): number | undefined {
  if (target !== undefined && signs.length > 1) {
    throw invalid('target', target, 'several objectives have no one best value. Leave it out.');
  }
  if (target === undefined || (typeof target === 'number' && !Number.isNaN(target))) return target;
  throw invalid('target', target, 'it must be a number: the value that is good enough.');
}

function checkStart(start: unknown, layout: Layout, { where }: Hooks): Float64Array[] {
  if (start === undefined) return [];
  if (!isList(start) || typeof start[0] === 'number') {
    const problem = 'it must be a list of points. For one point x, write start: [x].';
    throw invalid('start', start, problem);
  }
  const space = new Space(layout);
  return Array.from(start, (point, i) => {
    const x = space.check(`start[${i}]`, point, 'invalid-option');
    if (!where || where(space.present(x))) return x;
    throw invalid(`start[${i}]`, point, 'it breaks the where rule. Change it, or leave it out.');
  });
}

export function define(
  options: GivenOptions,
  direction: Direction | undefined,
  { batched = false, benchmark = false } = {},
): Definition {
  const layout = layoutOf(options.space);
  const goals = goalsOf(options.objectives, options.constraints, direction);
  const hooks = hooksOf(options);
  if (goals.signs.length === 1 && options.frontSize !== undefined) {
    const problem = 'one objective has no front. Set objectives, or leave it out.';
    throw invalid('frontSize', options.frontSize, problem);
  }
  return {
    layout,
    goals,
    frontSize: wholeNumber('frontSize', options.frontSize ?? 100, 1, LIMITS.frontSize),
    budget: wholeNumber('budget', options.budget, 1),
    batched,
    parallel: wholeNumber('parallel', options.parallel ?? 1, 1, LIMITS.parallel),
    noisy: flag('noisy', options.noisy ?? false),
    benchmark,
    where: hooks.where?.toString(),
    algorithm: hooks.method ? { name: hooks.method.name } : choiceOf(options.algorithm),
    seed:
      options.seed === undefined
        ? crypto.getRandomValues(new Uint32Array(1))[0]
        : wholeNumber('seed', options.seed, 0),
    start: checkStart(options.start, layout, hooks),
    target: checkTarget(options.target, goals),
  };
}
