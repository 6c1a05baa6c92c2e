// A short search along one variable: from the centre itself, or as a hop from some way off.
import type { Context, Handle } from '../../../core/context.js';
import { isReal, room, widthOf } from '../../../parts/tasks/frame.js';
import { depthOf, parabola, vertexOf } from '../../../parts/tasks/parabola.js';
import type { Score } from './herd.js';
import { compareScores, meritOf, type Weights } from './merit.js';

export interface Sample {
  /** From the base, as a share of the variable's range. */
  readonly step: number;
  readonly score: Score;
}

export interface Line {
  readonly base: Handle;
  readonly variable: number;
  /** Where the search begins: 0, unless it is a hop. Then its first stride. */
  readonly start: number;
  readonly stride: number;
  /** The base's score, once that is known. */
  origin: Score | undefined;
  /** In the order of their steps. A hop's leave out the base. */
  readonly samples: Sample[];
  /** The step that is to be tried, or is being. */
  step: number;
}

/** Including the start. */
const MOST_SAMPLES = { local: 4, hop: 8 };

export function bestSample({ samples }: Line, weights: Weights): number {
  let best = 0;
  for (let i = 1; i < samples.length; i++) {
    if (compareScores(samples[i].score, samples[best].score, weights) < 0) best = i;
  }
  return best;
}

/** The nearest step that stays in bounds and gives a value that the variable can take. */
function allowed({ base, variable }: Line, step: number, context: Context): number {
  const within = Math.min(
    Math.max(step, -room(base, variable, -1, context)),
    room(base, variable, 1, context),
  );
  const width = widthOf(variable, context);
  return isReal(variable, context) ? within : Math.round(within * width) / width;
}

/** The lowest point of the parabola around sample `i`. NaN if a hop has no hope of paying. */
function between(line: Line, i: number, origin: Score, weights: Weights): number {
  const [left, best, right] = line.samples.slice(i - 1, i + 2);
  const rise = ({ score }: Sample) => {
    if (best.score[0] > 0) return score[0] - best.score[0];
    return score[0] > 0
      ? Number.POSITIVE_INFINITY
      : meritOf(score, weights) - meritOf(best.score, weights);
  };
  const [a, b] = [left.step - best.step, right.step - best.step];
  const [riseA, riseB] = [rise(left), rise(right)];
  if (!Number.isFinite(riseA + riseB)) {
    return best.step + (riseA > riseB || (riseA === riseB && -a > b) ? a : b) / 2;
  }
  const curve = parabola(a, riseA, b, riseB);
  const doubt = line.samples.length < 5 ? 0.1 * Math.min(riseA, riseB) : 0;
  const hope = meritOf(best.score, weights) - 2 * depthOf(curve) - doubt;
  const hopeless =
    line.start !== 0 && best.score[0] >= origin[0] && hope > meritOf(origin, weights);
  return hopeless ? Number.NaN : best.step + vertexOf(curve);
}

function guess(line: Line, origin: Score, weights: Weights, context: Context): number {
  const { samples, start, stride } = line;
  if (samples.length === 0) return start;
  if (samples.length === 1) {
    const here = samples[0].step;
    const blocked = Math.abs(allowed(line, here + stride, context) - here) < 1e-12;
    return blocked ? here - stride : here + stride;
  }
  const i = bestSample(line, weights);
  if (i > 0 && i < samples.length - 1) return between(line, i, origin, weights);
  const { step } = samples[i];
  const gap = step - samples[i === 0 ? 1 : i - 1].step;
  const onward = allowed(
    line,
    step + (samples.length === 2 && step === start ? gap : 2 * gap),
    context,
  );
  // At a bound, one look inside.
  return Math.abs(onward - step) < 1e-12 && samples.length === 2 ? step - 0.3 * gap : onward;
}

/** Sets the next step. False if the search is over. */
export function advance(line: Line, weights: Weights, context: Context): boolean {
  const { samples, start, origin } = line;
  if (!origin) return true;
  if (samples.length >= (start === 0 ? MOST_SAMPLES.local : MOST_SAMPLES.hop)) return false;
  const step = allowed(line, guess(line, origin, weights, context), context);
  line.step = step;
  // A hop that slides back to the base has found no dip of its own.
  if (Number.isNaN(step) || (start !== 0 && step * start <= 0)) return false;
  return samples.every((sample) => Math.abs(sample.step - step) >= 1e-12);
}

/** Takes in the score at `line.step`. */
export function addSample(line: Line, score: Score): void {
  const { samples, step } = line;
  if (!line.origin) {
    line.origin = score;
    if (line.start !== 0) return;
  }
  const after = samples.findIndex((sample) => sample.step > step);
  samples.splice(after < 0 ? samples.length : after, 0, { step, score });
}

/** Whether the merit rises and falls again somewhere between the base and a hop's samples. */
export function isRugged({ samples, start }: Line, origin: Score, weights: Weights): boolean {
  const scores = samples.map(({ score }) => score);
  const all = start > 0 ? [origin, ...scores] : [...scores, origin];
  const isAbove = (i: number, k: number) => k in all && compareScores(all[i], all[k], weights) > 0;
  return all.some((_, i) => isAbove(i, i - 1) && isAbove(i, i + 1));
}

/** The steepest change of merit from one feasible sample to the next. */
export function slopeOf({ samples }: Line, weights: Weights): number {
  const feasible = samples.filter(({ score }) => score[0] === 0);
  const slopes = feasible.slice(1).map(({ step, score }, i) => {
    const before = feasible[i];
    return (
      Math.abs(meritOf(score, weights) - meritOf(before.score, weights)) / (step - before.step)
    );
  });
  return Math.max(0, ...slopes);
}
