// Gradients by finite differences, with steps that suit the noise and each variable's curvature.
import type { Context, Handle } from '../../core/context.js';
import type { Desk } from './desk.js';
import { grain, moveVariable, read, room, widthOf } from './frame.js';
import { parabola } from './parabola.js';

const LONGEST_FORWARD = 0.01;
const LONGEST_CENTRAL = 0.25;

export interface Differences {
  readonly variables: Int32Array;
  /** Second derivatives along the variables, from the last central differences. */
  readonly curvatures: Float64Array;
  readonly gradient: Float64Array;
  /** The steps of the batch: one for each variable, or two if `central`. */
  readonly steps: Float64Array;
  central: boolean;
}

export function createDifferences(variables: Int32Array): Differences {
  const row = (each = 1) => new Float64Array(each * variables.length);
  return { variables, curvatures: row(), gradient: row(), steps: row(2), central: false };
}

/** Sets up a batch with steps of about `lengthOf` each variable's curvature, and gives its size. */
export function layDifferences(
  state: Differences,
  central: boolean,
  lengthOf: (curvature: number) => number,
  base: Handle,
  context: Context,
): number {
  const { variables, curvatures, steps, gradient } = state;
  const longest = central ? LONGEST_CENTRAL : LONGEST_FORWARD;
  state.central = central;
  for (let i = 0; i < variables.length; i++) {
    const j = variables[i];
    const length = Math.max(
      Math.min(lengthOf(curvatures[i]) || 0, longest),
      grain(base, j, context),
    );
    const x = read(base, j, context);
    const width = widthOf(j, context);
    const wanted = gradient[i] > 0 ? -1 : 1;
    const sign = room(base, j, wanted, context) > length ? wanted : -wanted;
    // The steps as they come out once x is rounded.
    const step = (x + sign * length * width - x) / width;
    const back = room(base, j, -sign, context) > length ? -step : 2 * step;
    if (central) steps[2 * i + 1] = (x + back * width - x) / width;
    steps[central ? 2 * i : i] = step;
  }
  return variables.length * (central ? 2 : 1);
}

export function writeDifference(state: Differences, k: number, point: Handle, context: Context) {
  moveVariable(point, state.variables[state.central ? k >>> 1 : k], state.steps[k], context);
}

/** Reads the batch. A variable whose points had no value gets no slope. */
export function readDifferences(state: Differences, { values, value }: Desk, noise: number): void {
  const { steps, gradient, curvatures } = state;
  for (let i = 0; i < gradient.length; i++) {
    let slope = (values[i] - value) / steps[i];
    if (state.central) {
      const a = steps[2 * i];
      const b = steps[2 * i + 1];
      const curve = parabola(a, values[2 * i] - value, b, values[2 * i + 1] - value);
      const curvature = Math.abs(curve.curvature) + (2 * noise) / (a * a);
      if (Number.isFinite(curvature)) curvatures[i] = curvature;
      slope = curve.slope;
    }
    gradient[i] = Number.isFinite(slope) ? slope : 0;
  }
  const fallback = curvatures.reduce((most, curvature) => Math.max(most, curvature), 0) || 1;
  for (let i = 0; i < gradient.length; i++) curvatures[i] ||= fallback;
}
