// The SQLite file of a study. docs/study-file.md describes the format.
import { statfsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type * as Sqlite from '@photostructure/sqlite';
import { ThalwegError } from '../../core/errors.js';

/** "Thlw" */
const APPLICATION_ID = 0x5468_6c77;
const VERSION = 1;
const BUSY_MS = 60_000;
/** SQLite makes several system calls for each page, so a large study gets large pages. */
const BULKY = { numbers: 250_000, pageBytes: 32_768 };

const SCHEMA = `
  CREATE TABLE definitions (id INTEGER PRIMARY KEY, definition TEXT NOT NULL, sources TEXT NOT NULL);
  CREATE TABLE log (
    seq INTEGER PRIMARY KEY, definition INTEGER NOT NULL REFERENCES definitions,
    steps BLOB NOT NULL, points BLOB, metrics TEXT NOT NULL, numbers BLOB NOT NULL, notes TEXT
  );
  CREATE TABLE points (id INTEGER PRIMARY KEY, definition INTEGER NOT NULL REFERENCES definitions, x BLOB NOT NULL);
  CREATE TABLE revisions (
    number INTEGER PRIMARY KEY, seq INTEGER NOT NULL,
    definition INTEGER NOT NULL REFERENCES definitions, row TEXT NOT NULL
  );
  CREATE TABLE state (name TEXT PRIMARY KEY, seq INTEGER NOT NULL, data TEXT NOT NULL, memory BLOB);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${VERSION};`;

/** Linux's codes for ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. WAL is unsafe on shared disks. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x1021994, 0x794c7630];

/** By SQLite's primary result code. */
const TROUBLES: Readonly<Record<number, string>> = {
  5: 'is locked by another program. Close that, and run again.',
  8: 'cannot be written. Check its permissions and those of its folder.',
  10: 'could not be read or written: the disk may be full, over quota or failing. All that was recorded is safe. Make room, and run again to resume.',
  11: 'is damaged. Restore a copy, or start afresh.',
  13: 'cannot grow: the disk is full. All that was recorded is safe. Make room, and run again to resume.',
  14: 'cannot be opened. Check that its folder exists, may be written to and has room.',
  19: 'was taken over by another run. This one has stopped.',
  26: 'is not a study file. Name another file as the store.',
};

type Value = number | string | Uint8Array | Float64Array | null;

export class Database {
  private readonly connection: Sqlite.DatabaseSyncInstance;
  private readonly statements = new Map<string, Sqlite.StatementSyncInstance>();
  private depth = 0;
  /** True until a study has been written to it. */
  readonly empty: boolean;

  /** `numbers` is about how many a new file will come to hold. */
  constructor(
    readonly path: string,
    private readonly mode: 'read' | 'write',
    numbers = 0,
  ) {
    // Loaded late, so that `thalweg/node` is quick to import.
    const { DatabaseSync }: typeof Sqlite = createRequire(import.meta.url)(
      '@photostructure/sqlite',
    );
    // A reader opens it for writing too, since it may have to roll back what a kill left half done.
    this.connection = this.guard(() => new DatabaseSync(path, { timeout: BUSY_MS }));
    try {
      const stamped = this.checkStamp();
      if (mode === 'read') this.exec('PRAGMA query_only = ON');
      else this.prepareToWrite(stamped, numbers);
      this.empty = !(stamped || mode === 'write') || !this.get('SELECT id FROM definitions');
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  run(sql: string, ...values: Value[]): void {
    this.guard(() => this.prepared(sql).run(...values));
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.guard(() => this.prepared(sql).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** All of `work` or none of it. For a reader, one view of the file. */
  transaction<T>(work: () => T): T {
    if (this.depth > 0) return work();
    this.run(this.mode === 'write' ? 'BEGIN IMMEDIATE' : 'BEGIN');
    this.depth++;
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      this.depth--;
      if (this.connection.isTransaction) this.run('ROLLBACK');
    }
  }

  close(): void {
    try {
      // One plain file remains, which is safe to copy or to open on any disk.
      if (this.mode === 'write')
        this.exec('PRAGMA busy_timeout = 200; PRAGMA journal_mode = DELETE');
    } catch {
      // A reader has it open, or the disk is full. The log beside it is folded in later.
    }
    this.connection.close();
  }

  private checkStamp(): boolean {
    const [{ id, version, tables }] = this.all<Record<string, number>>(
      `SELECT application_id AS id, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    );
    if (id === 0 && tables === 0) return false;
    if (id !== APPLICATION_ID) throw new ThalwegError('bad-data', `${this.path} ${TROUBLES[26]}`);
    if (version === VERSION) return true;
    const problem = `has format version ${version}, but this release reads ${VERSION}. Upgrade thalweg.`;
    throw new ThalwegError('bad-data', `${this.path} ${problem}`);
  }

  private prepareToWrite(stamped: boolean, numbers: number): void {
    if (!stamped && numbers > BULKY.numbers) this.exec(`PRAGMA page_size = ${BULKY.pageBytes}`);
    const local =
      process.platform === 'linux' && LOCAL_DISKS.includes(statfsSync(dirname(this.path)).type);
    this.exec(`PRAGMA journal_mode = ${local ? 'WAL' : 'TRUNCATE'}; PRAGMA synchronous = FULL`);
    if (!stamped) this.transaction(() => this.exec(SCHEMA));
  }

  private exec(sql: string): void {
    this.guard(() => this.connection.exec(sql));
  }

  private prepared(sql: string): Sqlite.StatementSyncInstance {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private guard<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      const code = (cause as { errcode?: number }).errcode ?? 0;
      const trouble = TROUBLES[code & 0xff];
      if (!trouble) throw cause;
      const kind = [11, 26].includes(code & 0xff) ? 'bad-data' : 'storage';
      throw new ThalwegError(kind, `${this.path} ${trouble}`, { cause });
    }
  }
}

/** The numbers in a blob. */
export function numbersIn({ buffer, byteOffset, byteLength }: Uint8Array): Float64Array {
  return new Float64Array(buffer, byteOffset, byteLength / 8);
}
