// Errors on 1,000-variable problems with kinks, stairs, noise, rounding, bounds and a monotone transform.
//
//   node bench/awkward.js [--algorithms auto,cma-es] [--scipy PYTHON]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { box, listAlgorithms, minimize } from 'thalweg';
import { awkwardProblems } from './awkward-problems.js';
import { peer, printHeader, printRow } from './timing.js';

const [SIZE, BUDGET, FLOOR] = [1000, 100_000, 1e-8];
const { values } = parseArgs({
  options: { algorithms: { type: 'string' }, scipy: { type: 'string' } },
});
const isCheap = ({ name, expensive, objectives }) =>
  !expensive && objectives[0] === 1 && name !== 'portfolio';
const names =
  values.algorithms?.split(',').filter(Boolean) ??
  listAlgorithms()
    .filter(isCheap)
    .map(({ name }) => name);
const problems = awkwardProblems(SIZE);
const show = (error) => (error <= FLOOR ? '0' : error.toExponential(1).replace('+', ''));

printHeader('method', ...problems.map(({ name }) => name));
for (const label of names) {
  const [name, form] = label.split(':');
  const errors = [];
  for (const { objective, error, target } of problems) {
    const options = { space: box(SIZE, -5, 5), budget: BUDGET, seed: 1, target: target(FLOOR) };
    errors.push(
      error(
        (await minimize(objective(), { ...options, algorithm: { name, ...(form && { form }) } })).x,
      ),
    );
  }
  printRow(label, ...errors.map(show));
}
for (const method of values.scipy ? ['Powell', 'L-BFGS-B'] : []) {
  const script = fileURLToPath(new URL('peers/scipy_local.py', import.meta.url));
  printRow(`SciPy ${method}`, ...peer(values.scipy, [script, method, SIZE, BUDGET]).map(show));
}
