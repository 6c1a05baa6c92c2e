import type { AlgorithmChoice } from '../algorithms/plan.js';
import type { SpaceInput } from '../space/box.js';

export type Direction = 'min' | 'max';

/** What ends or watches a run from outside. A snapshot holds none of these. */
export interface Controls<Count extends number = 1> {
  /** Start no evaluation after this long: milliseconds, or text such as `'90s'` or `'2h'`. */
  timeLimit?: number | string;
  /** Stop when aborted, with the best so far. */
  signal?: AbortSignal;
  /** Called after the first evaluation, then at most ten times a second, and at the end. */
  onProgress?: (progress: Progress<Count>) => void;
}

export interface SearchOptions<Count extends number = 1> extends Controls<Count> {
  space: SpaceInput;
  /** How many values the objective returns, as a list. The default is one plain number. */
  objectives?: Count;
  /** With several objectives, the most points in the result's front. The default is 100. */
  frontSize?: number;
  /** The most evaluations, failed ones included. */
  budget: number;
  /** `'auto'`, a method's name, or `{ name, …options }`. */
  algorithm?: string | AlgorithmChoice;
  /** A whole number from 0. Left out, one is drawn and reported in the result. */
  seed?: number;
  /** Points to evaluate first. They count towards the budget. */
  start?: readonly ArrayLike<number>[];
  /** Stop at a value this good or better. */
  target?: number;
}

export interface StudyOptions<Count extends number = 1> extends SearchOptions<Count> {
  /** Whether lower or higher values are better. The default is `'min'`. */
  direction?: Direction;
}

export type StopReason = 'budget' | 'target' | 'timeLimit' | 'signal' | 'failures' | 'exhausted';

export interface Failure {
  readonly id: number;
  readonly x: Float64Array;
  readonly reason: string;
}

/** The best value after a number of evaluations. */
export interface TracePoint {
  readonly evaluations: number;
  readonly value: number;
}

/** What every result says of its run. */
export interface Account {
  /** Evaluations that finished, failed ones included. */
  readonly evaluations: number;
  readonly failures: number;
  /** The first failures, with their points and reasons. */
  readonly failureLog: readonly Failure[];
  /** Evaluations that were begun and have no result. */
  readonly pending: number;
  /** Undefined while a study can go on. */
  readonly stopReason: StopReason | undefined;
  /** When `stopReason` is `'failures'`, the first error of that unbroken string. */
  readonly cause?: unknown;
  /** The method that ran; for `auto`, the one that it chose. */
  readonly algorithm: string;
  readonly seed: number;
  /** What the method learned, where it has something to show. */
  readonly details?: Readonly<Record<string, unknown>>;
}

/** The best point and its value, in the user's signs and units. */
export interface Answer {
  readonly x: Float64Array;
  readonly value: number;
  readonly metrics: { readonly value: number };
  readonly feasible: boolean;
  /** Improvements, at most one for each 1% more evaluations. It ends with the best. */
  readonly trace: readonly TracePoint[];
}

/** Stands for the answer until an evaluation has succeeded. */
export interface NoAnswer {
  readonly x: undefined;
  readonly value: undefined;
  readonly metrics: undefined;
  readonly feasible: false;
  readonly trace: readonly TracePoint[];
}

export interface FrontPoint {
  readonly x: Float64Array;
  readonly values: number[];
}

/** The trade-off between several objectives, in the user's signs and units. */
export interface FrontAnswer {
  /** Distinct points that no evaluation dominates, well spread, best first in the first objective. */
  readonly front: readonly FrontPoint[];
  /** The best value yet of each objective, as it improved; thinned like a single objective's. */
  readonly trace: readonly { readonly evaluations: number; readonly values: number[] }[];
}

/** `One` for one objective, `Several` for more, and either if the count is not known. */
export type ByCount<Count extends number, One, Several> = number extends Count
  ? One | Several
  : Count extends 1
    ? One
    : Several;

/** What an objective returns for one point. */
export type Value<Count extends number = 1> = ByCount<Count, number, ArrayLike<number>>;

export type Result<Count extends number = 1> = Account & ByCount<Count, Answer, FrontAnswer>;
/** A result that may have come before any success. */
export type PartialResult<Count extends number = 1> = Account &
  ByCount<Count, Answer | NoAnswer, FrontAnswer>;

export interface Progress<Count extends number = 1> {
  readonly evaluations: number;
  readonly budget: number;
  readonly failures: number;
  /** Milliseconds since the run began or was restored. */
  readonly elapsed: number;
  /** The best value so far, with one objective. */
  readonly value: number | undefined;
  /** Everything so far, made only when asked for. */
  result(): PartialResult<Count>;
}

export interface Trial {
  readonly id: number;
  readonly x: Float64Array;
}
