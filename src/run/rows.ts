// A study as a list of trials, which means the same to every method and release.
import { copyOutcome } from '../core/outcome.js';
import type { Space } from '../space/space.js';
import type { Definition, Hooks } from './definition.js';
import { createKept } from './kept.js';
import { countFailure, type Evaluation, hashOf, spent } from './ledger.js';
import { markFailed, readOutcome } from './reading.js';
import { isSmall, warmStart } from './resume.js';
import { Run } from './run.js';
import { remember } from './search.js';
import type { Circumstances } from './store.js';
import type { Metrics, Trial } from './types.js';

export type Status = 'pending' | 'done' | 'failed' | 'abandoned';

export interface Row extends Omit<Circumstances, 'precious'> {
  readonly id: number;
  readonly status: Status;
  /** Whether it came from elsewhere, free of budget. */
  readonly added?: boolean;
  /** Undefined where a long run did not keep it. */
  readonly x: Float64Array | undefined;
  /** The space that the study had when `x` was stored. */
  readonly space: Space;
  readonly metrics?: Metrics;
  readonly reason?: string;
  /** Milliseconds since 1970, and the seconds that it took, for all but the quickest. */
  readonly began?: number;
  readonly seconds?: number;
  /** The trial that it measures again. */
  readonly replicates?: number;
  /** What was on record before each correction or second try, oldest first. */
  readonly earlier?: readonly Row[];
}

/** Gives a row's `x` in `space`, by names and values. What has no place there becomes NaN. */
export function translator(space: Space): (row: Row) => Float64Array | undefined {
  const plans = new Map<Space, (x: Float64Array) => Float64Array>();
  function planFor(old: Space): (x: Float64Array) => Float64Array {
    if (!old.named && !space.named && old.size === space.size) return (x) => x;
    const sources = new Map(old.columns().map(({ name, choices }, at) => [name, { at, choices }]));
    const readers = space.columns().map(({ name, choices, lower, upper }) => {
      const source = sources.get(name);
      if (!source) return () => (lower === upper ? lower : Number.NaN);
      return (x: Float64Array) => {
        const value = source.choices ? source.choices[x[source.at]] : x[source.at];
        if (!choices) return typeof value === 'number' ? value : Number.NaN;
        return choices.includes(value) ? choices.indexOf(value) : Number.NaN;
      };
    });
    return (x) => {
      const moved = new Float64Array(readers.length);
      for (let j = 0; j < moved.length; j++) moved[j] = readers[j](x);
      return space.deactivate(moved);
    };
  }
  return ({ x, space: old }) => {
    const plan = plans.get(old) ?? planFor(old);
    plans.set(old, plan);
    return x && plan(x);
  };
}

export interface Recount {
  /** Its ledger is right; its method has seen nothing. */
  readonly run: Run;
  readonly pending: Trial[];
  /** Pending trials that now lie outside the space. */
  readonly stranded: Row[];
  /** Results that lie outside the space, or lack a metric that is now needed. */
  readonly unusable: number;
  readonly history: Evaluation[] | undefined;
  /** The hashes of the start points that have been tried. */
  readonly tried: Set<number>;
}

/** Works out a study's ledger from its rows, under `definition`. */
export function recount(definition: Definition, hooks: Hooks, rows: Iterable<Row>): Recount {
  const run = new Run({ ...definition, algorithm: { name: 'random' } }, { where: hooks.where });
  const { ledger, space, outcome } = run;
  // How a front's points are chosen depends on the study's own method.
  Object.assign(ledger.kept, createKept(definition, space.size));
  const translate = translator(space);
  const starts = new Set(definition.start.map(hashOf));
  const found = { pending: [] as Trial[], stranded: [] as Row[], tried: new Set<number>() };
  let history: Evaluation[] | undefined = [];
  let unusable = 0;
  for (const row of rows) {
    const { id, status, metrics, reason = '' } = row;
    const moved = translate(row);
    const x = moved && !space.misfit(moved, true) ? moved : undefined;
    ledger.issued = Math.max(ledger.issued, id + 1);
    ledger.retries += (row.retries ?? 0) + (row.earlier?.filter(isFailure).length ?? 0);
    if (x && starts.size > 0 && starts.has(hashOf(x))) found.tried.add(hashOf(x));
    if (status === 'pending' && x && (hooks.where?.(space.present(x)) ?? true)) {
      found.pending.push({ id, x });
    } else if (status === 'pending' || status === 'abandoned') {
      ledger.abandoned++;
      if (status === 'pending') found.stranded.push(row);
    } else {
      ledger[row.added ? 'added' : 'evaluations']++;
      if (status === 'failed') {
        const shown = moved ?? new Float64Array(space.size).fill(Number.NaN);
        if (!row.added) countFailure(ledger, space.size, () => ({ id, x: shown, reason }));
        markFailed(outcome);
        if (x) remember(ledger, x, outcome);
      } else if (x && readOutcome(metrics, definition.goals, outcome) === undefined) {
        run.enter(id, x, metrics);
      } else {
        if (moved) unusable++;
        continue;
      }
      if (x) history?.push({ x, outcome: copyOutcome(outcome) });
      if (history && !isSmall(history.length, space.size)) history = undefined;
    }
  }
  run.carryOn();
  return { run, ...found, unusable, history };
}

const isFailure = ({ status }: Row) => status === 'failed';

/** A run that goes on from a recount, with its method started afresh. */
export function restart(definition: Definition, hooks: Hooks, counted: Recount): Run {
  const { ledger } = counted.run;
  const start = definition.start.filter((x) => !counted.tried.has(hashOf(x)));
  if (ledger.tallies) ledger.tallies.turn = Math.floor(spent(ledger) / 20);
  return warmStart(
    { ...definition, start },
    hooks,
    { ledger, pending: counted.pending },
    counted.history,
  );
}
