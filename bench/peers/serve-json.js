// Evaluates one of our problems for expensive.py: serve-json.js NAME OPTIONS
// It prints the problem's shape, then answers each line's point with its values and constraints.
import { createInterface } from 'node:readline';
import { loadProblem } from 'thalweg/benchmarks';

const problem = await loadProblem(process.argv[2], JSON.parse(process.argv[3]));
const { space, constraints, objectives } = problem;

function variables() {
  if (constraints) return Object.values(space);
  if (Array.isArray(space)) return space.map(([lower, upper]) => ({ lower, upper }));
  return Array(space.size).fill(space);
}

function answer(x) {
  if (!constraints) return [[problem.evaluate(x)].flat(), []];
  const named = Object.fromEntries(Object.keys(space).map((name, j) => [name, x[j]]));
  const { cost, ...limited } = problem.evaluate(named);
  return [[cost], Object.values(limited)];
}

const limits = Object.keys(constraints ?? {}).length;
console.log(
  JSON.stringify({ variables: variables(), objectives: constraints ? 1 : objectives, limits }),
);
for await (const line of createInterface(process.stdin))
  console.log(JSON.stringify(answer(JSON.parse(line))));
