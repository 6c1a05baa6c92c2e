/**
 * thalweg's own method for one cheap objective. It learns which variables interact, gives each block
 * of them several local and global searches, and spends evaluations on whichever is paying.
 */
import type { Context } from '../../core/context.js';
import { integerOption } from '../../core/options.js';
import { createDesk, type Desk, keepBase, noiseAt, tighten } from '../../parts/tasks/desk.js';
import { defineDirected, type Job } from '../../parts/tasks/director.js';
import { allVariables } from '../../parts/tasks/frame.js';
import { createGauge } from '../../parts/tasks/gauge.js';
import { createOpening } from '../../parts/tasks/opening.js';
import { createSurvey, describeGroups, isFaint, type Survey } from '../../parts/tasks/survey.js';
import { createSweep } from '../../parts/tasks/sweep.js';
import { pull } from './arms.js';
import { type Arm, type Block, blocksOf, createBlock, findNeighbours } from './blocks.js';
import { reopen, review } from './review.js';
import { type Accounts, createAccounts, type Grounds, schedule, settle } from './schedule.js';

/** With fewer evaluations than this for each variable, a survey would not repay its cost. */
const LEAST_FOR_SURVEY = 30;
/** Faint variables are surveyed again when the noise has fallen by this factor. */
const QUIETER = 300;

interface State {
  readonly desk: Desk;
  blocks: Block[];
  readonly accounts: Accounts;
  /** The task that has the slice, and for an arm what its review needs. */
  job: Job | undefined;
  turn: { arm: Arm; grounds: Grounds; share: number; spent: number; value: number } | undefined;
  /** The noise at the last survey. Undefined before the first. */
  surveyNoise: number | undefined;
  /** Whether the noise is being measured for another survey. */
  resurveying: boolean;
}

const isUnsettledPiece = ({ kind, neighbours }: Block) =>
  kind === 'piece' && neighbours.some(({ faint }) => faint);

function surveyOf(variables: Int32Array, { desk, blocks }: State, context: Context): Survey {
  const known = blocks.filter(isUnsettledPiece).map((block) => block.variables);
  return createSurvey(variables, known, desk, context);
}

function takeSurvey(state: State, survey: Survey, context: Context): void {
  const found = blocksOf(survey, (j) => isFaint(survey, j), context);
  const old = state.blocks;
  const same = (a: Block) => (b: Block) =>
    a.kind === b.kind &&
    a.variables.length === b.variables.length &&
    a.variables.every((j, i) => j === b.variables[i]);
  const blocks = old.filter(
    (block) => !block.faint && !isUnsettledPiece(block) && block.kind !== 'everything',
  );
  for (const block of found) {
    const known = old.find(same(block));
    blocks.push(known ? Object.assign(known, { faint: block.faint }) : block);
  }
  const isWhole = blocks.some(
    ({ kind, variables }) => kind === 'group' && variables.length === context.dimension,
  );
  if (!isWhole) {
    blocks.push(
      old.find(({ kind }) => kind === 'everything') ??
        createBlock('everything', allVariables(context), false, context),
    );
  }
  findNeighbours(blocks, context);
  state.blocks = blocks;
  state.surveyNoise = noiseAt(state.desk.noise, state.desk.bestValue);
}

function isQuieter({ desk, surveyNoise = 0 }: State): boolean {
  return QUIETER * noiseAt(desk.noise, desk.bestValue) < surveyNoise;
}

/** The steps before the arms take over: a sweep, the noise, and the survey. */
function prepare(state: State, context: Context): Job | undefined {
  const { desk, job } = state;
  const variables = allVariables(context);
  if (desk.bestValue === Number.POSITIVE_INFINITY) return createOpening(0.1);
  if (job?.kind === 'sweep') return job.queue.length > 0 ? job : createGauge(variables);
  if (job?.kind !== 'gauge') {
    tighten(desk, 0, context);
    return createSweep({ variables });
  }
  // A constraint's penalty links all the variables that it depends on.
  if (!desk.lagrangian && context.budget >= LEAST_FOR_SURVEY * context.dimension) {
    return surveyOf(variables, state, context);
  }
  state.blocks = [createBlock('group', variables, false, context)];
  return undefined;
}

/** Takes in the slice that has ended. */
function conclude(state: State, context: Context): void {
  const { desk, job, turn, accounts } = state;
  if (job?.kind === 'survey') takeSurvey(state, job, context);
  if (job?.kind === 'gauge') {
    desk.noise = job.noise;
    if (job.noise.random) keepBase(desk, context);
  }
  if (!turn) return;
  const cost = desk.spent - turn.spent;
  const gain = turn.value - desk.bestValue;
  review(turn.arm, gain, cost, desk);
  settle(accounts, turn.grounds, cost, turn.share);
  const isDescent =
    turn.arm.role === (turn.arm.block.arms.newton ? 'newton' : 'sweep') ||
    turn.arm.role === 'refine';
  const change = isDescent ? tighten(desk, gain, context) : 0;
  if (change > 0) reopen(turn.arm, change / cost);
}

function nextJob(state: State, context: Context): Job {
  const { desk, blocks, turn, resurveying } = state;
  state.turn = undefined;
  state.resurveying = false;
  const first = blocks.length === 0 && prepare(state, context);
  if (first) return first;
  if (resurveying && isQuieter(state)) {
    const faint = blocks.flatMap((block) => (block.faint ? [...block.variables] : []));
    return surveyOf(Int32Array.from(faint).sort(), state, context);
  }
  // The best value may be a lucky draw, and the noise may have changed with it.
  if (turn && desk.noise.random) return createGauge(allVariables(context));
  const next = schedule(state.blocks, state.accounts, desk);
  state.resurveying = next.arm.block.faint && isQuieter(state);
  if (state.resurveying) return createGauge(allVariables(context));
  state.turn = { ...next, spent: desk.spent, value: desk.bestValue };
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
    blocks: [],
    accounts: createAccounts(),
    job: undefined,
    turn: undefined,
    surveyNoise: undefined,
    resurveying: false,
  }),

  choose(state, context) {
    conclude(state, context);
    state.job = nextJob(state, context);
    return state.job;
  },

  details({ blocks, surveyNoise }) {
    if (surveyNoise === undefined) return undefined;
    return describeGroups(blocks.filter(({ kind }) => kind === 'group'));
  },
});
