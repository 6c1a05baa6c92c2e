// The problems on which methods for expensive evaluations are compared, and how a run is judged.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { listProblems, scoreFront } from 'thalweg/benchmarks';
import { peer } from './timing.js';

const near = (file) => fileURLToPath(new URL(file, import.meta.url));

/** Each peer's median gap, under "NAME VARIABLES BUDGET", or under NAME for 200 evaluations. */
export const PEERS_FILE = near('expensive-peers.json');
export const PEERS = JSON.parse(readFileSync(PEERS_FILE, 'utf8'));

/** These took no part in tuning. */
export const HELD_OUT = /f(3|6|9|12|15|18|21|24)$|shifted\/ackley|rotated\/rastrigin|re37|zdt3/;

/** With their variables. */
export const FRONTS = { 'zdt1-shifted': 8, re21: 4, dtlz2: 6, wfg4: 6, re37: 4, 'zdt3-rotated': 6 };

export function namesOf(suite) {
  if (suite === 'fronts') return Object.keys(FRONTS);
  const suites = suite === 'shifted' ? [suite, 'shifted-rotated'] : [suite];
  return suites.flatMap((one) => listProblems(one)).map(({ name }) => name);
}

/** For `loadProblem`. BBOB's runs go round its first five instances. */
export function optionsOf(name, variables, seed) {
  if (name.startsWith('bbob')) return { variables, seed: 1 + ((seed - 1) % 5) };
  return { variables: variables ?? FRONTS[name] };
}

/** How far the values of some feasible points fall short of the optimum or the front's hypervolume. */
export function gapOf({ front, optimum }, values) {
  if (front) return scoreFront(front, front).hv - scoreFront(values, front).hv;
  return Math.min(...values.map(([value]) => value)) - optimum;
}

/** Each job is [method, name, options, budget, seed]. */
export function runPeer(python, jobs) {
  const lines = jobs.map((job) => JSON.stringify(job));
  return peer(python, [near('peers/expensive.py')], lines.join('\n'));
}
