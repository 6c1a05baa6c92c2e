/**
 * ZDT1 to 4 and 6. Zitzler, Deb and Thiele, Evolutionary Computation 8(2), 2000.
 * Their optimum lies on a bound or in the centre. The shifted and rotated forms are ours.
 */
import { entryOf, evenly, FRONT_POINTS, frontOfCurve, type Point } from './definition.js';
import { offCentre, rotation } from './moved.js';

interface Zdt {
  readonly summary: string;
  readonly variables: number;
  /** Of every variable but the first. */
  readonly range: [number, number];
  first(x: number): number;
  g(z: Point): number;
  h(ratio: number, first: number): number;
  /** Where the front begins; undefined if it is in pieces. */
  readonly from: number | undefined;
}

function meanOfRest(z: Point): number {
  let sum = 0;
  for (let j = 1; j < z.length; j++) sum += z[j];
  return sum / (z.length - 1);
}

function ripples(z: Point): number {
  let sum = 1;
  for (let j = 1; j < z.length; j++) sum += 10 + z[j] * z[j] - 10 * Math.cos(4 * Math.PI * z[j]);
  return sum;
}

const ZDT1: Zdt = {
  summary: 'convex front',
  variables: 30,
  range: [0, 1],
  first: (x) => x,
  g: (z) => 1 + 9 * meanOfRest(z),
  h: (ratio) => 1 - Math.sqrt(ratio),
  from: 0,
};
const ZDT2: Zdt = { ...ZDT1, summary: 'concave front', h: (ratio) => 1 - ratio * ratio };

const PROBLEMS: Record<string, Zdt> = {
  zdt1: ZDT1,
  zdt2: ZDT2,
  zdt3: {
    ...ZDT1,
    summary: 'front in five pieces',
    h: (ratio, first) => 1 - Math.sqrt(ratio) - ratio * Math.sin(10 * Math.PI * first),
    from: undefined,
  },
  zdt4: { ...ZDT1, summary: 'many local fronts', variables: 10, range: [-5, 5], g: ripples },
  zdt6: {
    ...ZDT2,
    summary: 'unevenly dense front',
    variables: 10,
    first: (x) => 1 - Math.exp(-4 * x) * Math.sin(6 * Math.PI * x) ** 6,
    g: (z) => 1 + 9 * meanOfRest(z) ** 0.25,
    from: 0.2807753191,
  },
};

/** z = |x − o| in every variable but the first, after `turn`. */
function shifter(
  [lower, upper]: [number, number],
  variables: number,
  turn: (offsets: Float64Array) => Point = (offsets) => offsets,
): (x: Point) => Point {
  const z = new Float64Array(variables);
  const offsets = new Float64Array(variables - 1);
  const optimum = z.map((_, j) => lower + offCentre(j) * (upper - lower));
  return (x) => {
    for (let j = 1; j < variables; j++) offsets[j - 1] = x[j] - optimum[j];
    const turned = turn(offsets);
    for (let j = 1; j < variables; j++) z[j] = Math.abs(turned[j - 1]);
    return z;
  };
}

const FORMS: readonly { suffix: string; note: string; mover?: typeof shifter }[] = [
  { suffix: '', note: '' },
  { suffix: '-shifted', note: ', optimum off the bounds and the centre', mover: shifter },
  {
    suffix: '-rotated',
    note: ', shifted and rotated',
    mover: (range, variables) => shifter(range, variables, rotation(variables - 1)),
  },
];

export const ZDT = FORMS.flatMap(({ suffix, note, mover }) =>
  Object.entries(PROBLEMS).map(([name, { summary, range, first, g, h, from, ...zdt }]) =>
    entryOf({
      name: name + suffix,
      suite: `zdt${suffix}`,
      summary: summary + note,
      objectives: 2,
      variables: () => zdt.variables,
      scales: ['variables'],
      formulas({ variables }) {
        const shift = mover?.(range, variables);
        const onFront = (f1: number) => [f1, h(f1, f1)];
        return {
          space: Array.from({ length: variables }, (_, j) => (j === 0 ? [0, 1] : [...range])),
          evaluate(x) {
            const f1 = first(x[0]);
            const distance = g(shift ? shift(x) : x);
            return [f1, distance * h(f1 / distance, f1)];
          },
          front: () =>
            from === undefined
              ? frontOfCurve(FRONT_POINTS, onFront)
              : evenly(FRONT_POINTS, from, 1).map(onFront),
        };
      },
    }),
  ),
);
