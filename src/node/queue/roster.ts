// The workers of a running study, in a file, so that `status` needs no server and no password.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIVES_MS, type WorkerInfo } from './connection.js';

const pathIn = (folder: string) => join(folder, 'workers.json');

export function writeRoster(folder: string, workers: readonly WorkerInfo[] | undefined): void {
  const path = pathIn(folder);
  if (workers) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${path}.partial`, JSON.stringify(workers));
    renameSync(`${path}.partial`, path);
  } else rmSync(path, { force: true });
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
