import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, format, parse, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'devalue';
import { flag, knownKeys, oneOf } from '../../core/checks.js';
import { count, grouped, invalid, ThalwegError } from '../../core/errors.js';
import type { Definition } from '../../run/definition.js';
import { extend } from '../../run/resume.js';
import { type Row, recount, restart } from '../../run/rows.js';
import { Run } from '../../run/run.js';
import type { Opening, Store } from '../../run/store.js';
import { withFiles } from '../files.js';
import { changesBetween } from './changes.js';
import { Contents } from './contents.js';
import { Database } from './database.js';
import { FileJournal, revise } from './journal.js';
import { acquire } from './lock.js';
import { replay } from './replay.js';

/** A study whose points would take more numbers than this, 400 MB, keeps only some of them. */
const ALL_POINTS = 5e7;

export interface StudyFileOptions {
  /** Go on with the old results after a change that puts them in doubt. */
  keepResults?: boolean;
  /** Set the old file aside, and start again. */
  fresh?: boolean;
  /** Evaluate the failed points again, free of budget. */
  retryFailed?: boolean;
  /** `'all'` keeps every point however many there are. */
  history?: 'auto' | 'all';
  /** What else the results depend on, such as `{ model: 'v2' }`. A change stops the run. */
  sources?: Readonly<Record<string, string>>;
  /** Hears what was resumed, changed or set aside. The default writes to stderr. */
  onNotice?: (notice: string) => void;
}

/** A study file that is open for writing. */
export interface Opened {
  readonly run: Run;
  readonly journal: FileJournal;
  readonly database: Database;
}

/** Where a study file's trials run. */
export function folderOf(path: string): string {
  const { dir, name } = parse(path);
  return format({ dir, base: `${name}.runs` });
}

function some(rows: Iterable<Row>, wanted: (row: Row) => boolean): boolean {
  for (const row of rows) if (wanted(row)) return true;
  return false;
}

export class StudyFile implements Store {
  readonly path: string;
  readonly folder: string;
  private readonly notice: (notice: string) => void;

  constructor(
    path: string,
    private readonly options: StudyFileOptions,
  ) {
    this.path = resolve(path);
    this.folder = folderOf(this.path);
    this.notice = options.onNotice ?? console.warn;
  }

  /** @internal */
  open(opening: Opening): Run {
    return this.hold(opening).run;
  }

  /** @internal */
  hold(opening: Opening): Opened {
    // A mistake in the options comes to light before the file is touched.
    const first = new Run(opening.definition, opening.hooks);
    const release = withFiles(`write ${this.path}`, () => {
      mkdirSync(dirname(this.path), { recursive: true });
      return acquire(this.path);
    });
    let database: Database | undefined;
    try {
      const sources = (opening.sources ?? this.options.sources) && {
        ...opening.sources,
        ...this.options.sources,
      };
      if (this.options.fresh || !this.mayGoOn(opening, sources)) this.setAside();
      const opened = new Database(this.path, 'write', first.ledger.budget * first.space.size);
      database = opened;
      const resumed = opened.empty ? undefined : this.resume(opened, { ...opening, sources });
      const run = resumed?.run ?? first;
      const era = resumed?.era ?? addEra(opened, opening.definition, sources ?? {});
      const journal = new FileJournal(run, opened, era, this.keepsAllPoints(run), release);
      run.journal = journal;
      try {
        journal.checkpoint();
      } catch (error) {
        database = undefined;
        journal.close();
        throw error;
      }
      return { run, journal, database: opened };
    } catch (error) {
      database?.close();
      release();
      throw error;
    }
  }

  private beside(ending: string): string {
    const { dir, name } = parse(this.path);
    return format({ dir, base: name + ending });
  }

  private keepsAllPoints({ ledger, space }: Run): boolean {
    if (this.options.history === 'all' || ledger.budget * space.size <= ALL_POINTS) return true;
    this.notice(
      `${grouped(ledger.budget)} points of ${count(space.size, 'variable')} are too many to keep. The study file will hold every value, but of the quick evaluations only the best points. Set history = "all" to keep each.`,
    );
    return false;
  }

  /** Whether the file holds this study. It is only read. Throws if the user must decide. */
  private mayGoOn(opening: Opening, sources: Opening['sources']): boolean {
    if (!existsSync(this.path)) return false;
    const database = new Database(this.path, 'read');
    try {
      if (database.empty || this.options.keepResults) return true;
      const contents = new Contents(database);
      const old = contents.latest;
      const { grave } = changesBetween(
        old.definition,
        opening.definition,
        old.sources,
        sources ?? old.sources,
      );
      if (grave.length === 0) return true;
      // A study that never worked has nothing to lose.
      const byHand = Object.keys(old.sources).length === 0;
      if (
        !some(
          contents.rows(),
          ({ status }) => status === 'done' || (byHand && status === 'pending'),
        )
      )
        return false;
      throw new ThalwegError(
        'study-changed',
        `The study has changed since ${this.path} was written.\n${grave.join('\n')}\n` +
          'If the old results still hold, go on with --keep-results. To set them aside and start afresh, use --fresh. (In the library: keepResults or fresh, in the options of studyFile.)',
      );
    } finally {
      database.close();
    }
  }

