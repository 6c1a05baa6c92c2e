// What each interface costs as a multiple of the plain sync path, with an objective that costs next
// to nothing. Where a cell has two figures, the second is less the I/O that floors.js times.
//
//   node bench/interfaces.js [--methods npso,nsga2|all] [--scale 10] [--rounds 3]
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { box, createStudy, listAlgorithms, minimize, real } from 'thalweg';
import { command, studyFile, workers } from 'thalweg/node';
import { openBrowser } from './browser.js';
import { bareFile, bareModel, bareThread, modelOf } from './floors.js';
import {
  digits,
  elapsed,
  fastest,
  printHeader,
  printMachine,
  printRow,
  scratchFolder,
} from './timing.js';

const { values: flags } = parseArgs({
  options: {
    methods: { type: 'string', default: 'npso,nsga2' },
    scale: { type: 'string', default: '10' },
    rounds: { type: 'string', default: '3' },
  },
});
const scale = Number(flags.scale);
/** Small, usual and ten times the usual size. `auto` fits no model at the cheap methods' budgets. */
const CHEAP = [
  { size: 10, budget: scale * 20_000 },
  { size: 100, budget: scale * 20_000 },
  { size: 1000, budget: scale * 2500 },
];
const EXPENSIVE = [
  { size: 2, budget: 25 },
  { size: 3, budget: 30 },
  { size: 30, budget: 75 },
];
/** Drawn anew each time, with the optimum, so that nothing can have been tuned to them. */
const seed = Math.floor(Math.random() * 1e6);
const [p, q] = [Math.random(), Math.random()];
const SOURCES = {
  1: `(a, b) => (a - ${p}) ** 2 + Math.abs(b - ${q})`,
  2: `(a, b) => [a + (b - ${q}) ** 2, 1 - a + (b - ${q}) ** 2]`,
};

async function objectiveOf(objectives) {
  const source = `(x) => (${SOURCES[objectives]})(x[0], x[1])`;
  const path = join(scratchFolder(), 'objective.mjs');
  writeFileSync(
    path,
    `export const of = ${SOURCES[objectives]}; export default (x) => of(x[0], x[1]);`,
  );
  const { of, default: f } = await import(pathToFileURL(path));
  return { of, f, path, source };
}

/** Each of these gives the milliseconds of a whole run, its opening and closing included. */
function plainInterfaces({ f, of }, options) {
  const { size } = options.space;
  const pair = { a: real(0, 1), b: real(0, 1) };
  const names = Array.from({ length: size - 2 }, (_, j) => [`x${j}`, real(0, 1)]);
  const named = (space) => () =>
    elapsed(() => minimize(({ a, b }) => of(a, b), { ...options, space }));
  function askAndTell() {
    const study = createStudy(options);
    for (let trial = study.ask(); trial; trial = study.ask()) study.tell(trial.id, f(trial.x));
    return study.result();
  }
  return {
    sync: () => elapsed(() => minimize(f, options)),
    async: () => elapsed(() => minimize(async (x) => f(x), options)),
    batch: () => elapsed(() => minimize((xs) => xs.map(f), { ...options, batch: true })),
    'named box': named(size > 2 ? { ...pair, rest: box(size - 2, 0, 1) } : pair),
    'a name each': named({ ...pair, ...Object.fromEntries(names) }),
    'ask, tell': () => elapsed(askAndTell),
  };
}

function fileInterface({ f }, options) {
  const { budget, space, objectives } = options;
  const inFolder = (work) => async () => {
    const folder = scratchFolder();
    const time = await elapsed(() => work(join(folder, 'study.db')));
    rmSync(folder, { recursive: true });
    return time;
  };
  return {
    'study file': inFolder((path) =>
      minimize(f, { ...options, store: studyFile(path, { history: 'all' }) }),
    ),
    'bare study file': inFolder((path) => bareFile(path, 8 * budget * (space.size + objectives))),
  };
}

function threadInterface({ path }, options) {
  const evaluator = workers(path);
  let trips;
  /** The same session, with its messages counted. */
  async function open(setting) {
    const session = await evaluator.open(setting);
    trips = 0;
    function evaluate(trials, slot) {
      trips++;
      return session.evaluate(trials, slot);
    }
    return { ...session, evaluate };
  }
  return {
    thread: () => elapsed(() => minimize({ ...evaluator, open }, { ...options, parallel: 1 })),
    'bare thread': () => elapsed(() => bareThread(trips)),
  };
}

/** Its pace after the first answer, scaled to the budget. A long run is cut short. */
function commandInterface({ source }, options) {
  const argv = modelOf(source);
  let answered;
  async function run() {
    const stop = new AbortController();
    let first;
    let last;
    function onProgress(progress) {
      if (!first && options.budget > 1000) setTimeout(() => stop.abort(), scale * 30);
      first ??= progress;
      last = progress;
    }
    await minimize(command(argv, { persistent: true }), {
      ...options,
      onProgress,
      signal: stop.signal,
    });
    answered = last.evaluations - first.evaluations;
    return ((last.elapsed - first.elapsed) / answered) * options.budget;
  }
  async function bare() {
    const model = bareModel(argv);
    const x = Array.from({ length: options.space.size }, Math.random);
    await model.ask(x);
    const time = await elapsed(async () => {
      for (let i = 0; i < answered; i++) await model.ask(x);
    });
    await model.close();
    return (time / answered) * options.budget;
  }
  return { command: run, 'bare command': bare };
}

/** Runs in the page, once to warm up and once to be timed. */
async function inPage({ source, options }) {
  const library = await import('/dist/index.js');
  const objective = new Function(`return ${source}`)();
  await library.minimize(objective, options);
  const began = performance.now();
  await library.minimize(objective, options);
  return performance.now() - began;
}

const COLUMNS = [
  'async',
  'batch',
  'named box',
  'a name each',
  'ask, tell',
  'study file',
  'thread',
  'command',
  'Chromium',
];

async function measure(objective, options, page) {
  const plain = plainInterfaces(objective, options);
  // Warms the engine up.
  await plain.sync();
  const times = await fastest(
    {
      ...plain,
      // A slow reading of the sync path would flatter all the rest.
      'sync again': plain.sync,
      ...fileInterface(objective, options),
      ...threadInterface(objective, options),
      ...commandInterface(objective, options),
      ...(page && { Chromium: () => page.evaluate(inPage, { source: objective.source, options }) }),
    },
    Number(flags.rounds),
  );
  const sync = Math.min(times.sync, times['sync again']);
  const cells = COLUMNS.map((name) => {
    if (!(name in times)) return '';
    const [time, floor] = [times[name], times[`bare ${name}`]];
    const shares = floor === undefined ? [time] : [time, time - floor];
    return shares.map((share) => digits(share / sync, 2)).join(' / ');
  });
  const { algorithm, space, budget } = options;
  printRow(`\`${algorithm}\``, space.size, budget, (1000 * sync) / budget, ...cells);
}

const browser = await openBrowser();
const page = await browser?.visit('LICENSE');
const objectivesByCount = { 1: await objectiveOf(1), 2: await objectiveOf(2) };
printMachine();
printHeader('Method', 'Variables', 'Budget', 'Sync, µs', ...COLUMNS);
for (const {
  name,
  expensive,
  objectives: [objectives],
} of listAlgorithms()) {
  if (flags.methods !== 'all' && !flags.methods.split(',').includes(name)) continue;
  for (const { size, budget } of expensive ? EXPENSIVE : CHEAP) {
    const options = { space: box(size, 0, 1), objectives, algorithm: name, budget, seed };
    await measure(objectivesByCount[objectives], options, page);
  }
}
await browser?.close();
