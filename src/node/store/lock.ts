// One writer at a time. The lock is a file that its holder keeps touching, so that it expires on a
// shared disk when the holder's machine dies.
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { ThalwegError } from '../../core/errors.js';
import { errorCode } from '../files.js';
import { startThread } from '../threads/start.js';

const TOUCH_MS = 5000;
const EXPIRES_MS = 60_000;
/** A lock that is still empty after this long was left by a kill. */
const WRITING_MS = 1000;

/** On a thread of its own, since a sync objective may hold the main one for hours. */
const TOUCHER = `
  const { utimes } = require('node:fs');
  const { path, every } = require('node:worker_threads').workerData;
  setInterval(() => utimes(path, new Date(), new Date(), () => {}), every);`;

export interface Holder {
  readonly host: string;
  readonly pid: number;
  readonly since: string;
}

const held = new Set<string>();
const lockOf = (path: string) => `${path}.lock`;

function isAlive(pid: number, lock: string): boolean {
  if (pid === process.pid) return held.has(lock);
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Who is writing to the study file at `path`, if anyone. */
export function holderOf(path: string): Holder | undefined {
  const lock = lockOf(path);
  try {
    const age = Date.now() - statSync(lock).mtimeMs;
    const text = readFileSync(lock, 'utf8');
    if (text === '' && age < WRITING_MS) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      return age > -WRITING_MS ? holderOf(path) : undefined;
    }
    const holder: Holder = JSON.parse(text);
    const gone = age > EXPIRES_MS || (holder.host === hostname() && !isAlive(holder.pid, lock));
    return gone ? undefined : holder;
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function create(lock: string, text: string): boolean {
  try {
    writeFileSync(lock, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/**
 * Takes the lock, and gives the function that releases it. Should two runs take over a dead one's
 * lock at the same instant, the log's sequence numbers stop the second at its first commit.
 */
export function acquire(path: string): () => void {
  const lock = lockOf(path);
  const text = JSON.stringify({ host: hostname(), pid: process.pid, since: new Date() });
  while (!create(lock, text)) {
    const holder = holderOf(path);
    if (holder) {
      throw new ThalwegError(
        'locked',
        `${path} is held by process ${holder.pid} on ${holder.host}, since ${holder.since}. Stop that run, or wait for it. If its machine has died, the lock expires within a minute.`,
      );
    }
    rmSync(lock, { force: true });
  }
  held.add(lock);
  const toucher = startThread(TOUCHER, { eval: true, workerData: { path: lock, every: TOUCH_MS } });
  // Without threads the lock expires sooner, and the sequence numbers still guard the file.
  toucher.on('error', () => {}).unref();
  return () => {
    void toucher.terminate();
    const own = holderOf(path);
    if (!own || JSON.stringify(own) === text) rmSync(lock, { force: true });
    held.delete(lock);
  };
}
