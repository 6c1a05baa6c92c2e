// A Kriging fit and 10,000 predictions with deviations, beside scikit-learn's:
//   node bench/kriging.js PYTHON
import { fileURLToPath } from 'node:url';
import { createStudy } from 'thalweg';
import { fitKriging } from 'thalweg/analysis';
import { loadProblem } from 'thalweg/benchmarks';
import { cpuSeconds, peer, printHeader, printMachine, printRow } from './timing.js';

const script = fileURLToPath(new URL('peers/sklearn_kriging.py', import.meta.url));
const { evaluate, space } = await loadProblem('shifted-rotated/rosenbrock');
const f = (u) => evaluate(u.map((share) => (2 * share - 1) * space.upper));
const source = createStudy({
  space: { ...space, lower: 0, upper: 1 },
  budget: 1e6,
  seed: 1,
  algorithm: 'random',
});
const draw = (count) => Array.from({ length: count }, () => [...source.ask().x]);

const queries = draw(10_000);
const error = (mean) =>
  Math.sqrt(queries.reduce((sum, u, i) => sum + (mean[i] - f(u)) ** 2, 0) / queries.length);
// Warms the engine up.
fitKriging(queries.slice(0, 60), queries.slice(0, 60).map(f)).predictWithDeviation(queries);

printMachine();
printHeader(
  'points',
  'fit, s',
  'theirs',
  'predict, s',
  'theirs',
  'times as fast',
  'RMS error',
  'theirs',
);
for (const count of [100, 1000]) {
  const points = draw(count);
  const values = points.map(f);
  const [fit, model] = await cpuSeconds(() => fitKriging(points, values));
  const [predict, { mean }] = await cpuSeconds(() => model.predictWithDeviation(queries));
  const theirs = peer(process.argv[2], [script], JSON.stringify({ points, values, queries }));
  const ratio = (theirs.fit + theirs.predict) / (fit + predict);
  printRow(count, fit, theirs.fit, predict, theirs.predict, ratio, error(mean), error(theirs.mean));
}
