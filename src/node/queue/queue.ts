import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { stringify } from 'devalue';
import { knownKeys } from '../../core/checks.js';
import { count, invalid } from '../../core/errors.js';
import {
  type Evaluator,
  isEvaluator,
  type Report,
  type Session,
  type Setting,
} from '../../run/evaluator.js';
import { requiredMetrics } from '../../run/goals.js';
import { Pace, packed } from '../pace.js';
import { type Address, addressOf, type QueueAddress } from './connection.js';
import { Coordinator } from './coordinator.js';
import { writeRoster } from './roster.js';

export type QueueOptions = QueueAddress;

/** A job: its trials' ids, and their points end to end. */
export interface Batch {
  readonly ids: readonly number[];
  readonly points: Float64Array;
}

export interface BatchAnswer {
  readonly reports: readonly Report[];
  readonly milliseconds: number;
}

/** What a coordinator and a worker must agree on. */
export function partsOf(
  { sources }: Evaluator,
  { space, goals }: Pick<Setting, 'space' | 'goals'>,
): Record<string, string> {
  return {
    ...sources,
    'The variables': stringify(space.layout),
    'The metrics': requiredMetrics(goals).sort().join(),
  };
}

export function checkEvaluator(objective: unknown): asserts objective is Evaluator {
  if (isEvaluator(objective)) return;
  throw invalid(
    'The objective',
    objective,
    "a function cannot go to another machine. Use command(…) or workers('./objective.ts').",
  );
}

async function sessionOf(
  objective: Evaluator,
  address: Address,
  setting: Setting,
): Promise<Session> {
  const { space, folder, parallel, limited, signal } = setting;
  const parts = partsOf(objective, setting);
  const coordinator = await Coordinator.open(
    address,
    folder ?? randomUUID(),
    parts,
    'thalweg worker study.toml --queue …',
  );
  const pace = new Pace(space.size);
  const acknowledgements = new Map<number, () => void>();
  let warned = false;
  setMaxListeners(0, signal);
  coordinator.onWorkers = (workers) => {
    if (folder) writeRoster(folder, workers);
    if (!limited || warned || coordinator.slots <= parallel) return;
    warned = true;
    address.notice(
      `parallel is ${parallel}, so of the workers' ${count(coordinator.slots, 'slot')} some stay idle. Raise it, or leave it out.`,
    );
  };
  // Quick jobs are sent one ahead, so that no worker waits for the next.
  const slots = () =>
    limited ? parallel : Math.max(coordinator.slots * (pace.isQuick ? 2 : 1), 1);
  return {
    slots,
    // A command's results travel singly, so that each is committed as soon as it is known.
    share: (ready) => (objective.batches ? pace.share(ready, slots()) : 1),
    async evaluate(trials) {
      const points = packed(trials, space.size);
      const ids = trials.map(({ id }) => id);
      const delivery = await coordinator.send<BatchAnswer>(
        `trial-${ids[0]}`,
        { ids, points } satisfies Batch,
        signal,
      );
      if (!delivery) return [];
      const { reports, milliseconds } = delivery.answer;
      const last = trials.length - 1;
      pace.note(trials.length, milliseconds);
      acknowledgements.set(ids[last], delivery.acknowledge);
      // Committing the last commits them all, before the job is removed.
      return trials.map((_, i) => ({ ...reports[i], precious: i === last }));
    },
    recorded(id) {
      acknowledgements.get(id)?.();
      acknowledgements.delete(id);
    },
    async close(_, finished) {
      await coordinator.close(finished);
      if (folder) writeRoster(folder, undefined);
    },
  };
}

/** Has `objective` evaluated by workers on other machines, each from its own copy. */
export function queue(objective: Evaluator, options: QueueOptions = {}): Evaluator {
  checkEvaluator(objective);
  knownKeys('queue', options, ['url', 'name', 'onNotice']);
  const address = addressOf(options);
  return {
    sources: objective.sources,
    check: objective.check,
    open: (setting) => sessionOf(objective, address, setting),
  };
}
