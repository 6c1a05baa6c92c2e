// What each arm does when it is pulled.
import type { Context } from '../../core/context.js';
import { largestPopulation, usualPopulation } from '../../parts/strategy.js';
import { createAxes } from '../../parts/tasks/axes.js';
import { LARGE } from '../../parts/tasks/cover.js';
import type { Desk } from '../../parts/tasks/desk.js';
import {
  createEvolution,
  type Evolution,
  launch,
  shiftValues,
} from '../../parts/tasks/evolution.js';
import { drawCentral, gather } from '../../parts/tasks/frame.js';
import { createQuasiNewton, forget, type QuasiNewton } from '../../parts/tasks/quasi-newton.js';
import { createScan } from '../../parts/tasks/scan.js';
import { createSweep } from '../../parts/tasks/sweep.js';
import type { Arm, Block } from './blocks.js';

type Job = NonNullable<Arm['job']>;

/** A limited memory holds up to about this many numbers. */
const NUMBERS = 1e6;
/** BFGS keeps its whole matrix up to this many variables. */
const WHOLE_MATRIX = 1200;
const MOST_PAIRS = 200;
const SMOOTHED_PAIRS = 8;
/** Step sizes of CMA-ES: to refine the best point, to look around it, and to look from the middle. */
const REFINING_STEP = 0.02;
const NEAR_STEP = 0.1;
const FAR_STEP = 0.2;
/** Runs from the middle start in this share of each range. */
const CENTRAL = 0.4;
/** Axes are measured this share of the way from the middle to the best point, so that lines are long. */
const INWARD = 0.6;
/** After a jump to another valley, local steps start at this share of each range. */
const LANDING_STEP = 1e-3;
/** The first restart has this many times the usual population, and each later one twice the last. */
const FIRST_GROWTH = 4;

function newtonOf({ reals }: Block, roams: boolean, context: Context): QuasiNewton {
  const size = reals.length;
  const memory =
    size <= WHOLE_MATRIX ? 0 : Math.max(8, Math.min(MOST_PAIRS, Math.floor(NUMBERS / 2 / size)));
  const slice = Math.max(Math.min((context.constraints > 0 ? 10 : 30) * size, 300), 4 * size);
  const job = createQuasiNewton(reals, { memory, slice }, context);
  job.roams = roams;
  return job;
}

function evolutionOf({ variables }: Block, context: Context): Evolution {
  const size = variables.length;
  const form = size <= LARGE ? 'full' : 'separable';
  return createEvolution(
    variables,
    { form, slice: Math.min(100 + 30 * size, 3000), impatient: true },
    context,
  );
}

function threeOf(variables: Int32Array, { kernels }: Context): Int32Array {
  const { length } = variables;
  const first = kernels.below(length);
  const three = [0, 1, 2].map((k) => variables[(first + Math.floor((k * length) / 3)) % length]);
  return Int32Array.from(new Set(three));
}

function createJob({ role, block }: Arm, context: Context): Job {
  const { variables, reals, arms } = block;
  const axes = arms.axes?.job?.kind === 'axes' ? arms.axes.job : undefined;
  switch (role) {
    case 'sweep':
    case 'axisSweep':
      return createSweep(role === 'axisSweep' && axes ? axes.frame : { variables }, 0.05);
    case 'newton':
    case 'roam':
      return newtonOf(block, role === 'roam', context);
    case 'smoothed':
      return createQuasiNewton(
        reals,
        { memory: SMOOTHED_PAIRS, slice: 4 * reals.length, smooths: true },
        context,
      );
    case 'terrain':
      return createScan({ variables: threeOf(variables, context) }, 20);
    case 'scan':
      return createScan({ variables }, 15);
    case 'axes':
      return createAxes(reals, context);
    case 'axisScan':
      return createScan(axes?.frame ?? { variables }, 20, axes?.origin.slice());
    default:
      return evolutionOf(block, context);
  }
}

function relaunch(arm: Arm, job: Evolution, desk: Desk, context: Context): void {
  const { variables } = arm.block;
  const size = variables.length;
  const usual = Math.max(usualPopulation(size), desk.width);
  const here = gather(desk.best, variables, context);
  const run = arm.runs++;
  const grown = (first: number, most: number) =>
    Math.max(
      usual,
      Math.floor(Math.min(first * (1 << Math.min(run, 9)), most, largestPopulation(size))),
    );
  if (arm.role === 'restart') {
    // A run takes some hundreds of generations, and should be able to end.
    const count = grown(usual * FIRST_GROWTH, (context.budget - desk.spent) / (100 + 4 * size));
    if (run % 2) launch(job, here, NEAR_STEP, count, context);
    else launch(job, drawCentral(variables, CENTRAL, context), FAR_STEP, count, context);
  } else if (desk.noise.random) {
    // A larger population is what gets further through noise.
    launch(job, here, run === 0 ? FAR_STEP : NEAR_STEP, grown(usual, context.budget), context);
  } else launch(job, here, REFINING_STEP / [1, 10, 100][run % 3], usual, context);
}

function resumeEvolution(arm: Arm, job: Evolution, desk: Desk, context: Context): void {
  const follows = arm.role === 'refine' && !desk.noise.random;
  if (!job.running || (arm.jumped && follows)) relaunch(arm, job, desk, context);
  else if (!arm.moved) shiftValues(job, desk.bestValue - arm.restedValue);
  else if (follows) {
    context.memory.f64.set(
      gather(desk.best, arm.block.variables, context),
      job.strategy.mean >>> 3,
    );
  }
}

function resumeNewton({ role, block, moved, jumped, asleep }: Arm, job: QuasiNewton): void {
  if (jumped && role === 'newton') forget(job, LANDING_STEP);
  // A piece's gradient has changed with variables that are not its own.
  else if (moved && block.kind === 'piece') job.last = undefined;
  if (asleep || moved) job.failures = Math.min(job.failures, 1);
}

/** Gets the arm's task ready for a slice. */
export function pull(arm: Arm, desk: Desk, context: Context): Job {
  arm.job ??= createJob(arm, context);
  const { job, block } = arm;
  if (job.kind === 'axes') {
    const here = gather(desk.best, block.reals, context);
    job.origin.set(
      drawCentral(block.reals, 0.2, context).map((x, i) => x + INWARD * (here[i] - x)),
    );
  }
  if (job.kind === 'sweep' && arm.jumped) job.steps.fill(LANDING_STEP);
  if (job.kind === 'quasiNewton') resumeNewton(arm, job);
  if (job.kind === 'evolution') resumeEvolution(arm, job, desk, context);
  arm.moved = false;
  arm.jumped = false;
  arm.asleep = false;
  return job;
}
