/**
 * The 24 noiseless functions of Black-Box Optimization Benchmarking (Hansen, Finck, Ros and Auger,
 * 2009). Their penalties for leaving [−5, 5] are left out, since that is the space.
 */
import { dot } from '../../parts/surrogates/descent.js';
import { dealt, drawRotation, drawSolution, normals, uniforms } from './draws.js';
import type { Measure, Step, Steps } from './steps.js';

/** The value above the optimum is `measure`, once `steps` have been applied to x. */
export interface Recipe {
  readonly solution: Float64Array;
  readonly steps: readonly Step[];
  readonly measure: Measure;
}

/** What an instance draws from. The rotations are the definitions' Q and R. */
export class Instance {
  readonly size: number;
  readonly solution: Float64Array;

  constructor(
    readonly make: Steps,
    readonly seed: number,
  ) {
    this.size = make.size;
    this.solution = drawSolution(this.size, seed);
  }

  q(): Step {
    return this.make.rotate(drawRotation(this.size, this.seed));
  }

  r(): Step {
    return this.make.rotate(drawRotation(this.size, this.seed + 1e6));
  }

  /** R Λ^α Q */
  distortion(alpha: number): Step[] {
    return [this.q(), this.make.condition(alpha), this.r()];
  }

  /** A function of x − solution. */
  shifted(steps: readonly Step[], measure: Measure, solution = this.solution): Recipe {
    return { solution, steps: [this.make.subtract(solution), ...steps], measure };
  }
}

type Maker = (instance: Instance, make: Steps) => Recipe;

const then = (measure: Measure, finish: (value: number) => number) => () => finish(measure());
const valleyScale = (size: number) => Math.max(1, Math.sqrt(size) / 8);

const buecheRastrigin: Maker = (it, make) =>
  it.shifted(
    [
      make.oscillate(),
      make.each((z, i) => (i % 2 === 0 && z > 0 ? 10 * z : z)),
      make.condition(10),
    ],
    make.base('rastrigin'),
    it.solution.map((x, i) => (i % 2 === 0 ? Math.abs(x) : x)),
  );

const slope: Maker = (it, make) => {
  const slopes = make.powers(10);
  const corner = it.solution.map((x) => 5 * Math.sign(x));
  const height = make.sum((z, i) => slopes[i] * Math.abs(z));
  return it.shifted([], height, corner);
};

const sector: Maker = (it, make) =>
  it.shifted(
    [...it.distortion(10), make.each((z, i) => (z * it.solution[i] > 0 ? 100 * z : z))],
    then(make.base('sphere'), (value) => make.oscillated(value) ** 0.9),
  );

const stepEllipsoid: Maker = (it, make) => {
  const first = make.measure((z) => Math.abs(z[0]));
  const round = make.each((z) => (Math.abs(z) > 0.5 ? Math.round(z) : Math.round(10 * z) / 10));
  const turn = it.r();
  const squares = make.squares(make.powers(100));
  return it.shifted([it.q(), make.condition(10)], () => {
    const tilt = 1e-4 * first();
    round();
    turn();
    return 0.1 * Math.max(tilt, squares());
  });
};

/** The steps of the two functions that turn Rosenbrock's valley about the origin. */
function turnedValley(it: Instance, make: Steps, measure: Measure): Recipe {
  const scale = valleyScale(it.size);
  const half = make.ramp(() => 0.5 / scale);
  return {
    solution: Float64Array.from(drawRotation(it.size, it.seed), (column) => dot(column, half)),
    steps: [it.q(), make.multiply(scale), make.add(0.5)],
    measure,
  };
}

const oneApart = (make: Steps, first: number, others: number) =>
  make.squares(make.ramp((t) => (t === 0 ? first : others)));

const sharpRidge: Maker = (it, make) => {
  const [along, across] = [oneApart(make, 1, 0), oneApart(make, 0, 1)];
  return it.shifted(it.distortion(10), () => along() + 100 * Math.sqrt(across()));
};

const differentPowers: Maker = (it, make) => {
  const powers = make.ramp((t) => 2 + 4 * t);
  const sum = make.sum((z, i) => Math.abs(z) ** powers[i]);
  return it.shifted([it.r()], then(sum, Math.sqrt));
};

const weierstrass: Maker = (it, make) => {
  const [ripples, triple] = [make.base('ripples'), make.multiply(3)];
  return it.shifted([it.r(), make.oscillate(), ...it.distortion(0.01)], () => {
    let sum = 0;
    for (let k = 0; k < 12; k++) {
      sum += ripples() / (1 << k);
      triple();
    }
    return 10 * (sum / it.size) ** 3;
  });
};

const schaffer =
  (alpha: number): Maker =>
  (it, make) => {
    const sum = make.sum((value, i, z) => {
      const root = Math.sqrt(Math.sqrt(value * value + z[i + 1] * z[i + 1]));
      return root * (1 + Math.sin(50 * root ** 0.4) ** 2);
    }, 1);
    return it.shifted(
      [it.r(), make.skew(0.5), it.q(), make.condition(alpha)],
      then(sum, (value) => (value / (it.size - 1)) ** 2),
    );
  };

const griewankRosenbrock: Maker = (it, make) => {
  const sum = make.sum((value, i, z) => {
    const valley = 100 * (value * value - z[i + 1]) ** 2 + (value - 1) ** 2;
    return valley / 4000 + 1 - Math.cos(valley);
  }, 1);
  const mean = then(sum, (value) => (10 * value) / (it.size - 1));
  return turnedValley(it, make, mean);
};

