/** The parabola slope·t + curvature·t²/2. */
export interface Parabola {
  readonly slope: number;
  readonly curvature: number;
}

/** The one through the origin, (a, riseA) and (b, riseB). */
export function parabola(a: number, riseA: number, b: number, riseB: number): Parabola {
  const curvature = (2 * (riseB / b - riseA / a)) / (b - a);
  return { slope: riseA / a - (curvature * a) / 2, curvature };
}

/** Where it is lowest. NaN unless it opens upward. */
export function vertexOf({ slope, curvature }: Parabola): number {
  return curvature > 0 ? -slope / curvature : Number.NaN;
}

/** How far its vertex lies below the origin. */
export function depthOf({ slope, curvature }: Parabola): number {
  return curvature > 0 ? (slope / curvature) * (slope / 2) : 0;
}

/** The one through sample `i` of a sorted list and its neighbours, with that sample as the origin. */
export function parabolaAt(steps: readonly number[], values: readonly number[], i: number) {
  return parabola(
    steps[i - 1] - steps[i],
    values[i - 1] - values[i],
    steps[i + 1] - steps[i],
    values[i + 1] - values[i],
  );
}

/** Samples along a line, in the order of their steps. */
export interface Samples {
  readonly steps: number[];
  readonly values: number[];
}

export function insertSample({ steps, values }: Samples, step: number, value: number): void {
  let i = steps.length;
  if (steps.includes(step)) return;
  for (; i > 0 && steps[i - 1] > step; i--) {
    steps[i] = steps[i - 1];
    values[i] = values[i - 1];
  }
  steps[i] = step;
  values[i] = value;
}

/** The first of the lowest samples. */
export function lowestSample({ values }: Samples): number {
  let lowest = 0;
  for (let i = 1; i < values.length; i++) if (values[i] < values[lowest]) lowest = i;
  return lowest;
}
