// The default for expensive evaluations, beside the figures in expensive-peers.json:
//
//   node bench/expensive.js score SUITE VARIABLES PER_VARIABLE RUNS    SUITE is bbob or shifted
//   node bench/expensive.js designs|fronts|parallel|borders|dycors RUNS
//   node bench/expensive.js speed PYTHON
//
// expensive-peers.js measures the peers again.
import { createStudy, minimize, optimize } from 'thalweg';
import { loadProblem, scoreFront } from 'thalweg/benchmarks';
import { gapOf, HELD_OUT, namesOf, optionsOf, PEERS, runPeer } from './expensive-cases.js';
import { cpuSeconds, geometricMean, median, printHeader, printRow } from './timing.js';

const FLOOR = 1e-8;

const short = (value) => value?.toPrecision(2) ?? '';
const marked = (name) => (HELD_OUT.test(name) ? `${name} (held out)` : name);

async function medianOf(runs, run) {
  const values = [];
  for (let seed = 1; seed <= runs; seed++) values.push(await run(seed));
  return median(values);
}

const load = (name, variables, seed) => loadProblem(name, optionsOf(name, variables, seed));

async function errorOf(name, variables, budget, seed, algorithm) {
  const { evaluate, space, optimum } = await load(name, variables, seed);
  return Math.max(
    (await minimize(evaluate, { space, budget, seed, algorithm })).value - optimum,
    FLOOR,
  );
}

async function score(suite, variables, each, runs) {
  const ratios = { all: [], tuned: [], 'held out': [] };
  printHeader('problem', 'median error', 'best peer', 'its error');
  for (const name of namesOf(suite)) {
    const peers = Object.entries(PEERS[`${name} ${variables} ${each * variables}`] ?? {});
    if (peers.length === 0) continue;
    const [method, theirs] = peers.reduce((best, other) => (other[1] < best[1] ? other : best));
    const ours = await medianOf(runs, (seed) => errorOf(name, variables, each * variables, seed));
    const ratio = Math.min(Math.max(ours / Math.max(theirs, FLOOR), 0.1), 10);
    for (const group of ['all', HELD_OUT.test(name) ? 'held out' : 'tuned'])
      ratios[group].push(ratio);
    printRow(marked(name), short(ours), method, short(theirs));
  }
  for (const [group, list] of Object.entries(ratios))
    console.log(`Score, ${group}: ${geometricMean(list).toFixed(2)}`);
}

/** The values of the feasible points that a run answers with. */
async function answerOf({ evaluate, space, objectives, constraints }, seed) {
  const options = { space, objectives, budget: 200, seed };
  if (!constraints) {
    const { front } = await minimize(evaluate, { frontSize: 200, ...options });
    return front.map(({ values }) => values);
  }
  const { feasible, value } = await optimize(evaluate, { constraints, ...options });
  return feasible ? [[value]] : [];
}

async function besideOptuna(suite, runs) {
  const samplers = ['optuna-tpe', 'optuna-nsga2', 'optuna-gp'];
  printHeader('problem', 'median gap', ...samplers);
  for (const name of namesOf(suite)) {
    const problem = await load(name);
    const ours = await medianOf(runs, async (seed) =>
      gapOf(problem, await answerOf(problem, seed)),
    );
    printRow(
      marked(name),
      ...[ours, ...samplers.map((sampler) => PEERS[name][sampler])].map(short),
    );
  }
}

const designs = (runs) => besideOptuna('design', runs);
const fronts = (runs) => besideOptuna('fronts', runs);

/** Evaluations until the error is `goal` or less, with 8 in flight and the oldest finishing first. */
function evaluationsInFlight({ evaluate, space, optimum }, goal, budget, seed) {
  const study = createStudy({ space, budget, parallel: 8, seed });
  const open = Array.from({ length: 8 }, () => study.ask());
  for (let done = 1; done <= budget; done++) {
    const { id, x } = open.shift();
    const value = evaluate(x);
    if (value - optimum <= goal) return done;
    study.tell(id, value);
    open.push(study.ask());
  }
  return Number.POSITIVE_INFINITY;
}

async function parallel(runs) {
  printHeader('problem', 'error after 110, one at a time', 'times the evaluations, 8 in flight');
  for (const name of namesOf('shifted')) {
    const goal = await medianOf(runs, (seed) => errorOf(name, 10, 110, seed));
    const needed = await medianOf(runs, async (seed) =>
      evaluationsInFlight(await load(name, 10, seed), goal, 275, seed),
    );
    printRow(name, short(goal), needed / 110);
  }
}

/** Budgets from the end of the full lead to just past the end of its taper. */
async function borders(runs) {
  const steps = [1, 2, 4, 8, 15.5, 16.5];
  printHeader(
    'error over that at the budget before',
    ...steps.slice(1).map((step) => `${step} leads`),
  );
  const distance = async (name, budget, seed) => {
    const { evaluate, space, objectives, front } = await load(name);
    const result = await minimize(evaluate, { space, objectives, budget, seed });
    return scoreFront(
      result.front.map(({ values }) => values),
      front,
    )['igd+'];
  };
  const cases = [
    ['BBOB, 5 variables', namesOf('bbob'), (name, ...rest) => errorOf(name, 5, ...rest), 350],
    ['fronts', namesOf('fronts'), distance, 300],
  ];
  for (const [label, names, measure, lead] of cases) {
    const errors = [];
    for (const step of steps) {
      const medians = [];
      for (const name of names)
        medians.push(await medianOf(runs, (seed) => measure(name, step * lead, seed)));
      errors.push(geometricMean(medians));
    }
    printRow(label, ...errors.slice(1).map((error, k) => error / errors[k]));
  }
}

async function dycors(runs) {
  printHeader('variables', "our dycors' median error over the NumPy one's");
  for (const variables of [10, 20, 30]) {
    const ratios = [];
    for (const [key, { 'numpy-dycors': theirs }] of Object.entries(PEERS)) {
      const [name, size, budget] = key.split(' ');
      if (!theirs || Number(size) !== variables) continue;
      ratios.push(
        (await medianOf(runs, (seed) => errorOf(name, variables, Number(budget), seed, 'dycors'))) /
          theirs,
      );
    }
    printRow(variables, geometricMean(ratios));
  }
}

async function speed(python) {
  const name = 'shifted-rotated/rosenbrock';
  const seconds = async (variables, budget, seed) =>
    (await cpuSeconds(() => errorOf(name, variables, budget, seed)))[0];
  const [{ seconds: theirs }] = runPeer(python, [['optuna-gp', name, {}, 110, 1]]);
  printHeader('run', 'seconds of CPU', 'ms for each point');
  const report = (label, time, budget) => printRow(label, time, (1000 * time) / budget);
  report("Optuna's GP sampler, 10 variables, 110 evaluations", theirs, 110);
  report('Ours, the first run of a process', await seconds(10, 110, 1), 110);
  report('Ours, later runs', await medianOf(15, (seed) => seconds(10, 110, seed)), 110);
  report('Ours, 50 variables, 1,000 evaluations', await seconds(50, 1000, 1), 1000);
}

const [section, ...given] = process.argv.slice(2);
await { score, designs, fronts, parallel, borders, dycors, speed }[section](
  ...given.map((text) => Number(text) || text),
);
