import type { SearchMachine } from '../core/context.js';
import { grouped, invalid, isList, ThalwegError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { analyse, objectivesOf, type Points, storeScores, toList } from './point-sets.js';

/** The most points for 4, 5, … objectives: about a second. The last holds for all beyond. */
const MOST_POINTS = [
  20_000, 10_000, 2000, 600, 250, 150, 100, 80, 70, 60, 50, 50, 35, 35, 35, 35, 35, 30,
];

export function mostHypervolumePoints(objectives: number): number {
  return objectives < 4
    ? LIMITS.points
    : MOST_POINTS[Math.min(objectives - 4, MOST_POINTS.length - 1)];
}

function checkSize(size: number, what: string, objectives: number): void {
  const most = mostHypervolumePoints(objectives);
  if (size <= most) return;
  throw new ThalwegError(
    'limit',
    `There are ${grouped(size)} ${what}, but the limit for exact hypervolume in ${objectives} objectives is ${grouped(most)}. Use fewer points, or igdPlus.`,
    { option: 'points', value: size },
  );
}

/** Stores the points and the reference, and lists the points that lie strictly below it. */
function prepare(points: Points, reference: ArrayLike<number>, machine: SearchMachine) {
  const { memory } = machine;
  const objectives = objectivesOf('points', points) ?? reference?.length;
  if (
    !isList(reference) ||
    reference.length !== objectives ||
    !Array.prototype.every.call(reference, Number.isFinite)
  ) {
    const problem =
      'it must have one finite number for each objective, worse than the points that count.';
    throw invalid('reference', reference, problem, 'invalid-call');
  }
  if (objectives < 2)
    throw invalid(
      'reference',
      reference,
      'hypervolume needs at least two objectives.',
      'invalid-call',
    );
  const scores = storeScores('points', points, objectives, machine);
  const corner = memory.store(reference);
  const order = memory.allocate(points.length * 4);
  const { f64, i32 } = memory;
  let inside = 0;
  for (let i = 0, at = scores >>> 3; i < points.length; i++, at += objectives + 1) {
    let m = 0;
    while (m < objectives && f64[at + 1 + m] < f64[(corner >>> 3) + m]) m++;
    if (m === objectives) i32[(order >>> 2) + inside++] = i;
    // As a violation, this keeps the point out of a search for the non-dominated.
    else f64[at] = 1;
  }
  return { objectives, scores, bytes: (objectives + 1) * 8, corner, order, inside };
}

/** The volume that the points dominate, up to `reference`. Points not strictly below it add nothing. */
export function hypervolume(points: Points, reference: ArrayLike<number>): number {
  return analyse((machine) => {
    const { kernels } = machine;
    const { objectives, scores, bytes, corner, order, inside } = prepare(
      points,
      reference,
      machine,
    );
    let size = inside;
    if (size > mostHypervolumePoints(objectives)) {
      size = kernels.keepNonDominated(order, scores, points.length, objectives);
      checkSize(size, 'non-dominated points', objectives);
    }
    return kernels.hypervolume(order, size, scores + 8, bytes, corner, objectives);
  });
}

/** For each point, the hypervolume that would be lost without it alone. */
export function hypervolumeContributions(points: Points, reference: ArrayLike<number>): number[] {
  return analyse((machine) => {
    const { kernels, memory } = machine;
    const { objectives, scores, bytes, corner, order, inside } = prepare(
      points,
      reference,
      machine,
    );
    checkSize(inside, 'points', objectives);
    const shares = memory.allocate(points.length * 8);
    kernels.contributions(shares, order, inside, scores + 8, bytes, corner, objectives);
    return toList(memory.f64, shares >>> 3, points.length);
  });
}
