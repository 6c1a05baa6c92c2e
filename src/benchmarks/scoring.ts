// What a run is measured by.
import { commonObjectives, igd, igdPlus } from '../analysis/distance.js';
import { nonDominated } from '../analysis/dominance.js';
import { hypervolume, mostHypervolumePoints } from '../analysis/hypervolume.js';
import type { Run } from '../run/run.js';
import type { Problem } from './problem.js';

export type Metrics = Readonly<Record<string, number>>;

/** The reference point of hypervolume, in every scaled objective. */
const REFERENCE = 1.1;
/** Hypervolume is left out where a front of the usual size would be past its limit. */
const USUAL_SIZE = 100;

export function higherIsBetter(metric: string): boolean {
  return metric === 'hv';
}

/** HV, IGD and IGD+ of the non-dominated `points`, with each objective scaled so that `front` spans [0, 1]. */
export function scoreFront(
  points: readonly ArrayLike<number>[],
  front: readonly number[][],
): Metrics {
  const ideal = Array.from({ length: commonObjectives(points, front) }, (_, m) =>
    front.reduce((least, point) => Math.min(least, point[m]), Number.POSITIVE_INFINITY),
  );
  const ranges = ideal.map((least, m) =>
    front.reduce((most, point) => Math.max(most, point[m] - least), 0),
  );
  const scale = (point: ArrayLike<number>) =>
    ideal.map((least, m) => (point[m] - least) / (ranges[m] || 1));
  const found = nonDominated(points).map(scale);
  const wanted = front.map(scale);
  const exact = Math.max(found.length, USUAL_SIZE) <= mostHypervolumePoints(ideal.length);
  const corner = ideal.map(() => REFERENCE);
  return {
    ...(exact && { hv: hypervolume(found, corner) }),
    igd: igd(found, wanted),
    'igd+': igdPlus(found, wanted),
  };
}

/** A named method is scored on its own population or archive, as papers do; any other on its front. */
export function reportedValues(run: Run): number[][] {
  return run.ownValues() ?? run.frontValues();
}

export function scoreRun(run: Run, problem: Problem): Metrics {
  if (!('front' in problem)) return { value: run.value ?? Number.POSITIVE_INFINITY };
  return scoreFront(reportedValues(run), problem.front);
}
