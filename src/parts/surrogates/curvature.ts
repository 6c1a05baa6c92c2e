// How a model's metric follows its curvature, so that a narrow, tilted valley comes to look round.
import type { Rows } from '../../core/algorithm.js';
import type { SearchMachine } from '../../core/context.js';
import { row } from '../population.js';
import { type Blend, TERM } from './blend.js';
import { addToDiagonal, createMatrix } from './matrices.js';
import { reshape } from './metric.js';

/** How far a lesson moves the metric towards the curvature, times its size, and the most that it may. */
const RATE = 0.9;
const STRIDE = 0.5;
/** The shares of the Matérn and the linear term that count as doubt about the curvature. */
const ROUGH_DOUBT = 0.7;
const LINEAR_DOUBT = 0.05;
/** Ripples curve sharply and say nothing of the valley, so a sharp Matérn term counts for less. */
const RIPPLE_DISCOUNT = 0.04;

function createSquare(size: number, { memory }: SearchMachine): Rows {
  return { start: memory.allocate(8 * size * size), bytes: 8 * size };
}

/** out ← out + aᵀb, for `count` rows of each. */
function addMoments(out: Rows, a: Rows, b: Rows, count: number, { kernels }: SearchMachine): void {
  const size = out.bytes / 8;
  kernels.addProduct(
    out.start,
    out.bytes,
    a.start,
    8,
    a.bytes,
    b.start,
    b.bytes,
    8,
    size,
    size,
    count,
    1,
  );
}

/** Half the Hessian in z of the mean at the centre. */
function curvatureOf(blend: Blend, machine: SearchMachine): Rows {
  const { kernels, memory } = machine;
  const { known, points, squares, metric, lengths, weights, radius, axes } = blend;
  const { amplitudes } = blend.beliefs;
  const [rough, , round, diagonal, full] = amplitudes;
  const sharpness = amplitudes[TERM.sharpness];
  const width = axes.length;
  const smooth = ((5 / 6) * rough * sharpness) / (1 + RIPPLE_DISCOUNT * width * sharpness);

  // Each point bends the mean along its own direction, and in all directions alike.
  const pulls = createMatrix(known, width, machine);
  let alike = 0;
  for (let a = 0; a < known; a++) {
    const weight = memory.f64[(weights >>> 3) + a];
    const length = memory.f64[(lengths >>> 3) + a];
    const reach = Math.sqrt(5 * sharpness * length);
    const decay = smooth * kernels.exp(-reach);
    alike += weight * (round * length - (1 + reach) * decay);
    kernels.addScaled(
      row(pulls, a),
      row(points, a),
      weight * (full + 5 * sharpness * decay),
      width,
    );
  }
  const hessian = createSquare(width, machine);
  addToDiagonal(hessian, width, alike, machine);
  addMoments(hessian, points, pulls, known, machine);

  // u − c = ρ·A⁻¹z, so the diagonal term is a sum over the rows of A⁻¹.
  const sums = memory.allocate(squares.bytes);
  const [inverse, scaled] = [createSquare(width, machine), createSquare(width, machine)];
  kernels.weightedSum(sums, squares.start, weights, known, squares.bytes);
  addToDiagonal(inverse, width, 1, machine);
  kernels.solveRows(inverse.start, inverse.bytes, width, metric.start, metric.bytes, width);
  for (let j = 0; j < width; j++) {
    const bend = diagonal * axes[j] * radius * radius * memory.f64[(sums >>> 3) + j];
    kernels.addScaled(row(scaled, j), row(inverse, j), bend, width);
  }
  addMoments(hessian, inverse, scaled, width, machine);
  return hessian;
}

/**
 * Shortens the metric's axes where the model curves more than on average, either way, and lengthens
 * the rest. It does so only as far as the curvature stands out from the doubt about it.
 * `seen` is tr(K⁻¹K₄), from which follows how much of a full quadratic the data determines.
 */
export function learnMetric(blend: Blend, seen: number, machine: SearchMachine): void {
  const { kernels, memory } = machine;
  const { amplitudes, metric } = blend.beliefs;
  const [rough, linear, , , full] = amplitudes;
  const sharpness = amplitudes[TERM.sharpness];
  const { size } = metric;
  const hessian = curvatureOf(blend, machine);
  const change = createSquare(size, machine);
  addMoments(change, hessian, hessian, size, machine);
  const usual = kernels.dot(hessian.start, hessian.start, size * size) / size;
  addToDiagonal(change, size, -usual, machine);
  const unseen = Math.max((size * (size + 1)) / 2 - full * seen, 0) / (size + 1);
  const doubt =
    blend.variance *
    (full * unseen + ROUGH_DOUBT * rough * sharpness * sharpness + LINEAR_DOUBT * linear);
  const length = Math.sqrt(kernels.dot(change.start, change.start, size * size));
  const scale = Math.min(RATE / Math.max(size, 4) / (usual + doubt), STRIDE / length);
  const step = memory.numbers(change.start, size * size);
  for (let k = 0; k < step.length; k++) step[k] *= scale;
  if (Number.isFinite(scale)) reshape(metric, change, machine);
}
