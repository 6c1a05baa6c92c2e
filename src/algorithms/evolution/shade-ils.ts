/**
 * SHADE with iterative local search. Molina, LaTorre and Herrera, CEC 2018. A round runs SHADE and
 * then whichever local search last gained more, and three poor rounds in a row bring a restart.
 *
 * Departure: the quasi-Newton search is our `l-bfgs-b`, not SciPy's.
 */
import { type Algorithm, defineAlgorithm, type Proposal } from '../../core/algorithm.js';
import type { Context, Handle } from '../../core/context.js';
import { integerOption, realOption, settle } from '../../core/options.js';
import { compareOutcomes, copyOutcome, failedOutcome, type Outcome } from '../../core/outcome.js';
import { defineGenerational, rewind } from '../../parts/generations.js';
import { createRows, populationSizeOption, row } from '../../parts/population.js';
import {
  createShade,
  forgetHistory,
  makeTrials,
  selectTrials,
} from '../../parts/success-history.js';
import { put, widthOf } from '../../parts/tasks/frame.js';
import { hasConverged, lBfgsB, resumeNewtonAt } from '../direct/l-bfgs-b.js';
import { mtsLs1, resetSteps, resumeStepsAt } from '../direct/mts-ls1.js';

const HISTORY = 100;
const POOR_ROUNDS = 3;
/** A restart moves each variable of a member by up to this share of its range. */
const JOLT = 0.01;

const shade = /* @__PURE__ */ defineGenerational({
  name: 'shade',
  summary: '',
  revision: 1,
  options: { populationSize: populationSizeOption({ about: 'Members, N', min: 10, default: 100 }) },
  start: ({ populationSize }, context) =>
    createShade(populationSize, populationSize, HISTORY, context),
  begin: forgetHistory,
  step(state, { populationSize }, context) {
    const least = 2 / populationSize;
    return {
      population: makeTrials(
        state,
        () => least + (0.2 - least) * context.kernels.uniform(),
        context,
      ),
    };
  },
  select: (state, _settings, context) => selectTrials(state, false, context),
});

type Local = 'steps' | 'newton';
const METHODS: Record<Local | 'shade', Algorithm> = { shade, steps: mtsLs1, newton: lBfgsB };

interface State {
  readonly shade: ReturnType<typeof shade.start>;
  readonly steps: ReturnType<typeof mtsLs1.start>;
  readonly newton: ReturnType<typeof lBfgsB.start>;
  readonly phaseLength: number;
  readonly threshold: number;
  /** In `seed`, the current point itself is evaluated. */
  phase: Local | 'shade' | 'seed';
  readonly seed: Handle;
  left: number;
  /** Where each pending point is, by id, and how many there are. */
  readonly points: Handle[];
  pending: number;
  readonly current: Handle;
  outcome: Outcome;
  /** The current value when the round began, and when the phase did. */
  roundValue: number;
  phaseValue: number;
  /** Each local search's last relative gain; +∞ until it has been tried. */
  gains: Record<Local, number>;
  poorRounds: number;
}

const untried = () => ({ steps: Number.POSITIVE_INFINITY, newton: Number.POSITIVE_INFINITY });

function relativeGain(before: number, { outcome }: State): number {
  const gain = (before - outcome.values[0]) / Math.abs(before);
  return Number.isNaN(gain) ? Number(outcome.values[0] < before) : gain;
}

function restart(state: State, context: Context): void {
  const { kernels, memory, dimension } = context;
  const { members } = state.shade.method;
  const member = row(members.points, kernels.below(members.size));
  for (let j = 0; j < dimension; j++) {
    const jolt = JOLT * (2 * kernels.uniform() - 1) * widthOf(j, context);
    put(state.current, j, memory.f64[(member >>> 3) + j] + jolt, context);
  }
  rewind(state.shade);
  Object.assign(state, {
    phase: 'seed',
    left: 1,
    outcome: failedOutcome(1),
    gains: untried(),
    poorRounds: 0,
  });
}

function nextPhase(state: State, context: Context): void {
  const { phase, gains, current, outcome } = state;
  state.left = state.phaseLength;
  if (phase === 'shade') {
    const bySteps =
      gains.steps === gains.newton ? context.kernels.below(2) : gains.steps > gains.newton;
    state.phase = bySteps ? 'steps' : 'newton';
    state.phaseValue = outcome.values[0];
    if (bySteps) resumeStepsAt(state.steps, current, outcome, context);
    else resumeNewtonAt(state.newton, current, outcome, context);
    return;
  }
  if (phase !== 'seed') {
    gains[phase] = relativeGain(state.phaseValue, state);
    const isPoor = relativeGain(state.roundValue, state) < state.threshold;
    state.poorRounds = isPoor ? state.poorRounds + 1 : 0;
    if (isPoor) resetSteps(state.steps);
  }
  if (state.poorRounds === POOR_ROUNDS) {
    restart(state, context);
    return;
  }
  state.phase = 'shade';
  state.roundValue = outcome.values[0];
  shade.adopt(state.shade, current, outcome, context);
}

function offer(state: State, point: Handle, outcome: Outcome, context: Context): void {
  if (compareOutcomes(outcome, state.outcome) >= 0) return;
  context.kernels.copy(state.current, point, context.box.rowBytes);
  state.outcome = copyOutcome(outcome);
}

export const shadeIls = /* @__PURE__ */ defineAlgorithm({
  name: 'shade-ils',
  summary: 'SHADE in turn with coordinate or quasi-Newton search, for many variables',
  revision: 1,
  options: {
    ...shade.options,
    phaseLength: integerOption({
      about: 'Evaluations for SHADE, and for the local search, in a round',
      min: 1,
      default: {
        rule: '50 × variables, up to 25,000',
        of: ({ dimension }) => Math.min(50 * dimension, 25_000),
      },
    }),
    threshold: realOption({
      about: 'Relative gain under which a round is poor',
      min: 0,
      max: 1,
      default: 0.05,
    }),
  },

  start({ populationSize, phaseLength, threshold }, context): State {
    const { lower, upper } = context.box;
    const current = context.memory.store(
      lower.map((low, j) => (low + upper[j]) / 2),
      1,
    );
    return {
      shade: shade.start({ populationSize }, context),
      steps: mtsLs1.start(settle('', mtsLs1.options, {}, context), context),
      newton: lBfgsB.start(settle('', lBfgsB.options, {}, context), context),
      phaseLength,
      threshold,
      phase: 'seed',
      left: 1,
      seed: createRows(1, context).start,
      points: [],
      pending: 0,
      current,
      outcome: failedOutcome(1),
      roundValue: 0,
      phaseValue: 0,
      gains: untried(),
      poorRounds: 0,
    };
  },

  propose(state, max, context): Proposal[] {
    if (state.phase === 'newton' && hasConverged(state.newton)) state.left = 0;
    if (state.left === 0 && state.pending === 0) nextPhase(state, context);
    const { phase, left } = state;
    if (left === 0) return [];
    if (phase === 'seed') context.kernels.copy(state.seed, state.current, context.box.rowBytes);
    const proposals =
      phase === 'seed'
        ? [{ id: 0, point: state.seed }]
        : METHODS[phase].propose(state[phase], Math.min(max, left), context);
    for (const { id, point } of proposals) state.points[id] = point;
    state.left -= proposals.length;
    state.pending += proposals.length;
    return proposals;
  },

  observe(state, id, outcome, context) {
    const { phase } = state;
    state.pending--;
    offer(state, state.points[id], outcome, context);
    if (phase !== 'seed') METHODS[phase].observe(state[phase], id, outcome, context);
  },

  adopt: offer,
});
