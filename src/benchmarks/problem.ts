import { count, invalid, isList } from '../core/errors.js';
import { memoryRefusal } from '../core/machine.js';
import { binary, type Exports } from '../kernels/generated/benchmarks.js';
import { loader, type Machine } from '../kernels/load.js';
import { Violating } from '../run/reading.js';
import type { NumberVariable, VectorSpace } from '../space/variables.js';

interface Named<Space = VectorSpace> {
  readonly name: string;
  readonly space: Space;
  /**
   * `'official'`; or else `'generated (seed N)'` or a size, whose results cannot be compared with
   * published ones.
   */
  readonly instance: string;
}

export interface SingleProblem extends Named {
  readonly objectives: 1;
  evaluate(x: ArrayLike<number>): number;
  /** The least value, and a point that has it, where they are known. */
  readonly optimum: number | undefined;
  readonly solution: Float64Array | undefined;
}

export interface ParetoProblem extends Named {
  readonly objectives: number;
  evaluate(x: ArrayLike<number>): number[];
  /** Where there are constraints: by how much `x` breaks each. */
  violations?(x: ArrayLike<number>): number[];
  /** The reference front, made at first use. */
  readonly front: readonly number[][];
  readonly optimum: undefined;
}

/** A problem with named variables and metrics, for `optimize`. */
export interface DesignProblem extends Named<Readonly<Record<string, NumberVariable<undefined>>>> {
  readonly objectives: { readonly cost: 'min' };
  readonly constraints: Readonly<Record<string, { readonly max: number }>>;
  evaluate(x: Readonly<Record<string, number>>): Readonly<Record<string, number>>;
  readonly optimum: number;
  readonly solution: Readonly<Record<string, number>>;
}

export type Problem = SingleProblem | ParetoProblem | DesignProblem;

export interface Size {
  readonly variables: number;
  readonly objectives: number;
}

export interface ProblemOptions extends Partial<Size> {
  /** The folder of the official CEC'2013 files. In Node, THALWEG_CEC2013_DATA is the default. */
  dataDir?: string;
  /** Use the instance generated from this seed instead of the official one. */
  seed?: number;
}

/** What a platform hands in, so that this layer touches no files itself. */
export interface Host {
  readonly defaultDataDir?: string;
  readText(folder: string, file: string): Promise<string>;
}

/** A problem as it is listed, before it is loaded. */
export interface ProblemEntry extends Size {
  readonly name: string;
  readonly suite: string;
  readonly summary: string;
  /** The options that change this problem. */
  readonly options: readonly (keyof ProblemOptions)[];
  load(options: ProblemOptions, host: Host): Problem | Promise<Problem>;
}

export type ProblemMachine = Machine<Exports>;

const load = /* @__PURE__ */ loader<Exports>(binary);

export function createProblemMachine(name: string): ProblemMachine {
  return load(memoryRefusal(name, 'Use fewer variables.'));
}

export function instanceLabel(seed: number | undefined): string {
  return seed === undefined ? 'official' : `generated (seed ${seed})`;
}

export function checkLength(name: string, x: ArrayLike<number>, variables: number): void {
  if (x?.length === variables) return;
  const fix = isList(x) ? "Search in the problem's own space." : 'Pass a list of numbers.';
  throw invalid('x', x, `${name} has ${count(variables, 'variable')}. ${fix}`, 'invalid-call');
}

/** The problem as an objective for a run, with its constraints. */
export function objectiveOf(problem: Problem): (x: Float64Array) => unknown {
  // A named space gives its objective records.
  if ('constraints' in problem) return (x) => problem.evaluate(x as never);
  if (!('violations' in problem)) return (x) => problem.evaluate(x);
  return (x) => {
    const violation = problem.violations?.(x).reduce((sum, excess) => sum + excess, 0) ?? 0;
    return violation > 0 ? new Violating(problem.evaluate(x), violation) : problem.evaluate(x);
  };
}
