// Kills, interruptions and full disks. `node bench/kills.js` is the long version.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { killTrial } from '../bench/kills.js';
import { CLI, isRunning, project, temporaryFolder, until } from './helpers.js';

const study = (more = '') => `
command = ["sh", "./sim.sh", "{{id}}", "{{a}}"]
budget = 20
seed = 1
algorithm = "random"
${more}
[variables]
a = { min = 0, max = 1 }`;
/** Trials from 6 on wait until there is a file named go. */
const SIM = `
home=$(dirname "$0"); echo "$1 $2" >> "$home/calls"
if [ $1 -ge 6 ] && [ ! -e "$home/go" ]; then echo $$ >> "$home/pids"; while [ ! -e "$home/go" ]; do sleep 0.02; done; fi
echo $2`;

test.each([
  ['SIGKILL', null],
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('after %s, what was in flight is run again and nothing else', async (signal, status) => {
  const { start, lines, write, json } = project({
    'study.toml': study('parallel = 3'),
    'sim.sh': SIM,
  });
  const { child, ended } = start('run');
  await until(() => lines('pids').length === 3);
  // A scheduler signals the commands too, and may reach them first.
  if (signal === 'SIGTERM') for (const pid of lines('pids')) process.kill(Number(pid), signal);
  child.kill(signal);
  const first = await ended;
  expect(first.status).toBe(status);
  if (status) expect(first.stderr).toMatch(/To resume: thalweg run/);
  await until(() => !lines('pids').some(isRunning));
  write('go', '');
  expect(json('run')).toMatchObject({ evaluations: 20, failures: 0, pending: 0 });
  const twice = lines('calls').filter((call, i, all) => all.indexOf(call) < i);
  expect(twice.map((call) => Number.parseInt(call, 10)).sort()).toEqual([6, 7, 8]);
  expect(lines('calls')).toHaveLength(23);
});

test('an evaluation that finished just before the crash is collected, not run again', async () => {
  const { start, lines, write, json, read } = project({ 'study.toml': study(), 'sim.sh': SIM });
  const { child, ended } = start('run');
  await until(() => lines('pids').length === 1);
  child.kill('SIGSTOP');
  write('go', '');
  await until(() => read('study.runs/6/.thalweg-exit'));
  child.kill('SIGKILL');
  await ended;
  expect(json('status').evaluations).toBe(6);
  expect(json('run').evaluations).toBe(20);
  expect(lines('calls')).toHaveLength(20);
});

test.each(['auto', 'pso', 'nsga2'])('%s survives kills at random moments', async (algorithm) => {
  const outcome = await killTrial(temporaryFolder(), algorithm, { kills: 3, seed: 1 });
  expect(outcome).toEqual({ kills: 3, faults: [] });
});

test('a file that cannot grow gets a clear error, and the run resumes unharmed', () => {
  const files = { 'study.toml': study().replace('20', '60'), 'sim.sh': SIM, go: '' };
  const [tight, roomy] = [project(files), project(files)];
  const limited = [
    '-c',
    'trap "" XFSZ; ulimit -f 300; exec "$@"',
    'sh',
    process.execPath,
    CLI,
    'run',
  ];
  const first = spawnSync('sh', limited, { cwd: tight.folder, encoding: 'utf8' });
  expect(first).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/disk.*full.*run again to resume/),
  });
  expect(tight.json('status').evaluations).toBeGreaterThan(0);
  expect({ ...tight.json('run'), reruns: 0 }).toEqual(roomy.json('run'));
  expect(readFileSync(tight.path('calls'))).toEqual(readFileSync(roomy.path('calls')));
});
