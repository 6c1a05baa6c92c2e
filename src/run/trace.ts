/** How the best values improved, with at most one entry for each 1% more evaluations. */
export interface Trace {
  readonly entries: { evaluations: number; readonly values: number[] }[];
  /** Improvements before this many evaluations overwrite the last entry. */
  nextEntryAt: number;
}

export function createTrace(): Trace {
  return { entries: [], nextEntryAt: 0 };
}

export function extendTrace(trace: Trace, evaluations: number, values: Float64Array): void {
  const { entries } = trace;
  if (evaluations >= trace.nextEntryAt) {
    entries.push({ evaluations, values: [] });
    trace.nextEntryAt = Math.floor(evaluations * 1.01) + 1;
  }
  const last = entries[entries.length - 1];
  last.evaluations = evaluations;
  for (let m = 0; m < values.length; m++) last.values[m] = values[m];
}
