// Each cheap method's own CPU microseconds for one evaluation, and how many times as much its
// counterparts take. Bold marks a ratio under the target: 2 for pygmo's C++, and 5 for Python.
//
//   node bench/overhead.js [--pygmo PYTHON] [--pymoo PYTHON] [--scipy PYTHON] [--cma PYTHON]
//                          [--algorithms npso,cso] [--variables 10,100,1000]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { listAlgorithms } from 'thalweg';
import { digits, peer, printHeader, printMachine, printRow } from './timing.js';

const TARGETS = { compiled: 2, python: 5 };

/**
 * Each method's compiled and Python peer, as peers/overhead.py names them. `~` marks the nearest
 * where there is no counterpart. Of two in Python, this has the quicker.
 */
const PEERS = {
  pso: ['pygmo pso', 'pymoo pso'],
  npso: ['~pygmo pso', '~pymoo pso'],
  cso: ['~pygmo pso', '~pymoo pso'],
  rblso: ['~pygmo pso', '~pymoo pso'],
  'sl-pso': ['~pygmo pso', '~pymoo pso'],
  alo: ['~pygmo pso', '~pymoo pso'],
  aco: ['pygmo gaco', '~pymoo pso'],
  de: ['pygmo de', 'scipy de'],
  joa: ['~pygmo de', '~scipy de'],
  gpbo: ['~pygmo de', '~scipy de'],
  'l-shade': ['~pygmo sade', '~scipy de'],
  'shade-ils': ['~pygmo sade', '~scipy de'],
  'cma-es': ['pygmo cmaes', 'cma full'],
  'cma-es:form=separable': [undefined, 'cma diagonal'],
  'cc-cma-es': ['~pygmo cmaes', '~cma diagonal'],
  'l-bfgs-b': [undefined, 'scipy L-BFGS-B'],
  portfolio: [undefined, '~scipy L-BFGS-B'],
  'mts-ls1': [undefined, '~scipy Powell'],
  random: [undefined, 'pymoo random'],
  nsga2: ['pygmo nsga2', 'pymoo nsga2'],
  nsga3: ['~pygmo nsga2', 'pymoo nsga3'],
  'sms-emoa': ['~pygmo nsga2', 'pymoo sms-emoa'],
  moead: ['pygmo moead', 'pymoo moead'],
  deqomalo: ['~pygmo nsga2', '~pymoo nsga2'],
  moalo: ['~pygmo nsga2', '~pymoo nsga2'],
  'adaptive-front': ['~pygmo nsga2', '~pymoo nsga2'],
};

const text = { type: 'string' };
const { values } = parseArgs({
  options: { pygmo: text, pymoo: text, scipy: text, cma: text, algorithms: text, variables: text },
});
const cheap = listAlgorithms().filter(({ name, expensive }) => !expensive && name !== 'auto');
const algorithms =
  values.algorithms?.split(',') ??
  new Set([...Object.keys(PEERS), ...cheap.map(({ name }) => name)]);
const sizes = (values.variables ?? '10,100,1000').split(',').map(Number);
const pathOf = (script) => fileURLToPath(new URL(script, import.meta.url));
const measured = {};

/** A peer's name, and its ratio at each size. */
function cellsOf(label, ours, target) {
  const name = label?.replace('~', '');
  const [library, method] = name?.split(' ') ?? [];
  if (!values[library]) return ['', ...sizes.map(() => '')];
  measured[name] ??= peer(values[library], [
    pathOf('peers/overhead.py'),
    library,
    method,
    ...sizes,
  ]);
  const ratios = measured[name].map((theirs, i) => {
    if (theirs === null) return '';
    const ratio = theirs / ours[i];
    return ratio < target ? `**${digits(ratio)}**` : ratio;
  });
  return [label.replace('~', '≈ '), ...ratios];
}

printMachine();
printHeader('µs at', ...sizes, 'Compiled peer', ...sizes, 'Python peer', ...sizes);
for (const algorithm of algorithms) {
  const ours = peer(process.execPath, [pathOf('overhead-of.js'), algorithm, ...sizes]);
  const [compiled, python] = PEERS[algorithm] ?? [];
  printRow(
    `\`${algorithm}\``,
    ...ours,
    ...cellsOf(compiled, ours, TARGETS.compiled),
    ...cellsOf(python, ours, TARGETS.python),
  );
}
