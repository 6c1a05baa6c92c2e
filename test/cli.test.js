import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { listAlgorithms, minimize } from 'thalweg';
import { listProblems, loadProblem } from 'thalweg/benchmarks';
import { expect, test } from 'vitest';
import { CEC2013_DATA, CLI, thalweg } from './helpers.js';

test('list names every algorithm and problem, and shows options', () => {
  const firstWords = thalweg('list')
    .stdout.split('\n')
    .map((line) => line.split(' ')[0]);
  const names = [...listAlgorithms(), ...listProblems()].map(({ name }) => name);
  expect(firstWords).toEqual(expect.arrayContaining(names));
  expect(thalweg('list npso').stdout).toMatch(/changeChance .* 2 \/ variables/);
  expect(JSON.parse(thalweg('list cec2013 --json').stdout).problems).toHaveLength(15);
});

test('bench gives the values that the library gives, at checkpoints inside a generation', async () => {
  const run = thalweg(
    'bench cec2010/f2 -a npso:populationSize=40,auto -b 2,000 -r 3 -s 5 -c 777 --json',
  );
  expect([run.status, run.stderr]).toEqual([0, '']);
  const [entry, auto] = JSON.parse(run.stdout).results;
  expect(entry).toMatchObject({
    algorithm: 'npso:populationSize=40',
    instance: 'official',
    seeds: [5, 6, 7],
  });
  expect(auto.method).not.toBe('auto');

  const { evaluate, space } = await loadProblem('cec2010/f2');
  const algorithm = { name: 'npso', populationSize: 40 };
  for (const [at, budget] of [777, 2000].entries()) {
    const results = await Promise.all(
      [5, 6, 7].map((seed) => minimize(evaluate, { space, budget, seed, algorithm })),
    );
    const values = results.map(({ value }) => value);
    const [best, median, worst] = values.toSorted((a, b) => a - b);
    const mean = (best + median + worst) / 3;
    const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 2);
    expect(entry.scores[at]).toEqual({
      ...{ evaluations: budget, metric: 'value', values, best, median, worst },
      mean: expect.closeTo(mean, 8),
      deviation: expect.closeTo(deviation, 8),
    });
  }
});

test('bench prints a plain table, and labels a generated instance', () => {
  const { stdout, stderr } = thalweg('bench cec2013/f1 cec2010/f1 -a cso -b 600 -r 2');
  const lines = stdout.trimEnd().split('\n');
  expect(lines[0]).toMatch(/best +median +worst +mean +deviation/);
  expect(lines[1]).toMatch(
    /^cec2013\/f1 +generated \(seed 1\) +cso +600 +2( +\d\.\d{3}e\+\d\d){5}/,
  );
  expect(lines[2]).toMatch(/^cec2010\/f1 +official/);
  expect(stderr).toMatch(/cannot be compared.*git clone/s);
});

test.skipIf(!CEC2013_DATA)('bench reads the official files from --data or the environment', () => {
  const job = 'bench cec2013/f4 -a npso -b 400'.split(' ');
  expect(thalweg([...job, '--data', CEC2013_DATA]).stdout).toMatch(/f4 +official/);
  expect(thalweg(job, { THALWEG_CEC2013_DATA: CEC2013_DATA }).stdout).toMatch(/f4 +official/);
});

test.each([
  ['bench cec2010/f1', /--budget/],
  ['bench cec2010/f1 -b 0', /budget is 0/],
  ['bench cec2010/f1 -b lots', /--budget.*'lots'.*3e6/],
  ['bench cec2010/f1 -b 1e9 -a npso,cso:populationSize=7', /cso: populationSize is 7/],
  ['bench cec2010/f1 -b 9 -a nspo', /algorithm is "nspo"/],
  ['bench cec2010/f1 -b 9 -c 10', /checkpoints is 10.*budget is 9/],
  ['bench cec2010/f1 -b 9 -c 120,000', /Commas/],
  ['bench cec2010/f1 -b 9 -r 0', /runs is 0/],
  ['bench cec2010/f1 -b 9 --rnus 2', /unknown option '--rnus'/],
  ['bench cec2001/f1 -b 9', /Did you mean "cec2010\/f1"/],
  ['bench cec2013/f1 -b 9 --data nowhere', /"nowhere".*F1-xopt.txt cannot be read/],
  ['bench -b 9', /problem is missing.*--module/],
  ['bench mine.js -b 9', /"mine.js".*--module/],
  ['list npsoo', /Did you mean "npso"/],
  ['bnech', /unknown command/],
])('`thalweg %s` exits 2 and says why', (args, message) => {
  const { status, stdout, stderr } = thalweg(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n +at /);
});

test.skipIf(process.platform === 'win32')(
  'a log gets progress, and Ctrl-C keeps the finished runs',
  async () => {
    const child = spawn(process.execPath, [
      CLI,
      ...'bench cec2010/f1 -a npso -b 1e4 -r 1e6 --json'.split(' '),
    ]);
    const output = child.stdout.toArray();
    expect(String(await once(child.stderr, 'data'))).toMatch(
      /^ +\d+% .* left {2}cec2010\/f1 npso run/,
    );
    child.kill('SIGINT');
    expect((await once(child, 'exit'))[0]).toBe(130);
    const { complete, results } = JSON.parse((await output).join(''));
    expect(complete).toBe(false);
    expect(results[0].seeds.length).toBeGreaterThan(0);
  },
);

test.runIf(process.platform === 'linux')(
  'under ulimit -v the CLI copes, and the library names the fix',
  () => {
    const limited = (...args) =>
      spawnSync('sh', ['-c', 'ulimit -v 4000000; exec "$@"', 'sh', process.execPath, ...args], {
        encoding: 'utf8',
      });
    expect(limited(CLI, ...'bench cec2010/f1 -a npso -b 500 -r 3'.split(' '))).toMatchObject({
      status: 0,
      stderr: '',
    });
    const program = "import('thalweg').then((t) => t.createStudy({ space: [[0, 1]], budget: 1 }))";
    expect(limited('-e', program).stderr).toMatch(/--disable-wasm-trap-handler/);
  },
);
