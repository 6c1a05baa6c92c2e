// Writes each peer's median IGD+ at 25,000 evaluations into pareto-peers.json, for pareto-auto.js.
//
//   node bench/pareto-peers.js --pymoo PYTHON --pygmo PYTHON CASE…
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { scoreFront } from 'thalweg/benchmarks';
import { loadCase } from './pareto-cases.js';
import { median, peer } from './timing.js';

const RUNS = 5;
const near = (file) => fileURLToPath(new URL(file, import.meta.url));
const text = { type: 'string' };
const { values: pythons, positionals } = parseArgs({
  options: { pymoo: text, pygmo: text },
  allowPositionals: true,
});

const medians = JSON.parse(readFileSync(near('pareto-peers.json'), 'utf8'));
for (const label of positionals) {
  const { front } = await loadCase(label);
  medians[label] ??= {};
  for (const [library, python] of Object.entries(pythons)) {
    const methods = peer(python, [near(`peers/${library}_fronts.py`), label, 25_000, RUNS]);
    for (const [method, runs] of Object.entries(methods)) {
      const distance = median(runs.map((points) => scoreFront(points, front)['igd+']));
      medians[label][`${library} ${method}`] = Number(distance.toPrecision(6));
    }
  }
  writeFileSync(near('pareto-peers.json'), `${JSON.stringify(medians, null, 2)}\n`);
}
