import { availableParallelism } from 'node:os';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Worker } from 'node:worker_threads';
import { knownKeys, wholeNumber } from '../../core/checks.js';
import { describe, invalid, ThalwegError } from '../../core/errors.js';
import type { Evaluator, Report, Session, Setting } from '../../run/evaluator.js';
import { PRECIOUS_MS } from '../../run/store.js';
import type { Trial } from '../../run/types.js';
import { checkDuration } from '../../run/watch.js';
import { Pace, packed } from '../pace.js';
import { withRetries } from '../retries.js';
import { checkModule, scriptSources } from '../sources.js';
import { after } from '../timers.js';
import { startThread } from './start.js';
import type { ThreadData, ThreadMessage } from './thread.js';

export interface WorkersOptions {
  /** Milliseconds, or text such as `'10m'`. A thread that takes longer is ended and replaced. */
  timeout?: number | string;
  /** How often a failed evaluation is tried again, free of budget. */
  retries?: number;
  /** The most JavaScript heap for each thread, in MiB. The default is Node's. */
  memory?: number;
}

interface Plan {
  readonly path: string;
  readonly timeout: number;
  readonly retries: number;
  readonly memory: number | undefined;
}

class Thread {
  readonly ready: Promise<void>;
  alive = true;
  private readonly worker: Worker;
  private readonly progress = new Int32Array(new SharedArrayBuffer(4));
  private listener: ((message: ThreadMessage | { death: string }) => void) | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly setting: Setting,
    private readonly pace: Pace,
  ) {
    const workerData: ThreadData = {
      path: plan.path,
      layout: setting.space.layout,
      progress: this.progress,
    };
    this.worker = startThread('thread', {
      workerData,
      stdout: true,
      resourceLimits: { maxOldGenerationSizeMb: plan.memory },
    });
    // What an objective prints must not mix with results on stdout.
    this.worker.stdout.on('data', (chunk) => process.stderr.write(chunk));
    this.worker.on('message', (message) => this.listener?.(message));
    this.worker.on('error', (error) => this.die(`The thread crashed. ${describe(error)}`));
    this.worker.on('exit', (code) => this.die(`The thread exited with code ${code}.`));
    this.ready = new Promise((resolve, reject) => {
      this.listener = (message) => {
        if ('ready' in message) resolve();
        const problem =
          'refusal' in message
            ? message.refusal
            : 'death' in message && `${plan.path} cannot be loaded. ${message.death}`;
        if (problem) reject(new ThalwegError('invalid-option', problem, { option: 'module' }));
      };
    });
  }

  /** A report for each trial, with gaps where the thread died before it could give one. */
  evaluate(trials: readonly Trial[], worker: string): Promise<(Report | undefined)[]> {
    const points = packed(trials, this.setting.space.size);
    const reports: (Report | undefined)[] = [];
    // Outcomes come within SEND_MS of their end, so silence is one evaluation's.
    const watch = () =>
      after(this.plan.timeout + (trials.length > 1 ? 10 : 0), () =>
        this.die(`The objective timed out after ${this.plan.timeout / 1000} s.`),
      );
    let cancel = watch();
    return new Promise((resolve) => {
      this.listener = (message) => {
        cancel();
        if ('returned' in message) {
          const { returned, errors, took } = message;
          this.pace.note(returned.length, took);
          const precious = took > PRECIOUS_MS * returned.length;
          for (let i = 0; i < returned.length; i++) {
            reports.push(
              i in errors
                ? { error: errors[i], worker, precious }
                : { returned: returned[i], worker, precious },
            );
          }
        } else if ('death' in message) {
          reports[Math.max(Atomics.load(this.progress, 0), reports.length)] = {
            error: message.death,
            worker,
          };
        }
        if (this.alive && reports.length < trials.length) {
          cancel = watch();
        } else {
          // A death from here on is no trial's.
          this.listener = undefined;
          resolve(reports);
        }
      };
      Atomics.store(this.progress, 0, 0);
      this.worker.postMessage(points, [points.buffer]);
    });
  }

  die(death: string): Promise<unknown> {
    if (this.alive) {
      this.alive = false;
      this.listener?.({ death });
    }
    return this.worker.terminate();
  }
}

async function sessionOf(plan: Plan, setting: Setting): Promise<Session> {
  const { parallel, signal } = setting;
  const pace = new Pace(setting.space.size);
  const threads = Array.from(
    { length: Math.min(parallel, setting.budget) },
    () => new Thread(plan, setting, pace),
  );
  const close = async () =>
    void (await Promise.all(threads.map((thread) => thread.die('It was stopped.'))));
  await Promise.all(threads.map(({ ready }) => ready)).catch(async (error) => {
    await close();
    throw error;
  });

  async function attempt(trials: readonly Trial[], slot: number): Promise<(Report | undefined)[]> {
    if (!threads[slot]?.alive) {
      threads[slot] = new Thread(plan, setting, pace);
      await threads[slot].ready;
    }
    const reports = await threads[slot].evaluate(trials, `thread ${slot + 1}`);
    if (threads[slot].alive) return reports;
    if (signal.aborted) return [];
    const lost = trials.flatMap((_, i) => (reports[i] ? [] : [i]));
    const again =
      lost.length > 0
        ? await attempt(
            lost.map((i) => trials[i]),
            slot,
          )
        : [];
    for (const [k, i] of lost.entries()) reports[i] = again[k];
    return reports;
  }

  return {
    ordered: true,
    share: (ready) => pace.share(ready, parallel),
    async evaluate(trials, slot) {
      const reports = await attempt(trials, slot);
      for (let i = 0; plan.retries > 0 && i < trials.length; i++) {
        const again = async () => (await attempt([trials[i]], slot))[0];
        reports[i] = await withRetries(reports[i], plan.retries, setting, again);
      }
      return reports;
    },
    close,
  };
}

/** The default export of a .js or .ts file as the objective, on `parallel` threads. */
export function workers(module: string | URL, options: WorkersOptions = {}): Evaluator {
  if (typeof module !== 'string' && !(module instanceof URL)) {
    const problem =
      "threads cannot share a function. Make it a file's default export, and pass that: workers('./objective.ts').";
    throw invalid('The module', module, problem);
  }
  knownKeys('workers', options, ['timeout', 'retries', 'memory']);
  const path = String(module).startsWith('file:') ? fileURLToPath(module) : resolve(String(module));
  checkModule(path);
  const plan = {
    path,
    timeout: checkDuration('timeout', options.timeout),
    retries: wholeNumber('retries', options.retries ?? 0, 0, 1000),
    memory: options.memory === undefined ? undefined : wholeNumber('memory', options.memory, 8),
  };
  return {
    sources: scriptSources(dirname(path), [path]),
    parallel: availableParallelism(),
    batches: true,
    open: (setting) => sessionOf(plan, setting),
  };
}
