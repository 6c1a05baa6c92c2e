// Covers variables with sets that interact, by growing each set from a seed a layer at a time.
// A set that nothing outside interacts with is closed. Where sets overlap, or form a long chain,
// each is cut off as a piece, and the pieces that touch make up one group.
import type { Desk } from './desk.js';
import { continueSearch, createPartnerSearch, type PartnerSearch } from './partners.js';

/** A set is cut off once it has this many members, unless one layer took it past LARGE. */
const PIECE = 20;
export const LARGE = 300;
/** A group up to this size is best searched whole. */
const SMALL = 100;

export interface Group {
  readonly variables: Int32Array;
  readonly pieces: readonly Int32Array[];
  /** False if it is only what was left over, and may be several groups. */
  readonly traced: boolean;
  /** The furthest apart in the list that two linked variables were seen to be. */
  readonly band: number;
}

export interface Cover {
  /** The variables in no closed set, in order. */
  pool: number[];
  /** Each variable's link towards the root of its group, or −1 while it is in no set. */
  readonly links: Int32Array;
  readonly sets: number[][];
  /** By variable, how far it was from the layer that it was found from. */
  readonly reaches: Int32Array;
  /** Where sets begin, last first. Variables just outside a piece join, so that the next overlap it. */
  readonly seeds: number[];
  /** The set being grown, and how many layers it has. */
  members: number[];
  layers: number;
  search: PartnerSearch | undefined;
}

/** Sets grow from the `seeds` alone. The `known` pieces count as found. */
export function createCover(
  pool: number[],
  seeds: number[],
  known: readonly Int32Array[],
  dimension: number,
): Cover {
  const links = new Int32Array(dimension).fill(-1);
  const cover = {
    pool,
    links,
    reaches: new Int32Array(dimension),
    sets: [],
    seeds: seeds.toReversed(),
    members: [],
    layers: 0,
    search: undefined,
  };
  for (const piece of known) keep(cover, [...piece]);
  return cover;
}

function rootOf(links: Int32Array, j: number): number {
  while (links[j] !== j) {
    links[j] = links[links[j]];
    j = links[j];
  }
  return j;
}

function keep({ links, sets }: Cover, set: number[], touching: readonly number[] = []): void {
  for (const j of set) if (links[j] < 0) links[j] = j;
  for (const j of [...set, ...touching])
    if (links[j] >= 0) links[rootOf(links, j)] = rootOf(links, set[0]);
  sets.push(set);
}

function outside(pool: readonly number[], members: readonly number[]): number[] {
  const inside = new Set(members);
  return pool.filter((j) => !inside.has(j));
}

/** Variables that are near in the list often interact, so the nearest to the seed come first. */
function nearestFirst(sorted: readonly number[], seed: number): number[] {
  let above = sorted.findIndex((j) => j > seed);
  if (above < 0) above = sorted.length;
  let below = above - 1;
  return sorted.map(() =>
    below < 0 || sorted[above] - seed <= seed - sorted[below] ? sorted[above++] : sorted[below--],
  );
}

const isFull = ({ members }: Cover) => members.length >= PIECE && members.length <= LARGE;

function searchFrom(cover: Cover, layer: number[]): PartnerSearch {
  const { pool, members, layers } = cover;
  // A set found in one layer shares variables with its neighbours, which is link enough.
  const peek = isFull(cover) && layers === 1;
  return createPartnerSearch(layer, nearestFirst(outside(pool, members), members[0]), peek);
}

function sow(cover: Cover): PartnerSearch | undefined {
  const { links, seeds } = cover;
  while (seeds.length > 0 && links[seeds[seeds.length - 1]] >= 0) seeds.pop();
  const seed = seeds.pop();
  cover.members = seed === undefined ? [] : [seed];
  cover.layers = 0;
  return seed === undefined ? undefined : searchFrom(cover, [seed]);
}

function grow(cover: Cover, { set, found, peek }: PartnerSearch): PartnerSearch | undefined {
  for (const j of peek ? [] : found) {
    // A wide layer is no chain's, and need not be looked through.
    const reach = set.length > PIECE ? set.length : Math.min(...set.map((i) => Math.abs(i - j)));
    cover.reaches[j] = Math.max(cover.reaches[j], reach);
  }
  if (found.length > 0 && !isFull(cover)) {
    cover.members = [...cover.members, ...found];
    cover.layers++;
    return searchFrom(cover, found);
  }
  const touching = peek ? [] : found;
  keep(cover, cover.members, touching);
  for (const j of touching) cover.seeds.push(j);
  if (found.length === 0) cover.pool = outside(cover.pool, cover.members);
  return sow(cover);
}

/** Reads the last batch, and gives the size of the next: zero once every variable is covered. */
export function continueCover(cover: Cover, desk: Desk, noise: number): number {
  for (cover.search ??= sow(cover); cover.search; cover.search = grow(cover, cover.search)) {
    const size = continueSearch(cover.search, desk, noise);
    if (size > 0) return size;
  }
  return 0;
}

/** The groups. Variables that are not covered yet make one more. */
export function groupsOf(cover: Cover): Group[] {
  const { pool, links, sets, members } = cover;
  const rest = pool.filter((j) => links[j] < 0);
  // The cover was cut short, so any piece may reach into the rest.
  if (rest.length > 0) keep(cover, rest, [...members, ...pool]);
  const byRoot = new Map<number, number[][]>();
  for (const set of sets) {
    const root = rootOf(links, set[0]);
    if (!byRoot.has(root)) byRoot.set(root, []);
    byRoot.get(root)?.push(set);
  }
  return [...byRoot.values()].map((parts) => {
    const variables = Int32Array.from(new Set(parts.flat())).sort();
    const isWorthIt = (part: number[]) =>
      variables.length > SMALL &&
      part.length > 1 &&
      part !== rest &&
      part.length < Math.min(LARGE, 0.75 * variables.length);
    return {
      variables,
      traced: !parts.includes(rest),
      band: variables.reduce((most, j) => Math.max(most, cover.reaches[j]), 0),
      pieces: parts.filter(isWorthIt).map((part) => Int32Array.from(part).sort()),
    };
  });
}
