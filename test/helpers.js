import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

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

export function thalweg(args, env = {}) {
  const options = { encoding: 'utf8', env: { ...process.env, THALWEG_CEC2013_DATA: '', ...env } };
  return spawnSync(process.execPath, [CLI, ...(args.split?.(' ') ?? args)], options);
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'thalweg-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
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
