// The best evaluation, or the front, of all that a run has seen.
import type { SearchMachine } from '../core/context.js';
import { assignOutcome, compareOutcomes, failedOutcome, type Outcome } from '../core/outcome.js';
import type { Definition } from './definition.js';
import { createFront, type Front, frontEvaluations, lastNumbers, offer } from './front.js';
import type { Finding } from './ledger.js';
import { metricsOf } from './reading.js';
import type { Run } from './run.js';
import type { Pick } from './search.js';
import { createTrace, extendTrace, type Trace } from './trace.js';
import type { Metrics } from './types.js';

interface Best {
  id: number;
  readonly x: Float64Array;
  readonly outcome: Outcome;
  metrics: Metrics | undefined;
  readonly trace: Trace;
}

/** Each of the front's points is followed by its id, under which `metrics` has its record. */
interface Several {
  readonly front: Front;
  readonly metrics: Map<number, Metrics>;
  readonly trace: Trace;
}

/** Plain data. */
export type Kept = Best | Several;

export function createKept({ goals, frontSize, algorithm }: Definition, size: number): Kept {
  const objectives = goals.signs.length;
  if (objectives > 1) {
    const front = createFront(size + 1, objectives, frontSize, algorithm.name === 'auto');
    return { front, metrics: new Map(), trace: front.trace };
  }
  const outcome = failedOutcome(1, goals.limits.length);
  return { id: -1, x: new Float64Array(size), outcome, metrics: undefined, trace: createTrace() };
}

function forgetDropped({ front, metrics }: Several): void {
  const ids = lastNumbers(front);
  for (const id of metrics.keys()) if (!ids.has(id)) metrics.delete(id);
}

/** Offers the run's latest outcome, and says whether it was kept. Only then is its point written. */
export function keep(run: Run, id: number, pick: Pick, returned: unknown): boolean {
  const { outcome } = run;
  const { kept, evaluations } = run.ledger;
  if ('front' in kept) {
    const { front } = kept;
    const at = offer(front, outcome, evaluations, run.context);
    if (at < 0) return false;
    run.numbersOf(pick, front.points, at);
    front.points[at + front.variables - 1] = id;
    const metrics = metricsOf(returned);
    if (metrics && kept.metrics.set(id, metrics).size > 2 * front.count + 64) forgetDropped(kept);
    return true;
  }
  if (compareOutcomes(outcome, kept.outcome) >= 0) return false;
  kept.id = id;
  assignOutcome(kept.outcome, outcome);
  kept.metrics = metricsOf(returned);
  run.numbersOf(pick, kept.x);
  extendTrace(kept.trace, evaluations, outcome.values);
  return true;
}

/** The best evaluation or the front to report, if there is one. Asking changes nothing. */
export function findings(kept: Kept, machine: SearchMachine, report = false): Finding[] {
  if (!('front' in kept)) return kept.id < 0 ? [] : [kept];
  return frontEvaluations(kept.front, machine, report).map(({ x, outcome }) => {
    const id = x[x.length - 1];
    return { id, x: x.subarray(0, -1), outcome, metrics: kept.metrics.get(id) };
  });
}
