// The non-dominated of all evaluations. New ones are appended, and sifted together when the room
// runs out, which costs far less than checking each against the rest.
import type { SearchMachine } from '../core/context.js';
import type { Outcome } from '../core/outcome.js';
import { nonDominatedRows, wellSpread } from '../parts/fronts.js';
import type { Evaluation } from './ledger.js';
import { createTrace, extendTrace, type Trace } from './trace.js';

/** About this many coordinates are kept, 32 MB, and never fewer than four fronts' worth. */
const COORDINATES = 4e6;

/** Plain data. */
export interface Front {
  readonly variables: number;
  readonly size: number;
  /** Rows of a violation and the values. */
  scores: Float64Array;
  count: number;
  /**
   * The first rows have lost their points, to bound the memory. Their values stay, so that nothing
   * which they dominate is ever reported.
   */
  witnesses: number;
  /** The user's points for the other rows. */
  points: Float64Array;
  /** The least violation so far, and the least of each value among the rows that have it. */
  readonly ideal: Omit<Outcome, 'constraints'>;
  readonly trace: Trace;
}

export function createFront(variables: number, objectives: number, size: number): Front {
  return {
    variables,
    size,
    scores: new Float64Array(0),
    count: 0,
    witnesses: 0,
    points: new Float64Array(0),
    ideal: { violation: Number.POSITIVE_INFINITY, values: new Float64Array(objectives) },
    trace: createTrace(),
  };
}

const widthOf = (front: Front) => front.ideal.values.length + 1;

function survivors(front: Front, machine: SearchMachine): Int32Array {
  const width = widthOf(front);
  return nonDominatedRows(front.scores.subarray(0, front.count * width), width - 1, machine);
}

/** The front as it would be reported now, and evenly spaced others up to about `count` in all. */
function thinned(
  rows: Int32Array,
  front: Front,
  count: number,
  machine: SearchMachine,
): Int32Array {
  const reported = new Set(wellSpread(rows, front.size, front.scores, widthOf(front) - 1, machine));
  const every = Math.ceil(rows.length / Math.max(count - front.size, 1));
  return rows.filter((row, i) => reported.has(row) || i % every === every - 1);
}

/** Drops dominated rows, thins the points if they are too many, and makes room for as many again. */
function sift(front: Front, machine: SearchMachine): void {
  const { variables, scores, points, witnesses } = front;
  const width = widthOf(front);
  const most = Math.max(4 * front.size, Math.floor(COORDINATES / variables));
  const alive = survivors(front, machine);
  let withPoints: Int32Array = alive.filter((row) => row >= witnesses);
  let rows = withPoints;
  if (withPoints.length > most / 2) withPoints = thinned(withPoints, front, most >> 2, machine);
  if (withPoints.length < alive.length) {
    const kept = new Set(withPoints);
    rows = Int32Array.from([...alive.filter((row) => !kept.has(row)), ...withPoints]);
  }
  const room = Math.min(
    most,
    Math.max(2 * rows.length, Math.min(1024, (2 * points.length) / variables), 64),
  );
  front.count = rows.length;
  front.witnesses = rows.length - withPoints.length;
  front.scores = gather(scores, width, rows, 0, front.witnesses + room);
  front.points = gather(points, variables, withPoints, witnesses, room);
}

/** The listed rows of `table`, whose first row is number `first`, in a new table of `room` rows. */
function gather(
  table: Float64Array,
  width: number,
  rows: Int32Array,
  first: number,
  room: number,
): Float64Array {
  const gathered = new Float64Array(room * width);
  for (let i = 0, to = 0; i < rows.length; i++) {
    const from = (rows[i] - first) * width;
    for (let k = 0; k < width; k++) gathered[to++] = table[from + k];
  }
  return gathered;
}

function improveIdeal({ ideal, trace }: Front, outcome: Outcome, evaluations: number): void {
  const afresh = outcome.violation < ideal.violation;
  let improved = false;
  for (let m = 0; m < ideal.values.length; m++) {
    if (!afresh && outcome.values[m] >= ideal.values[m]) continue;
    ideal.values[m] = outcome.values[m];
    improved = true;
  }
  ideal.violation = outcome.violation;
  if (improved) extendTrace(trace, evaluations, ideal.values);
}

/** Takes in an outcome. Gives where in `points` the caller must write its point, or −1. */
export function offer(
  front: Front,
  outcome: Outcome,
  evaluations: number,
  machine: SearchMachine,
): number {
  const { violation, values } = outcome;
  if (violation > front.ideal.violation) return -1;
  improveIdeal(front, outcome, evaluations);
  const width = values.length + 1;
  if (front.count * width === front.scores.length) sift(front, machine);
  const at = front.count * width;
  front.scores[at] = violation;
  for (let m = 0; m < values.length; m++) front.scores[at + 1 + m] = values[m];
  return (front.count++ - front.witnesses) * front.variables;
}

/** The front to report. Asking changes nothing. */
export function frontEvaluations(front: Front, machine: SearchMachine): Evaluation[] {
  const { variables, scores, points, witnesses } = front;
  const width = widthOf(front);
  const candidates = survivors(front, machine).filter((row) => row >= witnesses);
  return Array.from(wellSpread(candidates, front.size, scores, width - 1, machine), (row) => ({
    x: points.slice((row - witnesses) * variables, (row - witnesses + 1) * variables),
    outcome: {
      violation: scores[row * width],
      values: scores.slice(row * width + 1, (row + 1) * width),
      constraints: new Float64Array(0),
    },
  }));
}
