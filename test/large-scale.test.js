// Whole runs of 3,000,000 evaluations. The ranges come from an independent C++ trial of the methods.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, thalweg } from './helpers.js';

const finalValue = ({ stdout }) => JSON.parse(stdout).results[0].scores[0].best;

test('the main job ends below 1e-12 in under 150 MB', () => {
  const reportPeak = 'process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const job = 'bench cec2010/f1 --algorithm npso --budget 3e6 --json'.split(' ');
  const args = ['--import', `data:text/javascript,${reportPeak}`, CLI, ...job];
  const run = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(finalValue(run)).toBeLessThan(1e-12);
  expect(Number(run.stderr.trim().split('\n').at(-1)) * 1024).toBeLessThan(150e6);
});

test.each([
  ['npso', 2, 1e3, 3e3],
  ['npso', 3, 0, 1e-8],
  ['npso', 12, 1e4, 1e5],
  ['npso', 19, 3e6, 1e7],
  ['cso', 1, 1e-13, 1e-10],
])('%s on cec2010/f%i ends between %d and %d', (algorithm, id, low, high) => {
  const value = finalValue(thalweg(`bench cec2010/f${id} -a ${algorithm} -b 3e6 --json`));
  expect(value).toBeGreaterThan(low);
  expect(value).toBeLessThan(high);
});
