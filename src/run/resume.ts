// Saving a run, and going on from there: exactly where that can be done, or else warm.
import { plan } from '../algorithms/plan.js';
import { takesOver } from '../core/algorithm.js';
import { FAILED } from '../core/outcome.js';
import type { Definition, Hooks } from './definition.js';
import { findings } from './kept.js';
import type { Evaluation, Ledger } from './ledger.js';
import { Run, type Ticket } from './run.js';
import type { SearchState } from './search.js';
import type { Trial } from './types.js';

/** A study is small, and a warm start shows the method all of it, up to this size. */
const SMALL = { evaluations: 10_000, numbers: 1e6 };

export function isSmall(evaluations: number, size: number): boolean {
  return evaluations <= SMALL.evaluations && evaluations * size <= SMALL.numbers;
}

/** The method's side of a run. It means something only to that method. */
export interface Checkpoint {
  readonly method: string;
  readonly revision: number;
  /** Whether it is the user's own, which may share a name with one of ours. Older ones do not say. */
  readonly custom?: boolean;
  readonly search: SearchState;
  readonly open: Ticket[];
  readonly memory: ArrayBuffer;
}

export interface SavedRun {
  readonly definition: Definition;
  readonly ledger: Ledger;
  readonly pending: readonly Trial[];
  readonly checkpoint: Checkpoint;
}

/** It shares the run's data, and must be written out before the run goes on. */
export function saveRun(run: Run): SavedRun {
  const { definition, ledger, search, open } = run;
  const { name: method, revision } = search.algorithm;
  const custom = run.hooks.method !== undefined;
  const memory = run.context.memory.save();
  return {
    definition,
    ledger,
    pending: open.map((ticket) => ({ id: ticket.trial, x: run.numbersOf(ticket) })),
    checkpoint: { method, revision, custom, search: search.save(), open, memory },
  };
}

/** Undefined if the checkpoint is of another method, or of a revision that it cannot take over. */
export function resumeExactly(saved: SavedRun, hooks: Hooks): Run | undefined {
  const { checkpoint } = saved;
  const run = new Run(saved.definition, hooks, saved.ledger);
  const { algorithm } = run.search;
  const custom = hooks.method !== undefined;
  if (checkpoint.method !== algorithm.name || (checkpoint.custom ?? custom) !== custom)
    return undefined;
  if (!takesOver(algorithm, checkpoint.search.state, checkpoint.revision)) return undefined;
  run.context.memory.load(checkpoint.memory);
  run.search.load(checkpoint.search);
  run.open = checkpoint.open;
  return run;
}

/** Gives a run a new budget, target and number in flight. False if `auto` would now choose anew. */
export function extend(run: Run, { budget, target, parallel }: Definition): boolean {
  const { definition, hooks, ledger, context } = run;
  const { algorithm } = plan(
    definition.algorithm,
    { ...run.shape, budget, parallel },
    hooks.method,
  );
  if (algorithm.name !== run.search.algorithm.name) return false;
  Object.assign(ledger, { budget, target });
  Object.assign(context, { budget, parallel });
  run.carryOn();
  return true;
}

/** Starts the method afresh from `history`, or without one from the best evaluations. */
export function warmStart(
  definition: Definition,
  hooks: Hooks,
  { ledger, pending }: Pick<SavedRun, 'ledger' | 'pending'>,
  history: readonly Evaluation[] | undefined,
): Run {
  Object.assign(ledger, { budget: definition.budget, target: definition.target });
  const run = new Run(definition, hooks, ledger);
  const constraints = new Float64Array(definition.goals.limits.length);
  const known = history ?? findings(ledger.kept, run.context);
  const succeeded = known.some(({ outcome }) => outcome.violation !== FAILED);
  for (const { x, outcome } of succeeded ? known : []) {
    // A front keeps the violation, but not each constraint.
    const whole = outcome.constraints.length === constraints.length;
    run.search.adopt(x, whole ? outcome : { ...outcome, constraints });
  }
  for (const { id, x } of pending) run.issue(id, run.search.hold(x));
  run.carryOn();
  return run;
}
