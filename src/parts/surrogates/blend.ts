// The default's model: a Gaussian process round a centre c, in coordinates z = A(u − c)/ρ in which
// its nearest data has a root mean square length of 1, so that it keeps its precision as a search
// closes in.
//
//   K = 1 + a₀·Matérn(‖z − z′‖/ℓ) + a₁·z·z′ + a₂·‖z‖²‖z′‖² + a₃·Σ w_j²w′_j² + a₄·(z·z′)²
//         + a₅·(z·z′)³ + (a₆ + a₇·‖z‖⁴)·[the same datum]
//
// w is z without the rotation. Written as covariances, the linear trend, the round, diagonal and
// full quadratic ones and the cubic need no least number of points, and the likelihood decides which
// of them matter.
import type { Rows } from '../../core/algorithm.js';
import type { Handle, SearchMachine } from '../../core/context.js';
import { row } from '../population.js';
import { createMatrix, entry, storePoints } from './matrices.js';
import { createMetric, type Metric, storeMetric, transform } from './metric.js';
import type { Warp } from './warp.js';

/** Places in `amplitudes`, as in kernels/assembly/surrogate/blend.ts. The sharpness is 1/ℓ². */
export const TERM = {
  rough: 0,
  linear: 1,
  round: 2,
  diagonal: 3,
  full: 4,
  cubic: 5,
  noise: 6,
  farNoise: 7,
  sharpness: 8,
} as const;
export const TERM_COUNT = 9;

/** What a model has learned of one output. It outlasts each fit. */
export interface Beliefs {
  readonly amplitudes: Float64Array;
  readonly metric: Metric;
  warp: Warp;
  /** How many evaluations there had been at the last lesson. */
  taught: number;
}

export function createBeliefs(size: number): Beliefs {
  return {
    amplitudes: Float64Array.of(0.1, 0.4, 0.4, 0.4, 0.1, 0.02, 1e-4, 1e-4, 1),
    metric: createMetric(size),
    warp: { power: 1, offset: 0.5 },
    taught: 0,
  };
}

/** Four rows for each point, `apart` bytes from one to the next, as the kernels lay them out. */
interface Pairs extends Rows {
  readonly apart: number;
}

/** One fit, in scratch memory. */
export interface Blend {
  readonly beliefs: Beliefs;
  readonly centre: Float64Array;
  readonly radius: number; // ρ
  /** The points with values, and those together with the pending ones, which only lower the doubt. */
  readonly known: number;
  readonly size: number;
  readonly amplitudes: Handle;
  readonly metric: Rows;
  /** Each w_j² over (u_j − c_j)². */
  readonly axes: Float64Array;
  readonly points: Rows; // z
  readonly squares: Rows; // w²
  readonly lengths: Handle; // ‖z‖²
  readonly pairs: Pairs;
  readonly factor: Rows; // L
  readonly weights: Handle; // α
  /** What the amplitudes must be multiplied by to fit the values, σ². */
  variance: number;
}

export function noiseAt({ amplitudes }: Beliefs, length: number): number {
  return amplitudes[TERM.noise] + amplitudes[TERM.farNoise] * length * length;
}

function factorise(blend: Blend, { kernels, memory }: SearchMachine): void {
  const { size, pairs, factor, lengths, amplitudes } = blend;
  // Covariances are finite, so enough jitter always does it.
  for (let jitter = 1e-14 * size; ; jitter *= 100) {
    for (let a = 0; a < size; a++) {
      const length = memory.f64[(lengths >>> 3) + a];
      kernels.blendRow(
        row(factor, a),
        row(pairs, a),
        pairs.apart,
        a + 1,
        length,
        lengths,
        amplitudes,
      );
      const corner = entry(factor, a, a);
      memory.f64[corner] = memory.f64[corner] * (1 + jitter) + noiseAt(blend.beliefs, length);
    }
    if (kernels.cholesky(factor.start, factor.bytes, size, 0) || jitter > 1e3) return;
  }
}

/** The points that a model is made from. */
export interface Window {
  readonly centre: Float64Array;
  /** Nearest first, and then the pending ones. */
  readonly inputs: readonly Float64Array[];
  /** How many have values, and how many of those set the scale. */
  readonly known: number;
  readonly core: number;
}

/** A model that has no weights yet. */
export function createBlend(
  beliefs: Beliefs,
  { centre, inputs, known, core }: Window,
  machine: SearchMachine,
): Blend {
  const { kernels, memory } = machine;
  const size = inputs.length;
  const width = centre.length;
  const ways = storePoints(inputs, machine);
  const lengths = memory.allocate(8 * size);
  const metric = storeMetric(beliefs.metric, machine);
  const [points, squares] = [
    createMatrix(size, width, machine),
    createMatrix(size, width, machine),
  ];
  const scales = memory.store(new Float64Array(width).fill(1));
  kernels.standardise(ways.start, lengths, ways.start, size, width, memory.store(centre), scales);
  transform(points, ways, size, metric, 1, machine);
  const spread = (count: number) =>
    Math.sqrt(kernels.dot(points.start, points.start, (count * points.bytes) / 8) / count);
  const radius = Math.max(spread(core) || spread(size) || 1, 1e-12);
  memory.numbers(scales, width).fill(1 / radius);
  kernels.standardise(points.start, lengths, points.start, size, width, squares.start, scales);
  const axes = centre.map(
    (_, j) => kernels.dot(row(metric, j), row(metric, j), width) / (radius * radius),
  );
  const { f64 } = memory;
  for (let a = 0; a < size; a++) {
    const [from, to] = [entry(ways, a, 0), entry(squares, a, 0)];
    for (let j = 0; j < width; j++) f64[to + j] = axes[j] * f64[from + j] * f64[from + j];
  }

  const factor = createMatrix(size, size, machine);
  const pairs = {
    start: memory.allocate(4 * size * factor.bytes),
    bytes: factor.bytes,
    apart: size * factor.bytes,
  };
  kernels.addGram(pairs.start, pairs.bytes, points.start, points.bytes, 8, size, width, 1);
  kernels.addGram(
    pairs.start + pairs.apart,
    pairs.bytes,
    squares.start,
    squares.bytes,
    8,
    size,
    width,
    1,
  );
  const blend = {
    beliefs,
    centre,
    radius,
    known,
    size,
    metric,
    axes,
    points,
    squares,
    lengths,
    pairs,
    factor,
    amplitudes: memory.store(beliefs.amplitudes),
    weights: memory.allocate(8 * size),
    variance: 1,
  };
  factorise(blend, machine);
  return blend;
}

/** tᵀK⁻¹t, with L⁻¹t left in the weights. */
export function misfitOf(
  { weights, factor, known }: Blend,
  targets: Float64Array,
  { kernels, memory }: SearchMachine,
): number {
  memory.f64.set(targets, weights >>> 3);
  kernels.solveLower(weights, factor.start, factor.bytes, known);
  return kernels.dot(weights, weights, known);
}

export function solveBlend(blend: Blend, targets: Float64Array, machine: SearchMachine): void {
  const { weights, factor, known } = blend;
  blend.variance = Math.max(misfitOf(blend, targets, machine) / known, 1e-12);
  machine.kernels.solveUpper(weights, factor.start, factor.bytes, known);
}
