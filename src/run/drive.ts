import type { Evaluator } from './evaluators.js';
import type { Run } from './run.js';
import type { Watch } from './watch.js';

/** The event loop gets a turn this often: half a frame at 60 Hz. */
const SLICE_MS = 8;
/** Reading the clock costs as much as a cheap evaluation, so it is skipped for up to this many. */
const MOST_UNTIMED = 32;
/** After an abort, an evaluation in flight has this long to finish and be counted. */
const GRACE_MS = 250;

/** Lets timers, I/O and drawing run. Unlike setTimeout, a message has no minimum delay. */
function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

async function loop(run: Run, evaluate: Evaluator, watch: Watch, until: number): Promise<void> {
  const { ledger } = run;
  let sliceBegan = performance.now();
  let lastRead = sliceBegan;
  let stride = 1;
  let untimed = 0;
  watch.checkStops();
  while (!run.stopReason && ledger.issued < until) {
    const waiting = evaluate(until - ledger.issued);
    if (waiting) await waiting;
    if (watch.timed) watch.checkStops();
    if (++untimed < stride) continue;

    const now = performance.now();
    stride = now - lastRead < 0.05 ? Math.min(2 * stride, MOST_UNTIMED) : 1;
    lastRead = now;
    untimed = 0;
    watch.report();
    if (now - sliceBegan >= SLICE_MS) {
      await nextTurn();
      watch.checkStops();
      sliceBegan = performance.now();
    }
  }
}

/** Evaluates until the run stops, or until it has handed out `until` trials. */
export async function drive(
  run: Run,
  evaluate: Evaluator,
  watch: Watch,
  until: number = run.ledger.budget,
): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let abandon: () => void;
  const onAbort = () => {
    run.halt('signal');
    timer = setTimeout(abandon, GRACE_MS);
  };
  try {
    await new Promise<void>((resolve, reject) => {
      abandon = resolve;
      watch.signal?.addEventListener('abort', onAbort);
      loop(run, evaluate, watch, until).then(resolve, reject);
    });
    watch.report();
  } finally {
    clearTimeout(timer);
    watch.signal?.removeEventListener('abort', onAbort);
  }
}
