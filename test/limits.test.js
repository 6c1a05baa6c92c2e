// Passes each limit of docs/limits.md, in a process with little memory and time.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, project, ROOT } from './helpers.js';

const PRELUDE = `import { box, createStudy, minimize, real } from 'thalweg';
import { fitRbf, hypervolume, paretoRanks, rankSumTest } from 'thalweg/analysis';
import { command, exportResults, studyFile } from 'thalweg/node';
const options = { space: box(2, 0, 1), budget: 1e7, seed: 1, algorithm: 'random' };
const study = (more) => createStudy({ ...options, ...more });
const list = (length, item) => Array.from({ length }, (_, i) => item(i));`;

const LAB = 'budget = 9\nvariables = { x = { min = 0, max = 1 } }';

/** By its row on the page: code that passes it, or a call of the command line. */
const CASES = {
  Variables: 'study({ space: { a: box(1e6, 0, 1), b: real(0, 1) } })',
  Bounds: 'real(0, 1e151)',
  Objectives: 'study({ objectives: 31 })',
  Budget: 'study({ budget: 2 ** 53 })',
  '`frontSize`': 'study({ objectives: 2, frontSize: 10_001 })',
  '`parallel`': 'study({ parallel: 10_001 })',
  '`retries`': "command(['true'], { retries: 1001 })",
  'Pending trials': 'const many = study(); for (let i = 0; i <= 1e6; i++) many.ask()',
  '`ask --replicates`': ['ask', '--replicates', '1001'],
  '`bench --runs`': ['bench', 'zdt1', '--budget', '9', '--runs', '1000001'],
  'Population size': "study({ algorithm: { name: 'de', populationSize: 1_000_001 } })",
  "A method's memory": "study({ space: box(400_000, 0, 1), algorithm: 'cso' })",
  'Variables, for a surrogate method': "study({ space: box(501, 0, 1), algorithm: 'ql-saea' })",
  'A snapshot': "study({ space: box(30_000, 0, 1), algorithm: 'cso' }).snapshot()",
  'A table to import': ['import', 'study.toml', 'large.csv'],
  'Its rows': ['import', 'study.toml', 'long.csv'],
  'A study, a template, or JSON to report': ['run', 'huge.toml'],
  'A workbook to export': `const store = studyFile('wide.db');
    await minimize(() => 0, { ...options, space: box(5000, 0, 1), budget: 1001, store });
    await exportResults('wide.db', 'wide.xlsx')`,
  'Points in a call of `thalweg/analysis`': 'paretoRanks(Array(1_000_001).fill([0, 0]))',
  'Points in an exact hypervolume':
    'hypervolume(list(20_001, (i) => [i, -i, 0, 0]), [1e6, 1, 1, 1])',
  'Values in an exact rank test':
    "rankSumTest(list(75, Number), list(76, Number), { method: 'exact' })",
  'Points in `fitKriging` or `fitRbf`': 'fitRbf(list(5001, (i) => [i]), list(5001, Number))',
};

const [, table] = readFileSync(join(ROOT, 'docs/limits.md'), 'utf8').split('| --- | --- | --- |\n');
const rows = table
  .slice(0, table.indexOf('\n\n'))
  .split('\n')
  .map((line) => line.split(/ ?\| ?/).slice(1, 3));

function nodeArguments(name) {
  if (Array.isArray(CASES[name])) return [CLI, ...CASES[name]];
  const caught = `try { ${CASES[name]} } catch (error) {
    console.error('error:', error.message);
    process.exitCode = error.code === 'limit' ? 2 : 1;
  }`;
  return ['--input-type=module', '-e', `${PRELUDE}\n${caught}`];
}

test('the page lists the limits that are tried here', () => {
  expect(rows.map(([name]) => name)).toEqual(Object.keys(CASES));
});

test.runIf(process.platform === 'linux').each(rows)('%s: %s', (name, limit) => {
  const { folder, path } = project({
    'study.toml': LAB,
    'long.csv': `x,value\n${'0,1\n'.repeat(1_000_001)}`,
    'large.csv': '',
    'huge.toml': '',
  });
  truncateSync(path('large.csv'), 2 ** 28 + 1);
  truncateSync(path('huge.toml'), 2 ** 29);
  mkdirSync(path('node_modules'));
  symlinkSync(ROOT, path('node_modules/thalweg'));
  const node = [process.execPath, '--disable-wasm-trap-handler', '--max-old-space-size=400'];
  const { status, stderr } = spawnSync(
    'sh',
    ['-c', 'ulimit -v 3000000; ulimit -t 20; exec "$@"', 'sh', ...node, ...nodeArguments(name)],
    { cwd: folder, encoding: 'utf8', timeout: 100_000 },
  );
  expect(status, stderr).toBe(2);
  expect(stderr).toMatch(/^error: .*\n$/);
  // The message states the figure that the page does.
  const figures = (text) => text.replaceAll('e+', 'e').match(/\d+(,\d{3})*(e\d+)?/g);
  expect(figures(stderr)).toContain(figures(limit)[0]);
});
