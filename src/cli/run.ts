import { Console } from 'node:console';
import { relative } from 'node:path';
import { describe, grouped } from '../core/errors.js';
import { queue } from '../node/queue/queue.js';
import { redacted } from '../node/secrets.js';
import { folderOf } from '../node/store/study-file.js';
import { loadStudy } from '../node/study/load.js';
import { type RunOptions, runStudy } from '../node/study/run.js';
import { watch } from '../node/study/watch.js';
import type { Evaluator } from '../run/evaluator.js';
import { objectiveNames } from '../run/goals.js';
import { RunError } from '../run/minimize.js';
import type { AnyResult } from '../run/types.js';
import type { AnyProgress } from '../run/watch.js';
import { accountText, answerText } from './answer.js';
import { EXIT, interruptibly } from './exit.js';
import { ProgressBar } from './progress.js';
import { type QueueFlags, queueOptions } from './queue.js';
import { brief, note, print, printJson, quoted } from './text.js';

interface Options extends Pick<RunOptions, 'keepResults' | 'fresh' | 'retryFailed'>, QueueFlags {
  budget?: number;
  parallel?: number;
  timeLimit?: string;
  watch?: number | true;
  json?: boolean;
}

/** The same call, without the flags that must not be repeated. */
function resumeCommand(): string {
  const args = process.argv.slice(2).filter((arg) => !['--fresh', '--retry-failed'].includes(arg));
  return ['thalweg', ...args.map((arg) => quoted(redacted(arg)))].join(' ');
}

export async function run(
  path: string,
  { budget, parallel, timeLimit, json, queue: url, name, watch: port, ...file }: Options,
): Promise<void> {
  const study = await loadStudy(path, { budget, parallel, timeLimit });
  const { goals } = study.definition;
  // What a module prints must not mix with the result.
  globalThis.console = new Console(process.stderr);
  const bar = new ProgressBar();
  function onProgress({ evaluations, budget: total, failures, value }: AnyProgress): void {
    const best = value === undefined ? '' : `  best ${objectiveNames(goals)[0]} ${brief(value)}`;
    const failed = failures > 0 ? `  ${grouped(failures)} failed` : '';
    bar.update(evaluations / total, `${grouped(evaluations)}/${grouped(total)}${best}${failed}`);
  }
  const onNotice = bar.note;

  const through = (own: Evaluator) =>
    queue(own, { ...queueOptions({ queue: url, name }, path), onNotice });

  if (process.stderr.isTTY)
    note(`Results go to ${relative('.', study.store)}. Ctrl-C stops safely.`);
  const live = port === undefined ? undefined : await watch(path, port === true ? 0 : port);
  if (live) note(`The live report is at ${live.url}`);

  let result: AnyResult;
  try {
    result = await interruptibly((signal) =>
      runStudy(study, { ...file, signal, onProgress, onNotice, ...(url && { through }) }),
    ).finally(() => {
      bar.close();
      return live?.close();
    });
  } catch (error) {
    if (error instanceof RunError && json) printJson(error.result);
    if (error instanceof RunError && error.result.failures > 0) {
      const folders = study.keys.command
        ? ` Each trial's files are under ${relative('.', folderOf(study.store))}.`
        : '';
      error.message += `\nOnce that is mended, run again with --retry-failed.${folders}`;
    }
    throw error;
  }
  if (json) printJson(result);
  else print(`${answerText(result, goals)}\n\n${accountText(result, study.definition.budget)}`);
  if (result.stopReason === 'signal' || result.stopReason === 'timeLimit') {
    note(`Every finished evaluation is saved. To resume: ${resumeCommand()}`);
  } else if (result.stopReason === 'failures') {
    note(
      `error: The latest failures began with: ${describe(result.cause)}\nOnce that is mended, run again with --retry-failed.`,
    );
    process.exitCode = EXIT.failed;
  }
}
