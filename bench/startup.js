// Starting, against a bare Node in an empty environment; and many small runs in a row.
import { spawnSync } from 'node:child_process';
import { box, minimize } from 'thalweg';
import { CLI, median, printHeader, printMachine, printRow, ROOT } from './timing.js';

const CASES = {
  'node -e 0': ['-e', '0'],
  "import 'thalweg'": ['--input-type=module', '-e', "import 'thalweg'"],
  "import 'thalweg/node'": ['--input-type=module', '-e', "import 'thalweg/node'"],
  'thalweg --help': [CLI, '--help'],
};
const rounds = Array.from({ length: 21 }, () =>
  Object.values(CASES).map((args) => {
    const began = performance.now();
    spawnSync(process.execPath, args, { env: {}, cwd: ROOT });
    return performance.now() - began;
  }),
);
const times = Object.keys(CASES).map((_, i) => median(rounds.map((round) => round[i])));
printMachine();
printHeader('Start', 'ms', 'Ratio');
for (const [i, name] of Object.keys(CASES).entries()) printRow(name, times[i], times[i] / times[0]);

printHeader('Small runs', 'ms each', 'MB');
for (let done = 0; done < 20_000; ) {
  const began = performance.now();
  for (const end = done + 5000; done < end; done++) {
    await minimize((x) => x[0] ** 2 + x[1], {
      space: box(2, -1, 2),
      budget: 50,
      seed: done,
      algorithm: 'de',
    });
  }
  printRow(
    done.toLocaleString('en'),
    (performance.now() - began) / 5000,
    process.memoryUsage.rss() / 1e6,
  );
}
