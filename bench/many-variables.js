// `auto` beside CSO at 10,000 and 100,000 variables. Each run has a process, for its peak memory.
//
//   node bench/many-variables.js
import { fileURLToPath } from 'node:url';
import { box, minimize } from 'thalweg';
import { peer, printHeader, printRow } from './timing.js';

/** An uneven bowl with its minimum, 0, off the centre, and each variable linked to the next. */
function bowl(size) {
  const shift = Float64Array.from(
    { length: size },
    (_, i) => 8 * (((i + 1) * 0.6180339887) % 1) - 4,
  );
  const weights = shift.map((_, i) => 100 ** (((i + 1) * 0.7548776662) % 1));
  return (x) => {
    let sum = 0;
    let last = 0;
    for (let i = 0; i < size; i++) {
      const y = x[i] - shift[i];
      sum += weights[i] * (y + 0.6 * last) * (y + 0.6 * last);
      last = y;
    }
    return sum;
  };
}

const [algorithm, size, budget] = process.argv.slice(2);
if (algorithm) {
  const options = { space: box(Number(size), -5, 5), budget: Number(budget), seed: 1, algorithm };
  const { value } = await minimize(bowl(Number(size)), options);
  console.log(JSON.stringify([value.toExponential(1), process.resourceUsage().maxRSS / 1024]));
} else {
  printHeader('variables', 'budget', 'auto', 'peak MB', 'cso', 'peak MB');
  for (const job of [
    [10_000, 200_000],
    [100_000, 20_000],
  ]) {
    const run = (name) => peer(process.execPath, [fileURLToPath(import.meta.url), name, ...job]);
    printRow(...job, ...run('auto'), ...run('cso'));
  }
}
