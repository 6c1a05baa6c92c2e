// The share of BBOB's 51 targets, from 1e2 to 1e-8, that `auto` reaches in half its peers' evaluations.
//
//   node bench/bbob.js [--instances 3] [--variables 5,10] [--nlopt FOLDER_OF_NLOPT_JS]
//
// The peers' runs are in peers/bbob.jsonl, from peers/bbob.py. With --nlopt, it prints such lines
// for nlopt-js's BOBYQA with restarts instead.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { minimize } from 'thalweg';
import { loadProblem } from 'thalweg/benchmarks';
import { printHeader, printRow } from './timing.js';

const text = { type: 'string' };
const { values } = parseArgs({
  options: {
    instances: { ...text, default: '3' },
    variables: { ...text, default: '5,10,20,40' },
    nlopt: text,
  },
});
const sizes = values.variables.split(',').map(Number);
const TARGETS = Array.from({ length: 51 }, (_, k) => 10 ** (2 - k / 5));
const mean = (list) => list.reduce((sum, value) => sum + value, 0) / list.length;
const share = (errors) =>
  mean(errors.map((error) => TARGETS.filter((target) => error <= target * 1.001).length / 51));

async function* problems(variables) {
  for (let seed = 1; seed <= Number(values.instances); seed++) {
    for (let id = 1; id <= 24; id++)
      yield { id, seed, ...(await loadProblem(`bbob/f${id}`, { variables, seed })) };
  }
}

async function ownShare(variables, each) {
  const errors = [];
  for await (const { evaluate, space, optimum, seed } of problems(variables)) {
    const { value } = await minimize(evaluate, {
      space,
      budget: each * variables,
      seed,
      target: optimum + 1e-8,
    });
    errors.push(value - optimum);
  }
  return share(errors).toFixed(2);
}

function nloptError(nlopt, { evaluate, optimum, space: { size } }, budget) {
  let error = Number.POSITIVE_INFINITY;
  const filled = (value) => new Array(size).fill(value);
  for (let spent = 0; spent < budget && error > 1e-8; nlopt.GC.flush()) {
    const search = new nlopt.Optimize(nlopt.Algorithm.LN_BOBYQA, size);
    search.setMinObjective((x) => {
      const value = evaluate(x);
      if (spent++ < budget) error = Math.min(error, value - optimum);
      return value;
    }, 1e-12);
    search.setLowerBounds(filled(-5));
    search.setUpperBounds(filled(5));
    search.setMaxeval(budget - spent);
    search.optimize(filled(0).map(() => 8 * Math.random() - 4));
  }
  return Number(error.toPrecision(3));
}

if (values.nlopt) {
  const nlopt = createRequire(import.meta.url)(resolve(values.nlopt));
  await nlopt.ready;
  for (const variables of sizes) {
    for await (const problem of problems(variables)) {
      const errors = { 1000: nloptError(nlopt, problem, 1000 * variables) };
      console.log(
        JSON.stringify({
          peer: 'nlopt-js',
          variables,
          function: problem.id,
          instance: problem.seed,
          errors,
        }),
      );
    }
  }
} else {
  const lines = readFileSync(new URL('peers/bbob.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  const runs = lines.map((line) => JSON.parse(line));
  const peers = [...new Set(runs.map(({ peer }) => peer))];
  printHeader('variables', 'evaluations a variable', 'auto, in half', ...peers);
  for (const size of sizes) {
    for (const each of [1000, 10_000]) {
      const cells = peers.map((name) => {
        const own = runs.filter(
          ({ peer, variables, errors }) => peer === name && variables === size && each in errors,
        );
        return own.length > 0 ? share(own.map(({ errors }) => errors[each])).toFixed(2) : '';
      });
      printRow(size, each, await ownShare(size, each / 2), ...cells);
    }
  }
}
