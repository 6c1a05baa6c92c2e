/** DTLZ1 to 7, for any number of objectives. Deb, Thiele, Laumanns and Zitzler, 2005. */
import {
  cosine,
  entryOf,
  evenly,
  FRONT_POINTS,
  frontOfCurve,
  grid,
  type Point,
  productShape,
  rest,
  same,
  simplex,
  sine,
  sphere,
  unitBox,
} from './definition.js';

interface Dtlz {
  readonly summary: string;
  /** How many variables, after the first M − 1, set the distance from the front: k. */
  readonly distance: number;
  evaluate(x: Point, objectives: number): number[];
  front(objectives: number): number[][];
}

function sumOverDistance(x: Point, objectives: number, term: (y: number) => number): number {
  let sum = 0;
  for (let j = objectives - 1; j < x.length; j++) sum += term(x[j]);
  return sum;
}

const bowl = (y: number) => (y - 0.5) * (y - 0.5);
const rippled = (y: number) => 100 * (1 + bowl(y) - Math.cos(20 * Math.PI * (y - 0.5)));
const onSphere = (p: Point, objectives: number, g: number) =>
  productShape(p, objectives, 1 + g, cosine, sine);
const position = (x: Point, objectives: number, change: (p: number, i: number) => number) =>
  Array.from({ length: objectives - 1 }, (_, i) => change(x[i], i));

/** Every angle but the first closes in on 45° as g falls. */
function onCurve(x: Point, objectives: number, g: number): number[] {
  return onSphere(
    position(x, objectives, (p, i) => (i === 0 ? p : (1 + 2 * g * p) / (2 + 2 * g))),
    objectives,
    g,
  );
}

const curve = (objectives: number) =>
  evenly(FRONT_POINTS, 0, 1).map((p) => onCurve(new Array(objectives).fill(p), objectives, 0));

const wave = (f: number) => f * (1 + Math.sin(3 * Math.PI * f));

function inPieces(first: number[], g: number): number[] {
  return [...first, (1 + g) * (first.length + 1) - first.reduce((sum, f) => sum + wave(f), 0)];
}

const PROBLEMS: readonly Dtlz[] = [
  {
    summary: 'flat front, many local ones',
    distance: 5,
    evaluate: (x, m) => productShape(x, m, 0.5 * (1 + sumOverDistance(x, m, rippled)), same, rest),
    front: (m) => simplex(m).map((point) => point.map((value) => value / 2)),
  },
  {
    summary: 'spherical front',
    distance: 10,
    evaluate: (x, m) => onSphere(x, m, sumOverDistance(x, m, bowl)),
    front: sphere,
  },
  {
    summary: 'spherical front, many local ones',
    distance: 10,
    evaluate: (x, m) => onSphere(x, m, sumOverDistance(x, m, rippled)),
    front: sphere,
  },
  {
    summary: 'spherical front, unevenly dense',
    distance: 10,
    evaluate: (x, m) =>
      onSphere(
        position(x, m, (p) => p ** 100),
        m,
        sumOverDistance(x, m, bowl),
      ),
    front: sphere,
  },
  {
    summary: 'front that is a curve',
    distance: 10,
    evaluate: (x, m) => onCurve(x, m, sumOverDistance(x, m, bowl)),
    front: curve,
  },
  {
    summary: 'front that is a curve, hard to reach',
    distance: 10,
    evaluate: (x, m) =>
      onCurve(
        x,
        m,
        sumOverDistance(x, m, (y) => y ** 0.1),
      ),
    front: curve,
  },
  {
    summary: 'front in pieces',
    distance: 20,
    evaluate: (x, m) =>
      inPieces(position(x, m, same), 1 + (9 * sumOverDistance(x, m, same)) / (x.length - m + 1)),
    front: (m) =>
      grid(m - 1, (count) => frontOfCurve(count, (f) => [f, -wave(f)]).map(([f]) => f)).map(
        (first) => inPieces(first, 1),
      ),
  },
];

export const DTLZ = PROBLEMS.map(({ summary, distance, evaluate, front }, index) =>
  entryOf({
    name: `dtlz${index + 1}`,
    suite: 'dtlz',
    summary,
    objectives: 3,
    variables: (objectives) => objectives - 1 + distance,
    scales: ['variables', 'objectives'],
    formulas: ({ variables, objectives }) => ({
      space: unitBox(variables),
      evaluate: (x) => evaluate(x, objectives),
      front: () => front(objectives),
    }),
  }),
);
