import { existsSync } from 'node:fs';
import { parse } from 'devalue';
import { ThalwegError } from '../../core/errors.js';
import type { Definition, Hooks } from '../../run/definition.js';
import { type Row, recount } from '../../run/rows.js';
import type { AnyResult } from '../../run/types.js';
import { changesBetween } from './changes.js';
import { Contents } from './contents.js';
import { Database } from './database.js';
import { type Holder, holderOf } from './lock.js';

/** A study file, open for reading. A run may be writing to it. */
export interface StudyReader {
  readonly path: string;
  readonly definition: Definition;
  /** How the study that was asked for differs from the stored one, which is then shown as it was. */
  readonly changes: readonly string[];
  readonly holder: Holder | undefined;
  rows(): Iterable<Row>;
  /** `each` sees every row on the way. */
  result(each?: (row: Row) => void): AnyResult;
}

/** The study as it is defined now, where that is known. New bounds and constraints then apply. */
export interface Current {
  readonly definition: Definition;
  readonly hooks: Hooks;
}

function readerOf(database: Database | undefined, path: string, current?: Current): StudyReader {
  const contents = database && !database.empty ? new Contents(database) : undefined;
  const stored = contents?.latest.definition ?? current?.definition;
  if (!stored)
    throw new ThalwegError(
      'bad-data',
      `There is no study at ${path}. Check the path, or run it first.`,
    );
  const changes = current ? changesBetween(stored, current.definition, {}, {}).grave : [];
  const applies = current && changes.length === 0;
  // The stored budget stands where it is larger, since a flag may have raised it.
  const budget = Math.max(stored.budget, current?.definition.budget ?? 0);
  const definition = applies ? { ...current.definition, seed: stored.seed, budget } : stored;
  const rows = () => contents?.rows() ?? [];
  const method =
    contents && database?.get<{ data: string }>("SELECT data FROM state WHERE name = 'method'");
  return {
    path,
    definition,
    changes,
    rows,
    holder: holderOf(path),
    result(each) {
      function* watched() {
        for (const row of rows()) {
          each?.(row);
          yield row;
        }
      }
      const { run, pending } = recount(
        definition,
        applies ? current.hooks : {},
        each ? watched() : rows(),
      );
      return {
        ...run.result(),
        pending: pending.length,
        reruns: contents?.reruns ?? 0,
        algorithm: definition.algorithm.name,
        ...(method && parse(method.data)),
      };
    },
  };
}

/** Gives `work` the study at `path`. Nothing is created or changed. */
export async function readStudy<T>(
  path: string,
  work: (study: StudyReader) => T | Promise<T>,
  current?: Current,
): Promise<T> {
  const database = existsSync(path) ? new Database(path, 'read') : undefined;
  try {
    return await work(readerOf(database, path, current));
  } finally {
    database?.close();
  }
}
