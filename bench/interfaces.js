// What each interface costs beside the plain sync path, with an objective that costs next to nothing.
//   node bench/interfaces.js [--all]   (--all: every algorithm, and not only two)
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { box, createStudy, listAlgorithms, minimize, real } from 'thalweg';
import { studyFile, workers } from 'thalweg/node';
import { alternately, printHeader, printMachine, printRow, scratchFolder } from './timing.js';

const folder = scratchFolder();
const SIZES = [10, 100, 1000];
/** Each case is cut to the budget that the sync path spends in about this long. */
const AIM_MS = 300;

function interfacesFor(size, objectives) {
  const of =
    objectives === 1
      ? (a, b) => (a - 0.3) ** 2 + Math.abs(b - 0.6)
      : (a, b) => [a + b * b, 1 - a + b * b];
  const f = (x) => of(x[0], x[1]);
  const module = join(folder, `objective-${objectives}.mjs`);
  writeFileSync(module, `const of = ${of}; export default (x) => of(x[0], x[1]);`);
  const space = { a: real(0, 1), b: real(0, 1), rest: box(size - 2, 0, 1) };
  return {
    sync: (options) => minimize(f, options),
    async: (options) => minimize(async (x) => f(x), options),
    batch: (options) => minimize((xs) => xs.map(f), { ...options, batch: true }),
    named: (options) => minimize(({ a, b }) => of(a, b), { ...options, space }),
    'ask, tell'(options) {
      const study = createStudy(options);
      for (let trial = study.ask(); trial; trial = study.ask()) study.tell(trial.id, f(trial.x));
    },
    'study file': (options) =>
      minimize(f, {
        ...options,
        store: studyFile(join(scratchFolder(), 's.db'), { onNotice() {} }),
      }),
    thread: (options) => minimize(workers(module), { ...options, parallel: 1 }),
  };
}

async function measure(algorithm, objectives, size) {
  const { sync, ...others } = interfacesFor(size, objectives);
  const options = { space: box(size, 0, 1), objectives, algorithm, seed: 1, budget: 30 };
  while ((await alternately([() => sync(options)], 1))[0] < AIM_MS / 2) options.budget *= 2;
  const [plain, ...rest] = await alternately(
    [sync, ...Object.values(others)].map((run) => () => run(options)),
  );
  printRow(
    algorithm,
    size,
    options.budget,
    (1000 * plain) / options.budget,
    ...rest.map((each) => each / plain),
  );
}

printMachine();
printHeader(
  'Method',
  'Variables',
  'Budget',
  'Sync, µs',
  ...Object.keys(interfacesFor(3, 1)).slice(1),
);
for (const { name, objectives } of listAlgorithms()) {
  if (!process.argv.includes('--all') && !['npso', 'nsga2'].includes(name)) continue;
  for (const size of SIZES) {
    await measure(name, objectives[0], size).catch((error) => {
      if (!['limit', 'invalid-option'].includes(error.code)) throw error;
    });
  }
}
