import { flag, knownKeys } from '../core/checks.js';
import { studentTail } from './distributions.js';
import {
  type Alternative,
  checkSample,
  conclude,
  type Sample,
  type TestResult,
} from './samples.js';
import { summarise } from './summary.js';

export interface TTestOptions {
  alternative?: Alternative;
  /** Student's test, with a pooled variance. The default is Welch's. */
  equalVariances?: boolean;
}

/** Whether two independent samples have different means. */
export function tTest(
  a: Sample,
  b: Sample,
  options: TTestOptions = {},
): TestResult & { df: number } {
  knownKeys('tTest', options, ['alternative', 'equalVariances']);
  const pooled = flag('equalVariances', options.equalVariances ?? false);
  const [first, second] = [checkSample('a', a, 2, false), checkSample('b', b, 2, false)].map(
    summarise,
  );
  // Optimisers reach values such as 1e-200, whose squares would vanish.
  const scale = Math.max(first.deviation ?? 0, second.deviation ?? 0) || 1;
  const [u, v] = [first, second].map(({ deviation = 0 }) => (deviation / scale) ** 2);
  const [m, n] = [a.length, b.length];
  const variance = pooled
    ? (((m - 1) * u + (n - 1) * v) / (m + n - 2)) * (1 / m + 1 / n)
    : u / m + v / n;
  const df = pooled
    ? m + n - 2
    : variance ** 2 / ((u / m) ** 2 / (m - 1) + (v / n) ** 2 / (n - 1)) || 1;
  const degenerate = variance === 0 && first.mean === second.mean;
  const t = degenerate ? 0 : (first.mean - second.mean) / scale / Math.sqrt(variance);
  const tails = () => ({ less: studentTail(-t, df), greater: studentTail(t, df) });
  return { ...conclude(t, degenerate, options.alternative, tails), df };
}
