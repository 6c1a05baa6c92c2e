import type { Algorithm } from '../core/algorithm.js';
import { knownKeys, oneOf } from '../core/checks.js';
import type { Shape } from '../core/context.js';
import { settle } from '../core/options.js';
import { chooseMethod } from './auto.js';
import { neverWaiting } from './never-waiting.js';
import { ALGORITHMS } from './registry.js';

/** A method's name with any of its options. */
export interface AlgorithmChoice {
  readonly name: string;
  readonly [option: string]: unknown;
}

/** A method that is ready to start, with every option settled. */
export interface Plan {
  readonly algorithm: Algorithm;
  readonly settings: unknown;
}

/** Checks the name in the `algorithm` option, and gives the option as a record of its own. */
export function choiceOf(given: unknown = 'auto'): AlgorithmChoice {
  const names = ['auto', ...ALGORITHMS.map(({ name }) => name)];
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    return { name: oneOf('algorithm', given, names) };
  }
  return {
    ...given,
    name: oneOf('algorithm', 'name' in given ? given.name : undefined, names),
  };
}

export function plan({ name, ...options }: AlgorithmChoice, shape: Shape): Plan {
  const algorithm = ALGORITHMS.find((candidate) => candidate.name === name);
  if (algorithm) return { algorithm, settings: settle(name, algorithm.options, options, shape) };
  knownKeys('auto', options, []);
  const chosen = plan(chooseMethod(shape), shape);
  return { algorithm: neverWaiting(chosen.algorithm), settings: chosen.settings };
}
