// Finds which candidates interact with a set of variables. The effect of moving the set is measured
// with the first k candidates moved too. It changes with k only at those that interact, so a binary
// search finds them at two evaluations a step.
import type { Context, Handle } from '../../core/context.js';
import { type Desk, ROUNDING } from './desk.js';

/** The effect at one k, and the size of the values that it came from. */
interface Reading {
  readonly k: number;
  readonly effect: number;
  readonly size: number;
}

export interface PartnerSearch {
  readonly set: readonly number[];
  readonly candidates: readonly number[];
  /** Whether to stop at knowing that there is a partner. */
  readonly peek: boolean;
  /** Stretches of the candidates that hold a partner, and where the batch cuts each. */
  open: [Reading, Reading][];
  cuts: number[];
  /** With `peek`, any candidate stands for the partner. */
  readonly found: number[];
}

export function createPartnerSearch(
  set: readonly number[],
  candidates: readonly number[],
  peek: boolean,
): PartnerSearch {
  return { set, candidates, peek, open: [], cuts: [], found: [] };
}

/** The least difference that is not noise, among values of up to `size`. */
export function tolerance(noise: number, size: number): number {
  return 8 * Math.max(noise, 4 * ROUNDING * size);
}

/** Reads the last batch, and gives the size of the next. */
export function continueSearch(search: PartnerSearch, { values }: Desk, noise: number): number {
  const { set, candidates, cuts, found } = search;
  if (cuts.length === 0) {
    search.cuts = [0, candidates.length];
    return candidates.length > 0 ? 4 : 0;
  }
  const readings = cuts.map((k, i) => {
    const [without, moved] = [values[2 * i], values[2 * i + 1]];
    return { k, effect: moved - without, size: Math.max(Math.abs(without), Math.abs(moved)) };
  });
  const isFirst = search.open.length === 0;
  const stretches = search.open.flatMap(([from, to], i): [Reading, Reading][] => [
    [from, readings[i]],
    [readings[i], to],
  ]);
  if (isFirst) stretches.push([readings[0], readings[1]]);
  search.open = stretches.filter(([from, to]) => {
    const size = Math.max(from.size, to.size);
    // A point with no value rules nothing out.
    if (
      size < Number.POSITIVE_INFINITY &&
      Math.abs(to.effect - from.effect) <= tolerance(noise, size)
    )
      return false;
    if (to.k - from.k > 1 && !search.peek) return true;
    found.push(candidates[from.k]);
    return false;
  });
  // The likeliest candidates come first, and in a chain they are the only partners.
  const likely = isFirst && set.length <= 8 ? Math.max(2, set.length) : Number.POSITIVE_INFINITY;
  search.cuts = search.open.map(([from, to]) => Math.min((from.k + to.k) >>> 1, likely));
  return 2 * search.cuts.length;
}

/** `moved` holds each variable's value once it is moved. */
export function writeSearch(
  search: PartnerSearch,
  k: number,
  point: Handle,
  moved: Float64Array,
  { memory: { f64 } }: Context,
): void {
  const { set, candidates, cuts } = search;
  const at = point >>> 3;
  for (let i = cuts[k >>> 1] - 1; i >= 0; i--) f64[at + candidates[i]] = moved[candidates[i]];
  if (k % 2) for (const j of set) f64[at + j] = moved[j];
}
