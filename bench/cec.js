// `auto` on a large-scale suite, beside the lowest published mean that we found for each function.
// peers/cec-lowest.json has those means at each checkpoint, with the method that reached them.
//
//   node bench/cec.js SUITE [--runs 5] [--functions 1,2] [--cut 3,6,10] [--log FILE]
//
// A run ends at an error of 1e-8, the floor. For the functions in --cut it ends after 600,000 of its
// 3,000,000 evaluations, so its last figure is an upper bound. Runs in the log are not made again.
// For CEC'2013, set THALWEG_CEC2013_DATA.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { minimize } from 'thalweg';
import { listProblems, loadProblem } from 'thalweg/benchmarks';
import { geometricMean, printHeader, printRow } from './timing.js';

const CHECKPOINTS = [120_000, 600_000, 3_000_000];
const FLOOR = 1e-8;
const text = { type: 'string' };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { ...text, default: '5' }, functions: text, cut: text, log: text },
});
const isIn = (list, name) => list?.split(',').includes(name.split('/f')[1]);
const names = listProblems(positionals[0])
  .map(({ name }) => name)
  .filter((name) => isIn(values.functions, name) ?? true);
const lowest = JSON.parse(readFileSync(new URL('peers/cec-lowest.json', import.meta.url), 'utf8'));
const log = values.log && existsSync(values.log) ? readFileSync(values.log, 'utf8') : '';
const runs = log
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line));

async function errorsOf(name, seed) {
  const { evaluate, space, instance } = await loadProblem(name);
  if (instance !== 'official') throw new Error(`${name} is ${instance}, so it cannot be compared.`);
  const stop = new AbortController();
  const errors = [];
  let best = Number.POSITIVE_INFINITY;
  let spent = 0;
  const watched = (x) => {
    const value = evaluate(x);
    if (!stop.signal.aborted) best = Math.min(best, value);
    if (++spent === CHECKPOINTS[errors.length]) errors.push(best);
    if (spent === CHECKPOINTS[1] && isIn(values.cut, name)) stop.abort();
    return value;
  };
  await minimize(watched, {
    space,
    budget: CHECKPOINTS[2],
    seed,
    target: FLOOR,
    signal: stop.signal,
  });
  return CHECKPOINTS.map((_, k) => Math.max(errors[k] ?? best, FLOOR));
}

for (let seed = 1; seed <= Number(values.runs); seed++) {
  for (const name of names) {
    if (runs.some((run) => run.name === name && run.seed === seed)) continue;
    runs.push({ name, seed, errors: await errorsOf(name, seed) });
    if (values.log) appendFileSync(values.log, `${JSON.stringify(runs.at(-1))}\n`);
  }
}

const show = (value) => (value <= FLOOR * 1.001 ? '0' : value.toExponential(2).replace('+', ''));
const rows = names.map((name) => {
  const own = runs.filter((run) => run.name === name);
  const means = CHECKPOINTS.map(
    (_, k) => own.reduce((sum, run) => sum + run.errors[k], 0) / own.length,
  );
  return { name, means, listed: lowest[name].map(([mean]) => Math.max(mean, FLOOR)) };
});
printHeader('f', ...CHECKPOINTS.flatMap((at) => [at.toLocaleString('en'), 'listed']), 'by');
for (const { name, means, listed } of rows) {
  const cells = means.flatMap((mean, k) => [show(mean), show(listed[k])]);
  printRow(name.split('/f')[1], ...cells, lowest[name][2][1]);
}
printHeader('evaluations', 'mean ratio', 'within 5% of listed', 'within 5% of listed at the end');
for (const [k, at] of CHECKPOINTS.entries()) {
  const within = (of) => rows.filter(({ means, listed }) => means[k] <= 1.05 * listed[of]).length;
  const ratio = geometricMean(rows.map(({ means, listed }) => means[k] / listed[k]));
  printRow(at.toLocaleString('en'), ratio.toExponential(1), within(k), within(2));
}
