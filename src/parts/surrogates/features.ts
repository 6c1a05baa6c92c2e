// What a model sees of a point. Choices have no order, so each of their values gets a corner of its
// own, in coordinates that follow the point's.
import { type Box, KIND } from '../../core/context.js';

/** How far a corner lies from the origin. */
const CORNER = 0.35;

/** How many values a rounded coordinate has. */
export function cellsOf({ lower, upper }: Box, j: number): number {
  return Math.round(upper[j] - lower[j]);
}

/**
 * The coordinates that a variable's corners take; none where it serves as it is, as a choice of two
 * does. The choices share about 120, and one with more values than its share scatters them there.
 */
function cornersOf(box: Box, j: number): number {
  if (box.kinds[j] !== KIND.choice || cellsOf(box, j) <= 2) return 0;
  return Math.min(cellsOf(box, j), Math.max(Math.floor(120 / box.dimension), 2), 12);
}

/** A fixed number in [0, 1) that looks random. */
function scatter(cell: number, k: number): number {
  const mixed = Math.imul(12 * cell + k + 1, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

export function featureCount(box: Box): number {
  return box.kinds.reduce((sum, _, j) => sum + Math.max(cornersOf(box, j), 1), 0);
}

export function featuresOf(point: Float64Array, width: number, box: Box): Float64Array {
  if (width === point.length) return point;
  const features = new Float64Array(width);
  features.set(point);
  for (let j = 0, next = point.length; j < point.length; j++) {
    const corners = cornersOf(box, j);
    const cells = cellsOf(box, j);
    const cell = Math.floor(point[j] * cells);
    for (let k = 0; k < corners; k++) {
      const share =
        corners < cells ? scatter(cell, k) * Math.sqrt(12 / corners) : Number(k === cell);
      features[k === 0 ? j : next++] = CORNER * share;
    }
  }
  return features;
}
