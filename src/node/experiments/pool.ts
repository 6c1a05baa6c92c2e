import type { Worker } from 'node:worker_threads';
import type { FinishedRun, TaskControls } from '../../benchmarks/task.js';
import { describe, ThalwegError } from '../../core/errors.js';
import { startThread } from '../threads/start.js';
import type { Order } from './orders.js';
import type { TaskMessage } from './task-thread.js';

/** Threads for runs, started as they are needed. */
export class TaskPool {
  private readonly idle: Worker[] = [];

  constructor(private readonly module: string | undefined) {}

  /** Undefined if the signal stopped the run. */
  async run(
    order: Order,
    dataDir: string | undefined,
    { signal, onProgress }: TaskControls,
  ): Promise<FinishedRun | undefined> {
    const worker =
      this.idle.pop() ?? startThread('task-thread', { workerData: { module: this.module } });
    const stop = () => void worker.terminate();
    signal?.addEventListener('abort', stop);
    worker.ref();
    worker.postMessage({ order, dataDir });
    const end = await new Promise<Exclude<TaskMessage, { evaluations: number }>>((resolve) => {
      worker.on('message', (message: TaskMessage) =>
        'evaluations' in message
          ? onProgress?.(message.evaluations, message.value)
          : resolve(message),
      );
      worker.on('error', (error) => resolve({ error: describe(error) }));
      worker.on('exit', () =>
        resolve(
          signal?.aborted
            ? { run: undefined }
            : { error: `A thread ended during ${order.problem}.` },
        ),
      );
    });
    signal?.removeEventListener('abort', stop);
    for (const event of ['message', 'error', 'exit']) worker.removeAllListeners(event);
    worker.on('error', () => {}).unref();
    if ('run' in end && !signal?.aborted) this.idle.push(worker);
    else stop();
    if ('error' in end) throw new ThalwegError('run-failed', end.error);
    return end.run;
  }

  async close(): Promise<void> {
    await Promise.all(this.idle.splice(0).map((worker) => worker.terminate()));
  }
}
