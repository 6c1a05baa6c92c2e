import type { CustomAlgorithm } from '../algorithms/custom.js';
import type { AlgorithmChoice } from '../algorithms/plan.js';
import type { PointInput, PointOf, SpaceInput } from '../space/variables.js';
import type { Store } from './store.js';

export type Direction = 'min' | 'max';

/** How many objectives there are, or each metric's direction. */
export type Objectives = number | Readonly<Record<string, Direction>>;

export type Constraints<Name extends string = string> = Readonly<
  Record<Name, { readonly min?: number; readonly max?: number }>
>;

export type Metrics = Readonly<Record<string, number | string | boolean>>;

/** What ends or watches a run from outside. A snapshot holds none of these. */
export interface Controls<O extends Objectives = 1, X = Float64Array> {
  /** Start no evaluation after this long: milliseconds, or text such as `'90s'` or `'2h'`. */
  timeLimit?: number | string;
  /** Stop when aborted, with the best so far. */
  signal?: AbortSignal;
  /** Called after the first evaluation, then at most ten times a second, and at the end. */
  onProgress?: (progress: Progress<O, X>) => void;
}

export interface SearchOptions<
  O extends Objectives = 1,
  S extends SpaceInput = SpaceInput,
  Limited extends string = string,
> extends Controls<NoInfer<O>, PointOf<NoInfer<S>>> {
  space: S;
  /** A count, for a list of values, or `{ metric: 'min' | 'max' }`. The default is one number. */
  objectives?: O;
  /** Bounds on metrics that the objective returns. */
  constraints?: Constraints<Limited>;
  /** A cheap rule on the inputs. A point that breaks it is never evaluated, and costs nothing. */
  where?: (x: PointOf<NoInfer<S>>) => boolean;
  /** Whether the same point can give different values. The result is then an estimate. */
  noisy?: boolean;
  /** With several objectives, the most points in the result's front. The default is 100. */
  frontSize?: number;
  /** The most evaluations, failed ones included. */
  budget: number;
  /** `'auto'`, a method's name, `{ name, …options }`, or one made by `defineAlgorithm`. */
  algorithm?: string | AlgorithmChoice | CustomAlgorithm;
  /** A whole number from 0. Left out, one is drawn and reported in the result. */
  seed?: number;
  /** Points to evaluate first. They count towards the budget. */
  start?: readonly PointInput<PointOf<NoInfer<S>>>[];
  /** Stop at a value this good or better. */
  target?: number;
  /** How many evaluations are in flight at once. */
  parallel?: number;
  /** Where results are kept and resumed from: `studyFile(path)` of `thalweg/node`. */
  store?: Store;
}

export interface StudyOptions<
  O extends Objectives = 1,
  S extends SpaceInput = SpaceInput,
  Limited extends string = string,
> extends SearchOptions<O, S, Limited> {
  /** Whether lower or higher values are better, for objectives without names. The default is `'min'`. */
  direction?: Direction;
}

export type StopReason =
  'budget' | 'target' | 'timeLimit' | 'signal' | 'failures' | 'exhausted' | 'where';

export interface Trial<X = Float64Array> {
  readonly id: number;
  readonly x: X;
}

export interface Failure<X = Float64Array> extends Trial<X> {
  readonly reason: string;
}

/** The best value after a number of evaluations. */
export interface TracePoint {
  readonly evaluations: number;
  readonly value: number;
}

/** What every result says of its run. */
export interface Account<X = Float64Array> {
  /** Evaluations that finished, failed ones included. */
  readonly evaluations: number;
  readonly failures: number;
  /** The first failures, with their points and reasons. */
  readonly failureLog: readonly Failure<X>[];
  /** Evaluations that were begun and have no result. */
  readonly pending: number;
  /** Results from elsewhere, second tries after a failure, and evaluations begun again after a stop. */
  readonly added: number;
  readonly retries: number;
  readonly reruns: number;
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

/** Marks the values of a noisy study as means. */
export interface Estimate {
  readonly samples: number;
  /** Of the first objective's mean. Undefined with one sample. */
  readonly standardError: number | undefined;
}

/** Numbers under the names of the objectives and constraints, and whatever else was returned. */
export type MetricsOf<O, Limited extends string = never> = Readonly<
  Record<(O extends number ? (O extends 1 ? 'value' : never) : keyof O) | Limited, number>
> &
  Metrics;

/** The best point and its value, in the user's signs and units. */
export interface Answer<X = Float64Array, M = Metrics> extends Trial<X> {
  readonly value: number;
  readonly metrics: M;
  /** If false, nothing met the constraints, and this point came nearest. */
  readonly feasible: boolean;
  /** By how much it breaks the constraints in all. */
  readonly violation: number;
  readonly estimate?: Estimate;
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

export interface FrontPoint<X = Float64Array, Values = number[]> extends Trial<X> {
  /** A list or a record, as the objective returned them. */
  readonly values: Values;
  readonly estimate?: Estimate;
}

/** The trade-off between several objectives, in the user's signs and units. */
export interface FrontAnswer<X = Float64Array, Values = number[]> {
  /** Distinct points that no evaluation dominates, well spread, best first in the first objective. */
  readonly front: readonly FrontPoint<X, Values>[];
  /** If false, nothing met the constraints, and the front holds what came nearest. */
  readonly feasible: boolean;
  /** The best value yet of each objective, as it improved; thinned like a single objective's. */
  readonly trace: readonly { readonly evaluations: number; readonly values: number[] }[];
}

type IsUnion<T, All = T> = T extends unknown ? ([All] extends [T] ? false : true) : never;

/** `One` for one objective, `Several` for more, and either if the count is not known. */
export type ByCount<O, One, Several> = O extends number
  ? number extends O
    ? One | Several
    : O extends 1
      ? One
      : Several
  : string extends keyof O
    ? One | Several
    : true extends IsUnion<keyof O>
      ? Several
      : One;

/** What an objective returns for one point. */
export type Value<O extends Objectives = 1, Limited extends string = never> =
  | (Readonly<Record<(O extends number ? ByCount<O, 'value', 'f1'> : keyof O) | Limited, number>> &
      object)
  | ([Limited] extends [never]
      ? ByCount<O, number, O extends number ? ArrayLike<number> : never>
      : never);

type FrontFor<O, X, Limited extends string> = FrontAnswer<
  X,
  O extends number
    ? [Limited] extends [never]
      ? number[]
      : MetricsOf<O, Limited>
    : MetricsOf<O, Limited>
>;

export type Result<
  O extends Objectives = 1,
  X = Float64Array,
  Limited extends string = never,
> = Account<X> & ByCount<O, Answer<X, MetricsOf<O, Limited>>, FrontFor<O, X, Limited>>;

/** A result that may have come before any success. */
export type PartialResult<
  O extends Objectives = 1,
  X = Float64Array,
  Limited extends string = never,
> = Account<X> & ByCount<O, Answer<X, MetricsOf<O, Limited>> | NoAnswer, FrontFor<O, X, Limited>>;

/** The result of a study whose space and objectives are not known to the compiler. */
export type AnyResult = Account<unknown> &
  (Answer<unknown> | NoAnswer | FrontAnswer<unknown, number[] | Metrics>);

export interface Progress<O extends Objectives = 1, X = Float64Array> {
  readonly evaluations: number;
  readonly budget: number;
  readonly failures: number;
  /** Milliseconds since the run began or was restored. */
  readonly elapsed: number;
  /** The best value so far, with one objective. */
  readonly value: number | undefined;
  /** Everything so far, made only when asked for. */
  result(): PartialResult<O, X>;
}
