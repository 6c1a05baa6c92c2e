import type { Context, Handle } from './context.js';
import type { Declarations } from './options.js';
import type { Outcome } from './outcome.js';

export interface Proposal {
  /** The method's own name for the point: not negative, and not shared by two pending points. */
  readonly id: number;
  /** A row inside the box. It stays as it is until its outcome has been observed. */
  readonly point: Handle;
}

/** Rows of equal length in kernel memory. */
export interface Rows {
  readonly start: Handle;
  readonly bytes: number;
}

/** Points with their outcomes. */
export interface Population {
  readonly size: number;
  readonly points: Rows;
  /** Each row is the violation and then the values, so that lexicographic order is the ranking. */
  readonly scores: Rows;
}

export interface Details {
  readonly groups?: readonly (readonly number[])[];
  readonly [name: string]: unknown;
}

/** What users are told of a method, and what decides which problems it is offered for. */
export interface Description<Settings> {
  readonly name: string;
  readonly summary: string;
  /** The fewest and the most objectives that it takes. Left out, exactly one. */
  readonly objectives?: readonly [number, number];
  /** Whether it thinks for milliseconds over each point, and so suits only small budgets. */
  readonly expensive?: boolean;
  readonly options: Declarations<Settings>;
  /**
   * Raise it whenever the state's layout or meaning changes. A state of another revision is
   * upgraded, or else the method is warm-started from the evaluations.
   */
  readonly revision: number;
}

/**
 * The contract between a study and a method. A method never calls the objective, reads a clock
 * or does I/O. Its state is plain data (numbers, records, arrays, typed arrays and handles), so
 * that a snapshot can be taken between any two calls.
 *
 * Points and outcomes that a method is given are valid only during the call.
 */
export interface Algorithm<Settings = unknown, State = unknown> extends Description<Settings> {
  /** Whether it waits for a whole generation, so that the order of results does not steer it. */
  readonly generational?: boolean;
  start(settings: Settings, context: Context): State;
  /** Up to `max` new points. None means "wait", which is allowed only while some are pending. */
  propose(state: State, max: number, context: Context): Proposal[];
  /** Comes at most once for each proposal, in any order. */
  observe(state: State, id: number, outcome: Outcome, context: Context): void;
  /** A point that the method did not propose. May come at any time. */
  adopt(state: State, point: Handle, outcome: Outcome, context: Context): void;
  /** The population or archive that the method's paper would report now. */
  population?(state: State): Population;
  /** What it has learned, as plain JSON data, for the result. `groups` lists coordinates. */
  details?(state: State, context: Context): Details | undefined;
  /** Brings a state of that earlier revision up to date, in place. False if it cannot. */
  upgrade?(state: State, revision: number): boolean;
}

/** Whether a method can go on from a state of that revision, which is upgraded if need be. */
export function takesOver<State>(
  method: Pick<Algorithm<unknown, State>, 'revision' | 'upgrade'>,
  state: State,
  revision: number,
): boolean {
  return revision === method.revision || (method.upgrade?.(state, revision) ?? false);
}

export function defineAlgorithm<Settings, State>(
  algorithm: Algorithm<Settings, State>,
): Algorithm<Settings, State> {
  return algorithm;
}

export function objectivesOf({ objectives }: Algorithm): readonly [number, number] {
  return objectives ?? [1, 1];
}
