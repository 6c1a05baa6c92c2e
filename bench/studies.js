// Commands, the study file and tables, each against its floor.
//
//   node bench/studies.js [--optuna PYTHON] [--quick]
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { DatabaseSync } from '@photostructure/sqlite';
import { box, createStudy, minimize } from 'thalweg';
import { loadProblem } from 'thalweg/benchmarks';
import { command, studyFile } from 'thalweg/node';
import { bareModel, modelOf } from './floors.js';
import {
  alternately,
  CLI,
  digits,
  peer,
  printHeader,
  printMachine,
  printRow,
  ROOT,
  scratchFolder,
} from './timing.js';

const { optuna, quick } = parseArgs({
  options: { optuna: { type: 'string' }, quick: { type: 'boolean' } },
}).values;
/** The share of each case's evaluations that is made. */
const scale = quick ? 0.2 : 1;
const store = () => studyFile(join(scratchFolder(), 's.db'), { onNotice() {} });
const small = (budget) => ({ space: box(5, 0, 1), budget, seed: 1, algorithm: 'random' });

async function bareSpawns(count) {
  const folder = scratchFolder();
  const database = new DatabaseSync(join(folder, 'bare.db'));
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (a)');
  const insert = database.prepare('INSERT INTO t VALUES (?)');
  for (let i = 0; i < count; i++) {
    const cwd = join(folder, String(i));
    mkdirSync(cwd);
    const child = spawn('/bin/echo', ['1'], { cwd });
    insert.run((await Promise.all([text(child.stdout), once(child, 'close')]))[0]);
  }
  database.close();
}

const MODEL = modelOf(`(x) => {
  for (const end = performance.now() + 2; performance.now() < end; );
  return x[0];
}`);

async function modelAlone(count) {
  const model = bareModel(MODEL);
  for (let i = 0; i < count; i++) await model.ask([0.1, 0.2, 0.3, 0.4, 0.5]);
  await model.close();
}

function recordDurably(count) {
  const study = createStudy({ ...small(count), store: store() });
  for (let trial = study.ask(); trial; trial = study.ask()) study.tell(trial.id, trial.x[0]);
  study.close();
}

async function compare(name, evaluations, ours, floor, rounds) {
  const count = scale * evaluations;
  const times = await alternately([() => ours(count), () => floor(count)], rounds);
  printRow(name, ...times.map((each) => (1000 * each) / count), times[0] / times[1]);
}

printMachine();
printHeader('For each evaluation', 'thalweg, µs', 'Beside it, µs', 'Ratio');
await compare(
  'A command, beside a bare spawn with a folder and a commit',
  1000,
  (count) => minimize(command(['/bin/echo', '1']), { ...small(count), store: store() }),
  bareSpawns,
);
await compare(
  'A persistent 2 ms model with no study file, beside a bare pipe to it',
  1500,
  (count) => minimize(command(MODEL, { persistent: true }), small(count)),
  modelAlone,
);
if (optuna) {
  const [ours] = await alternately([() => recordDurably(1000)]);
  const theirs = peer(optuna, [
    join(ROOT, 'bench/peers/optuna_storage.py'),
    join(scratchFolder(), 'o.db'),
    scale * 300,
    1,
  ]);
  printRow(
    `Ask and tell, each committed, beside Optuna ${theirs.version} on SQLite`,
    ours,
    1e6 / theirs.perSecond,
    (ours * theirs.perSecond) / 1e6,
  );
}
const { evaluate, space } = await loadProblem('cec2010/f1');
const long = (more) => (budget) =>
  minimize(evaluate, { space, budget, seed: 1, algorithm: 'npso', ...more() });
await compare(
  `${digits(scale * 3e6)} evaluations of 1,000 variables with a study file, beside none`,
  3e6,
  long(() => ({ store: store() })),
  long(() => ({})),
  1,
);

const STEPS = ['run', 'status', 'run --budget MORE', 'report', 'export --out all.csv'];
printHeader(
  'Evaluations of 10 variables',
  ...STEPS.map((step) => `${step}, s`),
  'report, MB',
  'import, s',
);
for (const budget of quick ? [1e3, 1e4, 1e5] : [1e4, 1e5, 1e6]) {
  const cwd = scratchFolder();
  const variables = 'variables = { x = { min = 0, max = 1, size = 10 } }';
  writeFileSync(
    join(cwd, 'f.mjs'),
    'export default ({ x }) => x.reduce((sum, v) => sum + Math.sin(40 * v) + v, 0);',
  );
  writeFileSync(
    join(cwd, 'study.toml'),
    `module = "./f.mjs"\nbudget = ${budget}\nalgorithm = "de"\n${variables}`,
  );
  writeFileSync(join(cwd, 'other.toml'), `budget = 9999\nalgorithm = "de"\n${variables}`);
  function seconds(step) {
    const began = performance.now();
    const { status, stderr } = spawnSync(
      process.execPath,
      [CLI, ...step.replace('MORE', budget + 1).split(' ')],
      { cwd },
    );
    if (status !== 0) throw new Error(String(stderr));
    return (performance.now() - began) / 1000;
  }
  printRow(
    budget,
    ...STEPS.map(seconds),
    statSync(join(cwd, 'study.html')).size / 1e6,
    budget < 1e6 ? seconds('import other.toml all.csv') : '',
  );
}
