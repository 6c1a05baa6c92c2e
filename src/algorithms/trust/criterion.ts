// What makes a point worth evaluating, as losses that add up.
import type { Context, Handle } from '../../core/context.js';
import type { Probe } from '../../parts/surrogates/probe.js';
import type { View } from './scope.js';

/** The loss at a point's features. With `gradient`, which is zero, it adds that in each variable. */
export type Loss = (features: Float64Array, gradient?: Float64Array) => number;

/** ln H(w) and its slope, then ln cdf(w) and its slope; see the kernel. */
function normalTails(w: number, out: Handle, { kernels, memory }: Context): Float64Array {
  kernels.logImprovement(out, Math.min(Math.max(w, -1e12), 1e12) || 0);
  return memory.numbers(out, 4);
}

/** Minus the logarithm of the chance that every limit holds. */
export function risk({ limits }: View, context: Context): Loss {
  const out = context.memory.allocate(32);
  return (features, gradient) => {
    let loss = 0;
    for (const { probe, level, weight } of limits) {
      probe.visit(features);
      const w = (level - probe.mean) / probe.deviation;
      if (w > 6) continue;
      const tails = normalTails(w, out, context);
      loss -= weight * tails[2];
      const pull = (weight * tails[3]) / probe.deviation;
      if (gradient) probe.addGradient(gradient, pull, pull * w);
    }
    return loss;
  };
}

/** Minus the logarithm of the expected improvement on `level`, with the deviation times `boldness`. */
export function shortfall(probe: Probe, level: number, boldness: number, context: Context): Loss {
  const out = context.memory.allocate(32);
  return (features, gradient) => {
    probe.visit(features);
    const deviation = boldness * probe.deviation;
    const w = (level - probe.mean) / deviation;
    const tails = normalTails(w, out, context);
    if (gradient)
      probe.addGradient(gradient, tails[1] / deviation, (tails[1] * w - 1) / probe.deviation);
    return -context.kernels.log(deviation) - tails[0];
  };
}

/** A penalty for lying nearer to a model's centre than `inner`, or farther than `outer`. */
export function fence(probe: Probe, inner: number, outer: number): Loss {
  const [perInner, perOuter] = [inner, outer].map((radius) =>
    radius > 0 ? (probe.blend.radius * probe.blend.radius) / (radius * radius) : 0,
  );
  return (features, gradient) => {
    const length = probe.locate(features);
    const short = inner > 0 ? Math.max(1 - length * perInner, 0) : 0;
    const excess = Math.max(length * perOuter - 1, 0);
    if (gradient && short + excess > 0)
      probe.addOutward(gradient, 8 * excess * perOuter - 40 * short * perInner);
    return 4 * excess * excess + 20 * short * short;
  };
}

export function sumOf(losses: readonly Loss[]): Loss {
  return (features, gradient) => losses.reduce((sum, loss) => sum + loss(features, gradient), 0);
}
