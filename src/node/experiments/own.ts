// Users' own problems and algorithms, from a module.
import { dirname, resolve } from 'node:path';
import { type CustomAlgorithm, isCustom } from '../../algorithms/custom.js';
import type { Problem } from '../../benchmarks/problem.js';
import { invalid, isRecord } from '../../core/errors.js';
import { checkModule, scriptSources } from '../sources.js';
import { loadModule } from '../threads/module.js';

export interface Own {
  readonly problems: ReadonlyMap<string, Problem>;
  readonly algorithms: ReadonlyMap<string, CustomAlgorithm>;
  readonly sources: Readonly<Record<string, string>>;
}

const loaded = new Map<string, Promise<Own>>();

function problemOf(given: unknown): Problem {
  if (!isRecord(given) || typeof given.name !== 'string' || typeof given.evaluate !== 'function') {
    throw invalid('An item of problems', given, 'it must be { name, space, evaluate }.');
  }
  if ((given.objectives ?? 1) !== 1 && !Array.isArray(given.front)) {
    throw invalid(
      `The front of ${given.name}`,
      given.front,
      'several objectives are scored against a reference front. Give one, as a list of points.',
    );
  }
  return { objectives: 1, instance: 'own', ...given } as unknown as Problem;
}

function algorithmOf(given: unknown): CustomAlgorithm {
  if (isCustom(given)) return given as unknown as CustomAlgorithm;
  throw invalid('An item of algorithms', given, 'it must be made by defineAlgorithm.');
}

async function load(path: string): Promise<Own> {
  checkModule(path);
  const { problems, algorithms } = await loadModule(path);
  if (!Array.isArray(problems ?? algorithms))
    throw invalid(
      'module',
      path,
      "it must export a list named problems, one named algorithms, or both: export const problems = [{ name: 'mine', space, evaluate }].",
    );
  return {
    problems: new Map(
      [problems ?? []]
        .flat()
        .map(problemOf)
        .map((problem) => [problem.name, problem]),
    ),
    algorithms: new Map(
      [algorithms ?? []]
        .flat()
        .map(algorithmOf)
        .map((algorithm) => [algorithm.name.toLowerCase(), algorithm]),
    ),
    sources: scriptSources(dirname(path), [path]),
  };
}

export async function loadOwn(module: string | undefined): Promise<Own> {
  if (module === undefined) return { problems: new Map(), algorithms: new Map(), sources: {} };
  const path = resolve(module);
  if (!loaded.has(path)) loaded.set(path, load(path));
  return loaded.get(path) as Promise<Own>;
}
