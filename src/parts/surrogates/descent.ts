// Limited-memory BFGS inside bounds, for functions that cost no budget: likelihoods and criteria.

/** Gives the value at `x`, +∞ if there is none, and writes the gradient. */
export type Differentiable = (x: Float64Array, gradient: Float64Array) => number;

export interface Descent {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  /** The most calls of the function. */
  readonly calls: number;
  /** Multiplies a vector by a guess at the inverse Hessian, up to a factor. */
  readonly shape?: (vector: Float64Array) => void;
  /** The first step's length, in the measure that `shape` implies. */
  readonly reach: number;
  /** A step that gains less than this is the last. */
  readonly tolerance: number;
}

interface Pair {
  readonly step: Float64Array; // s
  readonly change: Float64Array; // y
  readonly curvature: number; // s·y
}

const MEMORY = 8;

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += a[j] * b[j];
  return sum;
}

/** y ← y + scale·x */
export function addScaled(y: Float64Array, x: Float64Array, scale: number): void {
  for (let j = 0; j < y.length; j++) y[j] += scale * x[j];
}

/** Turns the downhill `direction` into a quasi-Newton step, by the two-loop recursion. */
function precondition(
  direction: Float64Array,
  pairs: readonly Pair[],
  { reach, shape }: Descent,
): void {
  const shares: number[] = [];
  for (let i = pairs.length - 1; i >= 0; i--) {
    shares[i] = dot(pairs[i].step, direction) / pairs[i].curvature;
    addScaled(direction, pairs[i].change, -shares[i]);
  }
  const last = pairs.at(-1);
  const gauge = last?.change ?? direction.slice();
  const shaped = gauge.slice();
  shape?.(shaped);
  shape?.(direction);
  const scale = last ? last.curvature / dot(gauge, shaped) : reach / Math.sqrt(dot(gauge, shaped));
  for (let j = 0; j < direction.length; j++) direction[j] *= scale;
  for (const [i, { step, change, curvature }] of pairs.entries()) {
    addScaled(direction, step, shares[i] - dot(change, direction) / curvature);
  }
}

/** Moves `x` downhill, and gives the value there. */
export function descend(f: Differentiable, x: Float64Array, rules: Descent): number {
  const { lower, upper } = rules;
  const { length } = x;
  const [gradient, direction, trial] = [0, 1, 2].map(() => new Float64Array(length));
  const pairs: Pair[] = [];
  const held = (j: number) => (gradient[j] > 0 ? x[j] <= lower[j] : x[j] >= upper[j]);
  let value = f(x, gradient);
  for (let calls = 1; calls < rules.calls && value < Number.POSITIVE_INFINITY; ) {
    for (let j = 0; j < length; j++) direction[j] = held(j) ? 0 : -gradient[j];
    precondition(direction, pairs, rules);
    for (let j = 0; j < length; j++) if (held(j)) direction[j] = 0;
    const slope = dot(direction, gradient);
    if (!(slope < 0)) break;

    const change = new Float64Array(length);
    let reached = Number.POSITIVE_INFINITY;
    for (let share = 1; !(reached < value) && calls < rules.calls; calls++) {
      for (let j = 0; j < length; j++) {
        trial[j] = Math.min(Math.max(x[j] + share * direction[j], lower[j]), upper[j]);
      }
      reached = f(trial, change);
      // To the lowest point of the parabola through what is known, within reason.
      share *= Math.min(
        Math.max((-slope * share) / (2 * (reached - value - slope * share)) || 0, 0.1),
        0.5,
      );
    }
    if (!(reached < value)) break;

    const step = new Float64Array(length);
    for (let j = 0; j < length; j++) {
      step[j] = trial[j] - x[j];
      x[j] = trial[j];
      const before = gradient[j];
      gradient[j] = change[j];
      change[j] = step[j] === 0 ? 0 : change[j] - before;
    }
    const curvature = dot(step, change);
    if (curvature > 0 && pairs.push({ step, change, curvature }) > MEMORY) pairs.shift();
    const gain = value - reached;
    value = reached;
    if (gain < rules.tolerance) break;
  }
  return value;
}
