/**
 * WFG1 to 9, for any number of objectives. Huband, Hingston, Barone and While, IEEE Trans.
 * Evolutionary Computation 10(5), 2006. The first k variables set the position, the rest the distance.
 */
import { nonDominated } from '../../analysis/dominance.js';
import { invalid } from '../../core/errors.js';
import {
  cosine,
  entryOf,
  evenly,
  FRONT_POINTS,
  grid,
  productShape,
  rest,
  same,
  sine,
  sphere,
} from './definition.js';

/** Changes `y` in place. */
type Step = (y: Float64Array, k: number) => void;
/** One number from y[from … to − 1]. */
type Reduction = (y: Float64Array, from: number, to: number) => number;
type Shape = (p: number[]) => number[];

const { abs, floor, min, max, cos, PI } = Math;
const unit = (value: number) => min(max(value, 0), 1);

const linear = (y: number) => abs(y - 0.35) / abs(floor(0.35 - y) + 0.35);

function flat(y: number): number {
  const below = (min(0, floor(y - 0.75)) * 0.8 * (0.75 - y)) / 0.75;
  return 0.8 + below - (min(0, floor(0.85 - y)) * (1 - 0.8) * (y - 0.85)) / (1 - 0.85);
}

function deceptive(y: number): number {
  const [a, b, c] = [0.35, 0.001, 0.05];
  const left = (floor(y - a + b) * (1 - c + (a - b) / b)) / (a - b);
  const right = (floor(a + b - y) * (1 - c + (1 - a - b) / b)) / (1 - a - b);
  return 1 + (abs(y - a) - b) * (left + right + 1 / b);
}

const multimodal = (hills: number) => (y: number) => {
  const v = abs(y - 0.35) / (2 * (floor(0.35 - y) + 0.35));
  return (1 + cos(122 * PI * (0.5 - v)) + 4 * hills * v * v) / (hills + 2);
};

function biased(y: number, u: number): number {
  const a = 0.98 / 49.98;
  return unit(y ** (0.02 + 49.98 * (a - (1 - 2 * u) * abs(floor(0.5 - u) + a))));
}

const each =
  (position: (y: number) => number, distance = position): Step =>
  (y, k) => {
    for (let j = 0; j < y.length; j++) y[j] = unit(j < k ? position(y[j]) : distance(y[j]));
  };

/** Biases each of the first `count` values by the mean of those after it. */
const byLater =
  (count: (k: number, size: number) => number): Step =>
  (y, k) => {
    for (let j = y.length - 1, sum = 0; j >= 0; j--) {
      const before = y[j];
      if (j < count(k, y.length)) y[j] = biased(before, sum / (y.length - 1 - j));
      sum += before;
    }
  };

/** Biases each distance value by the mean of those before it. */
const byEarlier: Step = (y, k) => {
  for (let j = 0, sum = 0; j < y.length; j++) {
    const before = y[j];
    if (j >= k) y[j] = biased(before, sum / j);
    sum += before;
  }
};

const weightedMean =
  (weight: (j: number) => number): Reduction =>
  (y, from, to) => {
    let [sum, weights] = [0, 0];
    for (let j = from; j < to; j++) {
      sum += weight(j) * y[j];
      weights += weight(j);
    }
    return sum / weights;
  };
const mean = weightedMean(() => 1);

const nonSeparable: Reduction = (y, from, to) => {
  const n = to - from;
  const half = Math.ceil(n / 2);
  // In sorted order, the sum of all |y_i − y_j| is a weighted sum.
  const sum = y
    .slice(from, to)
    .sort()
    .reduce((total, value, i) => total + value * (4 * i - 2 * n + 3), 0);
  return sum / (half * (1 + 2 * n - 2 * half));
};

/** Each pair of distance values becomes its non-separable sum, twice over, which keeps their mean. */
const inPairs: Step = (y, k) => {
  for (let j = k; j < y.length; j += 2) y.fill(unit(nonSeparable(y, j, j + 2)), j, j + 2);
};

