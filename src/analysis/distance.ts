import { invalid } from '../core/errors.js';
import { analyse, objectivesOf, type Points, storeScores } from './point-sets.js';

function meanDistance(points: Points, front: Points, worseOnly: boolean): number {
  objectivesOf('points', points);
  const objectives = objectivesOf('front', front);
  if (objectives === undefined) {
    throw invalid('front', front, 'a reference front needs at least one point.', 'invalid-call');
  }
  return analyse((machine) => {
    const from = storeScores('points', points, objectives, machine);
    const to = storeScores('front', front, objectives, machine);
    return machine.kernels.meanDistance(
      from,
      points.length,
      to,
      front.length,
      objectives,
      worseOnly,
    );
  });
}

/** Inverted generational distance: the mean distance from the reference front to the nearest point. */
export function igd(points: Points, front: Points): number {
  return meanDistance(points, front, false);
}

/** IGD that counts only the objectives in which a point is worse, so never prefers a dominated set. */
export function igdPlus(points: Points, front: Points): number {
  return meanDistance(points, front, true);
}
