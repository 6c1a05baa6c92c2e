// Asking for trials and entering results, for a study whose evaluations happen elsewhere.
import { closeSync, openSync, rmSync } from 'node:fs';
import { wholeNumber } from '../../core/checks.js';
import { invalid } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { spent } from '../../run/ledger.js';
import type { Row } from '../../run/rows.js';
import type { Run } from '../../run/run.js';
import { BY_HAND } from '../../run/store.js';
import { Space } from '../../space/space.js';
import { withFiles } from '../files.js';
import { Contents } from '../store/contents.js';
import type { Opened, StudyFileOptions } from '../store/study-file.js';
import { type Grid, gridsOf } from '../tables/grids.js';
import { type Edit, type Merge, mergeOf } from '../tables/merging.js';
import { recordsOf, refuseRows } from '../tables/records.js';
import { chunksOf, formatOf, writeWhole } from '../tables/writing.js';
import type { StudyText } from './load.js';
import { evaluatorOf, storeOf } from './objective.js';

function holding<T>(study: StudyText, file: StudyFileOptions, work: (opened: Opened) => T): T {
  const { definition, hooks, keys } = study;
  let opened: Opened | undefined;
  try {
    const sources = evaluatorOf(study)?.sources ?? {};
    opened = storeOf(study, file).hold({ definition, hooks, sources, seeded: 'seed' in keys });
    opened.journal.holding = true;
    const result = work(opened);
    opened.run.close();
    return result;
  } catch (error) {
    opened?.journal.abandon();
    throw study.locate(error);
  }
}

export interface AskOptions extends StudyFileOptions {
  count?: number;
  /** Rows for each trial in the sheet. */
  replicates?: number;
  /** Give the trials that are pending, and no new ones. */
  pending?: boolean;
  /** A sheet to write. It must not exist. */
  out?: string;
}

export interface Asked {
  readonly rows: Row[];
  /** Why there are fewer than were wanted. */
  readonly shortfall: string | undefined;
}

function whyNoMore({ ledger, open, search, stopReason }: Run): string {
  if (stopReason === 'target') return 'The target has been reached.';
  if (stopReason === 'where') return 'No point could be found that the where rule allows.';
  if (spent(ledger) >= ledger.budget)
    return `The budget of ${ledger.budget} is handed out. Raise it to go on.`;
  if (search.usedUp) return 'Every point of the space has been handed out.';
  return `${search.algorithm.name} needs the results of the ${open.length} pending trials first.`;
}

function ask(run: Run, count: number, pending: boolean): Asked {
  if (!pending) wholeNumber('count', count, 1, LIMITS.pending - run.open.length);
  const tickets = pending ? run.oldestFirst() : [];
  while (!pending && tickets.length < count) {
    const [ticket] = run.take(1);
    if (!ticket) break;
    tickets.push(ticket);
  }
  const rows = tickets.map(
    (ticket): Row => ({
      id: ticket.trial,
      status: 'pending',
      x: run.numbersOf(ticket),
      space: run.space,
    }),
  );
  return { rows, shortfall: pending || rows.length === count ? undefined : whyNoMore(run) };
}

export async function askStudy(study: StudyText, options: AskOptions = {}): Promise<Asked> {
  const { count = 1, replicates = 1, pending = false, out, ...file } = options;
  wholeNumber('replicates', replicates, 1, 1000);
  if (out === undefined) return holding(study, file, ({ run }) => ask(run, count, pending));
  const format = formatOf(undefined, out);
  // The name is claimed first, so that no trial is handed out for a sheet that cannot be written.
  withFiles(`write ${out}`, () => closeSync(openSync(out, 'wx')));
  let written = false;
  try {
    const asked = holding(study, file, ({ run }) => ask(run, count, pending));
    function* replicated() {
      for (const row of asked.rows) for (let i = 0; i < replicates; i++) yield row;
    }
    if (asked.rows.length === 0) return asked;
    await writeWhole(
      out,
      chunksOf(format, replicated, asked.rows[0].space, study.definition.goals),
    );
    written = true;
    return asked;
  } finally {
    if (!written) rmSync(out, { force: true });
  }
}

/** What the method can simply be told goes through the run. The rest revises the record. */
function apply({ run, journal, database }: Opened, edits: readonly Edit[]): void {
  const waiting = new Map(run.open.map((ticket) => [ticket.trial, ticket]));
  const revised: Row[] = [];
  database.transaction(() => {
    for (const { kind, row, moved } of edits) {
      const ticket = kind === 'result' && !moved ? waiting.get(row.id) : undefined;
      if (ticket && row.status === 'done') run.record(ticket, row.metrics, BY_HAND);
      else if (ticket && row.status === 'failed') run.fail(ticket, row.reason, BY_HAND);
      else if (kind === 'history' && row.status === 'done' && !run.space.misfit(row.x, true))
        run.add(row.x, row.metrics);
      else revised.push(row);
    }
    journal.commit();
    let next = run.ledger.issued;
    journal.revise(revised.map((row) => (row.id < 0 ? { ...row, id: next++ } : row)));
  });
}

export interface EnterOptions extends StudyFileOptions {
  /** Whether a result may replace another. A table's always may, unless it is an older one. */
  correct?: boolean;
}

/** Enters the rows of one of `grids`: all of them, or after any problem none. */
export function enterRows(
  study: StudyText,
  source: string,
  grids: readonly Grid[],
  { correct, ...file }: EnterOptions,
): Merge {
  const { layout, goals } = study.definition;
  const records = recordsOf(source, grids, new Space(layout), goals);
  return holding(study, file, (opened) => {
    const merge = mergeOf(
      records,
      new Contents(opened.database).rows(),
      opened.run.space,
      goals,
      correct !== undefined,
    );
    const conflict =
      correct === false &&
      merge.edits.find(({ kind, old }) => kind === 'correction' && old?.status !== 'abandoned');
    if (conflict) {
      merge.problems.push(
        `trial ${conflict.row.id} already has another result. To replace it, add --correct. For a replicate, tell the point as new.`,
      );
    }
    refuseRows(source, merge.problems);
    apply(opened, merge.edits);
    return merge;
  });
}

/** How many rows there were of each kind, and what the user should know of them. */
export function tallyOf({ edits, unchanged, waiting, remarks }: Merge) {
  const ofKind = (wanted: Edit['kind']) =>
    edits.filter(
      ({ kind, row }) => kind === wanted && (kind === 'correction' || row.status === 'done'),
    ).length;
  const ofStatus = (status: Row['status']) =>
    edits.filter(({ kind, row }) => kind !== 'correction' && row.status === status).length;
  return {
    taken: edits.length,
    results: ofKind('result'),
    history: ofKind('history'),
    replicates: ofKind('replicate'),
    corrections: ofKind('correction'),
    failed: ofStatus('failed'),
    abandoned: ofStatus('abandoned'),
    unchanged,
    waiting,
    remarks,
  };
}

/** Takes results from a CSV, xlsx or JSON file. */
export async function importTable(
  study: StudyText,
  path: string,
  { sheet, ...file }: StudyFileOptions & { sheet?: string } = {},
): Promise<Merge> {
  const all = await gridsOf(path);
  const grids = all.filter(
    (grid) => sheet === undefined || grid.sheet?.toLowerCase() === sheet.toLowerCase(),
  );
  if (grids.length === 0)
    throw invalid(
      'sheet',
      sheet,
      `${path} has ${all.flatMap((grid) => grid.sheet ?? []).join(', ') || 'no sheets'}.`,
    );
  return enterRows(study, path, grids, file);
}
