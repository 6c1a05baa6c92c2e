import { get } from '../lanes';
import { scoreBytes } from './dominance';

/**
 * The mean, over the `targets`, of the distance to the nearest of the `points`; both are rows of
 * scores. With `worseOnly`, a point's distance counts only the objectives in which it is worse.
 */
export function meanDistance(
  points: usize,
  count: i32,
  targets: usize,
  targetCount: i32,
  objectives: i32,
  worseOnly: bool,
): f64 {
  const bytes = scoreBytes(objectives);
  const floor = worseOnly ? 0 : -Infinity;
  let sum: f64 = 0;
  for (let target = targets; target < targets + usize(targetCount) * bytes; target += bytes) {
    let nearest: f64 = Infinity;
    for (let point = points; point < points + usize(count) * bytes; point += bytes) {
      let squares: f64 = 0;
      for (let m = 1; m <= objectives; m++) {
        const gap = max(get<f64>(point, m) - get<f64>(target, m), floor);
        squares += gap * gap;
      }
      if (squares < nearest) nearest = squares;
    }
    sum += Math.sqrt(nearest);
  }
  return sum / targetCount;
}