const schwefel: Maker = (it, make) => {
  const best = 4.2096874633;
  const signs = uniforms(it.size, it.seed).map((u) => Math.sign(u - 0.5));
  const waves = make.sum((z) => z * Math.sin(Math.sqrt(Math.abs(z))));
  const excess = make.sum((z) => Math.max(Math.abs(z) - 500, 0) ** 2);
  return it.shifted(
    [
      make.multiply(signs.map((sign) => 2 * sign)),
      make.each((value, i, z) => (i > 0 ? value + 0.25 * z[i - 1] : value)),
      make.condition(10),
      make.add(best),
      make.multiply(100),
    ],
    () => 0.01 * (418.9828872724339 - waves() / it.size + excess()),
    signs.map((sign) => (sign * best) / 2),
  );
};

const gallagher =
  (peaks: number, reach: number, topCondition: number): Maker =>
  (it, make) => {
    const { size, seed } = it;
    const columns = drawRotation(size, seed);
    const places = uniforms(size * peaks, seed).map(
      (u, at) => reach * (10 * u - 5) * (at < size ? 0.8 : 1),
    );
    const conditions = [topCondition, ...dealt(make.powers(1000, peaks - 1), seed)];
    const heights = [10, ...make.ramp((t) => 1.1 + 8 * t, peaks - 1)];
    const depths = heights.map((height) => Math.log(10 / height));
    const distances = conditions.map((condition, peak) => {
      const weights = make.powers(condition).map((power) => power / Math.sqrt(condition));
      const centre = make
        .ramp(() => 0)
        .map((_, i) =>
          columns.reduce((sum, column, j) => sum + column[i] * places[peak * size + j], 0),
        );
      return make.squares(dealt(weights, seed + 1000 * peak), centre);
    });
    const measure = () => {
      let least = Number.POSITIVE_INFINITY;
      for (let peak = 0; peak < peaks; peak++) {
        least = Math.min(least, depths[peak] + distances[peak]() / (2 * size));
      }
      return make.oscillated(-10 * Math.expm1(-least)) ** 2;
    };
    return { solution: places.slice(0, size), steps: [make.rotate(columns)], measure };
  };

const katsuura: Maker = (it, make) => {
  const logarithm = make.sum((z, i) => {
    let teeth = 0;
    for (let scale = 2; scale <= 2 ** 32; scale *= 2) {
      teeth += Math.abs(scale * z - Math.floor(scale * z + 0.5)) / scale;
    }
    return Math.log1p((i + 1) * teeth);
  });
  const finish = (value: number) => (10 / it.size ** 2) * Math.expm1((10 * value) / it.size ** 1.2);
  return it.shifted(it.distortion(100), then(logarithm, finish));
};

const lunacek: Maker = (it, make) => {
  const signs = normals(it.size, it.seed).map(Math.sign);
  const flatness = 1 - 0.5 / (Math.sqrt(it.size + 20) - 4.1);
  const apart = -Math.sqrt(5.25 / flatness) - 2.5;
  const near = make.base('sphere');
  const far = make.squares(
    make.ramp(() => flatness),
    make.ramp(() => apart),
  );
  const [distortion, ripples] = [it.distortion(100), make.base('ripples')];
  const measure = () => {
    const funnels = Math.min(near(), it.size + far());
    for (const step of distortion) step();
    return funnels + 10 * ripples();
  };
  const mirror = make.multiply(signs.map((sign) => 2 * sign));
  return it.shifted(
    [mirror],
    measure,
    signs.map((sign) => 1.25 * sign),
  );
};

const ellipsoid = (make: Steps) => make.squares(make.powers(1e6));

/** Each function's summary and maker. */
export const FUNCTIONS: readonly (readonly [string, Maker])[] = [
  ['sphere', (it, make) => it.shifted([], make.base('sphere'))],
  ['separable ellipsoid', (it, make) => it.shifted([make.oscillate()], ellipsoid(make))],
  [
    'separable rastrigin',
    (it, make) =>
      it.shifted([make.oscillate(), make.skew(0.2), make.condition(10)], make.base('rastrigin')),
  ],
  ['bueche-rastrigin', buecheRastrigin],
  ['linear slope', slope],
  ['attractive sector', sector],
  ['step ellipsoid', stepEllipsoid],
  [
    'rosenbrock',
    (it, make) =>
      it.shifted(
        [make.multiply(valleyScale(it.size)), make.add(1)],
        make.base('rosenbrock'),
        it.solution.map((x) => 0.75 * x),
      ),
  ],
  ['rotated rosenbrock', (it, make) => turnedValley(it, make, make.base('rosenbrock'))],
  ['rotated ellipsoid', (it, make) => it.shifted([it.r(), make.oscillate()], ellipsoid(make))],
  ['discus', (it, make) => it.shifted([it.r(), make.oscillate()], oneApart(make, 1e6, 1))],
  [
    'bent cigar',
    (it, make) =>
      it.shifted(
        [it.r(), make.skew(0.5), it.r()],
        oneApart(make, 1, 1e6),
        drawSolution(it.size, it.seed + 1e6),
      ),
  ],
  ['sharp ridge', sharpRidge],
  ['different powers', differentPowers],
  [
    'rotated rastrigin',
    (it, make) =>
      it.shifted(
        [it.r(), make.oscillate(), make.skew(0.2), ...it.distortion(10)],
        make.base('rastrigin'),
      ),
  ],
  ['weierstrass', weierstrass],
  ['schaffer f7', schaffer(10)],
  ['ill-conditioned schaffer f7', schaffer(1000)],
  ['griewank-rosenbrock', griewankRosenbrock],
  ['schwefel', schwefel],
  ['gallagher, 101 peaks', gallagher(101, 1, Math.sqrt(1000))],
  ['gallagher, 21 peaks', gallagher(21, 0.98, 1000)],
  ['katsuura', katsuura],
  ['lunacek bi-rastrigin', lunacek],
];
