import type { Outcome } from '../core/outcome.js';
import type { Definition } from './definition.js';
import type { Tallies } from './estimates.js';
import { createKept, type Kept } from './kept.js';
import type { Failure, Metrics } from './types.js';

/** A finished trial, with its point as it is stored. */
export interface Evaluation {
  readonly x: Float64Array;
  readonly outcome: Outcome;
}

export interface Finding extends Evaluation {
  readonly id: number;
  /** What was returned, if that was a record. */
  readonly metrics: Metrics | undefined;
}

/** What has happened so far. Plain data that means the same to every method and release. */
export interface Ledger {
  budget: number;
  target: number | undefined;
  /** Ids given out, which is also the next one. */
  issued: number;
  /** How many of the `start` points were handed out. */
  started: number;
  evaluations: number;
  /** These two have ids, but cost no budget. */
  added: number;
  abandoned: number;
  failures: number;
  failuresInARow: number;
  retries: number;
  reruns: number;
  readonly failureLog: Failure[];
  readonly kept: Kept;
  readonly tallies: Tallies | undefined;
  /**
   * Where repeats are looked for: each point's outcome by its hash, flattened. Empty while it is
   * pending.
   */
  readonly seen: Map<number, readonly number[]> | undefined;
}

/** Up to this budget an evaluation is taken to cost more than looking for a repeat does. */
export const EXPENSIVE = 2000;

export function createLedger(definition: Definition, size: number, discrete: boolean): Ledger {
  const { budget, target, noisy, benchmark } = definition;
  return {
    budget,
    target,
    issued: 0,
    started: 0,
    evaluations: 0,
    added: 0,
    abandoned: 0,
    failures: 0,
    failuresInARow: 0,
    retries: 0,
    reruns: 0,
    failureLog: [],
    kept: createKept(definition, size),
    tallies: noisy ? { points: new Map(), variance: 0, degrees: 0, turn: 0 } : undefined,
    seen: !noisy && !benchmark && (discrete || budget <= EXPENSIVE) ? new Map() : undefined,
  };
}

/** Evaluations that count against the budget, finished or not. */
export function spent({ issued, added, abandoned }: Ledger): number {
  return issued - added - abandoned;
}

/** Counts a failure, and keeps between 10 and 1,000, so that their points take about 8 MB at most. */
export function countFailure(ledger: Ledger, size: number, failure: () => Failure): void {
  ledger.failures++;
  if (ledger.failureLog.length < Math.min(Math.max(1e6 / size, 10), 1000)) {
    ledger.failureLog.push(failure());
  }
}

/** How many failures in a row stop a run. It is fewer while nothing has ever succeeded. */
export function failuresAllowed({ budget }: Ledger, succeeded: boolean): number {
  const [fewest, most] = succeeded ? [20, 1000] : [8, 100];
  return Math.min(Math.max(Math.ceil(budget / 5), fewest), most);
}

const number = /* @__PURE__ */ new Float64Array(1);
const words = /* @__PURE__ */ new Int32Array(number.buffer);

/** 53 bits. Zero has one sign, and NaN one form. */
export function hashOf(x: Float64Array): number {
  let a = 0x1b873593;
  let b = 0x2545f491;
  for (let j = 0; j < x.length; j++) {
    number[0] = Number.isNaN(x[j]) ? Number.POSITIVE_INFINITY : x[j] + 0;
    for (let half = 0; half < 2; half++) {
      a = Math.imul(a ^ words[half], 0x85ebca6b);
      b = Math.imul(b ^ words[half] ^ (a >>> 15), 0xc2b2ae35);
      a = ((a ^ (a >>> 16)) + b) | 0;
      b ^= b >>> 13;
    }
  }
  return (a >>> 0) * 2 ** 21 + (b >>> 11);
}
