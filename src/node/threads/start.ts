import { Worker, type WorkerOptions } from 'node:worker_threads';
import { childEnvironment } from '../secrets.js';

/** Starts the built entry `name`, or with `eval` that text, with no secrets and little address space. */
export function startThread(name: string, options: WorkerOptions): Worker {
  return new Worker(options.eval ? name : new URL(`./${name}.js`, import.meta.url), {
    env: childEnvironment(),
    execArgv: [],
    ...options,
    // V8's usual reservation would end the whole process under a cluster's `ulimit -v`.
    resourceLimits: { codeRangeSizeMb: 32, ...options.resourceLimits },
  });
}
