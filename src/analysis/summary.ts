export interface Summary {
  readonly lowest: number;
  readonly median: number;
  readonly highest: number;
  readonly mean: number;
  /** The sample standard deviation; undefined for one value. */
  readonly deviation: number | undefined;
}

/** Summarises a sample of at least one value. */
export function summarise(values: readonly number[]): Summary {
  const sorted = Float64Array.from(values).sort();
  const n = sorted.length;
  const lowest = sorted[0];
  const highest = sorted[n - 1];
  // Optimisers reach values such as 1e-200, whose squares would vanish.
  const scale = Math.max(-lowest, highest) || 1;
  const mean = lowest === highest ? lowest : sorted.reduce((sum, value) => sum + value / n, 0);
  const squares = sorted.reduce((sum, value) => sum + ((value - mean) / scale) ** 2, 0);
  return {
    lowest,
    median: sorted[(n - 1) >> 1] / 2 + sorted[n >> 1] / 2,
    highest,
    mean,
    deviation: n > 1 ? scale * Math.sqrt(squares / (n - 1)) : undefined,
  };
}
