// Newton's method for a chain of variables, each linked only to the next few, as in a discretised
// curve. BFGS needs a step for each variable to learn such a Hessian, but its band is cheap to measure.
import type { Context, Handle } from '../../core/context.js';
import { type Desk, noiseAt, type Task } from './desk.js';
import {
  createDifferences,
  type Differences,
  layDifferences,
  readDifferences,
  writeDifference,
} from './differences.js';
import { moveAlong, moveVariable, room, rowBytesOf } from './frame.js';
import { continueLine, createLineSearch, type LineSearch } from './line-search.js';

/** Steps are long enough for the curvature to move the value by this many times the noise. */
const CLEARANCE = 1e7;
const FIRST_STEP = 1e-5;
/** The share of its diagonal that is first added to a Hessian that is not positive definite. */
const LEAST_DAMPING = 1e-7;

export interface Banded {
  readonly kind: 'banded';
  readonly differences: Differences;
  /** How many of the variables before it each one is linked to. */
  readonly band: number;
  /** Row i holds entries (i, i), (i, i − 1), … */
  readonly hessian: Float64Array;
  /** The batch of differences, while the pairs are measured. */
  singles: Float64Array;
  readonly direction: Handle;
  line: LineSearch;
  phase: 'idle' | 'singles' | 'pairs' | 'line';
}

export function createBanded(variables: Int32Array, band: number, { memory }: Context): Banded {
  return {
    kind: 'banded',
    differences: createDifferences(variables),
    band,
    hessian: new Float64Array(variables.length * (band + 1)),
    singles: new Float64Array(0),
    direction: memory.allocate(rowBytesOf(variables.length)),
    line: createLineSearch(0, 0, 0, 0),
    phase: 'idle',
  };
}

/** Pair number `pair` is a variable and one of the `band` before it. The first few have no such. */
function pairOf({ band }: Banded, pair: number): [number, number] {
  const i = Math.floor(pair / band) + 1;
  return [i, Math.max(i - 1 - (pair % band), 0)];
}

function readPairs(state: Banded, { values, value }: Desk): void {
  const { differences, band, hessian, singles } = state;
  const { steps, curvatures } = differences;
  for (const [i, curvature] of curvatures.entries()) hessian[i * (band + 1)] = curvature;
  for (let pair = 0; pair < (curvatures.length - 1) * band; pair++) {
    const [i, j] = pairOf(state, pair);
    let excess = 0;
    let area = 0;
    for (let side = 0; side < 2; side++) {
      excess += values[2 * pair + side] - singles[2 * i + side] - (singles[2 * j + side] - value);
      area += steps[2 * i + side] * steps[2 * j + side];
    }
    hessian[i * (band + 1) + i - j] = Number.isFinite(excess / area) ? excess / area : 0;
  }
}

/** The Cholesky factor of the damped band, with no links to `held` variables. Undefined if it has none. */
function factorBand({ hessian, band }: Banded, held: readonly boolean[], damping: number) {
  const l = new Float64Array(hessian.length);
  const at = (i: number, j: number) => i * (band + 1) + i - j;
  for (let i = 0; i < held.length; i++) {
    const first = Math.max(i - band, 0);
    for (let j = first; j <= i; j++) {
      let rest =
        j === i
          ? hessian[at(i, i)] * (1 + damping)
          : hessian[at(i, j)] * Number(!held[i] && !held[j]);
      for (let k = first; k < j; k++) rest -= l[at(i, k)] * l[at(j, k)];
      if (j === i && !(rest > 0)) return undefined;
      l[at(i, j)] = j === i ? Math.sqrt(rest) : rest / l[at(j, j)];
    }
  }
  return l;
}

function newtonStep(state: Banded, base: Handle, context: Context): Float64Array {
  const { band, differences } = state;
  const { gradient, variables } = differences;
  const held = Array.from(variables, (j, i) => room(base, j, -gradient[i], context) === 0);
  let l = factorBand(state, held, 0);
  for (let damping = LEAST_DAMPING; !l && damping < 1e6; damping *= 4)
    l = factorBand(state, held, 2 * damping);
  const step = gradient.map((slope, i) => (held[i] || !l ? 0 : -slope));
  for (let i = 0; l && i < step.length; i++) {
    for (let k = 1; k <= Math.min(band, i); k++) step[i] -= l[i * (band + 1) + k] * step[i - k];
    step[i] /= l[i * (band + 1)];
  }
  for (let i = step.length - 1; l && i >= 0; i--) {
    step[i] /= l[i * (band + 1)];
    for (let k = 1; k <= Math.min(band, i); k++) step[i - k] -= l[i * (band + 1) + k] * step[i];
  }
  return step;
}

/** A slice is one step. */
export const banded: Task<Banded> = {
  next(state, desk, context) {
    const { differences } = state;
    const size = differences.variables.length;
    const noise = noiseAt(desk.noise, desk.value);
    if (state.phase === 'idle') {
      state.phase = 'singles';
      const lengthOf = (curvature: number) =>
        curvature > 0 ? Math.sqrt((CLEARANCE * noise) / curvature) : FIRST_STEP;
      return layDifferences(differences, true, lengthOf, desk.base, context);
    }
    if (state.phase === 'singles') {
      readDifferences(differences, desk, noise);
      state.singles = desk.values.slice(0, 2 * size);
      state.phase = 'pairs';
      return 2 * (size - 1) * state.band;
    }
    if (state.phase === 'pairs') {
      readPairs(state, desk);
      const step = newtonStep(state, desk.base, context);
      const longest = step.reduce((most, share) => Math.max(most, Math.abs(share)), 1);
      const slope = step.reduce((sum, share, i) => sum + share * differences.gradient[i], 0);
      context.memory.f64.set(
        step.map((share) => share / longest),
        state.direction >>> 3,
      );
      state.line = createLineSearch(desk.value, slope / longest, 1 / size, noise);
    }
    const count = continueLine(state.line, desk.values, desk.width);
    state.phase = count > 0 ? 'line' : 'idle';
    return count;
  },

  write(state, k, point, context) {
    const { phase, differences, direction, line } = state;
    const { variables, steps } = differences;
    if (phase === 'singles') writeDifference(differences, k, point, context);
    else if (phase === 'line') moveAlong(point, variables, direction, line.pending[k], context);
    else
      for (const i of pairOf(state, k >>> 1))
        moveVariable(point, variables[i], steps[2 * i + (k % 2)], context);
  },
};
