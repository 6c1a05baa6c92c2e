// CPU milliseconds of whole runs with several objectives, and of sorting and hypervolume.
//
//   node bench/pareto-speed.js [--pygmo PYTHON] [--pymoo PYTHON] [runs] [indicators] [limits]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { minimize } from 'thalweg';
import { hypervolume, hypervolumeContributions, paretoRanks } from 'thalweg/analysis';
import { loadProblem } from 'thalweg/benchmarks';
import { median, peer, printHeader, printMachine, printRow } from './timing.js';

const text = { type: 'string' };
const { values: pythons, positionals } = parseArgs({
  options: { pygmo: text, pymoo: text },
  allowPositionals: true,
});
const wanted = (part) => positionals.length === 0 || positionals.includes(part);
const cpu = () => Object.values(process.cpuUsage()).reduce((sum, time) => sum + time / 1000, 0);

/** The mean of the calls that fit in a tenth of a second. */
async function milliseconds(work) {
  const began = cpu();
  let calls = 0;
  for (let batch = 1; cpu() - began < 100; calls += batch, batch *= 2) {
    for (let call = 0; call < batch; call++) {
      const waiting = work();
      if (waiting instanceof Promise) await waiting;
    }
  }
  return (cpu() - began) / calls;
}

function theirs(library, task, input) {
  const script = fileURLToPath(new URL(`peers/${library}_speed.py`, import.meta.url));
  return pythons[library] ? peer(pythons[library], [script, task], input) : Number.NaN;
}

/** Each side's median over turns, so that a busy spell on the machine falls on all of them. */
async function inTurns(turns, sides) {
  const times = sides.map(() => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [i, side] of sides.entries()) times[i].push(await side());
  }
  return times.map(median);
}

let state = 1;
function uniform() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}
const inCube = (size, m) => Array.from({ length: size }, () => Array.from({ length: m }, uniform));
const onSphere = (size, m) => inCube(size, m).map((p) => p.map((v) => v / Math.hypot(...p)));

printMachine();
if (wanted('runs')) {
  const methods = ['nsga2', 'deqomalo', 'moalo', 'nsga3', 'moead', 'sms-emoa', 'auto'];
  printHeader('25,000 evaluations', ...methods, "pygmo's NSGA-II", "pymoo's NSGA-II");
  for (const name of ['zdt1', 'dtlz2']) {
    const { evaluate, space, objectives } = await loadProblem(name);
    const run = (algorithm) => minimize(evaluate, { space, objectives, algorithm, budget: 25_000 });
    const ours = methods.map((algorithm) => () => milliseconds(() => run(algorithm)));
    const peers = ['pygmo', 'pymoo'].map((library) => () => theirs(library, name));
    printRow(name, ...(await inTurns(5, [...ours, ...peers])));
  }
}

if (wanted('indicators')) {
  printHeader('task', 'objectives', 'points', 'thalweg', 'pygmo', 'ratio');
  for (const [task, draw, work] of [
    ['sorting', inCube, paretoRanks],
    ['hypervolume', onSphere, hypervolume],
  ]) {
    for (const [objectives, size] of [2, 3, 5].flatMap((m) => [100, 10_000].map((n) => [m, n]))) {
      const points = draw(size, objectives);
      const reference = new Array(objectives).fill(1.1);
      const [ours, pygmo] = await inTurns(size * objectives > 30_000 ? 1 : 3, [
        () => milliseconds(() => work(points, reference)),
        () => theirs('pygmo', task, JSON.stringify(points)),
      ]);
      printRow(task, objectives, size, ours, pygmo, pygmo / ours);
    }
  }
}

if (wanted('limits')) {
  printHeader('objectives', 'most points', 'hypervolume', 'contributions');
  for (const objectives of [4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 20, 30]) {
    const reference = new Array(objectives).fill(1.1);
    let most;
    try {
      hypervolumeContributions(onSphere(100_000, objectives), reference);
    } catch ({ message }) {
      most = Number(message.match(/objectives is ([\d,]+)/)[1].replace(',', ''));
    }
    const points = onSphere(most, objectives);
    const timed = (work) => milliseconds(() => work(points, reference));
    printRow(objectives, most, await timed(hypervolume), await timed(hypervolumeContributions));
  }
}