  private setAside(): void {
    const stamp = new Date().toISOString().slice(0, 19).replace(/:/g, '');
    const { ext } = parse(this.path);
    const taken = (tag: string) => [ext, '.runs'].some((end) => existsSync(this.beside(tag + end)));
    let tag = `.${stamp}`;
    for (let again = 2; taken(tag); again++) tag = `.${stamp}-${again}`;
    const aside = this.beside(tag + ext);
    const existed = existsSync(this.path);
    const moves = ['', '-wal', '-shm', '-journal'].map((end) => [this.path + end, aside + end]);
    for (const [from, to] of [[this.folder, this.beside(`${tag}.runs`)], ...moves]) {
      if (existsSync(from)) withFiles(`set ${from} aside`, () => renameSync(from, to));
    }
    if (existed) this.notice(`Starting afresh. The old study is set aside as ${aside}.`);
  }

  private resume(database: Database, opening: Opening): { run: Run; era: number } {
    const { hooks } = opening;
    let contents = new Contents(database);
    const old = contents.latest;
    const definition = {
      ...opening.definition,
      seed: (opening.seeded ? opening : old).definition.seed,
    };
    const sources = opening.sources ?? old.sources;
    const { grave, mild } = changesBetween(old.definition, definition, old.sources, sources);
    for (const change of [...grave, ...mild]) this.notice(change);
    const reopen = (rows: Row[], status: Row['status']) => {
      revise(
        database,
        contents.eraOf,
        rows.map(({ id, x, space }) => ({ id, x, space, status })),
      );
      contents = new Contents(database);
    };
    const failed: Row[] = [];
    if (this.options.retryFailed) {
      for (const row of contents.rows())
        if (row.status === 'failed' && row.x && !row.added) failed.push(row);
      this.notice(`Trying ${count(failed.length, 'failed evaluation')} again.`);
      reopen(failed, 'pending');
    }
    const same =
      mild.length === 0 && changesBetween(old.definition, definition, {}, {}).grave.length === 0;
    let run = same ? replay(database, contents, hooks) : undefined;
    if (!run || !extend(run, definition)) {
      const counted = recount(definition, hooks, contents.rows());
      counted.run.ledger.reruns = contents.reruns;
      run = restart(definition, hooks, counted);
      const retried = new Set(failed.map(({ id }) => id));
      for (const ticket of run.open) ticket.retried = retried.has(ticket.trial);
      if (!same) this.notice(keptText(run, counted.unusable));
      if (counted.stranded.length > 0) {
        this.notice(
          `${count(counted.stranded.length, 'pending trial')} outside the space now, and abandoned.`,
        );
        reopen(counted.stranded, 'abandoned');
      }
    }
    const unchanged = isDeepStrictEqual([old.definition, old.sources], [definition, sources]);
    return { run, era: unchanged ? old.id : addEra(database, definition, sources) };
  }
}

function keptText({ ledger }: Run, unusable: number): string {
  const kept = `Keeping the ${count(ledger.evaluations + ledger.added, 'old result')}.`;
  if (unusable === 0) return kept;
  return `${kept} ${grouped(unusable)} of them no longer fit the study, and cannot be the answer.`;
}

/** The checkpoint goes with it, so that no kill leaves one of another definition behind. */
function addEra(database: Database, definition: Definition, sources: Opening['sources']): number {
  return database.transaction(() => {
    database.run("DELETE FROM state WHERE name = 'checkpoint'");
    const insert = 'INSERT INTO definitions VALUES (NULL, ?, ?) RETURNING id';
    return database.all<{ id: number }>(insert, stringify(definition), JSON.stringify(sources))[0]
      .id;
  });
}

/** A store in one SQLite file. A run that is given it again goes on where it stopped. */
export function studyFile(path: string, options: StudyFileOptions = {}): StudyFile {
  if (typeof path !== 'string' || path === '') {
    throw invalid('The path', path, 'it must name a file, such as "study.db".');
  }
  knownKeys('studyFile', options, [
    'keepResults',
    'fresh',
    'retryFailed',
    'history',
    'sources',
    'onNotice',
  ]);
  for (const key of ['keepResults', 'fresh', 'retryFailed'] as const)
    flag(key, options[key] ?? false);
  oneOf('history', options.history ?? 'auto', ['auto', 'all']);
  if (options.keepResults && options.fresh) {
    throw invalid('fresh', true, 'the old results are also to be kept. Choose one.');
  }
  return new StudyFile(path, options);
}
