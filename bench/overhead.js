// The library's own microseconds for one evaluation, with an objective that costs next to nothing.
//
//   node bench/overhead.js [--pygmo PYTHON] [--algorithms npso,cso] [--variables 10,1000]
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { box, createStudy, listAlgorithms, minimize } from 'thalweg';
import { median, peer, printHeader, printMachine, printRow, time } from './timing.js';

const text = { type: 'string' };
const { values } = parseArgs({ options: { pygmo: text, algorithms: text, variables: text } });
const algorithms =
  values.algorithms?.split(',') ??
  listAlgorithms()
    .filter(({ expensive, objectives }) => !expensive && objectives[0] === 1)
    .map(({ name }) => name);
const sizes = (values.variables ?? '10,1000,10000,100000').split(',').map(Number);

// Rugged, so that a swarm neither converges nor stops moving.
const objective = (x) => x[0] * 1e5 - Math.floor(x[0] * 1e5) + x[1] * x[1];

const INTERFACES = {
  sync: (options) => minimize(objective, options),
  async: (options) => minimize(async (x) => objective(x), options),
  batch: (options) => minimize((points) => points.map(objective), { ...options, batch: true }),
  'ask/tell'(options) {
    const study = createStudy(options);
    for (let trial = study.ask(); trial; trial = study.ask())
      study.tell(trial.id, objective(trial.x));
  },
};

async function microseconds(run, algorithm, variables) {
  const budget = Math.max(20_000, Math.min(300_000, 1e8 / variables));
  const options = { space: box(variables, -5, 10), budget, algorithm };
  const rounds = variables > 10_000 ? 1 : 3;
  return ((await time((seed) => run({ ...options, seed }), rounds)) * 1000) / budget;
}

printMachine();
printHeader(
  'µs through minimize',
  ...sizes.map((size) => `${size.toLocaleString('en')} variables`),
);
for (const algorithm of algorithms) {
  const cells = [];
  for (const size of sizes) cells.push(await microseconds(INTERFACES.sync, algorithm, size));
  printRow(algorithm, ...cells);
}

printHeader('µs for npso', ...Object.keys(INTERFACES));
for (const size of [10, 1000]) {
  const cells = [];
  for (const run of Object.values(INTERFACES)) cells.push(await microseconds(run, 'npso', size));
  printRow(`${size.toLocaleString('en')} variables`, ...cells);
}

if (values.pygmo) {
  const script = join(fileURLToPath(import.meta.url), '../peers/pygmo_pso.py');
  printHeader('1,000 variables', 'µs', "pygmo's PSO", 'ratio');
  for (const algorithm of ['npso', 'cso', 'pso']) {
    // In turns, so that a busy spell on the machine falls on both sides.
    const turns = [];
    for (let turn = 0; turn < 5; turn++) {
      turns.push([
        await microseconds(INTERFACES.sync, algorithm, 1000),
        peer(values.pygmo, [script, 1000]),
      ]);
    }
    const [ours, theirs] = [0, 1].map((side) => median(turns.map((turn) => turn[side])));
    printRow(algorithm, ours, theirs, theirs / ours);
  }
}
