// A worker thread: it loads the objective, and evaluates the points that it is sent.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { describe, isList, isThenable } from '../../core/errors.js';
import { metricsOf } from '../../run/reading.js';
import type { Layout } from '../../space/layout.js';
import { Space } from '../../space/space.js';
import { loadObjective } from './module.js';

export interface ThreadData {
  readonly path: string;
  readonly layout: Layout;
  /** Shared: the index, in its batch, of the point being evaluated. */
  readonly progress: Int32Array;
}

/** What the next points of the batch gave, and the milliseconds that they took. */
export interface Outcomes {
  readonly returned: readonly unknown[];
  /** What was thrown, by its place in `returned`. */
  readonly errors: Readonly<Record<number, string>>;
  readonly took: number;
}

export type ThreadMessage = { ready: true } | { refusal: string } | Outcomes;

/** Outcomes are sent at least this often, so that a crash loses little. */
const SEND_MS = 10;

const { path, layout, progress } = workerData as ThreadData;
const port = parentPort as MessagePort;
const send = (message: ThreadMessage) => port.postMessage(message);
const space = new Space(layout);

const plain = (value: unknown) =>
  Object(value) === value || typeof value === 'symbol' ? describe(value) : value;

/** A copy that can cross to the run. */
function portable(value: unknown): unknown {
  if (typeof value === 'number') return value;
  if (!isList(value)) return metricsOf(value) ?? plain(value);
  const list = [];
  for (let i = 0; i < value.length; i++) list.push(plain(value[i]));
  return list;
}

async function evaluate(objective: (x: never) => unknown, points: Float64Array): Promise<void> {
  const { buffer } = points;
  const count = points.length / space.size;
  let returned: unknown[] = [];
  let errors: Record<number, string> = {};
  let since = performance.now();
  for (let i = 0; i < count; i++) {
    Atomics.store(progress, 0, i);
    const x = new Float64Array(buffer, 8 * i * space.size, space.size);
    try {
      const value = objective(space.present(x, true) as never);
      returned.push(portable(isThenable(value) ? await value : value));
    } catch (error) {
      errors[returned.length] = describe(error);
      returned.push(undefined);
    }
    const now = performance.now();
    if (now - since < SEND_MS && i < count - 1) continue;
    send({ returned, errors, took: now - since });
    returned = [];
    errors = {};
    since = now;
  }
}

loadObjective(path).then(
  (objective) => {
    port.on('message', (points) => evaluate(objective, points));
    send({ ready: true });
  },
  (error) => send({ refusal: error.message }),
);
