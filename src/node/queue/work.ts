import { join } from 'node:path';
import { knownKeys, wholeNumber } from '../../core/checks.js';
import { describe, isRecord } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type Definition, define } from '../../run/definition.js';
import type { Evaluator, Report } from '../../run/evaluator.js';
import { metricsOf } from '../../run/reading.js';
import type { Constraints, Objectives, Trial } from '../../run/types.js';
import { Space } from '../../space/space.js';
import type { SpaceInput } from '../../space/variables.js';
import { succeeded } from '../retries.js';
import { addressOf } from './connection.js';
import { type Batch, type BatchAnswer, checkEvaluator, partsOf } from './queue.js';
import { type ServeOptions, serve, workerName } from './serve.js';

export interface WorkOptions extends ServeOptions {
  /** The same as the coordinator's. */
  space: SpaceInput;
  objectives?: Objectives;
  constraints?: Constraints;
}

/** A job is only numbers, and each point must lie in this machine's own space. */
function trialsIn(payload: unknown, space: Space): Trial[] {
  const { ids, points } = (payload ?? {}) as Partial<Batch>;
  const valid =
    Array.isArray(ids) && ids.length > 0 && ids.every((id) => Number.isSafeInteger(id) && id >= 0);
  if (!valid || !(points instanceof Float64Array) || points.length !== ids.length * space.size) {
    throw new Error('The job is not a list of points.');
  }
  return ids.map((id, i) => {
    const x = space.deactivate(points.slice(i * space.size, (i + 1) * space.size));
    const misfit = space.misfit(x, false);
    if (misfit)
      throw new Error(`Trial ${id} lies outside the space: ${misfit.path} is ${misfit.value}.`);
    return { id, x };
  });
}

function portable(report: Report): Report {
  const own = { ...report, worker: `${workerName()} ${report.worker}` };
  if ('error' in own) return { ...own, error: describe(own.error) };
  return { ...own, returned: isRecord(own.returned) ? metricsOf(own.returned) : own.returned };
}

/** `folder` is the study's. Each worker keeps its trials apart, since machines may share a disk. */
export async function workOn(
  objective: Evaluator,
  { layout, goals, budget }: Definition,
  folder: string | undefined,
  options: ServeOptions,
): Promise<number> {
  const parallel = wholeNumber('parallel', options.parallel ?? 1, 1, LIMITS.parallel);
  const space = new Space(layout);
  // From here on the password is kept from the objective.
  addressOf(options);
  objective.check?.({ space, goals });
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, options.signal ?? []].flat());
  const setting = {
    space,
    goals,
    budget,
    parallel,
    limited: true,
    signal,
    folder: folder && join(folder, workerName()),
  };
  const session = await objective.open(setting);
  let done = 0;

  async function handle(payload: unknown, slot: number): Promise<BatchAnswer | undefined> {
    const trials = trialsIn(payload, space);
    const began = performance.now();
    const reports: Report[] = [];
    for (const part of session.share ? [trials] : trials.map((trial) => [trial])) {
      // A fault of this machine's, such as a full disk, ends this worker and not the run.
      const answers = await session.evaluate(part, slot).catch((error) => ending.abort(error));
      for (const [i, { id }] of part.entries()) {
        const report = answers?.[i];
        if (!report) return undefined;
        session.recorded?.(id, !succeeded(report, setting), () => []);
        reports.push(portable(report));
      }
    }
    done += trials.length;
    return { reports, milliseconds: performance.now() - began };
  }

  try {
    await serve({ ...options, signal }, partsOf(objective, setting), parallel, handle);
    ending.signal.throwIfAborted();
    return done;
  } finally {
    ending.abort();
    await session.close?.(() => [], false);
  }
}

/** Evaluates `objective` for a run that was given `queue(objective)`. Gives how many it evaluated. */
export async function work(objective: Evaluator, options: WorkOptions): Promise<number> {
  checkEvaluator(objective);
  knownKeys('work', options, [
    'space',
    'objectives',
    'constraints',
    'url',
    'name',
    'parallel',
    'idle',
    'lock',
    'signal',
    'onNotice',
  ]);
  const { space, objectives, constraints } = options;
  const definition = define(
    { space, objectives, constraints, budget: Number.MAX_SAFE_INTEGER },
    isRecord(objectives) ? undefined : 'min',
  );
  return workOn(objective, definition, undefined, options);
}
