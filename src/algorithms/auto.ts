import type { Shape } from '../core/context.js';
import type { AlgorithmChoice } from './plan.js';

/** The named method that `auto` runs. docs/auto.md has the measurements behind it. */
export function chooseMethod({ objectives, budget, batched, parallel }: Shape): AlgorithmChoice {
  if (objectives > 3) return { name: 'nsga3' };
  // Children in groups give a batch something to hold. The choice must not cost much more than they do.
  if (objectives > 1) return { name: 'sms-emoa', children: batched ? 100 : 1 };
  // Wider batches cost evaluations, so a small budget gets narrow ones.
  const batchWidth = batched ? Math.min(Math.max(Math.floor(budget / 500), 8), 64) : 1;
  return { name: 'portfolio', width: Math.min(Math.max(parallel, batchWidth), 10_000) };
}
