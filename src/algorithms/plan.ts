import { type Algorithm, objectivesOf } from '../core/algorithm.js';
import { knownKeys, oneOf } from '../core/checks.js';
import type { Shape } from '../core/context.js';
import { invalid } from '../core/errors.js';
import { settle } from '../core/options.js';
import { chooseMethod, chooseRelay } from './auto.js';
import { neverWaiting } from './never-waiting.js';
import * as registry from './registry.js';
import { afterTrustKriging } from './trust/relay.js';

/** The registered methods, in the order of their names. */
export const ALGORITHMS: readonly Algorithm[] = Object.values(registry).sort((a, b) =>
  a.name < b.name ? -1 : 1,
);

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

function checkFit(algorithm: Algorithm, objectives: number): void {
  const fits = (candidate: Algorithm) => {
    const [fewest, most] = objectivesOf(candidate);
    return objectives >= fewest && objectives <= most;
  };
  if (fits(algorithm)) return;
  const [fewest, most] = objectivesOf(algorithm);
  const takes = most === 1 ? 'one objective' : `${fewest} to ${most} objectives`;
  const names = ALGORITHMS.filter(fits)
    .map(({ name }) => name)
    .join(', ');
  const hint =
    objectives === 1 ? ' If the objective returns a list, set objectives to its length.' : '';
  const problem = `that method takes ${takes} and this problem has ${objectives}. Use one of auto, ${names}.${hint}`;
  throw invalid('algorithm', algorithm.name, problem);
}

export function plan(
  { name, ...options }: AlgorithmChoice,
  shape: Shape,
  custom?: Algorithm,
): Plan {
  const algorithm = custom ?? ALGORITHMS.find((candidate) => candidate.name === name);
  if (algorithm) {
    checkFit(algorithm, shape.objectives);
    return { algorithm, settings: settle(name, algorithm.options, options, shape) };
  }
  if (name !== 'auto') {
    throw invalid(
      'algorithm',
      undefined,
      `this study ran ${name}, a method of your own. Pass it again.`,
    );
  }
  knownKeys('auto', options, []);
  const chosen = plan(chooseMethod(shape), shape);
  const cheap = neverWaiting(chosen.algorithm);
  const relay = chooseRelay(shape);
  return { algorithm: relay ? afterTrustKriging(cheap, relay) : cheap, settings: chosen.settings };
}
