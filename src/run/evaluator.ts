// Objectives that run elsewhere: commands, threads and queues.
import { isRecord } from '../core/errors.js';
import type { Space } from '../space/space.js';
import type { Goals } from './goals.js';
import type { Circumstances } from './store.js';
import type { Trial } from './types.js';

/** How one evaluation ended: with what was returned, or with an error that is the point's. */
export type Report = Circumstances & ({ readonly returned: unknown } | { readonly error: unknown });

export interface Setting {
  readonly space: Space;
  readonly goals: Goals;
  readonly budget: number;
  readonly parallel: number;
  /** Whether the user set `parallel`, which is then a limit. */
  readonly limited: boolean;
  /** The store's folder, if the study has one. */
  readonly folder: string | undefined;
  /** Aborted when evaluations in flight are to be given up. */
  readonly signal: AbortSignal;
}

export interface Session {
  /** How many calls may be in flight now. The default is `parallel`. */
  slots?(): number;
  /** How many trials the next call should get, out of those `ready`. The default is 1. */
  share?(ready: number): number;
  /** Whether it can answer without the event loop's taking a turn, which must then be given one. */
  readonly local?: boolean;
  /** Whether a generational method's results are to be recorded in the order of their ids. */
  readonly ordered?: boolean;
  /**
   * One report for each trial, or undefined for one that was interrupted. A rejection says that
   * nothing can be evaluated, and ends the run. The points are overwritten once it has settled.
   */
  evaluate(trials: readonly Trial[], slot: number): Promise<readonly (Report | undefined)[]>;
  /** A result is in the store. `best` gives the ids of the best trial or of the front. */
  recorded?(id: number, failed: boolean, best: () => readonly number[]): void;
  /** `finished` says that the study has nothing more to evaluate. */
  close?(best: () => readonly number[], finished: boolean): Promise<void>;
}

/** An objective made by `command`, `workers` or `queue` of `thalweg/node`. */
export interface Evaluator {
  /** What its results depend on, such as a script's text, by name. */
  readonly sources: Readonly<Record<string, string>>;
  /** The default for `parallel`. */
  readonly parallel?: number;
  /** @internal Whether its sessions take several trials in a call. */
  readonly batches?: boolean;
  /** @internal Throws if it cannot work in this setting. */
  check?(setting: Pick<Setting, 'space' | 'goals'>): void;
  /** @internal */
  open(setting: Setting): Promise<Session>;
}

export function isEvaluator(given: unknown): given is Evaluator {
  return isRecord(given) && typeof given.open === 'function' && isRecord(given.sources);
}
