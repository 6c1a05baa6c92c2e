// What the benchmark scripts share.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

let scratch;

/** A new folder, which goes when the script ends. */
export function scratchFolder() {
  if (!scratch) process.once('exit', () => rmSync(scratch, { recursive: true }));
  scratch ??= mkdtempSync(join(tmpdir(), 'thalweg-'));
  return mkdtempSync(join(scratch, 'part-'));
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const digits = (value, count = 3) =>
  value.toLocaleString('en', { maximumSignificantDigits: count });

/** The median milliseconds of `work`, which gets the round's number, after one round to warm up. */
export async function time(work, rounds = 5) {
  const times = [];
  for (let round = 0; round <= rounds; round++) times.push(await elapsed(() => work(round)));
  return median(times.slice(1));
}

/** The milliseconds that `work` takes. */
export async function elapsed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The least that each of the named `measures` gives. They take turns, so a busy spell falls on all. */
export async function fastest(measures, rounds = 3) {
  const least = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(measures)) {
      least[name] = Math.min(await measure(), least[name] ?? Number.POSITIVE_INFINITY);
    }
  }
  return least;
}

/** The least milliseconds of each of `works`, which take turns. */
export async function alternately(works, rounds) {
  const measures = works.map((work) => () => elapsed(work));
  return Object.values(await fastest(measures, rounds));
}

/** Runs a peer's program on one thread, and reads the JSON on its last line. */
export function peer(program, args, input) {
  const env = {
    ...process.env,
    OMP_NUM_THREADS: '1',
    OPENBLAS_NUM_THREADS: '1',
    MKL_NUM_THREADS: '1',
  };
  const output = execFileSync(program, args.map(String), { encoding: 'utf8', env, input });
  return JSON.parse(output.trim().split('\n').at(-1));
}

export function printRow(...cells) {
  console.log(
    `| ${cells.map((cell) => (typeof cell === 'number' ? digits(cell) : cell)).join(' | ')} |`,
  );
}

/** Opens a Markdown table. */
export function printHeader(...titles) {
  console.log();
  printRow(...titles);
  printRow(...titles.map(() => '---'));
}

export function printMachine() {
  console.log(`${cpus()[0].model}, Node ${process.versions.node}`);
}

/** The seconds of CPU that `work` takes, and what it gives. */
export async function cpuSeconds(work) {
  const began = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(began);
  return [(user + system) / 1e6, result];
}
