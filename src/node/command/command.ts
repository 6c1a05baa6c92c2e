import type { Evaluator, Session, Setting } from '../../run/evaluator.js';
import { withRetries } from '../retries.js';
import { Folders } from './folders.js';
import { Launcher } from './launcher.js';
import { compile, runOnce } from './once.js';
import { runPersistent } from './persistent.js';
import { type CommandOptions, type CommandPlan, planCommand } from './plan.js';

function sessionOf(plan: CommandPlan, setting: Setting): Session {
  const folders = new Folders(plan, setting);
  const launcher = new Launcher(setting.signal);
  const models = plan.persistent ? runPersistent(plan, setting, folders, launcher) : undefined;
  const attempt = models?.attempt ?? runOnce(plan, setting, folders, launcher);
  const inFlight = new Set<Promise<unknown>>();
  return {
    async evaluate([trial], slot) {
      const again = () => attempt(trial, slot);
      const work = again().then((first) => withRetries(first, plan.retries, setting, again));
      inFlight.add(work);
      const report = await work.finally(() => inFlight.delete(work));
      return [report && { ...report, worker: `slot ${slot + 1}`, precious: true }];
    },
    recorded: (id, failed, best) => folders.recorded(id, failed, best),
    async close(best) {
      await models?.close();
      await Promise.allSettled(inFlight);
      await launcher.close();
      await folders.close(best);
    },
  };
}

/** A program as the objective. It runs with no shell, in a folder of its own for each trial. */
export function command(argv: readonly string[], options: CommandOptions = {}): Evaluator {
  const plan = planCommand(argv, options);
  return {
    sources: plan.sources,
    check: (setting) => void compile(plan, setting),
    open: async (setting) => sessionOf(plan, setting),
  };
}
