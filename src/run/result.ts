// A run's result, in the user's names, signs and units.
import { answers } from './estimates.js';
import { signed } from './goals.js';
import { valuesByName } from './reading.js';
import type { Run } from './run.js';
import type { Account, AnyResult } from './types.js';

/** A method's groups are of coordinates: here they become names, or indices into the user's vector. */
export function detailsOf({ space, search, context }: Run): Account['details'] {
  const details = search.algorithm.details?.(search.state, context);
  if (!details?.groups) return details;
  const names = space.coordinateNames();
  const term = (j: number) => (space.named ? names[j] : Number(names[j].slice(2, -1)));
  return { ...details, groups: details.groups.map((group) => [...new Set(group.map(term))]) };
}

function accountOf(run: Run): Account<unknown> {
  const { ledger, space, search, stopReason } = run;
  const { evaluations, failures, added, retries, reruns } = ledger;
  const details = detailsOf(run);
  return {
    evaluations,
    failures,
    pending: run.open.length,
    added,
    retries,
    reruns,
    failureLog: ledger.failureLog.map((failure) => ({ ...failure, x: space.present(failure.x) })),
    stopReason,
    ...(stopReason === 'failures' && { cause: run.cause }),
    algorithm: search.algorithm.name,
    seed: run.definition.seed,
    ...(details && { details }),
  };
}

export function resultOf(run: Run): AnyResult {
  const { ledger, space } = run;
  const { goals } = run.definition;
  const found = answers(ledger, goals, run.context);
  const feasible = found[0]?.outcome.violation === 0;
  const { entries } = ledger.kept.trace;

  if (goals.signs.length > 1) {
    const listed = !goals.names && goals.limits.length === 0;
    const front = found.map(({ id, x, outcome, metrics, estimate }) => ({
      id,
      x: space.present(x),
      values: listed ? signed(goals, outcome.values) : { ...metrics },
      ...(estimate && { estimate }),
    }));
    const trace = entries.map(({ evaluations, values }) => ({
      evaluations,
      values: signed(goals, values),
    }));
    return { front, feasible, ...accountOf(run), trace };
  }
  const trace = entries.map(({ evaluations, values }) => ({
    evaluations,
    value: signed(goals, values)[0],
  }));
  if (found.length === 0) {
    const none = { x: undefined, value: undefined, metrics: undefined, feasible: false } as const;
    return { ...none, ...accountOf(run), trace };
  }
  const [{ id, x, outcome, metrics, estimate }] = found;
  return {
    x: space.present(x),
    value: signed(goals, outcome.values)[0],
    metrics: { ...(metrics ?? valuesByName(outcome.values, goals)) },
    feasible,
    violation: outcome.violation,
    id,
    ...(estimate && { estimate }),
    ...accountOf(run),
    trace,
  };
}
