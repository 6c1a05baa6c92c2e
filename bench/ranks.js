// Each method's mean rank, by median of three runs, over ten problems. This is what `auto` rests on.
//
//   node bench/ranks.js
import { box, listAlgorithms, minimize } from 'thalweg';
import { landscapes } from './landscapes.js';
import { median, printHeader, printRow } from './timing.js';

const names = listAlgorithms()
  .filter(({ expensive }) => !expensive)
  .map(({ name }) => name)
  .filter((name) => name !== 'auto');
const CASES = [
  [2, 100],
  [2, 1000],
  [2, 10_000],
  [10, 300],
  [10, 3000],
  [10, 30_000],
  [100, 3000],
  [100, 30_000],
  [100, 300_000],
  [1000, 10_000],
  [1000, 100_000],
];

printHeader('variables', 'budget', ...names);
for (const [size, budget] of CASES) {
  const ranks = names.map(() => 0);
  const problems = landscapes(size);
  for (const { evaluate } of problems) {
    const errors = [];
    for (const algorithm of names) {
      const values = [];
      for (const seed of [1, 2, 3]) {
        const options = { space: box(size, -5, 5), budget, algorithm, seed, target: 1e-8 };
        values.push((await minimize(evaluate, options)).value);
      }
      errors.push(Math.max(median(values), 1e-8));
    }
    for (const [i, error] of errors.entries()) {
      const ahead = errors.filter((other) => other < error).length;
      const level = errors.filter((other) => other === error).length;
      ranks[i] += (ahead + (level + 1) / 2) / problems.length;
    }
  }
  printRow(size, budget, ...ranks.map((rank) => rank.toFixed(1)));
}
