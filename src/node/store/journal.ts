import { stringify } from 'devalue';
import { requiredMetrics } from '../../run/goals.js';
import { findings } from '../../run/kept.js';
import { detailsOf } from '../../run/result.js';
import { saveRun } from '../../run/resume.js';
import type { Row } from '../../run/rows.js';
import type { Run, Ticket } from '../../run/run.js';
import { type Circumstances, type Journal, PRECIOUS_MS } from '../../run/store.js';
import type { Database } from './database.js';
import { EntryWriter, lastSeq, type Note, STEP } from './entries.js';

/** Node's global is a getter, which would run twice for each evaluation. */
const { performance } = globalThis;

/** Quick evaluations wait this long at most to be committed. */
const PACK_MS = 1000;
const PACK_BYTES = 8 * 2 ** 20;
/** Checkpoints are this far apart at least, and take this share of the time at most. */
const CHECKPOINT_MS = 5000;
const CHECKPOINT_SHARE = 0.02;
/** SQLite's limit for a value is twice this. A larger method is restarted warm. */
const CHECKPOINT_BYTES = 480 * 2 ** 20;

/** Stores rows that replace what the log says of their trials. The method must then start afresh. */
export function revise(
  database: Database,
  definitionOf: (row: Row) => number,
  rows: readonly Row[],
): void {
  const seq = lastSeq(database);
  database.transaction(() => {
    for (const row of rows) {
      const { space: _, earlier: __, ...data } = row;
      const text = stringify({ ...data, x: data.x?.slice() });
      database.run('INSERT INTO revisions VALUES (NULL, ?, ?, ?)', seq, definitionOf(row), text);
    }
    if (rows.length > 0) database.run("DELETE FROM state WHERE name = 'checkpoint'");
  });
}

/** Writes a run to its study file as it goes. */
export class FileJournal implements Journal {
  private readonly entry: EntryWriter;
  private readonly timer = setInterval(() => this.tick(), PACK_MS / 4).unref();
  private readonly onExit = () => this.close();
  private seq: number;
  private checkpointed = -1;
  private commitBy = 0;
  private checkpointBy = 0;
  /** Whether the best points may be among those not kept. */
  private bestUnsaved = false;
  /** While true, nothing is committed but by `commit`. */
  holding = false;
  /** After an error the file is left alone, since the run is ahead of it. */
  private broken: { readonly error: unknown } | undefined;
  private closed = false;

  constructor(
    private readonly run: Run,
    private readonly database: Database,
    private readonly definition: number,
    private readonly keepsAllPoints: boolean,
    private readonly release: () => void,
  ) {
    this.entry = new EntryWriter(requiredMetrics(run.definition.goals));
    this.seq = lastSeq(database);
    this.began(run.open);
    process.on('exit', this.onExit);
  }

  asked(max: number, tickets: readonly Ticket[]): void {
    const { run, entry } = this;
    const now = performance.now();
    entry.step(STEP.ask, run.ledger.issued - tickets.length, tickets.length, max);
    for (let i = 0; i < tickets.length; i++) {
      tickets[i].began = now;
      if (this.keepsAllPoints) entry.point(run, tickets[i]);
    }
    if (now >= this.checkpointBy || this.broken) this.checkpoint();
    else if (now >= this.commitBy || entry.bytes > PACK_BYTES) this.commit();
  }

  began(tickets: readonly Ticket[], again = false): void {
    const now = performance.now();
    for (const ticket of tickets) {
      ticket.began = now;
      if (again && !ticket.retried) this.entry.step(STEP.rerun, ticket.trial, 1);
    }
  }

  told(ticket: Ticket, returned: unknown, circumstances: Circumstances | undefined): void {
    this.finish(ticket, returned, undefined, circumstances);
  }

  failed(ticket: Ticket, reason: string, circumstances: Circumstances | undefined): void {
    this.finish(ticket, undefined, reason, circumstances);
  }

  added(id: number, x: Float64Array, returned: unknown): void {
    this.entry.step(STEP.add, id, 1);
    this.entry.result(returned, undefined);
    if (this.keepsAllPoints) this.entry.point(this.run, { id, point: 0, x });
    this.writing(() =>
      this.database.transaction(() => {
        if (!this.keepsAllPoints) this.savePoint(id, x);
        if (!this.holding) this.commit();
      }),
    );
  }

