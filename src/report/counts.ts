import type { Account } from '../run/types.js';

/** What happened beside the evaluations that succeeded, each as a label and a count above zero. */
export function sideCounts(account: Account<unknown>): [string, number][] {
  const counts = {
    failed: account.failures,
    pending: account.pending,
    'from elsewhere': account.added,
    'tried again': account.retries,
    'begun again after a stop': account.reruns,
  };
  return Object.entries(counts).filter(([, amount]) => amount > 0);
}
