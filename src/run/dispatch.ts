// The loop for several evaluations in flight. A slot that frees gets a new point at once.
import { FAILED } from '../core/outcome.js';
import { leftOver, nextTurn, SLICE_MS, untilAborted } from './drive.js';
import { answers } from './estimates.js';
import type { Report, Session } from './evaluator.js';
import { spent } from './ledger.js';
import type { Run, Ticket } from './run.js';
import type { Trial } from './types.js';
import type { Watch } from './watch.js';

interface Flight {
  readonly tickets: readonly Ticket[];
  reports?: readonly (Report | undefined)[];
}

export function bestIds({ ledger, definition, context }: Run): number[] {
  return answers(ledger, definition.goals, context).map(({ id }) => id);
}

class Dispatcher {
  private readonly again: Ticket[];
  /** With `ordered`, the rest of the generation, and the calls whose results are not yet recorded. */
  private ready: Ticket[] = [];
  private generation = 0;
  private readonly unrecorded: Flight[] = [];
  private readonly ordered: boolean;
  private readonly idle: number[] = [];
  /** Each slot's arrays for its points, which it uses again in every call. */
  private readonly arrays: Float64Array[][] = [];
  private flying = 0;
  private wake = () => {};
  private fault: { readonly error: unknown } | undefined;
  closed = false;

  constructor(
    private readonly run: Run,
    private readonly session: Session,
    private readonly watch: Watch,
  ) {
    watch.checkStops();
    this.again = leftOver(run);
    this.ordered = Boolean(session.ordered && run.search.algorithm.generational);
  }

  async loop(): Promise<void> {
    const { session, watch } = this;
    // Workers may join while every call is in flight.
    const timer = session.slots && setInterval(() => this.wake(), 200);
    try {
      for (let sliceBegan = performance.now(); !this.closed; ) {
        watch.checkStops();
        while (this.hasRoom()) {
          if (!this.launch()) break;
        }
        if (this.fault) throw this.fault.error;
        if (this.flying === 0) return;
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
        watch.report();
        if (!session.local || performance.now() - sliceBegan < SLICE_MS) continue;
        await nextTurn();
        sliceBegan = performance.now();
      }
    } finally {
      clearInterval(timer);
    }
  }

  /** Records whatever has come in, in order or not, and takes nothing after that. */
  close(): void {
    this.closed = true;
    if (!this.fault) for (const flight of this.unrecorded.splice(0)) this.record(flight);
  }

  private hasRoom(): boolean {
    const { run, session } = this;
    if (this.fault || run.stopReason) return false;
    return this.flying < (session.slots?.() ?? run.context.parallel);
  }

  private next(): Ticket[] {
    const { run, session, again } = this;
    const share = (ready: number) => session.share?.(ready) ?? 1;
    if (again.length > 0) return run.retake(again, share(again.length));
    if (!this.ordered) return run.take(share(run.ledger.budget - spent(run.ledger)));
    if (run.open.length === 0) {
      this.ready = run.take(run.ledger.budget);
      this.generation = this.ready.length;
    }
    const tickets = this.ready.splice(0, share(this.generation));
    run.journal?.began(tickets);
    return tickets;
  }

  private launch(): boolean {
    const flight: Flight = { tickets: this.next() };
    if (flight.tickets.length === 0) return false;
    const slot = this.idle.pop() ?? this.flying;
    this.flying++;
    if (this.ordered) this.unrecorded.push(flight);
    void this.fly(flight, slot);
    return true;
  }

  private trialsOf({ tickets }: Flight, slot: number): Trial[] {
    this.arrays[slot] ??= [];
    const arrays = this.arrays[slot];
    return tickets.map((ticket, i) => {
      arrays[i] = this.run.numbersOf(ticket, arrays[i]);
      return { id: ticket.trial, x: arrays[i] };
    });
  }

  private async fly(flight: Flight, slot: number): Promise<void> {
    try {
      flight.reports = await this.session.evaluate(this.trialsOf(flight, slot), slot);
      this.land(flight);
    } catch (error) {
      this.fault ??= { error };
    }
    this.idle.push(slot);
    this.flying--;
    this.wake();
  }

  private land(flight: Flight): void {
    const { unrecorded } = this;
    if (this.closed) return;
    // A result that took time is not left waiting in memory for the sake of order.
    if (!this.ordered || (this.run.journal && flight.reports?.some((report) => report?.precious))) {
      this.record(flight);
      flight.reports = [];
    }
    while (unrecorded[0]?.reports) this.record(unrecorded.shift() as Flight);
  }

  private record({ tickets, reports = [] }: Flight): void {
    const { run, session } = this;
    for (let i = 0; i < reports.length; i++) {
      const report = reports[i];
      if (!report) continue;
      if ('error' in report) run.fail(tickets[i], report.error, report);
      else run.record(tickets[i], report.returned, report);
      session.recorded?.(tickets[i].trial, run.outcome.violation === FAILED, () => bestIds(run));
    }
  }
}

/** Evaluates until the run stops and all that is in flight has come in. */
export async function dispatch(run: Run, session: Session, watch: Watch): Promise<void> {
  const dispatcher = new Dispatcher(run, session, watch);
  try {
    await untilAborted(run, watch, () => dispatcher.loop());
  } finally {
    dispatcher.close();
  }
}
