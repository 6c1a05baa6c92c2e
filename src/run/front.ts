// The non-dominated of all evaluations. New ones are appended, and sifted together when the room
// runs out, which costs far less than checking each against the rest.
import type { SearchMachine } from '../core/context.js';
import type { Outcome } from '../core/outcome.js';
import { nonDominatedRows, wellSpread } from '../parts/fronts.js';
import type { Evaluation } from './ledger.js';
import { createTrace, extendTrace, type Trace } from './trace.js';

/** About this many coordinates are kept, 32 MB, and never fewer than four fronts' worth. */
const COORDINATES = 4e6;

/** The slot of a row that lost its point. Its values stay, so that nothing it dominates is reported. */
const WITNESS = -1;

/** Plain data. */
export interface Front {
  readonly variables: number;
  readonly size: number;
  /** Only `auto` spends time on polishing the choice of points to report. */
  readonly polish: boolean;
  /** Rows of a violation and the values. The first `sifted` are non-dominated, and in order. */
  scores: Float64Array;
  count: number;
  sifted: number;
  /** Where in `points` each row has the user's point. The rows to come have theirs already. */
  slots: Int32Array;
  points: Float64Array;
  /** The least violation so far, and the least of each value among the rows that have it. */
  readonly ideal: Omit<Outcome, 'constraints'>;
  readonly trace: Trace;
}

export function createFront(
  variables: number,
  objectives: number,
  size: number,
  polish: boolean,
): Front {
  return {
    variables,
    size,
    polish,
    count: 0,
    sifted: 0,
    scores: new Float64Array(0),
    slots: new Int32Array(0),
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

/** Takes the points from all `rows` but the front and evenly spaced others, about `count` in all. */
function thin(rows: Int32Array, front: Front, count: number, machine: SearchMachine): void {
  const reported = new Set(wellSpread(rows, front.size, front.scores, widthOf(front) - 1, machine));
  const every = Math.ceil(rows.length / Math.max(count - front.size, 1));
  for (const [i, row] of rows.entries()) {
    if (!reported.has(row) && i % every !== every - 1) front.slots[row] = WITNESS;
  }
}

const withPoints = (rows: Int32Array, { slots }: Front) =>
  slots.includes(WITNESS) ? rows.filter((row) => slots[row] !== WITNESS) : rows;

/** Drops dominated rows, thins the points if they are too many, and makes room. No point moves. */
function sift(front: Front, machine: SearchMachine): void {
  const { variables, scores, slots, points } = front;
  const width = widthOf(front);
  const most = Math.max(4 * front.size, Math.floor(COORDINATES / variables));
  const alive = survivors(front, machine);
  const held = withPoints(alive, front);
  if (held.length > most / 2) thin(held, front, most >> 2, machine);
  let room = points.length / variables;
  if (room < Math.min(most, Math.max(2 * alive.length, 1024))) {
    room = Math.min(most, Math.max(4 * alive.length, 2 * room, 64));
    front.points = new Float64Array(room * variables);
    front.points.set(points);
  }

  const taken = new Uint8Array(room);
  const next = new Int32Array(alive.length + room);
  front.scores = new Float64Array(next.length * width);
  let end = 0;
  for (; end < alive.length; end++) {
    const row = alive[end];
    next[end] = slots[row];
    if (slots[row] !== WITNESS) taken[slots[row]] = 1;
    for (let k = 0; k < width; k++) front.scores[end * width + k] = scores[row * width + k];
  }
  for (let slot = 0; slot < room; slot++) if (!taken[slot]) next[end++] = slot;
  front.slots = next.slice(0, end);
  front.count = alive.length;
  front.sifted = alive.length;
}

/** Whether a sifted row is as good in both of two objectives. Most evaluations end here. */
function isCovered({ scores, sifted }: Front, { violation, values }: Outcome): boolean {
  if (values.length > 2 || sifted === 0 || scores[0] !== violation) return false;
  let row = 0;
  for (let span = sifted; span > 1; span -= span >> 1) {
    row += (span >> 1) & -Number(scores[3 * (row + (span >> 1)) + 1] <= values[0]);
  }
  return scores[3 * row + 1] <= values[0] && scores[3 * row + 2] <= values[1];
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
  if (violation > front.ideal.violation || isCovered(front, outcome)) return -1;
  improveIdeal(front, outcome, evaluations);
  const width = values.length + 1;
  if (front.count === front.slots.length) sift(front, machine);
  const at = front.count * width;
  front.scores[at] = violation;
  for (let m = 0; m < values.length; m++) front.scores[at + 1 + m] = values[m];
  return front.slots[front.count++] * front.variables;
}

/** The last number of every point that is held. */
export function lastNumbers({ slots, count, points, variables }: Front): Set<number> {
  const held = slots.subarray(0, count).filter((slot) => slot !== WITNESS);
  return new Set(Array.from(held, (slot) => points[(slot + 1) * variables - 1]));
}

/** The front, and with `report` as a result shows it. Asking changes nothing. */
export function frontEvaluations(
  front: Front,
  machine: SearchMachine,
  report: boolean,
): Evaluation[] {
  const { variables, scores, points, slots, size, polish } = front;
  const width = widthOf(front);
  const candidates = withPoints(survivors(front, machine), front);
  const rows = wellSpread(candidates, size, scores, width - 1, machine, report && polish);
  return Array.from(rows, (row) => ({
    x: points.slice(slots[row] * variables, (slots[row] + 1) * variables),
    outcome: {
      violation: scores[row * width],
      values: scores.slice(row * width + 1, (row + 1) * width),
      constraints: new Float64Array(0),
    },
  }));
}
