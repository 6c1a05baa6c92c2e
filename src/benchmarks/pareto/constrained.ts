/**
 * Problems whose constraints shape the front: those of Osyczka and Kundu and of Tanaka, and two of
 * Jain and Deb's constrained DTLZ problems.
 */
import { nonDominated } from '../../analysis/dominance.js';
import {
  cosine,
  entryOf,
  evenly,
  excess,
  type Formulas,
  FRONT_POINTS,
  frontOfCurve,
  type Point,
  productShape,
  sine,
  sphere,
  unitBox,
} from './definition.js';

const squared = (v: number) => v * v;
const sumOfSquares = (x: Point) => Array.from(x).reduce((sum, v) => sum + v * v, 0);

const osyValues = (x: Point) => [
  -sumOfSquares([5 * (x[0] - 2), x[1] - 2, x[2] - 1, x[3] - 4, x[4] - 1]),
  sumOfSquares(x),
];

/** The five pieces on which its best points lie, each from t = 0 to 1. */
const OSY_PIECES: ((t: number) => number[])[] = [
  (t) => [5, 1, 1 + 4 * t, 0, 5, 0],
  (t) => [5, 1, 1 + 4 * t, 0, 1, 0],
  (t) => [4 + t, (2 + t) / 3, 1, 0, 1, 0],
  (t) => [0, 2, 1 + 4 * t, 0, 1, 0],
  (t) => [t, 2 - t, 1, 0, 1, 0],
];

const osy = (): Formulas => ({
  space: [10, 10, 5, 6, 5, 10].map((upper) => [upper === 5 ? 1 : 0, upper]),
  evaluate: osyValues,
  violations: (x) =>
    [
      (2 - x[0] - x[1]) / 2,
      (x[0] + x[1] - 6) / 6,
      (x[1] - x[0] - 2) / 2,
      (x[0] - 3 * x[1] - 2) / 2,
      (squared(x[2] - 3) + x[3] - 4) / 4,
      (4 - squared(x[4] - 3) - x[5]) / 4,
    ].map(excess),
  front: () =>
    nonDominated(OSY_PIECES.flatMap((at) => evenly(FRONT_POINTS / 5, 0, 1).map(at)).map(osyValues)),
});

const tnkDisc = (x: Point) => 2 * (squared(x[0] - 0.5) + squared(x[1] - 0.5)) - 1;
const tnkRipple = (angle: number) => 1 + 0.1 * Math.cos(16 * angle);

const tnk = (): Formulas => ({
  space: [
    [0, Math.PI],
    [0, Math.PI],
  ],
  evaluate: (x) => [x[0], x[1]],
  violations: (x) => [tnkRipple(Math.atan2(x[0], x[1])) - sumOfSquares(x), tnkDisc(x)].map(excess),
  front: () =>
    frontOfCurve(FRONT_POINTS, (t) => {
      const point = [sine(t), cosine(t)].map((v) => v * Math.sqrt(tnkRipple((t * Math.PI) / 2)));
      return tnkDisc(point) <= 0 ? point : [Math.PI, Math.PI];
    }),
});

/** DTLZ2 in three objectives, with its two angles raised to the power `bias`. */
function onSphere(x: Point, bias: number): number[] {
  let g = 0;
  for (let j = 2; j < x.length; j++) g += squared(x[j] - 0.5);
  return productShape([x[0] ** bias, x[1] ** bias], 3, 1 + g, cosine, sine);
}

/** At most 0 within 0.4 of a corner or the middle of the spherical front. */
function outsideCaps(f: number[]): number {
  const toCorner = sumOfSquares(f) + 1 - 2 * Math.max(...f);
  return Math.min(toCorner, sumOfSquares(f.map((v) => v - Math.sqrt(1 / 3)))) - 0.16;
}

const c2Dtlz2 = (): Formulas => ({
  space: unitBox(12),
  evaluate: (x) => onSphere(x, 1),
  violations: (x) => [excess(outsideCaps(onSphere(x, 1)))],
  front: () => sphere(3).filter((f) => outsideCaps(f) <= 0),
});

/** Each is at least 1 at a feasible point. */
const shells = (f: number[]) => f.map((v) => sumOfSquares(f) - 0.75 * v * v);

const c3Dtlz4 = (): Formulas => ({
  space: unitBox(7),
  evaluate: (x) => onSphere(x, 100),
  violations: (x) => shells(onSphere(x, 100)).map((shell) => excess(1 - shell)),
  front: () => sphere(3).map((f) => f.map((v) => v / Math.sqrt(Math.min(...shells(f))))),
});

const PROBLEMS: readonly [string, string, number, () => Formulas][] = [
  ['osy', 'front in five parts, each on other constraints', 2, osy],
  ['tnk', 'front in pieces, on a rippled constraint', 2, tnk],
  ['c2-dtlz2', 'only four caps of the front are feasible', 3, c2Dtlz2],
  ['c3-dtlz4', 'the constraints are the front', 3, c3Dtlz4],
];

export const CONSTRAINED = PROBLEMS.map(([name, summary, objectives, formulas]) =>
  entryOf({
    name,
    suite: 'constrained',
    summary,
    objectives,
    variables: () => formulas().space.length,
    scales: [],
    formulas,
  }),
);
