import { setMaxListeners } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { parse, stringify } from 'devalue';
import { originOf } from '../../benchmarks/catalogue.js';
import {
  type FinishedRun,
  type Runner,
  runTask,
  type Task,
  type TaskControls,
} from '../../benchmarks/task.js';
import { knownKeys, wholeNumber } from '../../core/checks.js';
import { LIMITS } from '../../core/limits.js';
import { replaceFile, withFiles } from '../files.js';
import { addressOf, hashOf, type QueueAddress } from '../queue/connection.js';
import { Coordinator } from '../queue/coordinator.js';
import { orderOf } from './orders.js';
import { loadOwn } from './own.js';
import { TaskPool } from './pool.js';
import { codeOf } from './remote.js';

export interface RunnerOptions {
  /** Runs at once. The default is one for each core. */
  threads?: number;
  /** A folder that keeps each finished run, to be found again by the same code and settings. */
  store?: string;
  /** The file that exports your own problems and algorithms, for threads and workers to load. */
  module?: string;
  /** Have the runs done by `thalweg worker --bench` on other machines. */
  queue?: QueueAddress;
}

export interface NodeRunner extends Runner {
  /** How many runs were found in the store. */
  readonly reused: number;
  /** With `finished`, workers on a queue leave. */
  close(finished?: boolean): Promise<void>;
}

function stored(path: string): FinishedRun | undefined {
  try {
    return parse(readFileSync(path, 'utf8'));
  } catch {
    // It has not been run, or a power cut left its file empty.
    return undefined;
  }
}

/** A `runner` for `runExperiment`. A problem that neither `loadProblem` nor `module` made runs on this thread, and is not kept. */
export async function runner(options: RunnerOptions = {}): Promise<NodeRunner> {
  knownKeys('runner', options, ['threads', 'store', 'module', 'queue']);
  const { store, module, queue } = options;
  // That flag is a sign of a tight limit on address space, which a thread for each core could pass.
  const cramped = process.execArgv.includes('--disable-wasm-trap-handler');
  const threads = wholeNumber(
    'threads',
    options.threads ?? (cramped ? 1 : availableParallelism()),
    1,
    LIMITS.parallel,
  );
  const own = await loadOwn(module);
  const code = codeOf(own);
  const stamp = hashOf(JSON.stringify(code));
  const pool = new TaskPool(module);
  const address = queue && addressOf({ name: 'bench', ...queue });
  const coordinator =
    address &&
    (await Coordinator.open(
      address,
      resolve(store ?? '.'),
      code,
      'thalweg worker --bench --queue …',
    ));
  let reused = 0;

  async function run(task: Task, controls: TaskControls): Promise<FinishedRun | undefined> {
    const order = orderOf(task, own);
    if (!order) return runTask(task, controls);
    const path = store && join(store, `${hashOf(stamp + JSON.stringify(order))}.json`);
    const found = path && stored(path);
    if (found) {
      reused++;
      return found;
    }
    if (controls.signal) setMaxListeners(0, controls.signal);
    const delivery = await coordinator?.send<FinishedRun>('run', order, controls.signal);
    const dataDir = originOf(task.problem)?.options.dataDir;
    const finished = coordinator
      ? delivery?.answer
      : await (threads === 1 || controls.alone
          ? runTask(task, controls)
          : pool.run(order, dataDir, controls));
    if (finished && path)
      withFiles(`write to ${store}`, () => replaceFile(path, stringify(finished)));
    delivery?.acknowledge();
    return finished;
  }

  return {
    run,
    slots: () => (coordinator ? coordinator.slots + 1 : threads),
    get reused() {
      return reused;
    },
    async close(finished = true) {
      await Promise.all([pool.close(), coordinator?.close(finished)]);
    },
  };
}
