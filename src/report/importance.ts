// Which variables matter: an additive model of binned effects, fitted greedily. Fitting them together
// keeps a variable from getting credit merely for having converged at the same time as another.
import type { Axis } from './data.js';

const ROUNDS = 40;
const LEAST_POINTS = 20;

/** Each point's bin in one variable. An inactive value has a bin of its own, the last. */
function binned(
  values: readonly number[],
  { lower, upper, log, choices }: Axis,
  bins: number,
): Uint16Array {
  const scale = log ? Math.log : Number;
  const width = (scale(upper) - scale(lower)) / bins || 1;
  const binOf = (value: number) =>
    choices ? value % bins : Math.floor((scale(value) - scale(lower)) / width);
  return Uint16Array.from(values, (value) =>
    Number.isNaN(value) ? bins : Math.min(Math.max(binOf(value), 0), bins - 1),
  );
}

/** The bins' means of `residuals`, and what they explain beyond what chance would. */
function binMeans(bins: Uint16Array, size: number, residuals: Float64Array, chance: number) {
  const [sums, counts] = [new Float64Array(size), new Float64Array(size)];
  for (let i = 0; i < bins.length; i++) {
    sums[bins[i]] += residuals[i];
    counts[bins[i]]++;
  }
  const means = sums.map((sum, bin) => sum / (counts[bin] || 1));
  const explained = means.reduce((all, mean, bin) => all + mean * sums[bin], 0);
  return { means, gain: explained - chance * (counts.filter(Boolean).length - 1) };
}

const squares = (values: Float64Array) => values.reduce((sum, value) => sum + value * value, 0);

/** For each variable, the share of the variation of `values` that it explains. Empty for too few points. */
export function importanceOf(
  points: readonly Float64Array[],
  values: readonly number[],
  axes: readonly Axis[],
): number[] {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);
  if (sorted.length < LEAST_POINTS) return [];
  // A few wild values must not decide it.
  const [low, high] = [0.02, 0.98].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  if (low === high) return [];
  const held = Float64Array.from(
    values,
    (value) => (Math.min(Math.max(value, low), high) / 2 - low / 2) / (high / 2 - low / 2),
  );
  const mean = held.reduce((sum, value) => sum + value, 0) / held.length;
  const residuals = held.map((value) => value - mean);
  const total = squares(residuals);
  const usual = Math.min(Math.max(Math.round(Math.sqrt(values.length) / 2), 3), 12);
  const sizes = axes.map(({ choices }) => Math.min(choices?.length ?? usual, 1000));
  const bins = axes.map((axis, j) =>
    binned(
      points.map((x) => x[j]),
      axis,
      sizes[j],
    ),
  );
  const shares = axes.map(() => 0);
  for (let round = 0, left = total; round < ROUNDS; round++) {
    const chance = ((2 + Math.log(axes.length) / 3) * left) / values.length;
    const fits = bins.map((own, j) => binMeans(own, sizes[j] + 1, residuals, chance));
    const best = fits.reduce((most, { gain }, j) => (gain > fits[most].gain ? j : most), 0);
    if (fits[best].gain <= 0) break;
    for (let i = 0; i < residuals.length; i++)
      residuals[i] -= 0.5 * fits[best].means[bins[best][i]];
    const now = squares(residuals);
    shares[best] += (left - now) / total;
    left = now;
  }
  return shares;
}
