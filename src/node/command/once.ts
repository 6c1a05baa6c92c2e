// A command that starts afresh for each evaluation.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ThalwegError } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import type { Report, Setting } from '../../run/evaluator.js';
import { requiredMetrics } from '../../run/goals.js';
import type { Trial } from '../../run/types.js';
import { fileError, readBytes, withFiles } from '../files.js';
import { succeeded } from '../retries.js';
import { type Exit, wasInterrupted, whyEnded } from './endings.js';
import type { Folders } from './folders.js';
import type { Launcher } from './launcher.js';
import { lastLines, outputReader, readLastLine, STDERR, STDOUT, tailOf } from './outputs.js';
import { fillerFor } from './placeholders.js';
import type { CommandPlan } from './plan.js';

const POINT = 'stdin.json';
const RECEIPT = '.thalweg-exit';

export type Attempt = (trial: Trial, slot: number) => Promise<Report | undefined>;

/** Checks the placeholders and outputs against the study, and compiles them. */
export function compile(plan: CommandPlan, { space, goals }: Pick<Setting, 'space' | 'goals'>) {
  const filler = fillerFor(space);
  const templates = [...plan.templates].map(([name, path]) => {
    const bytes = readBytes(path);
    // Either way, the bytes around the placeholders are written back as they were.
    const encoding = isUtf8(bytes) ? ('utf8' as const) : ('latin1' as const);
    const fill = filler(bytes.toString(encoding), 'templates', path);
    return { name, encoding, fill, mode: statSync(path).mode | 0o200 };
  });
  return {
    templates,
    argv: plan.argv.map((argument, i) => filler(argument, `command[${i}]`)),
    read: plan.outputs ? outputReader(plan.outputs, requiredMetrics(goals)) : readLastLine,
  };
}

export function runOnce(
  plan: CommandPlan,
  setting: Setting,
  folders: Folders,
  launcher: Launcher,
): Attempt {
  const { templates, argv, read } = compile(plan, setting);
  const identity = createHash('sha256').update(JSON.stringify(plan.sources));

  function reportOf(folder: string, exit: Exit): Report {
    const good =
      !exit.timedOut && typeof exit.code === 'number' && plan.exitCodes.includes(exit.code);
    const answer = good ? read(folder) : undefined;
    if (answer && succeeded(answer, setting)) return answer;
    const stderr = lastLines(tailOf(join(folder, STDERR), 8000));
    const exitCode = exit.code ?? undefined;
    return { ...(answer ?? { error: whyEnded(exit, plan.timeout, stderr) }), exitCode, stderr };
  }

  /** The result of this very evaluation, if it finished just before the last run was killed. */
  function collect(folder: string, stamp: string): Report | undefined {
    if (!existsSync(join(folder, RECEIPT))) return undefined;
    try {
      const receipt = JSON.parse(readFileSync(join(folder, RECEIPT), 'utf8'));
      const report =
        receipt.stamp === stamp && reportOf(folder, { code: receipt.code, timedOut: false });
      return report && succeeded(report, setting) ? report : undefined;
    } catch {
      // The kill cut the folder short.
      return undefined;
    }
  }

  function prepare(trial: Trial, input: string): void {
    const folder = folders.prepare(trial.id);
    writeFileSync(join(folder, POINT), input);
    for (const { name, encoding, mode, fill } of templates) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), fill(trial), { encoding, mode });
    }
  }

  return async (trial) => {
    const input = `${toJson(setting.space.present(trial.x))}\n`;
    const stamp = identity.copy().update(input).digest('base64');
    const folder = folders.pathOf(trial.id);
    const collected = collect(folder, stamp);
    if (collected) return collected;
    withFiles(`prepare ${folder}`, () => prepare(trial, input));
    const job = { argv: argv.map((fill) => fill(trial)), folder, stamp, receipt: RECEIPT };
    const ending = await launcher.run({ ...job, streams: [POINT, STDOUT, STDERR] }, plan.timeout);
    if (ending.error) {
      const error = fileError(`run ${plan.argv[0]} in ${folder}`, ending.error);
      throw error instanceof Error
        ? error
        : new ThalwegError('run-failed', `Cannot run ${plan.argv[0]}: ${ending.error.message}`);
    }
    const report = withFiles(`read ${folder}`, () => reportOf(folder, ending));
    if (!('exitCode' in report)) return report;
    if (await wasInterrupted(ending, setting.signal)) return undefined;
    // A full disk makes commands fail, and that is not the point's fault.
    withFiles(`write to ${folder}`, () =>
      writeFileSync(join(folder, RECEIPT), 'failed'.padEnd(8192)),
    );
    return report;
  };
}
