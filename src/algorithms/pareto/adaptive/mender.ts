// Fronts often lie on a constraint, where half of the good children are just infeasible. The mender
// moves such a child until it is just feasible, along a step that led inward from a member nearby.
import type { Context, Handle } from '../../../core/context.js';
import { createRows, type Rows, row } from '../../../parts/population.js';
import { type Herd, pointOf, type Score, separation, shortfall } from './herd.js';

/** How many inward steps are remembered. */
const STEPS = 32;
/** A repair goes at most this many times the length of its step. */
const REACH = 4;
const MOST_TRIES = 5;
/** A step to where the violation should end goes this much further. */
const OVERSHOOT = 1.02;

/** Shares of the step: the furthest that is infeasible, the nearest that is not, and the next to try. */
interface Repair {
  outside: number;
  violation: number;
  inside: number;
  share: number;
  /** Whether `share` came from two violations, and is not just a guess. */
  aimed: boolean;
  tries: number;
  pending: boolean;
}

export interface Mender {
  /** The steps, and then the child in repair without and with its step. */
  readonly rows: Rows;
  /** Where each step ended. */
  readonly scores: Score[];
  remembered: number;
  repair: Repair | undefined;
}

export function createMender(context: Context): Mender {
  return { rows: createRows(STEPS + 2, context), scores: [], remembered: 0, repair: undefined };
}

/** The feasible members that are as good in every objective. */
const matches = (score: Score, herd: Herd) =>
  herd.members.filter(
    (member) => member.score[0] === 0 && shortfall(score, member.score, herd) === 0,
  );

function nearest(scores: readonly Score[], to: Score, herd: Herd): number {
  const distances = scores.map((score) => separation(score, to, herd));
  return distances.indexOf(Math.min(...distances));
}

/** Takes note of a child: of the step to it if it is feasible but dominated, or of it as one to mend. */
export function inspect(
  mender: Mender,
  child: Handle,
  score: Score,
  herd: Herd,
  { kernels, box, dimension }: Context,
): void {
  const { rows, scores } = mender;
  if (score[0] > 0 && (mender.repair || scores.length === 0)) return;
  const better = matches(score, herd);
  if (score[0] === 0 && better.length > 0) {
    const place = mender.remembered++ % STEPS;
    const from =
      better[
        nearest(
          better.map((member) => member.score),
          score,
          herd,
        )
      ];
    scores[place] = score;
    kernels.copy(row(rows, place), child, box.rowBytes);
    kernels.addScaled(row(rows, place), pointOf(herd, from), -1, dimension);
  } else if (score[0] > 0 && better.length === 0) {
    kernels.copy(row(rows, STEPS), child, box.rowBytes);
    kernels.copy(row(rows, STEPS + 1), child, box.rowBytes);
    kernels.addScaled(row(rows, STEPS + 1), row(rows, nearest(scores, score, herd)), 1, dimension);
    mender.repair = {
      outside: 0,
      violation: score[0],
      inside: REACH,
      share: 0.1,
      aimed: false,
      tries: 0,
      pending: false,
    };
  }
}

/** Writes the next point of the repair. False if there is none. */
export function mend({ rows, repair }: Mender, point: Handle, { kernels, box }: Context): boolean {
  if (!repair || repair.pending) return false;
  repair.pending = true;
  const [child, stepped] = [row(rows, STEPS), row(rows, STEPS + 1)];
  kernels.differential(point, child, stepped, child, child, child, repair.share, box.handle);
  return true;
}

/** Takes in the score of that point. */
export function mended(mender: Mender, score: Score, herd: Herd): void {
  const { repair } = mender;
  if (!repair) return;
  const { outside, violation, share } = repair;
  const isFeasible = score[0] === 0;
  if (
    ++repair.tries === MOST_TRIES ||
    (isFeasible ? repair.aimed : score[0] >= violation || matches(score, herd).length > 0)
  ) {
    mender.repair = undefined;
    return;
  }
  repair.pending = false;
  if (isFeasible) {
    Object.assign(repair, { inside: share, share: outside + (share - outside) / 4 });
    return;
  }
  const aim = share + (OVERSHOOT * (share - outside) * score[0]) / (violation - score[0]);
  const aimed = aim > share && aim < repair.inside;
  const next = aimed ? aim : (share + repair.inside) / 2;
  Object.assign(repair, { outside: share, violation: score[0], share: next, aimed });
}