  commit(): void {
    const { run, entry, database } = this;
    const flush = () => entry.flush(database, ++this.seq, this.definition);
    this.writing(() => {
      if (entry.bytes === 0) return;
      if (this.keepsAllPoints) return flush();
      database.transaction(() => {
        flush();
        for (const ticket of run.open) {
          if (!this.hasPoint(ticket.trial)) this.savePoint(ticket.trial, run.numbersOf(ticket));
        }
        if (!this.bestUnsaved) return;
        for (const { id, x } of findings(run.ledger.kept, run.context)) this.savePoint(id, x);
        for (const { id, x } of run.ledger.tallies?.points.values() ?? []) this.savePoint(id, x);
        this.bestUnsaved = false;
      });
    });
    this.commitBy = performance.now() + PACK_MS;
  }

  /** Only between two calls of the run, when its state is whole. */
  checkpoint(): void {
    const { run, database } = this;
    this.commit();
    const began = performance.now();
    this.writing(() => {
      if (this.checkpointed === this.seq) return;
      const method = { algorithm: run.search.algorithm.name, details: detailsOf(run) };
      const save = 'REPLACE INTO state VALUES (?, ?, ?, ?)';
      database.transaction(() => {
        database.run(save, 'method', this.seq, stringify(method), null);
        if (run.context.memory.usedBytes > CHECKPOINT_BYTES) return;
        const { checkpoint, ...saved } = saveRun(run);
        const data = stringify({ ...saved, checkpoint: { ...checkpoint, memory: undefined } });
        database.run(save, 'checkpoint', this.seq, data, new Uint8Array(checkpoint.memory));
      });
    });
    this.checkpointed = this.seq;
    const now = performance.now();
    this.checkpointBy = now + Math.max(CHECKPOINT_MS, (now - began) / CHECKPOINT_SHARE);
  }

  /** Revises trials in the present space. The run is then out of date, and is saved no more. */
  revise(rows: readonly Row[]): void {
    revise(this.database, () => this.definition, rows);
    if (rows.length > 0) this.checkpointed = this.seq;
  }

  /** Lets go of the file, and leaves out what is not yet committed. */
  abandon(): void {
    this.broken ??= { error: new Error('The study file is closed.') };
    this.close();
  }

  /** `whole` says that the run is between two calls, so that its state can be saved. */
  close(whole = false): void {
    if (this.closed) return;
    clearInterval(this.timer);
    process.off('exit', this.onExit);
    try {
      if (!this.broken && whole) this.checkpoint();
      else if (!this.broken) this.commit();
    } finally {
      this.closed = true;
      this.database.close();
      this.release();
    }
  }

  private finish(
    ticket: Ticket,
    returned: unknown,
    reason: string | undefined,
    circumstances: Circumstances | undefined,
  ): void {
    const took = performance.now() - ticket.began;
    const precious = circumstances?.precious ?? took > PRECIOUS_MS;
    let note: Note | undefined;
    if (precious || reason !== undefined || circumstances?.retries) {
      const { worker, retries, exitCode, stderr } = circumstances ?? {};
      const timed = !circumstances || worker !== undefined;
      const times = timed && {
        began: Math.round(Date.now() - took),
        seconds: Math.round(took * 100) / 1e5,
      };
      const fields = Object.entries({ reason, worker, retries, exitCode, stderr, ...times });
      note = Object.fromEntries(fields.filter(([, value]) => value !== undefined));
    }
    this.entry.step(STEP.tell, ticket.trial, 1);
    this.entry.result(returned, note);
    if (precious && !this.holding) this.commit();
    else this.bestUnsaved = true;
  }

  private hasPoint(id: number): boolean {
    return this.database.get('SELECT id FROM points WHERE id = ?', id) !== undefined;
  }

  private savePoint(id: number, x: Float64Array): void {
    this.database.run('INSERT OR IGNORE INTO points VALUES (?, ?, ?)', id, this.definition, x);
  }

  private tick(): void {
    try {
      if (performance.now() >= this.commitBy) this.commit();
    } catch {
      // It is thrown again by the run's next call.
    }
  }

  private writing(work: () => void): void {
    if (this.broken) throw this.broken.error;
    if (this.closed) return;
    try {
      work();
    } catch (error) {
      this.broken = { error };
      throw error;
    }
  }
}
