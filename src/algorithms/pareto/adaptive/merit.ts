// One number for a score, so that methods for one objective can run ahead of the herd.
import { compare } from '../../../core/outcome.js';
import type { Herd, Member, Score } from './herd.js';

/** By a score's index. The violation has none. */
export type Weights = readonly number[];

/** One over the spread of the middle four fifths of the members. */
export function weightsOf({ members, scales }: Herd): Weights {
  return scales.map((scale, m) => {
    if (m === 0) return 0;
    const values = Float64Array.from(members, ({ score }) => score[m]).sort();
    const tenth = Math.floor(values.length / 10);
    const spread = values[values.length - 1 - tenth] - values[tenth];
    return spread > 1e-150 ? 1 / spread : scale;
  });
}

export function meritOf(score: Score, weights: Weights): number {
  let sum = 0;
  for (let m = 1; m < score.length; m++) sum += score[m] * weights[m];
  return sum;
}

/** Negative when `a` is better. */
export function compareScores(a: Score, b: Score, weights: Weights): number {
  return compare(a[0], meritOf(a, weights), b[0], meritOf(b, weights));
}

export function byMerit({ members }: Herd, weights: Weights): Member[] {
  return members.toSorted((a, b) => compareScores(a.score, b.score, weights));
}

/** How much the merit changes across the herd in a typical objective. */
export function meritUnit({ scales }: Herd, weights: Weights): number {
  return meritOf(
    scales.map((scale) => 1 / scale / (scales.length - 1)),
    weights,
  );
}
