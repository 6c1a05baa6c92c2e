// `auto` at 12,500 evaluations against the best peer's median IGD+ at 25,000, from pareto-peers.json.
//
//   node bench/pareto-auto.js [--runs 20] [--budget 12500] [GROUP or CASE]…
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { runExperiment } from 'thalweg/benchmarks';
import { GROUPS, loadCase } from './pareto-cases.js';
import { printHeader, printRow } from './timing.js';

const { values: options, positionals } = parseArgs({
  options: {
    runs: { type: 'string', default: '20' },
    budget: { type: 'string', default: '12500' },
  },
  allowPositionals: true,
});
const [runs, budget] = [options.runs, options.budget].map(Number);
const peers = JSON.parse(readFileSync(new URL('pareto-peers.json', import.meta.url), 'utf8'));
const wanted = positionals.length > 0 ? positionals : Object.keys(GROUPS);

printHeader('Problem', 'Best peer', 'Its IGD+', 'Ours over it', `Runs of ${runs} as good`);
for (const label of wanted.flatMap((name) => GROUPS[name] ?? name)) {
  const [[peer, mark]] = Object.entries(peers[label]).sort((a, b) => a[1] - b[1]);
  const problems = [await loadCase(label)];
  const { results } = await runExperiment({ problems, algorithms: ['auto'], budget, runs });
  const { median, values } = results[0].scores.find(({ metric }) => metric === 'igd+');
  printRow(label, peer, mark, (median / mark).toFixed(2), values.filter((v) => v <= mark).length);
}
