import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { invalid } from '../../core/errors.js';
import type { Row } from '../../run/rows.js';
import { Space } from '../../space/space.js';
import { readStudy, type StudyReader } from '../store/reader.js';
import { type Chunks, chunksOf, type Format } from '../tables/writing.js';
import { loadStudy } from './load.js';

/** A study of up to this budget is exported in the order of its ids. A longer one is streamed. */
const SORTED = 100_000;

/** Reads a study from its .toml, or from the study file itself. */
export async function viewStudy<T>(
  path: string,
  work: (study: StudyReader) => T | Promise<T>,
): Promise<T> {
  if (/\.(db|sqlite3?)$/i.test(path)) return readStudy(path, work);
  const study = await loadStudy(path);
  return readStudy(study.store, work, study);
}

/** One file may have several names: through a link, or in other letter case on Windows and macOS. */
const canonical = (path: string) => (existsSync(path) ? realpathSync.native(path) : resolve(path));

/** Refuses to write over the study itself. */
export function checkOut(out: string | undefined, ...own: string[]): void {
  if (out === undefined || !own.some((path) => canonical(path) === canonical(out))) return;
  throw invalid('out', out, 'that is the study itself. Give another name.');
}

/** A row for each trial. */
export function exportChunks(study: StudyReader, format: Format): Chunks {
  const { layout, goals, budget } = study.definition;
  const sorted: Row[] | undefined =
    budget <= SORTED ? [...study.rows()].sort((a, b) => a.id - b.id) : undefined;
  return chunksOf(format, () => sorted ?? study.rows(), new Space(layout), goals);
}
