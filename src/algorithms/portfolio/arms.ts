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
const INWARD = 0.6;
const CENTRAL = 0.4;
/** The first restart has this many times the usual population, and each later one twice the last. */
const FIRST_GROWTH = 4;
const NOISY_GROWTH = 1;

function newtonOf({ reals }: Block, roams: boolean, context: Context): QuasiNewton {
  const size = reals.length;
  const memory =
    size <= WHOLE_MATRIX ? 0 : Math.max(8, Math.min(MOST_PAIRS, Math.floor(NUMBERS / 2 / size)));
  const slice = Math.max(Math.min((context.constraints > 0 ? 10 : 30) * size, 300), 4 * size);
  return { ...createQuasiNewton(reals, { memory, slice }, context), roams };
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
    case 'terrain': {
      const first = context.kernels.below(variables.length);
      const three = [0, 1, 2].map(
        (k) => variables[(first + Math.floor((k * variables.length) / 3)) % variables.length],
      );
      return createScan({ variables: Int32Array.from(new Set(three)) }, 20);
    }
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
  if (arm.role === 'refine') {
    // Under random noise, a larger population is what gets further.
    const count = desk.noise.random
      ? Math.min((NOISY_GROWTH * usual) << Math.min(run, 9), largestPopulation(size))
      : usual;
    const step = desk.noise.random
      ? run === 0
        ? FAR_STEP
        : NEAR_STEP
      : REFINING_STEP / [1, 10, 100][run % 3];
    launch(job, here, step, Math.max(count, usual), context);
    return;
  }
  // A run takes some hundreds of generations, and should be able to end.
  const affordable = (context.budget - desk.spent) / (100 + 4 * size);
  const wanted = usual * FIRST_GROWTH * (1 << Math.min(run, 9));
  const count = Math.max(usual, Math.floor(Math.min(wanted, affordable, largestPopulation(size))));
  const mean = run % 2 ? here : drawCentral(variables, CENTRAL, context);
  launch(job, mean, run % 2 ? NEAR_STEP : FAR_STEP, count, context);
}

/** Gets the arm's task ready for a slice. */
export function pull(arm: Arm, desk: Desk, context: Context): Job {
  arm.job ??= createJob(arm, context);
  const { job, moved, jumped } = arm;
  if (job.kind === 'axes') {
    // Towards the middle, so that lines through it are long.
    const here = gather(desk.best, arm.block.reals, context);
    job.origin.set(
      drawCentral(arm.block.reals, 0.2, context).map((x, i) => x + INWARD * (here[i] - x)),
    );
  }
  if (job.kind === 'sweep' && jumped) job.steps.fill(1e-3);
  if (job.kind === 'quasiNewton') {
    if (jumped && arm.role === 'newton') forget(job, 1e-3);
    else if (moved && arm.block.kind === 'piece') job.last = undefined;
    if (arm.asleep || moved) job.failures = Math.min(job.failures, 1);
  }
  if (job.kind === 'evolution') {
    if (!job.running || (jumped && arm.role === 'refine' && !desk.noise.random))
      relaunch(arm, job, desk, context);
    else if (!moved) shiftValues(job, desk.bestValue - arm.restedValue);
    else if (arm.role === 'refine' && !desk.noise.random) {
      context.memory.f64.set(
        gather(desk.best, arm.block.variables, context),
        job.strategy.mean >>> 3,
      );
    }
  }
  arm.moved = false;
  arm.jumped = false;
  arm.asleep = false;
  return job;
}
