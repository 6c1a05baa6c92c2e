// Installs the package as users do, from a tarball and from git, and uses it.
//   npm run test:package [-- ANOTHER_NODE]
import { equal, match } from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launch, serveFolder, visit } from '../test/browser.js';

const scratch = mkdtempSync(join(tmpdir(), 'thalweg-'));
process.once('exit', () => rmSync(scratch, { recursive: true }));
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
const tool = (cwd, name, ...args) => run(cwd, resolve('node_modules/.bin', name), ...args);

function install(name, source, ...flags) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  cpSync('test/consumer', folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source, ...flags);
  return folder;
}

/** Runs a study and the library with one Node, and gives the seeded answers. */
function use(folder, node) {
  const thalweg = (...args) => run(folder, node, 'node_modules/.bin/thalweg', ...args);
  for (const kind of ['command', 'module']) {
    thalweg('init', kind, '--kind', kind);
    equal(
      JSON.parse(thalweg('run', `${kind}/study.toml`, '--budget', '6', '--parallel', '2', '--json'))
        .failures,
      0,
    );
    thalweg('export', `${kind}/study.toml`, '--out', 'rows.xlsx');
    thalweg('report', `${kind}/study.toml`);
    rmSync(join(folder, kind), { recursive: true });
  }
  equal(
    run(
      folder,
      node,
      '--input-type=commonjs',
      '-p',
      "typeof require('thalweg').minimize + typeof require('thalweg/node').command",
    ),
    'functionfunction\n',
  );
  console.log(
    `${folder.slice(scratch.length + 1)}: Node ${run(folder, node, '--version').trim()} works`,
  );
  return run(
    folder,
    node,
    '--input-type=module',
    '-e',
    "process.stdout.write(await (await import('./seeded.js')).answers())",
  );
}

const tarball = join(
  scratch,
  run('.', 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', scratch)
    .trim()
    .split('\n')
    .at(-1),
);
tool('.', 'publint', 'run', tarball, '--strict');
tool('.', 'attw', tarball, '--profile', 'esm-only');

// With no scripts, nothing can compile.
const packed = install('tarball', tarball, '--ignore-scripts');
const expected = use(packed, process.execPath);
for (const node of process.argv.slice(2)) equal(use(packed, node), expected);

const prefix = join(scratch, 'global');
run(scratch, 'npm', 'install', '--global', '--prefix', prefix, '--prefer-offline', tarball);
match(run(scratch, join(prefix, 'bin/thalweg'), 'list', 'npso'), /populationSize/);
console.log('The global command works');

tool(
  packed,
  'tsc',
  'types.ts',
  '--strict',
  '--noEmit',
  '--module',
  'nodenext',
  '--target',
  'es2023',
);
console.log('The types are inferred');

tool(packed, 'vite', 'build');
const [browser, server] = [await launch(), await serveFolder(join(packed, 'dist'))];
const { page, errors } = await visit(browser, `${server.url}/index.html`);
equal(await page.locator('output').textContent({ timeout: 120_000 }), expected);
equal(errors.join(), '');
await browser.close();
server.close();
console.log('Chromium gives the same answers through Vite');

equal(use(install('git', `git+${pathToFileURL('.').href}`), process.execPath), expected);
