// Four classic design problems with integers, constraints or both, and known optima.
import { int, real } from '../space/variables.js';
import type { DesignProblem, ProblemEntry } from './problem.js';

type Values = Readonly<Record<string, number>>;

interface Design {
  readonly name: string;
  readonly summary: string;
  readonly space: DesignProblem['space'];
  readonly optimum: number;
  /** In the order of `space`. */
  readonly solution: readonly number[];
  /** The cost, and then metrics that must not be above 0. */
  metrics(x: Values): Values;
}

const pressureVessel: Design = {
  name: 'pressure-vessel',
  summary: 'A cylinder with round heads, from plates in sixteenths of an inch',
  space: {
    shell: real(0.0625, 6.1875, { step: 0.0625 }),
    head: real(0.0625, 6.1875, { step: 0.0625 }),
    radius: real(10, 200),
    length: real(10, 200),
  },
  optimum: 6059.714335048436,
  solution: [0.8125, 0.4375, 42.0984455958549, 176.6365958424395],
  metrics: ({ shell, head, radius, length }) => ({
    cost:
      0.6224 * shell * radius * length +
      1.7781 * head * radius * radius +
      shell * shell * (3.1661 * length + 19.84 * radius),
    shellStress: (0.0193 * radius) / shell - 1,
    headStress: (0.00954 * radius) / head - 1,
    volume: 1 - (Math.PI * radius * radius * (length + (4 / 3) * radius)) / 1_296_000,
  }),
};

/** The welded beam's load in pounds, its overhang in inches, and its steel's moduli in psi. */
const [LOAD, OVERHANG, YOUNG, RIGIDITY] = [6000, 14, 30e6, 12e6];

const weldedBeam: Design = {
  name: 'welded-beam',
  summary: 'A cantilever and its weld',
  space: { weld: real(0.1, 2), seam: real(0.1, 10), height: real(0.1, 10), width: real(0.1, 2) },
  optimum: 1.724852308597,
  solution: [0.205729639786, 3.470488665628, 9.036623910358, 0.205729639786],
  metrics({ weld, seam, height, width }) {
    const middle = ((weld + height) * (weld + height)) / 4;
    const arm = Math.sqrt((seam * seam) / 4 + middle);
    const direct = LOAD / (Math.SQRT2 * weld * seam);
    const twisting = (direct * (OVERHANG + seam / 2) * arm) / (2 * ((seam * seam) / 12 + middle));
    const shear = Math.sqrt(
      direct * direct + (direct * twisting * seam) / arm + twisting * twisting,
    );
    const section = width * height * height;
    const critical =
      ((4.013 * YOUNG * height * width * width * width) / (6 * OVERHANG * OVERHANG)) *
      (1 - (height / (2 * OVERHANG)) * Math.sqrt(YOUNG / (4 * RIGIDITY)));
    return {
      cost: 1.10471 * weld * weld * seam + 0.04811 * height * width * (OVERHANG + seam),
      shear: shear / 13_600 - 1,
      bending: (6 * LOAD * OVERHANG) / section / 30_000 - 1,
      deflection:
        (4 * LOAD * OVERHANG * OVERHANG * OVERHANG) / (YOUNG * section * height) / 0.25 - 1,
      buckling: 1 - critical / LOAD,
      overlap: weld - width,
      thinness: 0.125 - weld,
    };
  },
};

const cube = (x: number) => x * x * x;

const speedReducer: Design = {
  name: 'speed-reducer',
  summary: "Golinski's gearbox",
  space: {
    face: real(2.6, 3.6),
    module: real(0.7, 0.8),
    teeth: int(17, 28),
    span1: real(7.3, 8.3),
    span2: real(7.3, 8.3),
    shaft1: real(2.9, 3.9),
    shaft2: real(5, 5.5),
  },
  optimum: 2994.47106614682,
  solution: [3.5, 0.7, 17, 7.3, 7.715319911478, 3.350214666096, 5.28665446498],
  metrics({ face, module, teeth, span1, span2, shaft1, shaft2 }) {
    const pitch = module * teeth;
    const stress = (span: number, torque: number) =>
      Math.sqrt(((745 * span) / pitch) * ((745 * span) / pitch) + torque);
    const [area1, area2] = [shaft1 * shaft1, shaft2 * shaft2];
    return {
      cost:
        0.7854 * face * module * module * (3.3333 * teeth * teeth + 14.9334 * teeth - 43.0934) -
        1.508 * face * (area1 + area2) +
        7.4777 * (cube(shaft1) + cube(shaft2)) +
        0.7854 * (span1 * area1 + span2 * area2),
      bending: 27 / (face * module * pitch) - 1,
      contact: 397.5 / (face * pitch * pitch) - 1,
      sag1: (1.93 * cube(span1)) / (pitch * area1 * area1) - 1,
      sag2: (1.93 * cube(span2)) / (pitch * area2 * area2) - 1,
      stress1: stress(span1, 16.9e6) / (110 * cube(shaft1)) - 1,
      stress2: stress(span2, 157.5e6) / (85 * cube(shaft2)) - 1,
      size: pitch / 40 - 1,
      narrow: (5 * module) / face - 1,
      wide: face / (12 * module) - 1,
      room1: (1.5 * shaft1 + 1.9) / span1 - 1,
      room2: (1.1 * shaft2 + 1.9) / span2 - 1,
    };
  },
};

const gearTrain: Design = {
  name: 'gear-train',
  summary: 'Four gears whose ratio should be 1/6.931',
  space: { driver1: int(12, 60), driver2: int(12, 60), driven1: int(12, 60), driven2: int(12, 60) },
  optimum: 2.7008571488865134e-12,
  solution: [16, 19, 43, 49],
  metrics({ driver1, driver2, driven1, driven2 }) {
    const error = 1 / 6.931 - (driver1 * driver2) / (driven1 * driven2);
    return { cost: error * error };
  },
};

function problemOf(name: string, { space, optimum, metrics, ...design }: Design): DesignProblem {
  const solution = Object.fromEntries(
    Object.keys(space).map((key, j) => [key, design.solution[j]]),
  );
  const limited = Object.keys(metrics(solution)).slice(1);
  return {
    name,
    space,
    objectives: { cost: 'min' },
    constraints: Object.fromEntries(limited.map((metric) => [metric, { max: 0 }])),
    evaluate: metrics,
    optimum,
    solution,
    instance: 'official',
  };
}

export const DESIGNS: readonly ProblemEntry[] = [
  pressureVessel,
  weldedBeam,
  speedReducer,
  gearTrain,
].map((design) => {
  const name = `design/${design.name}`;
  return {
    name,
    suite: 'design',
    summary: design.summary,
    variables: design.solution.length,
    objectives: 1,
    options: [],
    load: () => problemOf(name, design),
  };
});
