// Brings a run from its checkpoint to the end of the log, checking each point against the record.
import { parse } from 'devalue';
import type { Hooks } from '../../run/definition.js';
import { resumeExactly, type SavedRun } from '../../run/resume.js';
import type { Run, Ticket } from '../../run/run.js';
import type { Contents } from './contents.js';
import type { Database } from './database.js';
import { type Entry, entriesOf, STEP } from './entries.js';

class Replay {
  private readonly waiting: Map<number, Ticket>;

  constructor(
    private readonly run: Run,
    private readonly contents: Contents,
  ) {
    this.waiting = new Map(run.open.map((ticket) => [ticket.trial, ticket]));
  }

  /** False where the run no longer does what it did. */
  follows(entry: Entry): boolean {
    for (let at = 0; at < entry.steps.length; at += 4) {
      const [kind, first, count, max] = entry.steps.subarray(at, at + 4);
      if (kind === STEP.ask && !this.ask(entry, first, count, max)) return false;
      if (kind === STEP.rerun) this.run.ledger.reruns += count;
      if (kind === STEP.ask || kind === STEP.rerun) continue;
      for (let id = first; id < first + count; id++) {
        if (kind === STEP.turn && !this.ask(entry, id, 1, 1)) return false;
        if (!(kind === STEP.add ? this.add(entry, id) : this.tell(entry, id))) return false;
      }
    }
    return true;
  }

  private pointOf(entry: Entry, id: number): Float64Array | undefined {
    return entry.nextPoint(this.run.space.size) ?? this.contents.points.get(id)?.x;
  }

  private ask(entry: Entry, first: number, count: number, max: number): boolean {
    const tickets = this.run.take(max);
    return (
      tickets.length === count &&
      tickets.every((ticket, i) => {
        this.waiting.set(first + i, ticket);
        const stored = this.pointOf(entry, first + i);
        return !stored || this.run.numbersOf(ticket).every((v, j) => Object.is(v, stored[j]));
      })
    );
  }

  private tell(entry: Entry, id: number): boolean {
    const ticket = this.waiting.get(id);
    const note = entry.nextResult();
    if (ticket && note.reason !== undefined) this.run.fail(ticket, note.reason, note);
    else if (ticket) this.run.record(ticket, note.metrics, note);
    return this.waiting.delete(id);
  }

  private add(entry: Entry, id: number): boolean {
    const x = this.pointOf(entry, id)?.slice();
    return x !== undefined && this.run.add(x, entry.nextResult().metrics) === undefined;
  }
}

/** The run exactly as it was left, if that can be had. */
export function replay(database: Database, contents: Contents, hooks: Hooks): Run | undefined {
  const stored = database.get<{ seq: number; data: string; memory: Uint8Array }>(
    "SELECT * FROM state WHERE name = 'checkpoint'",
  );
  if (!stored) return undefined;
  const saved: SavedRun = parse(stored.data);
  const checkpoint = { ...saved.checkpoint, memory: stored.memory.slice().buffer };
  const run = resumeExactly({ ...saved, checkpoint }, hooks);
  if (!run) return undefined;
  const replaying = new Replay(run, contents);
  for (const entry of entriesOf(database, stored.seq, contents.last)) {
    if (!replaying.follows(entry)) return undefined;
  }
  return run;
}
