import { wholeNumber } from '../core/checks.js';
import { didYouMean, invalid, isRecord, show } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { box, checkRange, type Variable } from './variables.js';

export interface Bounds {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

/** A checked space, as plain data: the bounds of a vector, or variables by name. */
export type Layout = Bounds | { readonly variables: readonly (readonly [string, Variable])[] };

const KINDS: readonly unknown[] = ['real', 'int', 'choice', 'box', 'mixture'];

function isVariable(given: unknown): given is Variable {
  return isRecord(given) && KINDS.includes(given.kind);
}

export function boundsOf({ size, lower, upper }: Variable & { kind: 'box' }): Bounds {
  return { lower: new Float64Array(size).fill(lower), upper: new Float64Array(size).fill(upper) };
}

function checkCondition(name: string, when: unknown, earlier: Map<string, Variable>): void {
  const option = `space.${name}.when`;
  if (!isRecord(when)) throw invalid(option, when, 'it must be a record, such as { alloy: "ti" }.');
  for (const [owner, wanted] of Object.entries(when)) {
    const variable = earlier.get(owner);
    if (variable?.kind !== 'choice') {
      const hint = variable ? '' : didYouMean(owner, [...earlier.keys()]);
      throw invalid(option, when, `${owner} must be a choice that stands before ${name}.${hint}`);
    }
    for (const value of [wanted].flat()) {
      if (variable.values.some((known) => known === value)) continue;
      const known = variable.values.map((item) => show(item)).join(', ');
      throw invalid(`${option}.${owner}`, value, `${owner} is one of ${known}.`);
    }
  }
}

function namedLayout(space: Readonly<Record<string, unknown>>): Layout {
  const variables = new Map<string, Variable>();
  let size = 0;
  for (const [name, variable] of Object.entries(space)) {
    if (!isVariable(variable)) {
      const problem =
        'a named variable is made by real(lower, upper), int, choice, fixed, mixture or box.';
      throw invalid(`space.${name}`, variable, problem);
    }
    if (name === '' || name === '__proto__') {
      throw invalid('A name in space', name, 'a variable cannot be called that. Rename it.');
    }
    if (variable.when !== undefined) checkCondition(name, variable.when, variables);
    variables.set(name, variable);
    size += variable.kind === 'box' ? variable.size : 1;
  }
  wholeNumber('The number of variables in space', size, 1, LIMITS.variables);
  return { variables: structuredClone([...variables]) };
}

/** Checks the `space` option, and copies it. */
export function layoutOf(space: unknown): Layout {
  if (isVariable(space)) {
    if (space.kind === 'box') return boundsOf(box(space.size, space.lower, space.upper));
    throw invalid('space', space, `a variable needs a name: { x: ${space.kind}(…) }.`);
  }
  if (isRecord(space)) return namedLayout(space);
  if (!Array.isArray(space) || space.length === 0) {
    const problem =
      'it must be box(size, lower, upper), a list of [lower, upper] pairs, or { name: real(lower, upper), … }.';
    throw invalid('space', space, problem);
  }
  const size = wholeNumber('The length of space', space.length, 1, LIMITS.variables);
  const bounds = { lower: new Float64Array(size), upper: new Float64Array(size) };
  for (let i = 0; i < size; i++) {
    const range: unknown = space[i];
    checkRange(`space[${i}]`, range);
    bounds.lower[i] = range[0];
    bounds.upper[i] = range[1];
  }
  return bounds;
}
