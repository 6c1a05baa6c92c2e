import type { Runner } from '../benchmarks/task.js';
import { count } from '../core/errors.js';
import { runner } from '../node/experiments/runner.js';
import { interruptibly } from './exit.js';
import { ProgressBar } from './progress.js';
import { type QueueFlags, queueOptions } from './queue.js';
import { note } from './text.js';

export interface RunnerFlags extends QueueFlags {
  threads?: number;
  store?: string | false;
  module?: string;
}

/** Gives `work` the threads or the queue that the flags ask for, a progress bar, and Ctrl-C. */
export async function withRunner<T>(
  flags: RunnerFlags,
  work: (tools: { runner: Runner; signal: AbortSignal; bar: ProgressBar }) => Promise<T>,
): Promise<T> {
  const { threads, store, module } = flags;
  const bar = new ProgressBar();
  const queue = flags.queue ? { ...queueOptions(flags, 'bench'), onNotice: bar.note } : undefined;
  const own = await runner({ threads, store: store || undefined, module, queue });
  try {
    return await interruptibly((signal) => work({ runner: own, signal, bar }));
  } finally {
    bar.close();
    await own.close(process.exitCode === undefined);
    if (own.reused > 0)
      note(`${count(own.reused, 'run')} came from ${store}. To run all again, add --no-store.`);
  }
}
