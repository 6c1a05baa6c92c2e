// What the default knows of its evaluations, finished and pending.
import type { Context } from '../../core/context.js';
import { LIMITS } from '../../core/limits.js';
import { type Outcome, RULED_OUT } from '../../core/outcome.js';
import {
  type Archive,
  createArchive,
  keepOnly,
  leastOf,
  record,
} from '../../parts/surrogates/archive.js';
import { featureCount, featuresOf } from '../../parts/surrogates/features.js';
import { squaredDistance } from '../../parts/surrogates/matrices.js';

/** An evaluated point. */
export interface Site {
  readonly point: Float64Array;
  readonly outcome: Outcome;
}

export interface History extends Archive {
  /** How many features a model sees of a point. */
  readonly width: number;
  /** Each point's distance from the nearest one before it: the scale at which it was news. */
  gaps: number[];
  /** Results so far, and those among them with numbers to model. Dropped ones count. */
  results: number;
  successes: number;
  /** By the id of their proposal. */
  readonly pending: (Float64Array | undefined)[];
}

export function createHistory({ box }: Context): History {
  return {
    width: featureCount(box),
    ...createArchive(),
    gaps: [],
    results: 0,
    successes: 0,
    pending: [],
  };
}

/** Whether an outcome has numbers that a model can use. */
export function worked({ violation, values }: Outcome): boolean {
  return violation < RULED_OUT && values.every(Number.isFinite);
}

export function siteAt({ points, outcomes }: History, index: number): Site {
  return { point: points[index], outcome: outcomes[index] };
}

export function inputOf({ width }: History, point: Float64Array, { box }: Context): Float64Array {
  return featuresOf(point, width, box);
}

export function pendingPoints({ pending }: History): Float64Array[] {
  return pending.filter((point) => point !== undefined);
}

export function distanceToNearest(points: readonly Float64Array[], point: Float64Array): number {
  let least = point.length;
  for (const other of points) least = Math.min(least, squaredDistance(point, other));
  return Math.sqrt(least);
}

/** A full history keeps its newer half, the best point, and the older points that were most novel. */
function makeRoom(history: History): void {
  const { gaps, best, outcomes } = history;
  if (gaps.length < LIMITS.historyPoints) return;
  const staleness = gaps.map((gap, a) => {
    if (a === best || a >= gaps.length / 2) return Number.NEGATIVE_INFINITY;
    return worked(outcomes[a]) ? -gap : 0;
  });
  const kept = leastOf(staleness, 0.75 * gaps.length).sort((a, b) => a - b);
  keepOnly(history, kept);
  history.gaps = kept.map((a) => gaps[a]);
}

/** Adds a result, and gives whether it is better than all before it. */
export function remember(history: History, point: Float64Array, outcome: Outcome): boolean {
  makeRoom(history);
  history.gaps.push(distanceToNearest(history.points, point));
  history.results++;
  history.successes += Number(worked(outcome));
  return record(history, point, outcome);
}

/** The farthest of some random points from all that are tried or pending, `margin` inside the cube. */
export function remotePoint(
  history: History,
  { kernels, dimension }: Context,
  margin = 0,
): Float64Array {
  const taken = [...history.points.slice(-200), ...pendingPoints(history).slice(-200)];
  const candidates = Array.from({ length: 10 }, () =>
    new Float64Array(dimension).map(() => margin + (1 - 2 * margin) * kernels.uniform()),
  );
  return candidates[
    leastOf(
      candidates.map((point) => -distanceToNearest(taken, point)),
      1,
    )[0]
  ];
}
