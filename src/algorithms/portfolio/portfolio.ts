/**
 * thalweg's own method for one cheap objective. It learns which variables interact, gives each block
 * of them several local and global searches, and spends evaluations on whichever is paying.
 */
import type { Context } from '../../core/context.js';
import { integerOption } from '../../core/options.js';
import { createDesk, type Desk, keepBase, tighten } from '../../parts/tasks/desk.js';
import { defineDirected, type Job } from '../../parts/tasks/director.js';
import { allVariables } from '../../parts/tasks/frame.js';
import { createGauge } from '../../parts/tasks/gauge.js';
import { createOpening } from '../../parts/tasks/opening.js';
import { createSweep } from '../../parts/tasks/sweep.js';
import { pull } from './arms.js';
import { reopen, review } from './review.js';
import { reviewWalls } from './review-local.js';
import { type Accounts, createAccounts, schedule, settle, type Turn } from './schedule.js';
import {
  createStructure,
  isQuieter,
  needsFirstSurvey,
  type Structure,
  surveyOf,
  takeSurvey,
} from './structure.js';

/** The first points lie in this share of each range, around its middle: wider to scale constraints. */
const OPENING_SHARE = 0.1;
const CONSTRAINED_SHARE = 0.5;

interface State {
  readonly desk: Desk;
  readonly accounts: Accounts;
  /** Undefined until the opening is over. */
  structure: Structure | undefined;
  /** The task that has the slice. For an arm's, also the desk's counts and best value before it. */
  job: Job | undefined;
  turn:
    | (Turn & { readonly spent: number; readonly value: number; readonly voids: number })
    | undefined;
  /** Whether the noise is being measured for a survey. */
  surveying: boolean;
}

/** A point with a value, the noise there, and one sweep, which cheaply removes the steepest slopes. */
function openingJob({ desk, job }: State, context: Context): Job | undefined {
  if (desk.bestValue === Number.POSITIVE_INFINITY)
    return createOpening(desk.lagrangian ? CONSTRAINED_SHARE : OPENING_SHARE);
  if (job?.kind === 'sweep') return job.queue.length > 0 ? job : undefined;
  if (job?.kind === 'gauge') {
    return desk.noise.random ? undefined : createSweep({ variables: job.variables });
  }
  tighten(desk, 0, context);
  return createGauge(allVariables(context));
}

/** Takes in the slice that has ended. */
function conclude({ desk, job, turn, accounts, structure }: State, context: Context): void {
  if (job?.kind === 'survey' && structure) takeSurvey(structure, job, desk, context);
  if (job?.kind === 'gauge') {
    desk.noise = job.noise;
    if (job.noise.random) keepBase(desk, context);
  }
  if (!turn) return;
  const { arm } = turn;
  const cost = desk.spent - turn.spent;
  const gain = turn.value - desk.bestValue;
  review(arm, gain, cost, desk);
  settle(accounts, turn, cost);
  if (structure) reviewWalls(arm, (desk.voids - turn.voids) / cost, structure.whole);
  const isDescent =
    arm.role === 'refine' || arm === (arm.block.arms.newton ?? arm.block.arms.sweep);
  const change = isDescent ? tighten(desk, gain, context) : 0;
  if (change > 0) reopen(arm, change / cost);
}

function nextJob(state: State, structure: Structure, context: Context): Job {
  const { desk, surveying } = state;
  const { variables } = structure.whole;
  state.turn = undefined;
  state.surveying = false;
  if (needsFirstSurvey(structure, desk, context) || (surveying && isQuieter(structure, desk))) {
    return surveyOf(structure, desk, context);
  }
  const next = schedule(structure.blocks, state.accounts, desk);
  state.surveying = next.arm.block.faint && isQuieter(structure, desk);
  if (state.surveying) return createGauge(variables);
  state.turn = { spent: desk.spent, value: desk.bestValue, voids: desk.voids, ...next };
  return pull(next.arm, desk, context);
}

export const portfolio = /* @__PURE__ */ defineDirected({
  name: 'portfolio',
  summary: 'Learns which variables interact, and gives each group the search that pays',
  revision: 1,
  options: {
    width: integerOption({
      about: 'Points to have ready at once',
      min: 1,
      max: 10_000,
      default: 1,
    }),
  },

  start: ({ width }, context): State => ({
    desk: createDesk({ width, smooth: true }, context),
    accounts: createAccounts(),
    structure: undefined,
    job: undefined,
    turn: undefined,
    surveying: false,
  }),

  choose(state, context) {
    if (state.turn && state.job?.kind !== 'gauge' && state.desk.noise.random) {
      // The best value may be a lucky draw, and the noise may have changed with it.
      state.job = createGauge(allVariables(context));
      return state.job;
    }
    conclude(state, context);
    const opening = state.structure ? undefined : openingJob(state, context);
    if (opening) state.job = opening;
    else {
      state.structure ??= createStructure(allVariables(context), state.desk, context);
      state.job = nextJob(state, state.structure, context);
    }
    return state.job;
  },

  details: ({ structure }) => structure?.details,
});
