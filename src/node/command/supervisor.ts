// A small process of its own that starts the commands. It outlives a killed run just long enough to
// end them, and notes each exit in the trial's folder, so that a finished evaluation can be collected.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { APART, killGroup, killTree } from './processes.js';

export interface Job {
  readonly key: number;
  readonly argv: readonly string[];
  readonly folder: string;
  /** The files of its stdin, stdout and stderr, and the one for its exit code. */
  readonly streams: readonly string[];
  readonly receipt: string;
  readonly stamp: string;
}

export type Request = { start: Job } | { stop: number } | { watch: number } | { forget: number };

export interface Ending {
  readonly key: number;
  readonly code?: number | null;
  readonly signal?: string | null;
  /** Why it could not start. */
  readonly error?: { readonly code?: string; readonly message: string };
}

interface Running {
  readonly pid: number;
  readonly exited: Promise<unknown>;
  stopping?: Promise<void>;
}

const running = new Map<number, Running>();
/** Processes that the run started itself. */
const watched = new Set<number>();
/** A plain copy, since reading `process.env` costs more than the rest of a start. */
const env = { ...process.env };

async function run({ key, argv, folder, streams, receipt, stamp }: Job): Promise<Ending> {
  const stdio = streams.map((name, i) => openSync(join(folder, name), i === 0 ? 'r' : 'w'));
  const child = spawn(argv[0], argv.slice(1), { ...APART, cwd: folder, env, stdio });
  for (const file of stdio) closeSync(file);
  const exited = once(child, 'exit');
  const own: Running | undefined = child.pid === undefined ? undefined : { pid: child.pid, exited };
  if (own) running.set(key, own);
  const [code, signal] = await exited;
  await own?.stopping;
  running.delete(key);
  if (own) killGroup(own.pid);
  if (code !== null && !own?.stopping)
    writeFileSync(join(folder, receipt), JSON.stringify({ code, stamp }));
  return { key, code, signal };
}

async function answer(job: Job): Promise<void> {
  const ending = await run(job).catch(({ code, message }) => ({
    key: job.key,
    error: { code, message },
  }));
  if (process.connected) process.send?.(ending, () => {});
}

function stop(own: Running | undefined, patience?: number): void {
  if (own) own.stopping ??= killTree(own.pid, own.exited, patience);
}

process.on('message', (request: Request) => {
  if ('start' in request) void answer(request.start);
  else if ('stop' in request) stop(running.get(request.stop));
  else if ('watch' in request) watched.add(request.watch);
  else watched.delete(request.forget);
});

process.on('disconnect', () => {
  for (const own of running.values()) stop(own, 0);
  for (const pid of watched) void killTree(pid, Promise.resolve(), 0);
});

// A scheduler signals every process of a job. The run decides what that means.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => {});
