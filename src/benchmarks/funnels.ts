// The five functions on which surrogate methods are usually compared. Four have their minimum at
// the centre of the box, so each also comes shifted, and shifted and rotated.
import { wholeNumber } from '../core/checks.js';
import { LIMITS } from '../core/limits.js';
import { dot } from '../parts/surrogates/descent.js';
import { box } from '../space/variables.js';
import { type Base, compileBlocks } from './blocks.js';
import { orthonormalTo } from './orthonormal.js';
import { checkLength, type ProblemEntry, type SingleProblem } from './problem.js';

interface Funnel {
  readonly name: string;
  readonly bound: number;
  /** Every coordinate of the plain function's minimum. */
  readonly home: number;
  formula(size: number): (z: Float64Array) => number;
}

const USUAL_VARIABLES = 10;
/** Making the rotation takes cubic time. */
const MOST_ROTATED = 1000;

const compiled = (base: Base) => (size: number) =>
  compileBlocks(base, size, [{ base, weight: 1, shift: new Float64Array(size), transforms: [] }]);

function ellipsoid(z: Float64Array): number {
  return z.reduce((sum, value, j) => sum + (j + 1) * value * value, 0);
}

function griewank(z: Float64Array): number {
  return (
    1 -
    z.reduce((product, value, j) => product * Math.cos(value / Math.sqrt(j + 1)), 1) +
    dot(z, z) / 4000
  );
}

const FUNCTIONS: readonly Funnel[] = [
  { name: 'ellipsoid', bound: 5.12, home: 0, formula: () => ellipsoid },
  { name: 'rosenbrock', bound: 2.048, home: 1, formula: compiled('rosenbrock') },
  { name: 'ackley', bound: 32.768, home: 0, formula: compiled('ackley') },
  { name: 'griewank', bound: 600, home: 0, formula: () => griewank },
  { name: 'rastrigin', bound: 5.12, home: 0, formula: compiled('rastrigin') },
];

/** Multiples of the golden ratio, spread over the inner four fifths of the range. */
function shiftOf(size: number, bound: number): Float64Array {
  const golden = (Math.sqrt(5) - 1) / 2;
  return Float64Array.from(
    { length: size },
    (_, j) => 0.8 * bound * (2 * (((j + 1) * golden) % 1) - 1),
  );
}

/** The rows of sin(i·j·(i + 2j) + i), made orthonormal from the first on. */
export function rotationOf(size: number): Float64Array[] {
  const rows: Float64Array[] = [];
  for (let i = 1; i <= size; i++) {
    const row = Float64Array.from({ length: size }, (_, k) =>
      Math.sin(i * (k + 1) * (i + 2 * (k + 1)) + i),
    );
    // A second pass removes what rounding left.
    rows.push(orthonormalTo([...rows, ...rows], row));
  }
  return rows;
}

function problemOf(
  name: string,
  variant: string,
  { bound, home, formula }: Funnel,
  size: number,
): SingleProblem {
  const solution = variant === 'plain' ? new Float64Array(size).fill(home) : shiftOf(size, bound);
  const rotation = variant === 'shifted-rotated' ? rotationOf(size) : undefined;
  const measure = formula(size);
  const [offset, z] = [new Float64Array(size), new Float64Array(size)];
  return {
    name,
    space: box(size, -bound, bound),
    objectives: 1,
    evaluate(x) {
      checkLength(name, x, size);
      for (let j = 0; j < size; j++) offset[j] = x[j] - solution[j];
      for (let j = 0; j < size; j++)
        z[j] = home + (rotation ? dot(rotation[j], offset) : offset[j]);
      return measure(z);
    },
    optimum: 0,
    solution: solution.slice(),
    instance: `${size} variables`,
  };
}

export const FUNNELS: readonly ProblemEntry[] = ['plain', 'shifted', 'shifted-rotated'].flatMap(
  (suite) =>
    FUNCTIONS.map((funnel): ProblemEntry => {
      const name = `${suite}/${funnel.name}`;
      const most = suite === 'shifted-rotated' ? MOST_ROTATED : LIMITS.variables;
      return {
        name,
        suite,
        summary: `The ${funnel.name} function, ${suite}`,
        variables: USUAL_VARIABLES,
        objectives: 1,
        options: ['variables'],
        load: ({ variables = USUAL_VARIABLES }) =>
          problemOf(name, suite, funnel, wholeNumber('variables', variables, 2, most)),
      };
    }),
);
