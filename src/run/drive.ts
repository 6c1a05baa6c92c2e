// The loop for one evaluation, or one batch, at a time.
import { type Caller, isInterruption } from './calls.js';
import { spent } from './ledger.js';
import type { Run, Ticket } from './run.js';
import type { Watch } from './watch.js';

/** The event loop gets a turn this often: half a frame at 60 Hz. */
export const SLICE_MS = 8;
/** Reading the clock costs as much as a cheap evaluation, so it is skipped for up to this many. */
const MOST_UNTIMED = 32;
/** After an abort, an evaluation in flight has this long to finish and be counted. */
const GRACE_MS = 250;

/** Lets timers, I/O and drawing run. Unlike setTimeout, a message has no minimum delay. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** The trials that an earlier run left without a result, oldest first. They are run again. */
export function leftOver(run: Run): Ticket[] {
  return run.stopReason ? [] : run.oldestFirst();
}

async function loop(run: Run, caller: Caller, watch: Watch, until: number): Promise<void> {
  const { ledger } = run;
  const { objective } = caller;
  let sliceBegan = performance.now();
  let lastRead = sliceBegan;
  let stride = 1;
  let untimed = 0;
  watch.checkStops();
  const again = leftOver(run);
  while (!run.stopReason && ledger.evaluations < until) {
    const max = Math.min(caller.size, until - spent(ledger));
    const tickets = again.length > 0 ? run.retake(again, caller.size) : run.take(max);
    if (tickets.length === 0) break;

    const argument = caller.argumentFor(tickets);
    let returned: unknown;
    let thrown: { readonly error: unknown } | undefined;
    try {
      returned = objective(argument as never);
      if (caller.mustAwait(returned)) returned = await returned;
      caller.check(tickets, returned);
    } catch (error) {
      thrown = { error };
    }
    // Outside the try, since an error in recording is not the point's.
    if (!thrown) caller.record(tickets, returned);
    else if (!isInterruption(thrown.error, watch.signal)) {
      for (const ticket of tickets) run.fail(ticket, thrown.error);
    }

    if (watch.timed) watch.checkStops();
    if (++untimed < stride) continue;

    const now = performance.now();
    stride = now - lastRead < 0.05 ? Math.min(2 * stride, MOST_UNTIMED) : 1;
    lastRead = now;
    untimed = 0;
    // After an abort, the last report may have been made already.
    if (run.stopReason) break;
    watch.report();
    if (now - sliceBegan >= SLICE_MS) {
      await nextTurn();
      watch.checkStops();
      sliceBegan = performance.now();
    }
  }
}

/** Waits for `work`, or after an abort for as long as the grace lasts. */
export async function untilAborted(
  run: Run,
  watch: Watch,
  work: () => Promise<void>,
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
      work().then(resolve, reject);
    });
    watch.report();
  } finally {
    clearTimeout(timer);
    watch.signal?.removeEventListener('abort', onAbort);
  }
}

/** Evaluates until the run stops, or until it has made `until` evaluations. */
export function drive(
  run: Run,
  caller: Caller,
  watch: Watch,
  until: number = run.ledger.budget,
): Promise<void> {
  return untilAborted(run, watch, () => loop(run, caller, watch, until));
}
