// Chooses how far to go along a direction, from values alone. A step of 1 is the first guess.
import {
  depthOf,
  insertSample,
  lowestSample,
  parabolaAt,
  type Samples,
  vertexOf,
} from './parabola.js';

const GROWTH = 2.5;
const MOST_TRIES = 16;
/** Steps tried at once lie evenly in the logarithm, up to this factor from the guess. */
const FAN = 16;

export interface LineSearch extends Samples {
  /** The derivative at 0, as the gradient has it. */
  readonly slope: number;
  /** A further try must promise this share of the gain so far. */
  readonly thrift: number;
  /** Gains under this cannot be seen. */
  readonly noise: number;
  pending: number[];
  tries: number;
}

export function createLineSearch(
  value: number,
  slope: number,
  thrift: number,
  noise: number,
): LineSearch {
  return { steps: [0], values: [value], slope, thrift, noise, pending: [], tries: 0 };
}

/** The next step to try, or NaN to stop. */
function guess(line: LineSearch): number {
  const { steps, values, slope, thrift, noise } = line;
  if (steps.length === 1) return 1;
  const best = lowestSample(line);
  const gain = values[0] - values[best];
  // The parabola that has the slope at 0 and passes through the first sample.
  const curvature = (2 * ((values[1] - values[0]) / steps[1] - slope)) / steps[1];
  const vertex = vertexOf({ slope, curvature });
  if (best === 0) {
    const shorter = Math.min(Math.max(vertex || 0, 0.1 * steps[1]), 0.5 * steps[1]);
    return -slope * shorter > noise ? shorter : Number.NaN;
  }
  if (steps.length === 2) {
    const promise = depthOf({ slope, curvature }) - gain;
    if (curvature > 0 && promise < thrift * gain) return Number.NaN;
    return Math.min(vertex || GROWTH, GROWTH);
  }
  if (best === steps.length - 1) return GROWTH * steps[best];
  const curve = parabolaAt(steps, values, best);
  return depthOf(curve) > Math.max(thrift * gain, noise)
    ? steps[best] + vertexOf(curve)
    : Number.NaN;
}

/** Takes the values of the pending steps, and sets up to `width` new ones. Gives how many. */
export function continueLine(line: LineSearch, values: Float64Array, width: number): number {
  for (const [k, step] of line.pending.entries()) insertSample(line, step, values[k]);
  const best = lowestSample(line);
  const isBracketed = best > 0 && best < line.steps.length - 1;
  const step = line.tries++ < MOST_TRIES && !(isBracketed && width > 3) ? guess(line) : Number.NaN;
  line.pending = step > 0 && !line.steps.includes(step) ? [step] : [];
  if (line.pending.length === 0) return 0;
  const ratio = width < 8 ? 2 : Math.SQRT2;
  for (let factor = ratio; line.pending.length < width && factor < FAN; factor *= ratio) {
    line.pending.push(step / factor);
    if (line.pending.length < width) line.pending.push(step * factor);
  }
  return line.pending.length;
}
