// Prints one method's own CPU microseconds for an evaluation, as a JSON list with one for each size.
// It has a process to itself, as in a user's program: others would make its calls polymorphic.
//
//   node bench/overhead-of.js METHOD[:OPTION=WORD] VARIABLES...
import { box, listAlgorithms, minimize } from 'thalweg';
import { cpuSeconds, median } from './timing.js';

const BUDGET = 25_000;
const ROUNDS = 5;
/** Until the engine has compiled the search, its time is the compiler's. */
const WARMING_ROUNDS = 6;

function rosenbrock(x) {
  let sum = 0;
  for (let i = 1; i < x.length; i++) sum += 100 * (x[i] - x[i - 1] ** 2) ** 2 + (1 - x[i - 1]) ** 2;
  return sum;
}

function dtlz2(x) {
  let radius = 1;
  for (let i = 2; i < x.length; i++) radius += (x[i] - 0.5) ** 2;
  const up = (x[0] * Math.PI) / 2;
  const round = (x[1] * Math.PI) / 2;
  const level = radius * Math.cos(up);
  return [level * Math.cos(round), level * Math.sin(round), radius * Math.sin(up)];
}

const [label, ...sizes] = process.argv.slice(2);
const [name, ...settings] = label.split(':');
const algorithm = { name, ...Object.fromEntries(settings.map((setting) => setting.split('='))) };
const isSingle = listAlgorithms().find((method) => method.name === name).objectives[0] === 1;
const { objective, objectives, bounds } = isSingle
  ? { objective: rosenbrock, objectives: 1, bounds: [-5, 10] }
  : { objective: dtlz2, objectives: 3, bounds: [0, 1] };

/** What is taken off: the objective, and a copy of `x`. Finding memory for that copy stays in. */
function callBare(variables) {
  const point = new Float64Array(variables).fill(0.3);
  const x = new Float64Array(variables);
  const results = [];
  for (let call = 0; call < BUDGET; call++) {
    x.set(point);
    // Kept, so that the engine cannot leave the call out.
    results[0] = objective(x);
  }
  return results;
}

async function microseconds(variables, rounds) {
  const options = { algorithm, objectives, space: box(variables, ...bounds), budget: BUDGET };
  const times = [];
  for (let seed = 1; seed <= rounds; seed++) {
    const [whole] = await cpuSeconds(() => minimize(objective, { ...options, seed }));
    const [bare] = await cpuSeconds(() => callBare(variables));
    times.push((1e6 * (whole - bare)) / BUDGET);
  }
  return median(times);
}

await microseconds(10, WARMING_ROUNDS);
const times = [];
for (const size of sizes) times.push(await microseconds(Number(size), ROUNDS));
console.log(JSON.stringify(times));
