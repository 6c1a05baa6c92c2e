// A worker thread: it loads the objective, and evaluates the points that it is sent.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { describe, isList } from '../../core/errors.js';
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

export type Outcome = number | { readonly returned: unknown } | { readonly error: string };

/** The next outcomes of the batch, and the milliseconds that they took. */
export type ThreadMessage =
  { ready: true } | { refusal: string } | { outcomes: Outcome[]; took: number };

/** Outcomes are sent at least this often, so that a crash loses little. */
const SEND_MS = 10;

const { path, layout, progress } = workerData as ThreadData;
const port = parentPort as MessagePort;
const send = (message: ThreadMessage) => port.postMessage(message);
const space = new Space(layout);

/** A copy that can cross to the run. */
function outcomeOf(returned: unknown): Outcome {
  if (typeof returned === 'number') return returned;
  const plain = (value: unknown) =>
    Object(value) === value || typeof value === 'symbol' ? describe(value) : value;
  return {
    returned: isList(returned)
      ? Array.from(returned, plain)
      : (metricsOf(returned) ?? plain(returned)),
  };
}

async function evaluate(objective: (x: never) => unknown, points: Float64Array): Promise<void> {
  const count = points.length / space.size;
  let outcomes: Outcome[] = [];
  let since = performance.now();
  for (let i = 0; i < count; i++) {
    Atomics.store(progress, 0, i);
    const x = points.subarray(i * space.size, (i + 1) * space.size);
    try {
      const returned = objective(space.present(x, true) as never);
      outcomes.push(outcomeOf(typeof returned === 'number' ? returned : await returned));
    } catch (error) {
      outcomes.push({ error: describe(error) });
    }
    const now = performance.now();
    if (now - since < SEND_MS && i < count - 1) continue;
    send({ outcomes, took: now - since });
    outcomes = [];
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
