// The workers of a running study, in a file, so that `status` needs no server and no password.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../files.js';
import { LIVES_MS, type WorkerInfo } from './connection.js';

const pathIn = (folder: string) => join(folder, 'workers.json');

export function writeRoster(folder: string, workers: readonly WorkerInfo[] | undefined): void {
  if (workers) replaceFile(pathIn(folder), JSON.stringify(workers));
  else rmSync(pathIn(folder), { force: true });
}

/** Undefined unless a run is using a queue now. */
export function readRoster(folder: string): WorkerInfo[] | undefined {
  try {
    const fresh = Date.now() - statSync(pathIn(folder)).mtimeMs < 6 * LIVES_MS;
    return fresh ? JSON.parse(readFileSync(pathIn(folder), 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}
