// Microseconds for one evaluation of each CEC function, on fresh random points.
//
//   node bench/functions.js [--reference PROGRAM]
//
// PROGRAM times another implementation. Called as `PROGRAM SUITE ID BOUND POINTS ROUNDS`, it draws
// POINTS uniform points for each round, and prints the median round's microseconds for one point.
import { parseArgs } from 'node:util';
import { listProblems, loadProblem } from 'thalweg/benchmarks';
import { geometricMean, median, peer, printHeader, printMachine, printRow } from './timing.js';

const POINTS = 32;
const ROUNDS = 101;
const { reference } = parseArgs({ options: { reference: { type: 'string' } } }).values;

/** Each point differs from the last in its first `changed` variables. */
function microseconds(evaluate, { size, lower, upper }, changed = size) {
  const points = Array.from({ length: POINTS }, () => new Float64Array(size).fill(upper / 3));
  const times = Array.from({ length: 2 * ROUNDS }, () => {
    for (const x of points)
      for (let i = 0; i < changed; i++) x[i] = lower + (upper - lower) * Math.random();
    const began = performance.now();
    for (const x of points) evaluate(x);
    return ((performance.now() - began) * 1000) / POINTS;
  });
  return median(times.slice(ROUNDS));
}

printMachine();
for (const suite of ['cec2010', 'cec2013']) {
  printHeader(
    suite,
    'µs',
    'after one variable changed',
    'of which the copy of x',
    ...(reference ? ['reference', 'ratio', 'without the copy'] : []),
  );
  const ratios = [];
  for (const [index, { name }] of listProblems(suite).entries()) {
    const { evaluate, space } = await loadProblem(name);
    const ours = microseconds(evaluate, space);
    const partial = microseconds(evaluate, space, 1);
    const target = new Float64Array(space.size);
    const copy = microseconds((x) => target.set(x), space);
    if (!reference) {
      printRow(name, ours, partial, copy);
      continue;
    }
    const theirs = peer(reference, [suite, index + 1, space.upper, POINTS, ROUNDS]);
    ratios.push(theirs / ours);
    printRow(name, ours, partial, copy, theirs, theirs / ours, theirs / (ours - copy));
  }
  if (reference) printRow('geometric mean', '', '', '', '', geometricMean(ratios), '');
}
