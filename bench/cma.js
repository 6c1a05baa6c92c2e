// Our CMA-ES beside pycma: median evaluations to an error of 1e-8 on BBOB.
//
//   node bench/cma.js PYTHON
import { fileURLToPath } from 'node:url';
import { box, minimize } from 'thalweg';
import { loadProblem } from 'thalweg/benchmarks';
import { median, peer, printHeader, printRow } from './timing.js';

const script = fileURLToPath(new URL('peers/pycma_evaluations.py', import.meta.url));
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
    counts.push((await minimize(evaluate, options)).evaluations);
  }
  return median(counts);
}

printHeader('function', 'variables', 'runs', 'evaluations', "pycma's");
for (const [id, variables, runs] of CASES) {
  const theirs = peer(process.argv[2], [script, id, variables, runs]);
  printRow(`f${id}`, variables, runs, await ours(id, variables, runs), theirs);
}
