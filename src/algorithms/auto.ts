import type { Shape } from '../core/context.js';
import type { AlgorithmChoice } from './plan.js';

/** The named method that `auto` runs. docs/algorithms.md has the measurements behind it. */
export function chooseMethod({ dimension, objectives, budget, batched }: Shape): AlgorithmChoice {
  if (objectives > 3) return { name: 'nsga3' };
  // Children in groups give a batch something to hold. The choice must not cost much more than they do.
  if (objectives > 1) return { name: 'sms-emoa', children: batched ? 100 : 1 };
  // Past this size a swarm takes gigabytes.
  if (dimension > 100_000) return { name: 'mts-ls1' };
  // The other two have only one or two points ready at a time.
  if (batched) return { name: 'rblso' };
  if (dimension <= 20) return { name: 'aco' };
  return { name: budget < 200 * dimension ? 'mts-ls1' : 'rblso' };
}
