import { ThalwegError } from '../../core/errors.js';
import type { Evaluator } from '../../run/evaluator.js';
import { type AnyObjective, search } from '../../run/minimize.js';
import type { AnyResult } from '../../run/types.js';
import type { AnyControls } from '../../run/watch.js';
import type { ServeOptions } from '../queue/serve.js';
import { workOn } from '../queue/work.js';
import { folderOf, type StudyFileOptions } from '../store/study-file.js';
import { loadObjective } from '../threads/module.js';
import type { StudyText } from './load.js';
import { evaluatorOf, modulePath, storeOf } from './objective.js';

export interface RunOptions extends Omit<AnyControls, 'timeLimit'>, StudyFileOptions {
  /** Sends the evaluations elsewhere. */
  readonly through?: (own: Evaluator) => Evaluator;
}

function requireEvaluator(study: StudyText): Evaluator {
  const evaluator = evaluatorOf(study);
  if (evaluator) return evaluator;
  throw new ThalwegError(
    'invalid-call',
    `${study.path} has no command or module, so it is run by hand: thalweg ask ${study.path} --count 8 --out batch.xlsx, and then thalweg import.`,
  );
}

/** Runs a study to its end, or resumes it. */
export async function runStudy(
  study: StudyText,
  { signal, onProgress, through, ...file }: RunOptions = {},
): Promise<AnyResult> {
  const { keys, options, direction } = study;
  try {
    const evaluator = requireEvaluator(study);
    const path = modulePath(study);
    // A thread costs a message for each batch, and is needed only to run several or to stop one.
    const needsThreads = study.definition.parallel > 1 || 'timeout' in keys || 'retries' in keys;
    const own = path && !through && (keys.batch || !needsThreads);
    const objective: AnyObjective = own
      ? await loadObjective(path)
      : (through?.(evaluator) ?? evaluator);
    const store = storeOf(study, { ...file, sources: evaluator.sources });
    return await search('A study', direction, objective, {
      ...options,
      store,
      signal,
      onProgress,
      batch: keys.batch,
    });
  } catch (error) {
    throw study.locate(error);
  }
}

/** Evaluates a study's points for its run on a queue. Gives how many it evaluated. */
export async function workOnStudy(study: StudyText, options: ServeOptions): Promise<number> {
  try {
    return await workOn(requireEvaluator(study), study.definition, folderOf(study.store), options);
  } catch (error) {
    throw study.locate(error);
  }
}
