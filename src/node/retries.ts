import { failedOutcome } from '../core/outcome.js';
import type { Report, Setting } from '../run/evaluator.js';
import { readOutcome } from '../run/reading.js';

export function succeeded(report: Report, { goals }: Pick<Setting, 'goals'>): boolean {
  const outcome = failedOutcome(goals.signs.length, goals.limits.length);
  return 'returned' in report && readOutcome(report.returned, goals, outcome) === undefined;
}

/** Tries again while `report` is a failure, up to `retries` times. */
export async function withRetries(
  first: Report | undefined,
  retries: number,
  setting: Setting,
  attempt: () => Promise<Report | undefined>,
): Promise<Report | undefined> {
  let report = first;
  for (let tries = 1; report && tries <= retries && !succeeded(report, setting); tries++) {
    const next = setting.signal.aborted ? undefined : await attempt();
    report = next && { ...next, retries: tries };
  }
  return report;
}
