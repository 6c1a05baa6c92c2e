// A task as plain data, which another thread or machine can make into the same task.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { isCustom } from '../../algorithms/custom.js';
import type { AlgorithmChoice } from '../../algorithms/plan.js';
import { originOf } from '../../benchmarks/catalogue.js';
import type { Problem, ProblemOptions } from '../../benchmarks/problem.js';
import type { Task } from '../../benchmarks/task.js';
import { ThalwegError } from '../../core/errors.js';
import type { Own } from './own.js';
import { loadProblem } from './problems.js';

/** It holds names and numbers, and never a path or code. */
export interface Order extends Pick<Task, 'budget' | 'seed' | 'checkpoints'> {
  readonly problem: string;
  readonly instance: string;
  /** Undefined for a problem of the user's. */
  readonly options: Omit<ProblemOptions, 'dataDir'> | undefined;
  /** A plain name is one of the user's. */
  readonly algorithm: AlgorithmChoice | string;
}

/** Undefined for a problem or an algorithm that exists only on this thread. */
export function orderOf({ problem, algorithm, ...rest }: Task, own: Own): Order | undefined {
  const origin = originOf(problem);
  const name = algorithm.name.toLowerCase();
  if (!origin && own.problems.get(problem.name) !== problem) return undefined;
  if (isCustom(algorithm) && own.algorithms.get(name) !== (algorithm as unknown)) return undefined;
  const { dataDir: _, ...options } = origin?.options ?? {};
  return {
    problem: origin?.name ?? problem.name,
    instance: problem.instance,
    options: origin && options,
    algorithm: isCustom(algorithm) ? name : (algorithm as AlgorithmChoice),
    ...rest,
  };
}

let last: { key: string; problem: Problem } | undefined;

export async function taskOf(order: Order, own: Own, dataDir: string | undefined): Promise<Task> {
  const { problem: name, options, algorithm: choice, instance, budget, seed, checkpoints } = order;
  const key = JSON.stringify([name, options, dataDir]);
  const load = () =>
    last?.key === key ? last.problem : loadProblem(name, { ...options, dataDir });
  const problem = options ? await load() : own.problems.get(name);
  const algorithm = typeof choice === 'string' ? own.algorithms.get(choice) : choice;
  if (!algorithm || problem?.instance !== instance) {
    throw new ThalwegError(
      'bad-data',
      `This machine does not have the ${instance} instance of ${name}, or the algorithm. Give it --data or --module.`,
    );
  }
  last = { key, problem };
  return { problem, algorithm, budget, seed, checkpoints };
}

/** Changes with any change to this program's code, which lies beside this file once it is built. */
export function buildHash(): string {
  const folder = new URL('.', import.meta.url);
  const hash = createHash('sha256');
  for (const file of readdirSync(folder).sort())
    if (file.endsWith('.js')) hash.update(readFileSync(new URL(file, folder)));
  return hash.digest('hex');
}
