// What a page is drawn from. It is plain JSON, with infinities written as 1e999.
import type { Table } from '../benchmarks/tables.js';
import type { Limit } from '../run/goals.js';
import type { Estimate, Metrics } from '../run/types.js';
import type { Option } from '../space/variables.js';

export interface Axis {
  readonly name: string;
  readonly lower: number;
  readonly upper: number;
  readonly log?: boolean;
  readonly choices?: readonly Option[];
}

export interface Dot {
  readonly id: number;
  /** How many evaluations had finished with it. */
  readonly order: number;
  readonly feasible: boolean;
  readonly metrics: Metrics;
  /** One for each of the page's `axes`; null where it is inactive or was not kept. */
  readonly x: readonly (number | null)[];
  /** Every variable, by name, for an answer that has more than the axes. */
  readonly whole?: readonly (number | null)[];
  readonly estimate?: Estimate;
}

export interface FailureGroup {
  readonly reason: string;
  readonly stderr?: string;
  readonly ids: number[];
  count: number;
}

export interface Span {
  readonly id: number;
  readonly worker: string;
  readonly began: number;
  readonly seconds: number;
  readonly failed: boolean;
}

export interface StudyPage {
  readonly kind: 'study';
  readonly title: string;
  /** Counts and settings, each as a label and a value. */
  readonly facts: readonly (readonly [string, string])[];
  readonly objectives: readonly { readonly name: string; readonly sign: number }[];
  readonly limits: readonly (Limit & { readonly met: number })[];
  readonly variables: readonly Axis[];
  /** The indices of the variables that are drawn. */
  readonly axes: readonly number[];
  /** The best trial or the front, and the index of the one to show first. */
  readonly answers: readonly Dot[];
  readonly suggested: number;
  readonly dots: readonly Dot[];
  readonly succeeded: number;
  /** Rows of the evaluations and then the best value of each objective. */
  readonly trace: readonly (readonly number[])[];
  /** For each objective, the share of its variation that the leading variables explain alone. */
  readonly importance: readonly (readonly { readonly name: string; readonly share: number }[])[];
  readonly failures: readonly FailureGroup[];
  readonly spans: readonly Span[];
  readonly details: Readonly<Record<string, unknown>> | undefined;
  /** What was thinned or left out. */
  readonly notes: readonly string[];
}

export interface Band {
  readonly name: string;
  /** Rows of the evaluations, and the lower quartile, median and upper quartile of the runs. */
  readonly rows: readonly (readonly number[])[];
}

export interface Panel {
  readonly problem: string;
  /** What the bands measure. */
  readonly measure: string;
  readonly bands: readonly Band[];
  readonly reference?: readonly number[][];
  readonly fronts: readonly { readonly name: string; readonly points: readonly number[][] }[];
}

export interface ExperimentPage {
  readonly kind: 'experiment';
  readonly title: string;
  readonly summary: string;
  readonly algorithms: readonly string[];
  readonly tables: readonly Table[];
  readonly panels: readonly Panel[];
  /** Each algorithm's rows of the evaluations and the share of targets reached. */
  readonly reached: readonly { readonly title: string; readonly curves: readonly Band[] }[];
  readonly notes: readonly string[];
}

export type Page = StudyPage | ExperimentPage;
