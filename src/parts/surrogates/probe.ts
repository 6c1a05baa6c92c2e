import type { Handle, SearchMachine } from '../../core/context.js';
import { row } from '../population.js';
import type { Blend } from './blend.js';

/** Asks a solved model about one point at a time. */
export class Probe {
  mean = 0;
  deviation = 0;
  /** A doubt that is added to the model's own. */
  blur = 0;
  private length = 0;
  private readonly way: Handle;
  private readonly z: Handle;
  private readonly squares: Handle;
  private readonly sum: Handle;
  private readonly cross: Handle;
  private readonly pairs: Handle;

  constructor(
    readonly blend: Blend,
    private readonly machine: SearchMachine,
  ) {
    const { memory } = machine;
    [this.way, this.z, this.squares, this.sum] = [0, 1, 2, 3].map(() =>
      memory.allocate(blend.points.bytes),
    );
    this.cross = memory.allocate(blend.factor.bytes);
    this.pairs = memory.allocate(4 * blend.factor.bytes);
  }

  /** ‖z‖² of a point. */
  locate(point: Float64Array): number {
    const {
      kernels,
      memory: { f64 },
    } = this.machine;
    const { blend, z } = this;
    const { centre, metric, axes } = blend;
    const width = centre.length;
    f64.fill(0, z >>> 3, (z >>> 3) + width);
    for (let j = 0; j < width; j++) {
      const way = point[j] - centre[j];
      f64[(this.way >>> 3) + j] = way;
      f64[(this.squares >>> 3) + j] = axes[j] * way * way;
      if (way !== 0) kernels.addScaled(z, row(metric, j), way / blend.radius, j + 1);
    }
    this.length = kernels.dot(z, z, width);
    return this.length;
  }

  /** A point's distance from the centre, in the metric. */
  distanceTo(point: Float64Array): number {
    return Math.sqrt(this.locate(point)) * this.blend.radius;
  }

  meanAt(point: Float64Array): number {
    const { kernels } = this.machine;
    const { blend, z, pairs } = this;
    const { points, squares, size } = blend;
    const [width, apart] = [point.length, blend.factor.bytes];
    this.locate(point);
    kernels.dotRows(pairs, points.start, points.bytes, z, size, width);
    kernels.dotRows(pairs + apart, squares.start, squares.bytes, this.squares, size, width);
    kernels.blendRow(this.cross, pairs, apart, size, this.length, blend.lengths, blend.amplitudes);
    this.mean = kernels.dot(this.cross, blend.weights, blend.known);
    return this.mean;
  }

  /** Sets `mean` and `deviation`, which leaves the noise out. */
  visit(point: Float64Array): void {
    const { kernels } = this.machine;
    const { factor, size, variance, beliefs } = this.blend;
    const [rough, linear, round, diagonal, full, cubic] = beliefs.amplitudes;
    this.meanAt(point);
    const { length } = this;
    const prior =
      1 +
      rough +
      length * (linear + (round + full + cubic * length) * length) +
      diagonal * kernels.dot(this.squares, this.squares, point.length);
    kernels.solveLower(this.cross, factor.start, factor.bytes, size);
    const share = Math.max(prior - kernels.dot(this.cross, this.cross, size), 1e-15 * prior);
    this.deviation = Math.sqrt(variance * share + this.blur * this.blur);
  }

  /** After `visit`, and once: adds to `gradient` those of the mean and the deviation, weighted. */
  addGradient(gradient: Float64Array, ofMean: number, ofDeviation: number): void {
    const {
      kernels,
      memory: { f64 },
    } = this.machine;
    const { blend, cross, sum, z } = this;
    const { factor, size, points, squares, axes } = blend;
    const [, linear, round, diagonal, full, cubic] = blend.beliefs.amplitudes;
    const ofVariance = (ofDeviation * blend.variance) / (2 * this.deviation);
    // Both gradients are sums over the data of the covariance's, so one sum with these weights does.
    kernels.solveUpper(cross, factor.start, factor.bytes, size);
    for (let a = 0; a < size; a++) {
      f64[(cross >>> 3) + a] =
        ofMean * f64[(blend.weights >>> 3) + a] - 2 * ofVariance * f64[(cross >>> 3) + a];
    }
    if (size % 2 === 1) f64[(cross >>> 3) + size] = 0;

    kernels.weightedSum(sum, squares.start, cross, size, squares.bytes);
    for (let j = 0; j < gradient.length; j++) {
      const pull = f64[(sum >>> 3) + j] + 2 * ofVariance * f64[(this.squares >>> 3) + j];
      gradient[j] += 2 * diagonal * axes[j] * f64[(this.way >>> 3) + j] * pull;
    }
    let outward =
      ofVariance * (linear + (2 * (round + full) + 3 * cubic * this.length) * this.length);
    outward += round * kernels.dot(cross, blend.lengths, size);
    const inward = kernels.scaleBySlopes(
      cross,
      this.pairs,
      factor.bytes,
      size,
      linear,
      blend.amplitudes,
    );
    kernels.weightedSum(sum, points.start, cross, size, points.bytes);
    kernels.addScaled(sum, z, 2 * outward - inward, axes.length);
    this.pullBack(gradient, sum, 1);
  }

  /** After `locate`: adds to `gradient` that of ‖z‖², weighted. */
  addOutward(gradient: Float64Array, weight: number): void {
    this.pullBack(gradient, this.z, 2 * weight);
  }

  /** Adds a gradient in z to one in the variables. */
  private pullBack(gradient: Float64Array, inZ: Handle, weight: number): void {
    const { metric, radius } = this.blend;
    for (let j = 0; j < gradient.length; j++) {
      gradient[j] += (weight / radius) * this.machine.kernels.dot(row(metric, j), inZ, j + 1);
    }
  }
}
