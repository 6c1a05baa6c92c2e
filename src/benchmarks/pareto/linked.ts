/**
 * Problems whose variables cannot be tuned one at a time. The `uf` problems are from the CEC'2009
 * competition: each variable's best value is a curve in the first. `ellipsoids` is ours.
 */
import {
  cosine,
  entryOf,
  evenly,
  FRONT_POINTS,
  type Point,
  productShape,
  simplex,
  sine,
  sphere,
  unitBox,
} from './definition.js';
import { offCentre, rotation } from './moved.js';

const { sin, cos, sqrt, PI } = Math;

interface Curved {
  readonly summary: string;
  readonly objectives: number;
  /** Every variable after the first M − 1 lies within ± this. */
  readonly reach: number;
  /** The best value of variable j of n, counted from 1. */
  best(x: Point, j: number, n: number): number;
  cost(error: number): number;
  onFront(x: Point): number[];
}

const UF1: Curved = {
  summary: 'best points on a helix',
  objectives: 2,
  reach: 1,
  best: (x, j, n) => sin(6 * PI * x[0] + (j * PI) / n),
  cost: (error) => error * error,
  onFront: (x) => [x[0], 1 - sqrt(x[0])],
};

const CURVED: Record<string, Curved> = {
  uf1: UF1,
  uf2: {
    ...UF1,
    summary: 'best points on a widening spiral',
    best: (x, j, n) =>
      (0.3 * x[0] * x[0] * cos(24 * PI * x[0] + (4 * j * PI) / n) + 0.6 * x[0]) *
      (j % 2 === 1 ? cos : sin)(6 * PI * x[0] + (j * PI) / n),
  },
  uf4: {
    ...UF1,
    summary: 'best points on a helix, deceptive',
    reach: 2,
    cost: (error) => Math.abs(error) / (1 + Math.exp(2 * Math.abs(error))),
    onFront: (x) => [x[0], 1 - x[0] * x[0]],
  },
  uf7: {
    ...UF1,
    summary: 'best points on a helix, unevenly dense',
    onFront: (x) => [x[0] ** 0.2, 1 - x[0] ** 0.2],
  },
  uf8: {
    ...UF1,
    summary: 'best points on a curved surface',
    objectives: 3,
    reach: 2,
    best: (x, j, n) => 2 * x[1] * sin(2 * PI * x[0] + (j * PI) / n),
    onFront: (x) => productShape(x, 3, 1, cosine, sine),
  },
};

/** Each objective pays twice the mean cost of every M-th variable. */
function evaluateCurved({ objectives, best, cost, onFront }: Curved, x: Point): number[] {
  const values = onFront(x);
  for (let first = objectives; first < 2 * objectives && first <= x.length; first++) {
    let [sum, terms] = [0, 0];
    for (let j = first; j <= x.length; j += objectives, terms++) {
      sum += cost(x[j - 1] - best(x, j, x.length));
    }
    values[(first - 1) % objectives] += (2 * sum) / terms;
  }
  return values;
}

function frontOfCurved(name: string, { objectives, onFront }: Curved): number[][] {
  if (objectives === 3) return sphere(3);
  return evenly(FRONT_POINTS, 0, 1).map((f) => onFront([name === 'uf7' ? f ** 5 : f]));
}

/** The ellipsoids' longest axis is this many times their shortest. */
const STRETCH = 30;
/** How far each centre lies from their common origin, along an axis of its own. */
const APART = 0.15;

/** f_m is the distance to centre m, in rotated and stretched coordinates. */
function ellipsoids(variables: number, objectives: number) {
  const rotate = rotation(variables);
  const moved = new Float64Array(variables);
  const origin = moved.map((_, j) => offCentre(j));
  const weights = moved.map(
    (_, j) => STRETCH ** (Math.max(0, j + 1 - objectives) / (variables - objectives || 1)) / APART,
  );
  const distances = (z: Point) => {
    let rest = 0;
    for (let j = objectives; j < z.length; j++) rest += z[j] * z[j];
    return Array.from({ length: objectives }, (_, m) => {
      let squares = rest;
      for (let j = 0; j < objectives; j++) squares += (z[j] - Number(j === m)) ** 2;
      return sqrt(squares);
    });
  };
  return {
    space: unitBox(variables),
    evaluate(x: Point) {
      for (let j = 0; j < variables; j++) moved[j] = x[j] - origin[j];
      const z = rotate(moved);
      for (let j = 0; j < variables; j++) z[j] *= weights[j];
      return distances(z);
    },
    front: () => simplex(objectives).map(distances),
  };
}

export const LINKED = [
  ...Object.entries(CURVED).map(([name, problem]) =>
    entryOf({
      name,
      suite: 'linked',
      summary: problem.summary,
      objectives: problem.objectives,
      variables: () => 30,
      scales: ['variables'],
      formulas: ({ variables, objectives }) => ({
        space: Array.from({ length: variables }, (_, j) =>
          j < objectives - 1 ? [0, 1] : [-problem.reach, problem.reach],
        ),
        evaluate: (x) => evaluateCurved(problem, x),
        front: () => frontOfCurved(name, problem),
      }),
    }),
  ),
  entryOf({
    name: 'ellipsoids',
    suite: 'linked',
    summary: 'distances to several centres, rotated and stretched',
    objectives: 2,
    variables: (objectives) => objectives + 8,
    scales: ['variables', 'objectives'],
    formulas: ({ variables, objectives }) => ellipsoids(variables, objectives),
  }),
];
