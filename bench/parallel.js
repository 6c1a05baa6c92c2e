// Threads, slots and the queue. It needs two idle cores.
//
//   node bench/parallel.js [--optuna PYTHON] [--quick]
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { box, minimize } from 'thalweg';
import { queue, studyFile, workers } from 'thalweg/node';
import {
  alternately,
  CLI,
  peer,
  printHeader,
  printMachine,
  printRow,
  ROOT,
  scratchFolder,
} from './timing.js';

const { optuna, quick } = parseArgs({
  options: { optuna: { type: 'string' }, quick: { type: 'boolean' } },
}).values;
/** The share of each case's evaluations that is made. */
const scale = quick ? 0.25 : 1;
const folder = scratchFolder();
const bowl = (x) => x.reduce((sum, v) => sum + (v - 0.3) ** 2, 0);

function moduleOf(name, milliseconds) {
  const path = join(folder, name);
  const wait = `for (const end = performance.now() + ${milliseconds}; performance.now() < end; );`;
  writeFileSync(
    path,
    `const bowl = ${bowl}; export default (x) => { ${wait} return bowl(x.x ?? x); };`,
  );
  return path;
}

async function speedUp(name, slow, fast) {
  const times = await alternately([slow, fast], 1);
  printRow(name, times[0] / 1000, times[1] / 1000, times[0] / times[1]);
}

printMachine();
printHeader('Threads', 'None, s', 'Two, s', 'Speed-up');
for (const [milliseconds, algorithm] of [
  [1, 'de'],
  [1, 'auto'],
  [0.05, 'de'],
]) {
  const path = moduleOf(`${milliseconds}.mjs`, milliseconds);
  const options = {
    space: box(30, 0, 1),
    budget: (scale * 4000) / milliseconds,
    seed: 1,
    algorithm: algorithm === 'de' ? { name: 'de', populationSize: 100 } : algorithm,
  };
  const { default: objective } = await import(path);
  await speedUp(
    `${milliseconds} ms, ${algorithm}`,
    () => minimize(objective, options),
    () => minimize(workers(path), { ...options, parallel: 2 }),
  );
}
const bench = (threads) => () =>
  spawnSync(process.execPath, [
    CLI,
    ...`bench cec2010/f2 -a npso -b 2e5 -r ${quick ? 4 : 12} --no-store -t ${threads}`.split(' '),
  ]);
await speedUp('bench', bench(1), bench(2));

async function fillSlots(budget) {
  const spans = [];
  async function sleeper(x) {
    const [began, length] = [performance.now(), 1000 + 9000 * ((spans.length * 0.618034) % 1)];
    spans.push([began, began + length]);
    await sleep(length);
    return bowl(x);
  }
  const began = performance.now();
  const { algorithm } = await minimize(sleeper, {
    space: box(10, 0, 1),
    budget,
    parallel: 200,
    seed: 1,
  });
  const [end] = spans.at(-1);
  const busy = spans.reduce((sum, [from, to]) => sum + Math.min(to, end) - from, 0);
  printRow(
    `${budget} evaluations (${algorithm})`,
    `${((100 * busy) / (200 * (end - began))).toFixed(1)}%`,
  );
}

if (!quick) {
  printHeader('200 slots that sleep 1 to 10 s, under auto', 'Busy until the last start');
  for (const budget of [1400, 2000]) await fillSlots(budget);
}

if (spawnSync('redis-server', ['--version']).status === 0) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const server = spawn('redis-server', [
    '--bind',
    '127.0.0.1',
    '--port',
    String(port),
    '--save',
    '',
  ]);
  await sleep(300);
  const url = `redis://127.0.0.1:${port}`;
  const path = moduleOf('instant.mjs', 0);
  writeFileSync(
    join(folder, 'study.toml'),
    'module = "./instant.mjs"\nbudget = 1\nvariables = { x = { min = 0, max = 1, size = 5 } }',
  );
  printHeader('An instant objective on two workers', 'Evaluations a second');
  for (const [name, budget, algorithm] of [
    ['in batches', 200_000, 'random'],
    ['under auto', 10_000, 'auto'],
  ]) {
    const ended = [0, 1].map(() =>
      once(spawn(process.execPath, [CLI, 'worker', '--queue', url], { cwd: folder }), 'exit'),
    );
    let began;
    const onProgress = () => {
      began ??= performance.now();
    };
    const options = {
      space: { x: box(5, 0, 1) },
      budget,
      algorithm,
      onProgress,
      store: studyFile(join(scratchFolder(), 's.db')),
    };
    await minimize(queue(workers(path), { url, onNotice() {} }), options);
    printRow(`thalweg, ${name}`, (1000 * budget) / (performance.now() - began));
    await Promise.all(ended);
  }
  server.kill();
  if (optuna) {
    const theirs = peer(optuna, [
      join(ROOT, 'bench/peers/optuna_storage.py'),
      join(folder, 'o.db'),
      scale * 400,
      2,
    ]);
    printRow(`Optuna ${theirs.version}, sharing SQLite`, theirs.perSecond);
  }
}
