// An augmented Lagrangian: one smooth value whose minimum, once its multipliers have settled, is
// the best point that keeps the constraints.
import type { Outcome } from '../../core/outcome.js';

/** A penalty grows by this factor when its constraint's error did not fall by the next. */
const GROWTH = 4;
const PACE = 3;
/** It eases, since it makes the search harder, when the error falls fast or is this share of the spread. */
const EASING = 1.5;
const SETTLED = 1e-7;
/** At first, breaking a constraint by its spread costs about this many spreads of the objective. */
const STIFFNESS = 3;
const MOST_GROWTH = 1e12;
/** Bounds on a margin, as shares of its constraint's spread: at first, and in the end. */
const FIRST_MARGIN = 0.02;
const LAST_MARGIN = 1e-8;

interface Term {
  multiplier: number; // λ
  penalty: number; // μ
  firstPenalty: number;
  /** The search aims this far inside the constraint, so that its errors leave it feasible. */
  margin: number;
  /** How far the last point was from that aim. */
  error: number;
}

export interface Lagrangian {
  /** Empty until `calibrate`. */
  terms: Term[];
  /** The ranges of the objective, and then of each constraint, over the first points. */
  readonly lowest: Float64Array;
  readonly highest: Float64Array;
  marginShare: number;
}

export function createLagrangian(constraints: number): Lagrangian {
  const row = (value: number) => new Float64Array(constraints + 1).fill(value);
  const [lowest, highest] = [row(Number.POSITIVE_INFINITY), row(Number.NEGATIVE_INFINITY)];
  return { terms: [], lowest, highest, marginShare: FIRST_MARGIN };
}

export function witness({ terms, lowest, highest }: Lagrangian, { values, constraints }: Outcome) {
  if (terms.length > 0) return;
  for (const [i, value] of [values[0], ...constraints].entries()) {
    if (!Number.isFinite(value)) continue;
    lowest[i] = Math.min(lowest[i], value);
    highest[i] = Math.max(highest[i], value);
  }
}

function spreadOf({ lowest, highest }: Lagrangian, i: number): number {
  // A constraint that no point came near to keeping has that far to fall too.
  const spread = highest[i] - (i > 0 ? Math.min(lowest[i], 0) : lowest[i]) || Math.abs(lowest[i]);
  return spread > 0 && spread < Number.POSITIVE_INFINITY ? spread : 1;
}

/** Scales the penalties to what the first points showed. */
export function calibrate(lagrangian: Lagrangian): void {
  lagrangian.terms = Array.from(lagrangian.lowest.subarray(1), (_, i) => {
    const spread = spreadOf(lagrangian, i + 1);
    const penalty = (STIFFNESS * spreadOf(lagrangian, 0)) / spread / spread;
    return {
      multiplier: 0,
      penalty,
      firstPenalty: penalty,
      margin: lagrangian.marginShare * spread,
      error: spread,
    };
  });
}

/** How far a constraint's value is from the aim, or from where its term goes flat. */
const errorOf = ({ multiplier, penalty, margin }: Term, g: number) =>
  Math.max(g + margin, -multiplier / penalty);

export function meritOf({ terms }: Lagrangian, { values, constraints }: Outcome): number {
  let merit = values[0];
  for (let i = 0; i < terms.length; i++) {
    const error = errorOf(terms[i], constraints[i]);
    if (error !== 0) merit += error * (terms[i].multiplier + (terms[i].penalty * error) / 2);
  }
  return Number.isNaN(merit) ? Number.POSITIVE_INFINITY : merit;
}

/** About how much an update at this outcome would raise the least merit. */
export function tensionOf({ terms }: Lagrangian, { constraints }: Outcome): number {
  return terms.reduce((sum, term, i) => {
    const error = errorOf(term, constraints[i]);
    return sum + (term.penalty * error * error) / 2;
  }, 0);
}

function ease(term: Term): boolean {
  const before = term.penalty;
  term.penalty = Math.max(before / EASING, term.firstPenalty / STIFFNESS / STIFFNESS);
  return term.penalty < before;
}

/** Eases the penalties of the constraints that bind. False if none could be. */
export function easePenalties({ terms }: Lagrangian): boolean {
  return terms.filter((term) => term.multiplier > 0 && ease(term)).length > 0;
}

/** The first-order update, at an outcome that is near the least merit. */
export function updateMultipliers(lagrangian: Lagrangian, { constraints }: Outcome): void {
  for (const [i, term] of lagrangian.terms.entries()) {
    const error = errorOf(term, constraints[i]);
    if (!Number.isFinite(error)) continue;
    const spread = spreadOf(lagrangian, i + 1);
    term.multiplier = Math.max(term.multiplier + term.penalty * error, 0);
    if (Math.abs(error) < Math.max(SETTLED * spread, term.error / (PACE * PACE))) {
      ease(term);
    } else if (Math.abs(error) > term.error / PACE) {
      term.penalty = Math.min(GROWTH * term.penalty, MOST_GROWTH * term.firstPenalty);
    }
    term.error = Math.abs(error);
    term.margin = Math.min(Math.max(term.error, term.margin / 10), lagrangian.marginShare * spread);
  }
  lagrangian.marginShare = Math.max(lagrangian.marginShare / 2, LAST_MARGIN);
}
