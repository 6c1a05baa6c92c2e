/**
 * Design problems from the RE suite of Tanabe and Ishibuchi, Applied Soft Computing 89, 2020.
 * Their true fronts are unknown, so a long seeded search stands in for each.
 */
import { define } from '../../run/definition.js';
import { Run } from '../../run/run.js';
import { objectiveOf, type ParetoProblem } from '../problem.js';
import { entryOf, excess, FRONT_POINTS } from './definition.js';

type Formula = (a: number, b: number, c: number, d: number) => number[];

interface Design {
  readonly summary: string;
  readonly objectives: number;
  readonly space: [number, number][];
  readonly values: Formula;
  /** Each is at most 0 at a feasible point. */
  readonly constraints?: Formula;
}

const { SQRT2, sqrt } = Math;

const DESIGNS: Record<string, Design> = {
  re21: {
    summary: 'four-bar truss',
    objectives: 2,
    space: [
      [1, 3],
      [SQRT2, 3],
      [SQRT2, 3],
      [1, 3],
    ],
    values: (a, b, c, d) => [
      200 * (2 * a + SQRT2 * b + sqrt(c) + d),
      0.01 * (2 / a + (2 * SQRT2) / b - (2 * SQRT2) / c + 2 / d),
    ],
  },
  re24: {
    summary: 'hatch cover',
    objectives: 2,
    space: [
      [0.5, 4],
      [0.5, 50],
    ],
    values(a, b) {
      const stress = 4500 / (a * b);
      const loads = [
        stress / 700,
        4 / b,
        562_000 / (1_050_000 * a * b * b),
        stress / (7000 * a * a),
      ];
      return [a + 120 * b, loads.reduce((sum, load) => sum + excess(load - 1), 0)];
    },
  },
  re37: {
    summary: 'rocket injector',
    objectives: 3,
    space: [
      [0, 1],
      [0, 1],
      [0, 1],
      [0, 1],
    ],
    values: (a, b, c, d) => [
      0.692 +
        a * (0.477 - 0.167 * a - 0.0129 * b - 0.0634 * c - 0.0521 * d) +
        b * (-0.687 + 0.0796 * b - 0.0257 * c + 0.00156 * d) +
        c * (-0.08 + 0.0877 * c + 0.00198 * d) +
        d * (-0.065 + 0.0184 * d),
      0.153 +
        a * (-0.322 + 0.175 * a + 0.0185 * b - 0.251 * c + 0.0134 * d) +
        b * (0.396 - 0.0701 * b + 0.179 * c + 0.0296 * d) +
        c * (0.424 + 0.015 * c + 0.0752 * d) +
        d * (0.0226 + 0.0192 * d),
      0.37 +
        a * (-0.205 - 0.135 * a + 0.0141 * b + 0.208 * c + 0.353 * d) +
        b * (0.0307 + 0.0998 * b - 0.0301 * c) +
        c * (0.108 - 0.226 * c - 0.0497 * d) +
        d * (1.019 - 0.423 * d) +
        a * (0.202 * a * b - 0.281 * a * c - 0.342 * b * b - 0.184 * d * d) +
        b * c * (-0.245 * b + 0.281 * c - 0.281 * a),
    ],
  },
  cre22: {
    summary: 'welded beam, constrained',
    objectives: 2,
    space: [
      [0.125, 5],
      [0.1, 10],
      [0.1, 10],
      [0.125, 5],
    ],
    values: (a, b, c, d) => [
      1.10471 * a * a * b + 0.04811 * c * d * (14 + b),
      2.1952 / (d * c * c * c),
    ],
    constraints(a, b, c, d) {
      const reach = ((a + c) * (a + c)) / 4;
      const radius = sqrt((b * b) / 4 + reach);
      const direct = 6000 / (SQRT2 * a * b);
      const torsion = (6000 * (14 + b / 2) * radius) / (2 * SQRT2 * a * b * ((b * b) / 12 + reach));
      const shear = sqrt(direct * direct + (direct * torsion * b) / radius + torsion * torsion);
      const buckling = ((4.013 * 3e7 * c * d * d * d) / (6 * 196)) * (1 - (c / 28) * sqrt(0.625));
      return [shear - 13_600, 504_000 / (d * c * c) - 30_000, a - d, 6000 - buckling];
    },
  },
  cre23: {
    summary: 'disc brake, constrained',
    objectives: 2,
    space: [
      [55, 80],
      [75, 110],
      [1000, 3000],
      [11, 20],
    ],
    values: (a, b, c, d) => [
      4.9e-5 * (b * b - a * a) * (d - 1),
      (9.82e6 * (b * b - a * a)) / (c * d * (b * b * b - a * a * a)),
    ],
    constraints(a, b, c, d) {
      const squares = b * b - a * a;
      const cubes = b * b * b - a * a * a;
      return [
        20 - (b - a),
        c / (3.14 * squares) - 0.4,
        (2.22e-3 * c * cubes) / (squares * squares) - 1,
        900 - (2.66e-2 * c * d * cubes) / squares,
      ];
    },
  },
};

function searchedFront(problem: ParetoProblem): number[][] {
  const { space, objectives } = problem;
  const algorithm = { name: 'nsga2', populationSize: 400 };
  const run = new Run(
    define(
      { space, objectives, algorithm, budget: 300_000, seed: 1, frontSize: FRONT_POINTS },
      'min',
    ),
  );
  const evaluate = objectiveOf(problem);
  const x = new Float64Array(run.space.size);
  while (!run.stopReason) {
    const [ticket] = run.take(1);
    run.record(ticket, evaluate(run.numbersOf(ticket, x)));
  }
  return run.frontValues();
}

export const ENGINEERING = Object.entries(DESIGNS).map(
  ([name, { summary, objectives, space, values, constraints }]) =>
    entryOf({
      name,
      suite: 'engineering',
      summary,
      objectives,
      variables: () => space.length,
      scales: [],
      formulas: () => ({
        space: structuredClone(space),
        evaluate: (x) => values(x[0], x[1], x[2], x[3]),
        violations: constraints && ((x) => constraints(x[0], x[1], x[2], x[3]).map(excess)),
        front: searchedFront,
      }),
    }),
);
