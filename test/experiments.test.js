import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project, ROOT, until } from './helpers.js';

const scores = ({ results }) =>
  results.map((entry) => [entry.problem, entry.algorithm, entry.scores]);

test('bench resumes after a kill, on any number of threads, with the same scores', async () => {
  const { start, cli, json, path } = project();
  const bench = 'bench cec2010/f1 cec2010/f2 -a cso,pso -b 8000 -r 3';
  const { child, ended } = start(`${bench} -t 2 --store runs`);
  await until(
    () =>
      readdirSync(path('.')).length > 0 &&
      readdirSync(path('runs')).some((file) => file.endsWith('.json')),
  );
  child.kill('SIGKILL');
  await ended;
  const { stdout, stderr } = cli(`${bench} -t 3 --store runs --json`);
  expect(stderr).toMatch(/\d runs? came from runs/);
  expect(scores(JSON.parse(stdout))).toEqual(scores(json(`${bench} -t 1 --no-store`)));
});

test("a run is reused only with the same problem, settings and code, users' own included", () => {
  const { cli, edit } = project({
    'own.mjs': `import { defineAlgorithm } from '${ROOT}dist/index.js';
      export const problems = [{ name: 'dip', space: [[0, 4]], evaluate: ([x]) => x + 1 }];
      export const algorithms = [defineAlgorithm({
        name: 'middle', start: () => 0, observe() {}, propose: (_, max, { upper }) => [{ id: 0, x: [upper[0] / 2] }],
      })];`,
  });
  function bench(flags) {
    const { stdout, stderr } = cli(`bench --module own.mjs --json ${flags}`);
    return [JSON.parse(stdout).results[0].scores[0].median, /came from/.test(stderr)];
  }
  expect([bench('dip -a middle -b 5'), bench('dip -a middle -b 5')]).toEqual([
    [3, false],
    [3, true],
  ]);
  edit('own.mjs', 'x + 1', 'x + 2');
  expect(bench('dip -a middle -b 5')).toEqual([4, false]);
  expect(bench('-a middle -b 5')).toEqual([4, true]);
  for (const flags of [
    '-a de -b 5',
    '-a de -b 6',
    '-a de:populationSize=9 -b 5',
    '-a de -b 5 --instance 2',
  ]) {
    expect(bench(`cec2010/f1 ${flags}`)[1]).toBe(false);
  }
});
