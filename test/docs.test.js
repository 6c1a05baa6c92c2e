// Runs the examples in the docs. A line that prints ends with `// → ` and what it prints.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listAlgorithms } from 'thalweg';
import { beforeAll, describe, expect, test } from 'vitest';
import { withOptionTables } from '../scripts/option-tables.js';
import { ROOT, thalweg } from './helpers.js';

const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
].map((file) => ({ file, text: readFileSync(join(ROOT, file), 'utf8') }));
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

describe.each(pages)('$file', ({ text }) => {
  // A page's examples run in order, in a folder of its own where the package is installed.
  let cwd;
  beforeAll(() => {
    cwd = mkdtempSync(join(tmpdir(), 'thalweg-'));
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(ROOT, join(cwd, 'node_modules/thalweg'));
    return () => rmSync(cwd, { recursive: true });
  });

  test.each(matches(text, /```js\n(.*?)```/gs))('example %#', (input) => {
    const run = spawnSync(process.execPath, ['--input-type=module'], {
      input,
      cwd,
      encoding: 'utf8',
    });
    expect(run.stderr).toBe('');
    expect(run.stdout.trimEnd().split('\n')).toEqual(matches(input, /\/\/ → (.*)/g));
  });

  test.each(matches(text, /^\$ thalweg (.*)/gm))('thalweg %s', (args) => {
    const { status, stderr } = thalweg(args, {}, cwd);
    expect(status, stderr).toBe(0);
  });

  test('has the option tables that `npm run docs` writes', () => {
    expect(text).toBe(withOptionTables(text));
  });
});

test.each(listAlgorithms())('$name has a section', ({ name }) => {
  expect(pages.some(({ text }) => text.includes(`## ${name}\n`))).toBe(true);
});
