import type { Shape } from '../core/context.js';
import type { AlgorithmChoice } from './plan.js';

/** The named method that `auto` runs. docs/auto.md has the measurements behind it. */
export function chooseMethod({ objectives, budget, batched, parallel }: Shape): AlgorithmChoice {
  // Wider batches cost evaluations, so a small budget gets narrow ones.
  const batchWidth = batched ? Math.min(Math.max(Math.floor(budget / 500), 8), 64) : 1;
  const width = Math.min(Math.max(parallel, batchWidth), 10_000);
  return { name: objectives > 1 ? 'adaptive-front' : 'portfolio', width };
}
