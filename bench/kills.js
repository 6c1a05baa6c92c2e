// Kills runs at random moments, and compares them with runs that were left alone.
//   node bench/kills.js [kills in all]
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { box, createStudy, listAlgorithms } from 'thalweg';
import { CLI } from './timing.js';

const SIM = `echo $1 >> "$(dirname "$0")/calls"; echo "{\\"cost\\": $2, \\"risk\\": $3}"`;
const EVALUATIONS_PER_KILL = 25;

function prepare(folder, algorithm, budget) {
  const [objectives] = listAlgorithms().find(({ name }) => name === algorithm).objectives;
  mkdirSync(folder);
  writeFileSync(join(folder, 'sim.sh'), SIM);
  writeFileSync(
    join(folder, 'study.toml'),
    `command = ["sh", "./sim.sh", "{{id}}", "{{a}}", "{{b}}"]
     budget = ${budget}
     seed = 3
     algorithm = "${algorithm}"
     objectives = { cost = "min"${objectives > 1 ? ', risk = "max"' : ''} }
     variables = { a = { min = -1, max = 1 }, b = { min = 1, max = 9, log = true }, n = { min = 1, max = 5, integer = true } }`,
  );
  const cli = (...args) =>
    spawnSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: 'utf8' });
  const file = join(folder, 'calls');
  const calls = () =>
    existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  function finished() {
    const { stdout, stderr } = cli('export', '--json');
    if (!stdout) throw new Error(`The study file does not open: ${stderr}`);
    const rows = JSON.parse(stdout).filter(({ status }) => status !== 'pending');
    return rows.map(({ id, x, metrics, status }) => JSON.stringify([id, x, metrics, status]));
  }
  return { folder, cli, calls, finished };
}

/** One study, killed up to `kills` times. Gives how often it was, and whatever went wrong. */
export async function killTrial(root, algorithm, { kills, seed }) {
  const budget = (kills + 2) * EVALUATIONS_PER_KILL;
  const [calm, rough] = ['calm', 'rough'].map((name) =>
    prepare(join(root, name), algorithm, budget),
  );
  calm.cli('run');
  const expected = calm.finished();
  const dice = createStudy({ space: box(3, 0, 1), budget: kills, seed, algorithm: 'random' });
  const outcome = { kills: 0, faults: [] };
  let recorded = [];
  async function attempt(killer) {
    const before = rough.calls().length;
    const child = spawn(process.execPath, [CLI, 'run'], { cwd: rough.folder, stdio: 'ignore' });
    const exited = once(child, 'exit');
    await killer?.(child, before);
    if ((await exited)[1] === 'SIGKILL') outcome.kills++;
    const now = rough.finished();
    const repeated = rough
      .calls()
      .slice(before)
      .filter((id) => Number(id) < recorded.length);
    if (repeated.length > 0) outcome.faults.push(`repeated ${repeated}`);
    if (now.length < Math.max(recorded.length, new Set(rough.calls()).size - 1))
      outcome.faults.push('lost');
    if (now.some((row, i) => row !== expected[i])) outcome.faults.push('drifted');
    recorded = now;
  }
  for (let roll = dice.ask(); roll; roll = dice.ask()) {
    const [when, progress, delay] = roll.x;
    await attempt(async (child, before) => {
      // A fifth of the kills fall while it starts and resumes.
      const wanted = when < 0.2 ? 0 : before + progress * EVALUATIONS_PER_KILL;
      while (child.exitCode === null && rough.calls().length < wanted) await sleep(1);
      await sleep(delay * (when < 0.2 ? 200 : 5));
      child.kill('SIGKILL');
    });
  }
  await attempt();
  if (recorded.length !== budget) outcome.faults.push(`ended with ${recorded.length} of ${budget}`);
  return outcome;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const names = listAlgorithms().map(({ name }) => name);
  let total = 0;
  for (let seed = 0; total < Number(process.argv[2] ?? 200); seed++) {
    const root = mkdtempSync(join(tmpdir(), 'thalweg-'));
    const algorithm = names[seed % names.length];
    const { kills, faults } = await killTrial(root, algorithm, { kills: 7, seed });
    total += kills;
    console.log(algorithm, `${kills} kills`, faults.join('; ') || 'no fault', `(${total} in all)`);
    if (faults.length > 0) process.exitCode = 1;
    rmSync(root, { recursive: true });
  }
}
