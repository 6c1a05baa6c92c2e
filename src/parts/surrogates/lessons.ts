// How the default's model learns. Its data changes by a point at a time, so it takes one step
// towards the most likely beliefs with each fit, where a full search would take dozens of fits.
import type { Rows } from '../../core/algorithm.js';
import type { SearchMachine } from '../../core/context.js';
import { row } from '../population.js';
import {
  type Beliefs,
  type Blend,
  createBlend,
  misfitOf,
  TERM,
  TERM_COUNT,
  type Window,
} from './blend.js';
import { learnMetric } from './curvature.js';
import { applyWarp, type Heights, neighbours, type Warp, type Warped } from './warp.js';

/** For each term K_i: tr(K⁻¹K_i), how much of the data it could explain, and αᵀK_iα/σ², how much it does. */
interface Evidence {
  readonly expected: Float64Array;
  readonly found: Float64Array;
}

/** In log likelihood, for each unit by which a warp's power differs from 1. */
const WARP_COST = 5;
/** In log likelihood. Few points fit some quadratic whatever their values. */
const QUADRATIC_COST = 6;
/** The prior of each amplitude's logarithm, in the order of TERM, and half their variance. */
const USUAL = [-3, -1, -1, -2, -2, -4, -22, -18];
const USUAL_NOISE = -3;
const PRIOR_WIDTH = 20;
/** The mean of the prior of ln ℓ, whose deviation is 1. */
const USUAL_LOG_WIDTH = 0.4;

const clamp = (value: number, limit: number) => Math.min(Math.max(value, -limit), limit);

/** Moves to a neighbouring warp if that makes the values more likely, and gives the model's targets. */
export function chooseWarp(blend: Blend, heights: Heights, machine: SearchMachine): Warped {
  const { beliefs, known } = blend;
  const judge = (warp: Warp) => {
    const warped = applyWarp(heights, warp, machine);
    const doubt =
      (known / 2) * machine.kernels.log(misfitOf(blend, warped.targets, machine) + 1e-300);
    return { warp, warped, cost: doubt - warped.logSlope + WARP_COST * Math.abs(warp.power - 1) };
  };
  const near = neighbours(beliefs.warp);
  const [now, other] = [judge(beliefs.warp), judge(near[machine.kernels.below(near.length)])];
  const best = other.cost < now.cost ? other : now;
  beliefs.warp = best.warp;
  return best.warped;
}

function weighEvidence(blend: Blend, inverse: Rows, machine: SearchMachine): Evidence {
  const { kernels, memory } = machine;
  const { known, pairs, lengths, weights, variance } = blend;
  const [expected, found, line] = [
    memory.allocate(8 * TERM_COUNT),
    memory.allocate(8 * TERM_COUNT),
    memory.allocate(inverse.bytes),
  ];
  const { f64 } = memory;
  for (let a = 0; a < known; a++) {
    const length = f64[(lengths >>> 3) + a];
    const weight = f64[(weights >>> 3) + a];
    // Each pair stands for its mirror image too, and so the diagonal counts half.
    for (const [sums, from, scale] of [
      [expected, row(inverse, a), 1],
      [found, weights, weight / variance],
    ]) {
      const own = f64[(from >>> 3) + a];
      kernels.copy(line, from, 8 * a);
      f64[(line >>> 3) + a] = own / 2;
      kernels.weighTerms(sums, line, 2 * scale, row(pairs, a), pairs.apart, a + 1, length, lengths);
      f64[(sums >>> 3) + TERM.noise] += scale * own;
      f64[(sums >>> 3) + TERM.farNoise] += scale * own * length * length;
    }
  }
  return {
    expected: memory.numbers(expected, TERM_COUNT).slice(),
    found: memory.numbers(found, TERM_COUNT).slice(),
  };
}

