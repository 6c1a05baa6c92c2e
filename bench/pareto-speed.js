// CPU milliseconds of non-dominated sorting and of hypervolume.
//
//   node bench/pareto-speed.js [--pygmo PYTHON] [indicators] [limits]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { hypervolume, hypervolumeContributions, paretoRanks } from 'thalweg/analysis';
import { median, peer, printHeader, printMachine, printRow } from './timing.js';

const { values, positionals } = parseArgs({
  options: { pygmo: { type: 'string' } },
  allowPositionals: true,
});
const wanted = (part) => positionals.length === 0 || positionals.includes(part);
const cpu = () => Object.values(process.cpuUsage()).reduce((sum, time) => sum + time / 1000, 0);

/** The mean of the calls that fit in a tenth of a second. */
function milliseconds(work) {
  const began = cpu();
  let calls = 0;
  for (let batch = 1; cpu() - began < 100; calls += batch, batch *= 2) {
    for (let call = 0; call < batch; call++) work();
  }
  return (cpu() - began) / calls;
}

function theirs(task, points) {
  const script = fileURLToPath(new URL('peers/pygmo_indicators.py', import.meta.url));
  return values.pygmo ? peer(values.pygmo, [script, task], JSON.stringify(points)) : Number.NaN;
}

/** Each side's median over turns, so that a busy spell on the machine falls on all of them. */
function inTurns(turns, sides) {
  const times = sides.map(() => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [i, side] of sides.entries()) times[i].push(side());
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
if (wanted('indicators')) {
  printHeader('task', 'objectives', 'points', 'thalweg', 'pygmo', 'ratio');
  for (const [task, draw, work] of [
    ['sorting', inCube, paretoRanks],
    ['hypervolume', onSphere, hypervolume],
  ]) {
    for (const [objectives, size] of [2, 3, 5].flatMap((m) => [100, 10_000].map((n) => [m, n]))) {
      const points = draw(size, objectives);
      const reference = new Array(objectives).fill(1.1);
      const [ours, pygmo] = inTurns(size * objectives > 30_000 ? 1 : 3, [
        () => milliseconds(() => work(points, reference)),
        () => theirs(task, points),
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
    printRow(objectives, most, timed(hypervolume), timed(hypervolumeContributions));
  }
}
