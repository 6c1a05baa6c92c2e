// How a paper's experiment is declared, and how its claims are judged.
import type { AlgorithmChoice } from '../../algorithms/plan.js';
import type { ExperimentEntry } from '../experiment.js';
import type { Standings } from '../standings.js';
import type { Table } from '../tables.js';

/** One experiment of a paper. */
export interface Part {
  /** Parts of one group are tabled together. */
  readonly group: string;
  readonly problems: readonly string[];
  readonly variables?: number;
  /** By the names that the tables use. */
  readonly algorithms: Readonly<Record<string, AlgorithmChoice>>;
  readonly budget: number;
  readonly checkpoints?: readonly number[];
  /** Its times are compared. So it has a few runs, made afresh and in turn on this thread. */
  readonly timed?: boolean;
  /** A typical evaluation with its method's work, on one core of an AMD EPYC. */
  readonly microseconds: number;
}

/** What to run of a paper's experiment. */
export interface Protocol {
  readonly runs: number;
  /** Left out, the paper's own. */
  readonly budget?: number;
  readonly variables?: readonly number[];
  /** Names of problems or their suites, and of algorithms. Left out, all. */
  readonly problems?: readonly string[];
  readonly algorithms?: readonly string[];
}

export type Verdict = 'holds' | 'partly' | 'does not hold' | 'not tested';

export interface Finding {
  readonly verdict: Verdict;
  readonly evidence: string;
}

/** A claim, and its finding unless the runs that it needs are missing. */
export type Judged = [string, Finding | undefined];

export interface Claim extends Finding {
  readonly number: string;
  readonly claim: string;
}

/** The finished entries of a group, under the tables' names. */
export type Results = (group: string) => readonly ExperimentEntry[];

export interface Paper {
  readonly runs: number;
  /** About a minute's worth. */
  readonly quick: Protocol;
  /** The sizes that its problems come in, if there are several. */
  readonly variables?: readonly number[];
  /** What is not the paper's own, for the head of the report. */
  readonly caveat: string;
  parts(protocol: Protocol): Part[];
  tables(results: Results): (Table | undefined)[];
  claims(results: Results): Judged[];
}

/** Holds if every check does, and partly if at least half do. Undefined if one could not be made. */
export function byChecks(
  checks: readonly (boolean | undefined)[],
  what: string,
): Finding | undefined {
  if (checks.length === 0 || checks.includes(undefined)) return undefined;
  const met = checks.filter(Boolean).length;
  const verdict =
    met === checks.length ? 'holds' : 2 * met >= checks.length ? 'partly' : 'does not hold';
  return { verdict, evidence: `${met} of ${checks.length}: ${what}` };
}

/** A count holds within 2 of the paper's (1 of a small one) or above, and partly at half of it. */
export function byCount(found: number, claimed: number, of: number): Finding {
  const slack = Math.min(2, Math.floor(claimed / 5));
  const verdict =
    found >= claimed - slack ? 'holds' : 2 * found >= claimed ? 'partly' : 'does not hold';
  return { verdict, evidence: `${found} of ${of}` };
}

/** Whether the first algorithm has more significant wins than losses against each rival. */
export function winsOutweigh(standings: Standings | undefined): Finding | undefined {
  const tallies = standings?.comparison?.tallies ?? [];
  const list = tallies.map(
    ({ win, tie, loss }, j) => `${standings?.algorithms[j + 1]} ${win}/${tie}/${loss}`,
  );
  return byChecks(
    tallies.map(({ win, loss }) => win > loss),
    `more wins than losses (${list.join(', ')})`,
  );
}

export const byName = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, { name }]));

/** Those of the `wanted` algorithms that ran, in that order. */
export const among = (entries: readonly ExperimentEntry[], wanted: readonly string[]) =>
  wanted.filter((name) => entries.some(({ algorithm }) => algorithm === name));
