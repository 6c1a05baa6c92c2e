/**
 * The default for expensive evaluations: trust regions on Gaussian processes that learn the
 * problem's own metric. It is our design, and docs/expensive.md describes it.
 *
 * It never waits. A pending point enters the models without a value, which lowers their doubt
 * round it, and so the next point goes elsewhere.
 */
import { defineAlgorithm, type Proposal } from '../../core/algorithm.js';
import type { Context } from '../../core/context.js';
import { LIMITS } from '../../core/limits.js';
import { integerOption } from '../../core/options.js';
import { compareOutcomes, type Outcome } from '../../core/outcome.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../../parts/slots.js';
import {
  fromUnit,
  isNew,
  markTried,
  newPointNear,
  snap,
  toUnit,
} from '../../parts/surrogates/archive.js';
import { TERM } from '../../parts/surrogates/blend.js';
import { checkModelVariables } from '../../parts/surrogates/method.js';
import { chooseAddition, frontOf } from './front.js';
import {
  createHistory,
  type History,
  pendingPoints,
  remember,
  remotePoint,
  siteAt,
  worked,
} from './history.js';
import { type Attempt, chooseLowest, createLowest, type Lowest, learnLowest } from './lowest.js';
import { hop } from './moves.js';
import { createWalk, nextStep, skipWalk, type Walk } from './walk.js';

export interface TrustState {
  readonly width: number;
  readonly history: History;
  readonly walk: Walk;
  readonly lowest: Lowest;
  readonly slots: Slots;
  readonly attempts: Attempt[];
  /** For each move that was used, how often, and how often it found a new best. */
  readonly tally: Record<string, { proposals: number; improvements: number }>;
}

const NAME = 'trust-kriging';

function choose({ history, walk, lowest }: TrustState, context: Context): Attempt {
  const { dimension, objectives, kernels } = context;
  const { results, successes, gaps } = history;
  if (results > 0 && !worked(history.outcomes[history.best]))
    return { point: remotePoint(history, context), move: 'fill' };
  if (walk.variable < 0 && gaps.filter((gap) => gap > 0.02).length > 2 * dimension) skipWalk(walk);
  const step = nextStep(walk, history, pendingPoints(history).length, context);
  if (step) return { point: step, move: 'walk' };

  // Too few results for a model, or for several objectives too few away from the walk.
  const thin = successes < Math.max(dimension / 2 + 1, 3);
  if (thin || (objectives > 1 && results < Math.min(3 * dimension + 6, context.budget / 4))) {
    const nearBest = thin && successes > 0 && kernels.uniform() < 0.5;
    return {
      point: nearBest ? hop(history.points[history.best], context) : remotePoint(history, context),
      move: 'fill',
    };
  }
  const front = objectives > 1 ? frontOf(history, context) : [];
  if (front.length === 0) return chooseLowest(lowest, history, context);
  return { point: chooseAddition(lowest.wide, front, history, context), move: 'front' };
}

function take(state: TrustState, attempt: Attempt, outcome: Outcome, context: Context): boolean {
  const { history } = state;
  const best = history.results > 0 ? siteAt(history, history.best) : undefined;
  const improved = remember(history, attempt.point, outcome);
  if (best) learnLowest(state.lowest, attempt, best, history, context);
  return improved;
}

/** The numbers of the history's points, the most worth passing on first. */
export function ranking({ history }: TrustState, context: Context): number[] {
  const { outcomes } = history;
  const ranked = [...outcomes.keys()].sort((a, b) => compareOutcomes(outcomes[a], outcomes[b]));
  return context.objectives > 1 ? [...new Set([...frontOf(history, context), ...ranked])] : ranked;
}

export const trustKriging = /* @__PURE__ */ defineAlgorithm({
  name: NAME,
  summary: 'Trust regions on Gaussian processes; the default for small budgets',
  revision: 2,
  expensive: true,
  objectives: [1, LIMITS.objectives],
  options: {
    width: integerOption({
      about: 'The most points that a batch objective gets at once',
      min: 1,
      max: 10_000,
      default: 1,
    }),
  },

  start({ width }, context): TrustState {
    checkModelVariables(NAME, context);
    return {
      width,
      history: createHistory(context),
      walk: createWalk(context),
      lowest: createLowest(context),
      slots: createSlots(),
      attempts: [],
      tally: {},
    };
  },

  propose(state, max, context) {
    const { history, slots } = state;
    const proposals: Proposal[] = [];
    while (proposals.length < (context.batched ? Math.min(max, state.width) : max)) {
      const attempt = choose(state, context);
      let point = snap(attempt.point, context);
      if (!isNew(history, point, 0, context) && !(context.noisy && context.discrete > 0)) {
        point = newPointNear(
          history,
          point,
          Math.max(0.1 * (attempt.radius ?? 0.3), 1e-10),
          context,
        );
      }
      const id = takeSlot(slots, context);
      state.attempts[id] = { ...attempt, point };
      history.pending[id] = point;
      markTried(history, point, context);
      fromUnit(slots.points[id], point, context);
      proposals.push({ id, point: slots.points[id] });
    }
    return proposals;
  },

  observe(state, id, outcome, context) {
    const attempt = state.attempts[id];
    state.history.pending[id] = undefined;
    freeSlot(state.slots, id);
    const improved = take(state, attempt, outcome, context);
    state.tally[attempt.move] ??= { proposals: 0, improvements: 0 };
    state.tally[attempt.move].proposals++;
    state.tally[attempt.move].improvements += Number(improved);
  },

  adopt(state, x, outcome, context) {
    const point = toUnit(x, context);
    markTried(state.history, point, context);
    take(state, { point, move: 'fill' }, outcome, context);
    // A stretch of imported results says nothing of the search's own progress.
    state.lowest.trail.length = 0;
  },

  details: ({ tally }, { objectives }) =>
    objectives === 1 ? { moves: structuredClone(tally) } : undefined,

  upgrade({ lowest: { near, wide, scout } }, revision) {
    if (revision !== 1) return false;
    // Its models had no cubic trend.
    for (const { beliefs } of scout ? [near, wide, scout.scope] : [near, wide]) {
      for (const [output, old] of beliefs.entries()) {
        if (!old) continue;
        const amplitudes = Float64Array.from([...old.amplitudes].toSpliced(TERM.cubic, 0, 1e-6));
        beliefs[output] = { ...old, amplitudes };
      }
    }
    return true;
  },
});
