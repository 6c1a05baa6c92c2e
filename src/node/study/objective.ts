// What a study's text says to evaluate.
import { resolve } from 'node:path';
import { invalid, isRecord } from '../../core/errors.js';
import type { Evaluator } from '../../run/evaluator.js';
import { command } from '../command/command.js';
import { COMMAND_KEYS } from '../command/plan.js';
import { scriptSources } from '../sources.js';
import { type StudyFile, type StudyFileOptions, studyFile } from '../store/study-file.js';
import { workers } from '../threads/workers.js';
import type { StudyText } from './load.js';

export function modulePath({ keys, folder }: StudyText): string | undefined {
  return keys.module === undefined ? undefined : resolve(folder, String(keys.module));
}

/** Undefined for a study that is run by hand. */
export function evaluatorOf(study: StudyText): Evaluator | undefined {
  const { keys, folder } = study;
  const options = Object.fromEntries(
    COMMAND_KEYS.filter((key) => key in keys).map((key) => [key, keys[key]]),
  );
  const path = modulePath(study);
  if (path)
    return { ...workers(path, options), parallel: 1, sources: scriptSources(folder, [path]) };
  if (keys.command === undefined) return undefined;
  if (isRecord(keys.outputs)) {
    const spelt = Object.entries(keys.outputs).map(([metric, output]) => {
      if (typeof output !== 'string') return [metric, output];
      throw invalid(
        `outputs.${metric}`,
        output,
        'it must say what that is: { name = … }, { pattern = … } or { file = … }.',
      );
    });
    options.outputs = Object.fromEntries(spelt);
  }
  return command(keys.command as string[], { ...options, folder });
}

export function storeOf({ store, keys }: StudyText, options: StudyFileOptions): StudyFile {
  return studyFile(store, { ...options, history: keys.history as StudyFileOptions['history'] });
}
