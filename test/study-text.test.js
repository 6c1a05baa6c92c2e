import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { whereOf } from '../src/node/study/expression.ts';
import { layoutOf } from '../src/space/layout.ts';
import { Space } from '../src/space/space.ts';
import { box, choice, mixture, real } from '../src/space/variables.ts';
import { programFor, project, ROOT } from './helpers.js';

const STUDY = `command = ["sh", "./sim.sh", "{{gap}}"]
budget = 30
templates = ["./in.txt"]

[variables]
gap = { min = 1, max = 2 }

[objectives]
mass = "min"
`;
const FILES = {
  'study.toml': STUDY,
  'sim.sh': 'echo "{\\"mass\\": $1}"\n',
  'in.txt': 'title\n{{gap}}\n',
};

test.each([
  ['budget', 'budgte', /line 2: .*"budgte".*Did you mean "budget"/],
  ['min = 1', 'mn = 1', /line 6: The variable gap: .*Did you mean "min"/],
  ['max = 2', 'max = 0', /line 6: .*lower bound must come first/],
  ['"min"', '"lowest"', /line 9: objectives.mass is "lowest"/],
  ['"min"', '"min"\nseed = 1', /line 10: .*inside \[objectives\]. Move it/],
  ['{{gap}}', '{{gpa}}', /line 1: .*\{\{gpa\}\}.*Did you mean "gap"/],
  ['"sh"', '"no-such-solver"', /line 1: .*no such program/],
  ['./sim.sh', 'sim.sh', /line 1: .*Write ".\/sim.sh"/],
  ['./sim.sh', './sin.sh', /line 1: .*there is no /],
  ['"{{gap}}"', '"./in.txt"', /unfilled template/],
  ['30', '30\ntimeout = 60', /line 3: .*needs a unit/],
  ['30', '30\nwhere = "gpa > 1"', /line 3: .*no variable gpa/],
  ['30', '30 30', /line 2: /],
])('%s written as %s is named with its line, and nothing is run', (from, to, message) => {
  const { cli, edit, path } = project(FILES);
  edit('study.toml', from, to);
  expect(cli('run')).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(existsSync(path('study.db'))).toBe(false);
});

test('a wrong placeholder in a template is named with its own line', () => {
  const { cli } = project({ ...FILES, 'in.txt': 'title\n{{gaps}}\n' });
  expect(cli('run').stderr).toMatch(/in.txt, line 2, has the placeholder \{\{gaps\}\}/);
});

test('a metric that never comes stops the run early, and mending it needs no flag', () => {
  const { cli, edit, json } = project(FILES);
  edit('study.toml', 'mass', 'mas');
  expect(cli('run')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/line 9: No success in 3 .*Did you mean "mass"/),
  });
  edit('study.toml', 'mas', 'mass');
  expect(json('run')).toMatchObject({ evaluations: 30, failures: 0 });
});

test.each(['sim.sh', 'in.txt'])(
  'an edit to %s is shown, and stops the run until a flag is given',
  (file) => {
    const { cli, edit, json, folder } = project(FILES);
    json('run --budget 3');
    edit(file, /$/, '# new\n');
    const stopped = cli('run');
    expect(stopped).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/changed:\n {2}\+ # new.*--keep-results.*--fresh/s),
    });
    expect(json('run --budget 4 --keep-results').evaluations).toBe(4);
    expect(json('run --budget 5').evaluations).toBe(5);
    expect(json('run --budget 1 --fresh').evaluations).toBe(1);
    expect(readdirSync(folder).filter((name) => name.endsWith('.db'))).toHaveLength(2);
  },
);

