import type { SearchMachine } from '../core/context.js';
import { LIMITS } from '../core/limits.js';
import { analyse, objectivesOf, type Points, storeScores, toList } from './point-sets.js';

function sort(points: Points, enough: number, machine: SearchMachine) {
  const objectives = objectivesOf('points', points) ?? 1;
  const scores = storeScores('points', points, objectives, machine, true);
  const order = machine.memory.allocate(points.length * 4);
  const ranks = machine.memory.allocate(points.length * 4);
  machine.kernels.sortFronts(order, ranks, scores, points.length, objectives, enough);
  return {
    objectives,
    scores,
    order,
    ranks: toList(machine.memory.i32, ranks >>> 2, points.length),
  };
}

/** Each point's front: 0 if none dominates it, 1 if only those do, and so on. Equal points share one. */
export function paretoRanks(points: Points): number[] {
  return analyse((machine) => sort(points, LIMITS.points, machine).ranks);
}

/** The points that no other dominates, in their order. Equal points all stay. */
export function nonDominated<Point extends ArrayLike<number>>(points: readonly Point[]): Point[] {
  const { ranks } = analyse((machine) => sort(points, 1, machine));
  return points.filter((_, i) => ranks[i] === 0);
}

/**
 * Each point's crowding distance within its own front: the mean, over the objectives, of the gap
 * between its neighbours as a share of the range. The ends have infinity.
 */
export function crowdingDistances(points: Points): number[] {
  return analyse((machine) => {
    const { kernels, memory } = machine;
    const { objectives, scores, order, ranks } = sort(points, LIMITS.points, machine);
    const distances = memory.allocate(points.length * 8);
    for (let start = 0, end = 0; start < points.length; start = end) {
      const rows = memory.integers(order, points.length);
      while (end < rows.length && ranks[rows[end]] === ranks[rows[start]]) end++;
      // Ties go by the order of the input.
      rows.subarray(start, end).sort();
      kernels.crowd(distances, order + 4 * start, end - start, scores, objectives);
    }
    return toList(memory.f64, distances >>> 3, points.length);
  });
}
