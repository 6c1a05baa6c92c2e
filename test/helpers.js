import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import which from 'which';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');
export const CEC2013_DATA = process.env.THALWEG_CEC2013_DATA;

/** A bowl whose minimum, 0, is off the centre of [−5, 5] and off its bounds. */
export const bowl = (x) => x.reduce((sum, v, i) => sum + (v - 1.3 + 0.7 * (i % 5)) ** 2, 0);

/** `objective` as the first of `count` objectives; the others pull the first variable elsewhere. */
export const widened = (objective, count) => (x, call) =>
  count === 1
    ? objective(x, call)
    : Array.from({ length: count }, (_, m) =>
        m === 0 ? objective(x, call) : Math.abs(x[0] + m) + Math.abs(x[m] ?? 0),
      );

export const objectiveFor = (count) => widened(bowl, count);

/** `objective`, with a copy of each point that it got in `calls`. */
export function recorded(objective) {
  const wrapped = (x) => {
    wrapped.calls.push([...x]);
    return objective(x, wrapped.calls.length);
  };
  wrapped.calls = [];
  return wrapped;
}

/** Asks and tells one trial at a time, and gives the points. */
export function play(study, objective, steps = Number.POSITIVE_INFINITY) {
  const points = [];
  while (points.length < steps) {
    const trial = study.ask();
    if (!trial) break;
    points.push([...trial.x]);
    study.tell(trial.id, objective(trial.x));
  }
  return points;
}

/** Where the command line runs unless a test has a folder of its own. */
const EMPTY = mkdtempSync(join(tmpdir(), 'thalweg-'));
process.once('exit', () => rmSync(EMPTY, { recursive: true }));

export function thalweg(args, env = {}, cwd = EMPTY) {
  const options = {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, THALWEG_CEC2013_DATA: '', ...env },
  };
  return spawnSync(process.execPath, [CLI, ...(args.split?.(' ') ?? args)], options);
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'thalweg-'));
  onTestFinished(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  return folder;
}

export const dominates = (a, b) => a.every((v, m) => v <= b[m]) && a.some((v, m) => v < b[m]);

/** A seeded stream of numbers between 0 and 1. */
export function uniforms(seed) {
  let state = seed * 7919 + 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export async function until(condition) {
  for (const began = Date.now(); !(await condition()); await sleep(10)) {
    if (Date.now() - began > 40_000) throw new Error(`Still waiting for ${condition}`);
  }
}

/** A zombie counts as gone, since a container may have nothing to reap it. */
export function isRunning(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

/** A temporary folder with these files in it, and the command line to run there. */
export function project(files = {}) {
  const folder = temporaryFolder();
  const path = (name) => join(folder, name);
  const write = (name, text) => writeFileSync(path(name), text);
  const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : '');
  for (const [name, text] of Object.entries(files)) write(name, text);
  const cli = (args, env) => thalweg(args, env, folder);
  function json(args) {
    const { stdout, stderr } = cli(`${args} --json`);
    if (stdout === '') throw new Error(stderr);
    return JSON.parse(stdout);
  }
  function start(args, env = {}) {
    const child = spawn(process.execPath, [CLI, ...args.split(' ')], {
      cwd: folder,
      env: { ...process.env, ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].on('data', (chunk) => {
        output[name] += chunk;
      });
    }
    onTestFinished(() => child.kill('SIGKILL'));
    const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
    return { child, output, ended };
  }
  const lines = (name) => read(name).split('\n').filter(Boolean);
  const edit = (name, from, to) => write(name, read(name).replace(from, to));
  return { folder, path, write, read, lines, edit, cli, json, start };
}

/** The path of a program on the PATH. Tests that need it are skipped without it, but never in CI. */
export function programFor(what, name) {
  const path = which.sync(name, { nothrow: true });
  if (!path && !process.env.CI)
    console.warn(`The tests of ${what} are skipped: there is no ${name} on the PATH.`);
  return path ?? (process.env.CI && name);
}
