// Our CMA-ES beside pycma: median evaluations to an error of 1e-8 on BBOB, and CPU time for each.
// Our time includes the objective's, and pycma's does not.
//
//   node bench/cma.js PYTHON
import { fileURLToPath } from 'node:url';
import { box, minimize } from 'thalweg';
import { loadProblem } from 'thalweg/benchmarks';
import { median, peer, printHeader, printMachine, printRow } from './timing.js';

const script = fileURLToPath(new URL('peers/pycma_speed.py', import.meta.url));
/** Function, variables and runs. */
const CASES = [
  [1, 10, 7],
  [10, 10, 7],
  [11, 10, 7],
  [14, 10, 7],
  [1, 100, 3],
  [11, 100, 1],
];

async function ours(id, variables, runs) {
  const counts = [];
  let microseconds = 0;
  for (let seed = 1; seed <= runs; seed++) {
    const { evaluate, optimum } = await loadProblem(`bbob/f${id}`, { variables, seed });
    // As pycma is run: from a point in [−4, 4] with σ = 2, and with no bounds in reach.
    const start = [Array.from({ length: variables }, (_, j) => 4 * Math.sin(seed * 1000 + j * j))];
    const setting = {
      space: box(variables, -100, 100),
      start,
      algorithm: { name: 'cma-es', stepSize: 0.01 },
    };
    const options = { ...setting, budget: 10_000 * variables, seed, target: optimum + 1e-8 };
    const began = process.cpuUsage();
    counts.push((await minimize(evaluate, options)).evaluations);
    microseconds += process.cpuUsage(began).user;
  }
  return {
    evaluations: median(counts),
    microseconds: microseconds / counts.reduce((a, b) => a + b),
  };
}

printMachine();
// Until the engine has compiled the search, its time is the compiler's.
await ours(10, 10, 60);
printHeader('function', 'variables', 'evaluations', "pycma's", 'µs', "pycma's", 'ratio');
for (const [id, variables, runs] of CASES) {
  const [own, theirs] = [
    await ours(id, variables, runs),
    peer(process.argv[2], [script, id, variables, runs]),
  ];
  const times = [own.microseconds, theirs.microseconds, theirs.microseconds / own.microseconds];
  printRow(`f${id}`, variables, own.evaluations, theirs.evaluations, ...times);
}
