// A population that takes one point at a time. Over capacity, it drops the member that most others
// dominate, and of those the one with the least margin: the one that another most nearly matches.
import type { Context, Handle } from '../../../core/context.js';
import { createRows, type Rows, row } from '../../../parts/population.js';

/** A violation and then the values, all finite. */
export type Score = readonly number[];

export interface Member {
  /** Its row in the herd's `points`. */
  readonly place: number;
  readonly score: Score;
  dominators: number;
  /** The least that any other member falls short of it, squared, and that member's place. */
  margin: number;
  rival: number;
}

export interface Herd {
  readonly points: Rows;
  readonly members: Member[];
  readonly vacant: number[];
  /** One over the members' range, by a score's index. */
  readonly scales: number[];
}

/** What became of a point that was offered. */
export interface Reception {
  /** Zero unless it stayed and no member dominates it. */
  readonly margin: number;
  /** The most, squared, that a member which it dominates falls short of it. */
  readonly lead: number;
}

const REFUSED: Reception = { margin: 0, lead: 0 };
/** An end of the front is the best in one objective plus this share of all. */
const TIE_BREAK = 1e-3;

export function createHerd(capacity: number, context: Context): Herd {
  return {
    points: createRows(capacity + 1, context),
    members: [],
    vacant: Array.from({ length: capacity + 1 }, (_, i) => capacity - i),
    scales: new Array(context.objectives + 1).fill(1),
  };
}

export const pointOf = ({ points }: Herd, { place }: Member): Handle => row(points, place);

/** −1 if `a` dominates, 1 if `b` does, and 0 if neither. */
export function dominance(a: Score, b: Score): number {
  if (a[0] !== b[0]) return a[0] < b[0] ? -1 : 1;
  let better = 0;
  let worse = 0;
  for (let m = 1; m < a.length; m++) {
    better |= Number(a[m] < b[m]);
    worse |= Number(a[m] > b[m]);
  }
  return worse - better;
}

/** How far `b` falls short of `a` in scaled objectives, squared. */
export function shortfall(a: Score, b: Score, { scales }: Herd): number {
  let sum = 0;
  for (let m = 1; m < a.length; m++) {
    const gap = (b[m] - a[m]) * scales[m];
    const excess = gap + Math.abs(gap);
    sum += excess * excess;
  }
  return sum / 4;
}

/** Their distance in scaled objectives, squared. */
export function separation(a: Score, b: Score, herd: Herd): number {
  return shortfall(a, b, herd) + shortfall(b, a, herd);
}

function meet(member: Member, other: Member, herd: Herd): void {
  if (other.score[0] > member.score[0]) return;
  const margin = shortfall(member.score, other.score, herd);
  if (margin >= member.margin) return;
  member.margin = margin;
  member.rival = other.place;
}

function renewMargin(member: Member, herd: Herd): void {
  member.margin = Number.POSITIVE_INFINITY;
  member.rival = -1;
  for (const other of herd.members) if (other !== member) meet(member, other, herd);
}

export function rescale(herd: Herd): void {
  const { members, scales } = herd;
  for (let m = 1; m < scales.length; m++) {
    let lowest = Number.POSITIVE_INFINITY;
    let highest = Number.NEGATIVE_INFINITY;
    for (const { score } of members) {
      lowest = Math.min(lowest, score[m]);
      highest = Math.max(highest, score[m]);
    }
    if (highest - lowest > 1e-150) scales[m] = 1 / (highest - lowest);
  }
  for (const member of members) renewMargin(member, herd);
}

function isEnd(member: Member, { members, scales }: Herd): boolean {
  if (member.dominators > 0) return false;
  const { score } = member;
  // A bit for each objective in which no other has yet been found as good.
  let open = (1 << (score.length - 1)) - 1;
  for (let i = 0; i < members.length && open !== 0; i++) {
    if (members[i] === member || members[i].dominators > 0) continue;
    const other = members[i].score;
    let all = 0;
    for (let m = 1; m < score.length; m++) all += (other[m] - score[m]) * scales[m];
    for (let m = 1; m < score.length; m++) {
      if (!((other[m] - score[m]) * scales[m] + TIE_BREAK * all > 0)) open &= ~(1 << (m - 1));
    }
  }
  return open !== 0;
}

const isWorse = (a: Member, b: Member) =>
  a.dominators > b.dominators || (a.dominators === b.dominators && a.margin < b.margin);

function dropWorst(herd: Herd): Member {
  const { members } = herd;
  // The ends are moved to the start, out of reach.
  let worst = 0;
  for (let spared = 0; ; spared++) {
    worst = spared;
    for (let i = spared + 1; i < members.length; i++)
      if (isWorse(members[i], members[worst])) worst = i;
    if (spared === members.length - 1 || !isEnd(members[worst], herd)) break;
    [members[spared], members[worst]] = [members[worst], members[spared]];
  }
  const dropped = members[worst];
  members[worst] = members[members.length - 1];
  members.pop();
  herd.vacant.push(dropped.place);
  // Whatever it dominated would have had more dominators, so no count changes.
  for (const member of members) if (member.rival === dropped.place) renewMargin(member, herd);
  return dropped;
}

/** Offers a point. One with a member's very score takes its place, so that the herd crosses plateaus. */
export function admit(
  herd: Herd,
  point: Handle,
  score: Score,
  capacity: number,
  { kernels, box }: Context,
): Reception {
  const { members } = herd;
  let dominators = 0;
  let most = 0;
  for (const member of members) {
    const order = dominance(member.score, score);
    if (
      order === 0 &&
      member.score[1] === score[1] &&
      member.score.every((v, m) => v === score[m])
    ) {
      kernels.copy(pointOf(herd, member), point, box.rowBytes);
      return REFUSED;
    }
    if (order < 0) dominators++;
    most = Math.max(most, member.dominators);
  }
  if (dominators > most && members.length >= capacity) return REFUSED;

  const place = herd.vacant.pop() as number;
  const arrival = { place, score, dominators, margin: Number.POSITIVE_INFINITY, rival: -1 };
  let lead = 0;
  for (const member of members) {
    meet(arrival, member, herd);
    meet(member, arrival, herd);
    if (dominance(score, member.score) >= 0) continue;
    member.dominators++;
    lead = Math.max(lead, score[0] < member.score[0] ? 1 : shortfall(score, member.score, herd));
  }
  members.push(arrival);
  let stays = true;
  while (members.length > capacity) if (dropWorst(herd) === arrival) stays = false;
  if (stays) kernels.copy(row(herd.points, place), point, box.rowBytes);
  return stays && dominators === 0 ? { margin: arrival.margin, lead } : REFUSED;
}
