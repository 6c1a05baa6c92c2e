// A worker thread that does an experiment's runs.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { type FinishedRun, runTask } from '../../benchmarks/task.js';
import { describe, ThalwegError } from '../../core/errors.js';
import { type Order, taskOf } from './orders.js';
import { loadOwn } from './own.js';

export type TaskMessage =
  | { readonly evaluations: number; readonly value: number | undefined }
  | { readonly run: FinishedRun | undefined }
  | { readonly error: string };

const port = parentPort as MessagePort;
const send = (message: TaskMessage) => port.postMessage(message);

port.on('message', async ({ order, dataDir }: { order: Order; dataDir: string | undefined }) => {
  try {
    const task = await taskOf(order, await loadOwn(workerData.module), dataDir);
    send({
      run: await runTask(task, {
        onProgress: (evaluations, value) => send({ evaluations, value }),
      }),
    });
  } catch (error) {
    send({ error: error instanceof ThalwegError ? error.message : describe(error) });
  }
});
