import { count, invalid } from '../core/errors.js';
import { analyse, objectivesOf, type Points, storeScores } from './point-sets.js';

/** Checks the shapes of `points` and of a reference `front`, and gives their number of objectives. */
export function commonObjectives(points: Points, front: Points): number {
  const given = objectivesOf('points', points);
  const objectives = objectivesOf('front', front);
  if (objectives === undefined) {
    throw invalid('front', front, 'a reference front needs at least one point.', 'invalid-call');
  }
  if (given === undefined || given === objectives) return objectives;
  const problem = `it must have ${count(objectives, 'value')}, as the front's points do.`;
  throw invalid('points[0]', points[0], problem, 'invalid-call');
}

function meanDistance(points: Points, front: Points, worseOnly: boolean): number {
  const objectives = commonObjectives(points, front);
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
