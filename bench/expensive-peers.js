// Measures one peer again, and updates expensive-peers.json:
//
//   node bench/expensive-peers.js PYTHON METHOD RUNS bbob|shifted VARIABLES PER_VARIABLE
//   node bench/expensive-peers.js PYTHON METHOD RUNS design|fronts
//
// METHOD is cobyqa, cma-es, lq-cma-es, optuna-gp, optuna-tpe, optuna-nsga2, or our dycors.
import { writeFileSync } from 'node:fs';
import { minimize } from 'thalweg';
import { loadProblem } from 'thalweg/benchmarks';
import { gapOf, namesOf, optionsOf, PEERS, PEERS_FILE, runPeer } from './expensive-cases.js';
import { median, printRow } from './timing.js';

const [python, method, runs, suite, variables, each] = process.argv
  .slice(2)
  .map((text) => Number(text) || text);
const budget = variables ? variables * each : 200;

const jobs = namesOf(suite).flatMap((name) =>
  Array.from({ length: runs }, (_, i) => [
    method,
    name,
    optionsOf(name, variables, i + 1),
    budget,
    i + 1,
  ]),
);
const theirs = method === 'dycors' ? undefined : runPeer(python, jobs);
const gaps = {};
for (const [i, [algorithm, name, options, , seed]] of jobs.entries()) {
  const problem = await loadProblem(name, options);
  const values = theirs?.[i].history.filter(Boolean) ?? [
    [(await minimize(problem.evaluate, { space: problem.space, budget, seed, algorithm })).value],
  ];
  gaps[name] = [...(gaps[name] ?? []), gapOf(problem, values)];
}

for (const [name, list] of Object.entries(gaps)) {
  const key = variables ? `${name} ${variables} ${budget}` : name;
  PEERS[key] = { ...PEERS[key], [method]: Number(median(list).toPrecision(3)) };
  printRow(key, PEERS[key][method]);
}
writeFileSync(PEERS_FILE, `${JSON.stringify(PEERS, null, 2)}\n`);
