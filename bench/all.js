// `npm run bench [-- --python PYTHON]`: every benchmark of speed, with the peers that PYTHON has.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { python } = parseArgs({ options: { python: { type: 'string' } } }).values;
const has = (name) => python && spawnSync(python, ['-c', `import ${name}`]).status === 0;
const peers = (...names) => names.flatMap((name) => (has(name) ? [`--${name}`, python] : []));

const SCRIPTS = {
  startup: [],
  interfaces: ['--all'],
  overhead: peers('pygmo', 'pymoo', 'scipy', 'cma'),
  functions: [],
  'pareto-speed': peers('pygmo'),
  ...(has('sklearn') && { kriging: [python] }),
  studies: peers('optuna'),
  parallel: peers('optuna'),
  pages: [],
};
for (const [name, args] of Object.entries(SCRIPTS)) {
  console.log(`\n## ${name}\n`);
  const script = fileURLToPath(new URL(`${name}.js`, import.meta.url));
  if (spawnSync(process.execPath, [script, ...args], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
