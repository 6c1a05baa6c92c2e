// One run of one algorithm on one problem.
import type { CustomAlgorithm } from '../algorithms/custom.js';
import type { AlgorithmChoice } from '../algorithms/plan.js';
import { invalid } from '../core/errors.js';
import { Caller } from '../run/calls.js';
import { define, hooksOf } from '../run/definition.js';
import { drive } from '../run/drive.js';
import { RunError } from '../run/minimize.js';
import { Run } from '../run/run.js';
import { type AnyProgress, Watch } from '../run/watch.js';
import { objectiveOf, type Problem } from './problem.js';
import { type Metrics, reportedValues, scoreRun } from './scoring.js';

export interface Task {
  readonly problem: Problem;
  readonly algorithm: AlgorithmChoice | CustomAlgorithm;
  readonly budget: number;
  readonly seed: number;
  readonly checkpoints: readonly number[];
}

export interface FinishedRun {
  readonly method: string;
  readonly seed: number;
  readonly seconds: number;
  /** The metrics at each checkpoint. */
  readonly readings: readonly Metrics[];
  /** With one objective, the best value at each of `curveSteps`. */
  readonly curve?: readonly number[];
  /** With several, the values that were scored at the end. */
  readonly front?: readonly number[][];
}

export interface TaskControls {
  readonly signal?: AbortSignal;
  /** Whether it is the experiment's only run, which is not worth a thread. */
  readonly alone?: boolean;
  onProgress?(evaluations: number, value: number | undefined): void;
}

/** Where an experiment's runs happen. `runner` of `thalweg/benchmarks` makes one in Node. */
export interface Runner {
  /** How many runs it wants at once now. */
  slots(): number;
  /** Undefined if the signal stopped the run. */
  run(task: Task, controls: TaskControls): Promise<FinishedRun | undefined>;
}

const STEPS = 30;

/** The evaluation counts of a convergence curve: evenly spaced, and evenly in the logarithm. */
export function curveSteps(budget: number): number[] {
  const steps = Array.from({ length: STEPS + 1 }, (_, i) => [
    (budget * i) / STEPS,
    budget ** (i / STEPS),
  ]);
  return [...new Set(steps.flat().map(Math.round))]
    .filter((step) => step > 0)
    .sort((a, b) => a - b);
}

export function startRun({ problem, algorithm, budget, seed }: Task): Run {
  if (typeof problem?.evaluate !== 'function') {
    throw invalid(
      'An item of problems',
      problem,
      'it must be a problem. Use await loadProblem(name).',
    );
  }
  const constraints = 'constraints' in problem ? problem.constraints : undefined;
  const options = {
    space: problem.space,
    objectives: problem.objectives,
    constraints,
    budget,
    algorithm,
    seed,
  };
  return new Run(define(options, 'min', { benchmark: true }), hooksOf(options));
}

function curveOf({ ledger }: Run): number[] {
  const { entries } = ledger.kept.trace;
  return curveSteps(ledger.budget).map(
    (step) =>
      entries.findLast(({ evaluations }) => evaluations <= step)?.values[0] ??
      Number.POSITIVE_INFINITY,
  );
}

/** Undefined if the signal stopped the run. */
export async function runTask(
  task: Task,
  { signal, onProgress }: TaskControls,
): Promise<FinishedRun | undefined> {
  const { problem, seed } = task;
  const run = startRun(task);
  const report = ({ evaluations, value }: AnyProgress) => onProgress?.(evaluations, value);
  const watch = new Watch(run, { signal, onProgress: report });
  const caller = new Caller(run, objectiveOf(problem));
  const readings = [];
  let seconds = 0;
  for (const checkpoint of task.checkpoints) {
    const began = performance.now();
    await drive(run, caller, watch, checkpoint);
    seconds += (performance.now() - began) / 1000;
    if (run.stopReason === 'signal') return undefined;
    if (run.stopReason === 'failures')
      throw new RunError(`${problem.name} keeps failing:`, run.cause, run.result());
    readings.push(scoreRun(run, problem));
  }
  const shown =
    run.context.objectives === 1 ? { curve: curveOf(run) } : { front: reportedValues(run) };
  return { method: run.search.algorithm.name, seed, seconds, readings, ...shown };
}
