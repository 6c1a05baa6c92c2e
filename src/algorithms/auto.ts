import type { Shape } from '../core/context.js';
import type { AlgorithmChoice } from './plan.js';
import type { Relay } from './trust/relay.js';

/** Models take too long with more variables than this. */
const MOST_MODELLED = 100;

/** How `trust-kriging` opens a run whose budget is small. Undefined for any other. */
export function chooseRelay({
  dimension,
  objectives,
  budget,
  batched,
  parallel,
}: Shape): Relay | undefined {
  const full = objectives > 1 ? 300 : Math.min(100 + 50 * dimension, 1000);
  // From twice that to 16 times, evaluations are ever less likely to be worth a model's time. The
  // lead tapers off, since a sudden end would make a budget just past it do worse.
  const share = Math.min((Math.sqrt((16 * full) / budget) - 1) / (Math.sqrt(8) - 1), 1);
  const lead = Math.round(share * full);
  if (dimension === 0 || dimension > MOST_MODELLED || lead < 1) return undefined;
  return { lead, width: Math.max(parallel, batched ? 8 : 1), reached: budget > lead };
}

/** The named method that `auto` runs. docs/auto.md has the measurements behind it. */
export function chooseMethod({ objectives, budget, batched, parallel }: Shape): AlgorithmChoice {
  // Wider batches cost evaluations, so a small budget gets narrow ones.
  const batchWidth = batched ? Math.min(Math.max(Math.floor(budget / 500), 8), 64) : 1;
  const width = Math.min(Math.max(parallel, batchWidth), 10_000);
  return { name: objectives > 1 ? 'adaptive-front' : 'portfolio', width };
}