const concave: Shape = (p) => productShape(p, p.length + 1, 1, sine, cosine);
const planar: Shape = (p) => productShape(p, p.length + 1, 1, same, rest);
const convexUntil =
  (last: (p: number) => number): Shape =>
  (p) =>
    productShape(
      p,
      p.length + 1,
      1,
      (v) => 1 - cosine(v),
      (v) => 1 - sine(v),
    ).fill(last(p[0]), -1);
const mixed = convexUntil((p) => 1 - p - cos(10 * PI * p + PI / 2) / (10 * PI));
const disconnected = convexUntil((p) => 1 - p * cos(5 * PI * p) ** 2);

const shifted = each(same, linear);

const PROBLEMS: readonly [string, Step[], Reduction, Shape][] = [
  [
    'biased, with flat regions',
    [shifted, each(same, flat), each((y) => y ** 0.02)],
    weightedMean((j) => j + 1),
    mixed,
  ],
  ['front in pieces', [shifted, inPairs], mean, disconnected],
  ['front that is a line', [shifted, inPairs], mean, planar],
  ['many local fronts', [each(multimodal(10))], mean, concave],
  ['deceptive', [each(deceptive)], mean, concave],
  ['linked variables', [shifted], nonSeparable, concave],
  ['position depends on distance', [byLater((k) => k), shifted], mean, concave],
  ['distance depends on position', [byEarlier, shifted], mean, concave],
  [
    'linked, deceptive, many local fronts',
    [byLater((_, size) => size - 1), each(deceptive, multimodal(95))],
    nonSeparable,
    concave,
  ],
];

/** k: the least multiple of M − 1 that is at least 4. */
const positions = (objectives: number) => (objectives - 1) * Math.ceil(4 / (objectives - 1));

/** `t` holds the M − 1 position values. Only the planar shape collapses onto a line. */
function valuesOf(shape: Shape, t: number[], distance: number): number[] {
  const p =
    shape === planar ? t.map((value, i) => (i === 0 ? value : distance * (value - 0.5) + 0.5)) : t;
  return shape(p).map((h, m) => distance + 2 * (m + 1) * h);
}

function frontOf(shape: Shape, objectives: number): number[][] {
  if (shape === concave)
    return sphere(objectives).map((point) => point.map((h, m) => 2 * (m + 1) * h));
  const positions =
    shape === planar
      ? evenly(FRONT_POINTS, 0, 1).map((p) => new Array(objectives - 1).fill(p))
      : grid(objectives - 1, (count) => evenly(count, 0, 1));
  const points = nonDominated(positions.map((t) => valuesOf(shape, t, 0)));
  return [...new Map(points.map((point) => [point.join(), point])).values()];
}

export const WFG = PROBLEMS.map(([summary, steps, reduce, shape], index) =>
  entryOf({
    name: `wfg${index + 1}`,
    suite: 'wfg',
    summary,
    objectives: 2,
    variables: (objectives) => positions(objectives) + 20,
    scales: ['variables', 'objectives'],
    formulas({ variables, objectives }) {
      const k = positions(objectives);
      const group = k / (objectives - 1);
      const paired = steps.includes(inPairs);
      if (variables <= k || (paired && (variables - k) % 2 === 1)) {
        const more = paired ? 'an even number more' : 'at least one more';
        throw invalid(
          'variables',
          variables,
          `wfg${index + 1} needs ${k} for the position and ${more}, such as ${k + 20}.`,
        );
      }
      const y = new Float64Array(variables);
      return {
        space: Array.from({ length: variables }, (_, j) => [0, 2 * (j + 1)]),
        evaluate(x) {
          for (let j = 0; j < variables; j++) y[j] = x[j] / (2 * (j + 1));
          for (const step of steps) step(y, k);
          const t: number[] = [];
          for (let from = 0; from < k; from += group) t.push(unit(reduce(y, from, from + group)));
          return valuesOf(shape, t, unit(reduce(y, k, variables)));
        },
        front: () => frontOf(shape, objectives),
      };
    },
  }),
);