/** A step of gradient ascent in ln ℓ. */
function learnLengthScale(
  { amplitudes }: Beliefs,
  { expected, found }: Evidence,
  { kernels }: SearchMachine,
): void {
  const rough = amplitudes[TERM.rough];
  const logWidth = -kernels.log(amplitudes[TERM.sharpness]) / 2;
  const slope =
    (rough * (found[TERM.sharpness] - expected[TERM.sharpness])) / 2 + USUAL_LOG_WIDTH - logWidth;
  const step = clamp(slope / (2 + 4 * rough * Math.abs(expected[TERM.rough])), 0.3);
  amplitudes[TERM.sharpness] = kernels.exp(-2 * clamp(logWidth + step, 4));
}

/** Each amplitude is multiplied by found over expected (MacKay's rule), with its prior's pull added. */
function learnAmplitudes(
  blend: Blend,
  { expected, found }: Evidence,
  noisy: boolean,
  { kernels }: SearchMachine,
): void {
  const { amplitudes } = blend.beliefs;
  for (const [term, usual] of USUAL.entries()) {
    const amplitude = amplitudes[term];
    const pull =
      ((noisy && term === TERM.noise ? USUAL_NOISE : usual) - kernels.log(amplitude)) / PRIOR_WIDTH;
    const up = amplitude * Math.max(found[term], 0) + Math.max(pull, 0) + 0.02;
    const down = amplitude * Math.max(expected[term], 0) + Math.max(-pull, 0) + 0.02;
    const wanted = amplitude * blend.variance * (up / down);
    amplitudes[term] = Math.min(Math.max(wanted, amplitude / 100, 1e-14), 1e3);
  }
  // A centre is no surer of its slope than of the curvature round it.
  amplitudes[TERM.linear] = Math.max(amplitudes[TERM.linear], amplitudes[TERM.full]);
}

/** One step of a solved model's beliefs towards the most likely. The first few leave the metric be. */
export function takeLesson(blend: Blend, noisy: boolean, machine: SearchMachine): void {
  const { factor, known, beliefs } = blend;
  const inverse = { start: machine.memory.allocate(known * factor.bytes), bytes: factor.bytes };
  machine.kernels.invert(inverse.start, factor.start, factor.bytes, known);
  const evidence = weighEvidence(blend, inverse, machine);
  // Values that are all the same teach nothing, and neither do sums that overflowed.
  if (
    evidence.found[TERM.noise] === 0 ||
    ![...evidence.found, ...evidence.expected].every(Number.isFinite)
  )
    return;
  if (beliefs.taught > 0) learnMetric(blend, evidence.expected[TERM.full], machine);
  learnLengthScale(beliefs, evidence, machine);
  learnAmplitudes(blend, evidence, noisy, machine);
}

/**
 * Takes the values to be an exact quadratic if that makes them more likely. Small steps seldom get
 * there, because the Matérn term explains them well enough on the way.
 */
export function considerQuadratic(
  fitted: Blend,
  warped: Warped,
  window: Window,
  heights: Heights,
  machine: SearchMachine,
): boolean {
  const { kernels, memory } = machine;
  const { beliefs, known } = fitted;
  const cost = (blend: Blend, { targets, logSlope }: Warped) => {
    const misfit = misfitOf({ ...blend, weights: memory.allocate(8 * known) }, targets, machine);
    const volume = kernels.logDiagonal(blend.factor.start, blend.factor.bytes, known);
    return (known / 2) * kernels.log(misfit + 1e-300) + volume - logSlope;
  };
  const rival = {
    ...beliefs,
    amplitudes: Float64Array.of(1e-13, 0.4, 0.4, 0.05, 0.05, 1e-13, 1e-13, 1e-13, 1),
    warp: { ...beliefs.warp, power: 1 },
  };
  const wins = memory.briefly(
    () =>
      cost(createBlend(rival, window, machine), applyWarp(heights, rival.warp, machine)) <
      cost(fitted, warped) - QUADRATIC_COST,
  );
  if (wins) Object.assign(beliefs, rival);
  return wins;
}
