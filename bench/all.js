// Every benchmark of speed. A peer runs beside us if one of the Pythons has it.
//
//   npm run bench -- [--python PYTHON]... [--full]
//
// It takes about eight minutes on one core. With --full, each script runs at the length that the docs quote.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { elapsed, printHeader, printRow } from './timing.js';

const { python: pythons, full } = parseArgs({
  options: {
    python: { type: 'string', multiple: true, default: ['python3'] },
    full: { type: 'boolean' },
  },
}).values;

const VERSION = 'import sys; print(__import__(sys.argv[1]).__version__)';

/** The Python that has the newest version of each peer. One may hold an old one for another's sake. */
const homes = {};
for (const name of ['pygmo', 'pymoo', 'scipy', 'cma', 'sklearn', 'optuna']) {
  const [newest] = pythons
    .map((python) => ({
      python,
      version: spawnSync(python, ['-c', VERSION, name], {
        encoding: 'utf8',
      }).stdout?.trim(),
    }))
    .filter(({ version }) => version)
    .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
  homes[name] = newest?.python;
  console.log(`${name}: ${newest ? `${newest.version} in ${newest.python}` : 'left out'}`);
}
const peers = (...names) =>
  names.flatMap((name) => (homes[name] ? [`--${name}`, homes[name]] : []));
const shortened = (flags) => (full ? [] : flags.split(' '));

const SCRIPTS = [
  ['startup'],
  ['interfaces', ...shortened('--scale 5 --rounds 1')],
  ['interfaces', '--methods', 'all', '--scale', '1', '--rounds', full ? '3' : '1'],
  [
    'overhead',
    ...peers('pygmo', 'pymoo', 'scipy', 'cma'),
    ...shortened('--algorithms pso,npso,de,cma-es,nsga2'),
  ],
  ['functions'],
  ['pareto-speed', ...peers('pygmo'), ...shortened('indicators')],
  ...(homes.sklearn ? [['kriging', homes.sklearn]] : []),
  ['studies', ...peers('optuna'), ...shortened('--quick')],
  ['parallel', ...peers('optuna'), ...shortened('--quick')],
  ['pages'],
];

const rows = [];
for (const [name, ...args] of SCRIPTS) {
  console.log(`\n## node bench/${name}.js ${args.join(' ')}\n`);
  const script = fileURLToPath(new URL(`${name}.js`, import.meta.url));
  let ended;
  const time = await elapsed(() => {
    ended = spawnSync(process.execPath, [script, ...args], { stdio: 'inherit' });
  });
  if (ended.status !== 0) process.exitCode = 1;
  rows.push([name, time / 1000, ended.status === 0 ? 'ran' : 'failed']);
}
printHeader('Script', 'Seconds', 'Outcome');
for (const row of rows) printRow(...row);
