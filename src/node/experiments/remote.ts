// An experiment's runs, on a queue.
import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { wholeNumber } from '../../core/checks.js';
import { LIMITS } from '../../core/limits.js';
import { type ServeOptions, serve } from '../queue/serve.js';
import { buildHash, type Order } from './orders.js';
import { loadOwn, type Own } from './own.js';
import { TaskPool } from './pool.js';

/** What a coordinator and its workers must agree on. */
export const codeOf = ({ sources }: Own): Record<string, string> => ({
  ...sources,
  'The build of thalweg': buildHash(),
});

/** Does runs for a coordinator, with this machine's own problems and data. Gives how many it did. */
export async function workOnTasks(
  options: ServeOptions & { module?: string; dataDir?: string },
): Promise<number> {
  const { module, dataDir, signal } = options;
  const slots = wholeNumber(
    'parallel',
    options.parallel ?? availableParallelism(),
    1,
    LIMITS.parallel,
  );
  const code = codeOf(await loadOwn(module));
  const pool = new TaskPool(module);
  let done = 0;
  if (signal) setMaxListeners(0, signal);
  await serve(options, code, slots, async (order) => {
    const run = await pool.run(order as Order, dataDir, { signal });
    if (run) done++;
    return run;
  }).finally(() => pool.close());
  return done;
}