test.each(['{ a = "min" }', '{ a = "min", b = "max" }'])(
  'the answer for %s shows every kind of variable by name',
  (objectives) => {
    const { cli } = project({
      'f.mjs': 'export default ({ v }) => ({ a: v[0], b: v[1] });',
      'study.toml': `module = "./f.mjs"\nbudget = 3\nobjectives = ${objectives}
      variables = { v = { min = 0.25, max = 0.25, size = 9 }, m = { mixture = ["p", "q"] }, k = "\\u001b[1mfixed" }`,
    });
    const { stdout } = cli('run');
    expect(stdout).toContain('[0.25, 0.25, 0.25, 0.25, … 9 in all]');
    expect(stdout).toMatch(/m\.q.* \[1mfixed/s);
  },
);

test('an objective that can never return fails the run', () => {
  const { cli } = project({
    'f.mjs': 'export default () => new Promise(() => {});',
    'study.toml': 'module = "./f.mjs"\nbudget = 3\nvariables = { a = { min = 0, max = 1 } }',
  });
  expect(cli('run')).toMatchObject({ status: 1, stderr: expect.stringMatching(/always returns/) });
});

test('status shows the very front that run showed', () => {
  const { json } = project({
    'f.mjs': 'export default ({ w, h }) => ({ cost: w * h, sag: 1e4 / (w * h ** 3) });',
    'study.toml': `module = "./f.mjs"\nbudget = 60\nseed = 1\nfrontSize = 8
      objectives = { cost = "min", sag = "min" }
      variables = { w = { min = 2, max = 20 }, h = { min = 2, max = 40 } }`,
  });
  const { front } = json('run');
  expect(json('status').front).toEqual(front);
});

describe('where', () => {
  const kind = choice(['p', 'q']);
  const variables = {
    a: real(0, 9),
    kind,
    b: real(0, 9, { when: { kind: 'q' } }),
    v: box(2, 0, 9),
    m: mixture(['s', 't']),
  };
  const space = new Space(layoutOf(variables));
  const point = { a: 3, kind: 'p', v: Float64Array.of(1, 2), m: { s: 0.1, t: 0.9 } };

  test.each([
    ['2 * a^2 == 18 and not (a > 5)', true],
    ['1 < a < 2', false],
    ['5 > a >= 3', true],
    ['sum(v) + v[1] = 5 && max(v, a) == 3', true],
    ['m.s + 0.2 <= 0.3', true],
    ['kind == "q" or a < 1', false],
    ['a + b < 0', true],
  ])('%s is %s', (text, expected) => {
    expect(whereOf(text, space)(point)).toBe(expected);
  });

  test.each([
    ['process.exit(1) > 0', /cannot stand there/],
    ['a.constructor > 0', /no variable a.constructor/],
    ['a + 1', /neither true nor false/],
    ['v > 1', /several numbers/],
    ['kind == "P"', /never "P". Did you mean "p"/],
    ['-a^2 < 0', /Write -\(a\^2\)/],
    ['a < 1; a > 0', /one expression/],
  ])('%s is refused', (text, message) => {
    expect(() => whereOf(text, space)).toThrow(message);
  });
});

describe('the example', () => {
  function run(name, flags = '') {
    const { folder, json } = project();
    cpSync(join(ROOT, 'examples', name), folder, {
      recursive: true,
      filter: (path) => !/\.(db|runs)/.test(path),
    });
    return json(`run${flags}`);
  }

  test('spring, as init writes it, finds a feasible design', () => {
    const { cli, json } = project();
    expect(cli('init').stdout).toMatch(/thalweg run study.toml/);
    expect(cli('init')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/never overwritten/),
    });
    expect(json('run --budget 40 --parallel 1')).toMatchObject({
      evaluations: 40,
      failures: 0,
      feasible: true,
    });
  });

  test('truss finds a feasible front from light to stiff', () => {
    const { front } = run('truss');
    expect(front.every(({ values }) => values.yielding <= 1 && values.buckling <= 1)).toBe(true);
    expect(front[0].values.mass).toBeLessThan(1.8);
    expect(front.at(-1).values.sag).toBeLessThan(100 / 780);
  });

  test('reactor finds the long, cool run', () => {
    expect(run('reactor').value).toBeGreaterThan(0.88);
  });

  test.skipIf(!programFor('the filter', 'ngspice'))('filter meets its limits in ngspice', () => {
    const result = run('filter', ' --parallel 1');
    expect(result).toMatchObject({ feasible: true, failures: 0 });
    expect(result.value).toBeLessThan(-22);
  });
});
