// What a model sees of a point. Choices have no order, so each of their values gets a corner of its
// own, in coordinates that follow the point's.
import { type Box, KIND } from '../../core/context.js';

/** A choice among more values than this gives each a fixed scatter of as many coordinates. */
const MOST_CORNERS = 12;
const CORNER = 0.35;

/** How many values a rounded coordinate has. */
export function cellsOf({ lower, upper }: Box, j: number): number {
  return Math.round(upper[j] - lower[j]);
}

/** Two values lie on a line whatever their order. */
function cornersOf(box: Box, j: number): number {
  return box.kinds[j] === KIND.choice && cellsOf(box, j) > 2
    ? Math.min(cellsOf(box, j), MOST_CORNERS)
    : 0;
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
    // The top bits of a multiplicative hash differ between any two of a few thousand values.
    const bits = cells > MOST_CORNERS ? Math.imul(cell + 1, 0x9e3779b1) >>> 20 : 1 << cell;
    const side = cells > MOST_CORNERS ? CORNER / 2 : CORNER;
    for (let k = 0; k < corners; k++) features[k === 0 ? j : next++] = side * ((bits >> k) & 1);
  }
  return features;
}
