// The points that a surrogate method has tried, in the unit cube that its models work in.
import { type Context, type Handle, KIND } from '../../core/context.js';
import {
  compareOutcomes,
  copyOutcome,
  FAILED,
  type Outcome,
  RULED_OUT,
} from '../../core/outcome.js';
import { squaredDistance } from './matrices.js';

export interface Archive {
  points: Float64Array[];
  outcomes: Outcome[];
  /** The first of the best. */
  best: number;
  /** How often points were dropped or moved, which a model that grows with the archive must notice. */
  edition: number;
  /** A fingerprint of every point proposed or adopted, dropped ones included. */
  readonly tried: Set<number>;
}

export function createArchive(): Archive {
  return { points: [], outcomes: [], best: 0, edition: 0, tried: new Set() };
}

/** Moves each rounded coordinate to the centre of its cell, and the others into the cube. */
export function snap(point: Float64Array, { box }: Context): Float64Array {
  for (let j = 0; j < point.length; j++) {
    // NaN becomes 0.
    const u = point[j] > 0 ? Math.min(point[j], 1) : 0;
    const cells = Math.round(box.upper[j] - box.lower[j]);
    point[j] =
      box.kinds[j] === KIND.real ? u : (Math.min(Math.floor(u * cells), cells - 1) + 0.5) / cells;
  }
  return point;
}

export function toUnit(point: Handle, context: Context): Float64Array {
  const { lower, upper, dimension } = context.box;
  const x = context.memory.numbers(point, dimension);
  return snap(
    x.map((value, j) => (value - lower[j]) / (upper[j] - lower[j])),
    context,
  );
}

function coordinate(u: number, j: number, { box: { lower, upper } }: Context): number {
  return u < 1 ? Math.min(lower[j] + u * (upper[j] - lower[j]), upper[j]) : upper[j];
}

export function fromUnit(out: Handle, point: Float64Array, context: Context): void {
  for (let j = 0; j < point.length; j++)
    context.memory.f64[(out >>> 3) + j] = coordinate(point[j], j, context);
}

const NUMBER = /* @__PURE__ */ new Float64Array(1);
const HALVES = /* @__PURE__ */ new Int32Array(NUMBER.buffer);

/** 52 bits that depend on the point as the objective will see it, to 12 digits of the range. */
function fingerprint(point: Float64Array, context: Context): number {
  const { lower, upper } = context.box;
  let [high, low] = [1, 2];
  for (let j = 0; j < point.length; j++) {
    const seen = (coordinate(point[j], j, context) - lower[j]) / (upper[j] - lower[j]);
    NUMBER[0] = Math.round(seen * 1e12);
    for (const half of HALVES) {
      high = Math.imul(high ^ half, 0x9e3779b1);
      high ^= high >>> 15;
      low = Math.imul(low + high, 0x85ebca6b);
      low ^= low >>> 13;
    }
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

export function markTried({ tried }: Archive, point: Float64Array, context: Context): void {
  tried.add(fingerprint(point, context));
}

/** Whether a snapped point is untried, and farther than `gap` from all that the archive holds. */
export function isNew(
  archive: Archive,
  point: Float64Array,
  gap: number,
  context: Context,
): boolean {
  if (archive.tried.has(fingerprint(point, context))) return false;
  return gap === 0 || archive.points.every((other) => squaredDistance(point, other) > gap * gap);
}

/**
 * An untried point near `centre`: normal steps of `reach` in every variable, ever longer until one
 * is new. If none is, a finite space is nearly used up, and the study answers the repeat for free.
 */
export function newPointNear(
  archive: Archive,
  centre: Float64Array,
  reach: number,
  context: Context,
): Float64Array {
  const { kernels } = context;
  for (let tries = 0, deviation = reach; ; tries++, deviation *= 1.3) {
    const moved = centre.map((u) =>
      deviation < 1 ? u + deviation * kernels.normal() : kernels.uniform(),
    );
    if (isNew(archive, snap(moved, context), 0, context) || tries === 300) return moved;
  }
}

/** Keeps only the points with the given numbers, of which the best must be one. */
export function keepOnly(archive: Archive, kept: readonly number[]): void {
  archive.points = kept.map((i) => archive.points[i]);
  archive.outcomes = kept.map((i) => archive.outcomes[i]);
  archive.best = kept.indexOf(archive.best);
  archive.edition++;
}

/** The numbers of the `count` least of `keys`, least first. Ties keep their order. */
export function leastOf(keys: ArrayLike<number>, count: number): number[] {
  const bar =
    count < keys.length ? Float64Array.from(keys).sort()[count - 1] : Number.POSITIVE_INFINITY;
  const chosen: number[] = [];
  for (let i = 0; i < keys.length; i++) if (!(keys[i] > bar)) chosen.push(i);
  return chosen.sort((a, b) => keys[a] - keys[b] || a - b).slice(0, count);
}

/** The numbers of the `count` points nearest to `centre`, nearest first. */
export function nearest({ points }: Archive, centre: Float64Array, count: number): number[] {
  return leastOf(
    points.map((point) => squaredDistance(point, centre)),
    count,
  );
}

/** Adds a point, and gives whether it is better than all before it. */
export function record(archive: Archive, point: Float64Array, outcome: Outcome): boolean {
  const improved =
    archive.points.length === 0 || compareOutcomes(outcome, archive.outcomes[archive.best]) < 0;
  if (improved) archive.best = archive.points.length;
  archive.points.push(point);
  archive.outcomes.push(copyOutcome(outcome));
  return improved;
}

/** Maps the finite `values` onto [0, 1], and each infinity to its end, in place. */
export function rescale(values: Float64Array): Float64Array {
  let lowest = Number.POSITIVE_INFINITY;
  let highest = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < values.length; i++) {
    // Halved, so that no difference overflows.
    values[i] /= 2;
    if (!Number.isFinite(values[i])) continue;
    if (values[i] < lowest) lowest = values[i];
    if (values[i] > highest) highest = values[i];
  }
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Number.isFinite(value))
      values[i] = highest > lowest ? (value - lowest) / (highest - lowest) : 0;
    else values[i] = value > 0 ? 1 : 0;
  }
  return values;
}

/**
 * One finite number for each outcome, in the order of their ranking, for a single model to fit:
 * feasible values on [0, 1], violations above them, and failures level with the worst.
 */
export function merits(outcomes: readonly Outcome[]): Float64Array {
  const values = new Float64Array(outcomes.length);
  let violated = false;
  for (let i = 0; i < outcomes.length; i++) {
    const { violation } = outcomes[i];
    values[i] = violation > 0 ? Number.POSITIVE_INFINITY : outcomes[i].values[0];
    violated ||= violation > 0 && violation < RULED_OUT;
  }
  rescale(values);
  if (!violated) return values;
  const excess = Float64Array.from(outcomes, ({ violation }) =>
    violation < RULED_OUT ? violation : FAILED,
  );
  return rescale(excess).map((share, i) => values[i] + share);
}
