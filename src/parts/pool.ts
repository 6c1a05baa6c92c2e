// Parents and children side by side, of which the best fronts survive.
import type { Context, Handle } from '../core/context.js';
import { copyMember, createPopulation, type Population, part } from './population.js';

export interface Pool {
  readonly all: Population;
  readonly members: Population;
  readonly children: Population;
  /** By row, as of the last survival: the rank, and a merit within the front. */
  readonly ranks: Handle;
  readonly merits: Handle;
  /** The rows, best front first. */
  readonly order: Handle;
}

/** Rows that share a rank, as a run of the pool's `order`. */
export interface PoolFront {
  readonly rows: Handle;
  readonly size: number;
  /** How many rows better fronts hold. */
  readonly start: number;
}

/** Reorders a front so that the `keep` rows to keep come first. */
export type Thinning = (front: PoolFront, keep: number) => void;

export function createPool(members: number, children: number, context: Context): Pool {
  const size = members + children;
  const all = createPopulation(size, context);
  return {
    all,
    members: part(all, 0, members),
    children: part(all, members, children),
    ranks: context.memory.allocate(size * 4),
    merits: context.memory.allocate(size * 8),
    order: context.memory.allocate(size * 4),
  };
}

/**
 * Makes the members the best of themselves and the first `children` children. Whole fronts are
 * kept while they fit. `thin` sees every front that keeps a row, the one that does not fit last.
 */
export function survive(pool: Pool, children: number, thin: Thinning, context: Context): void {
  const { kernels, memory, objectives } = context;
  const { all, members } = pool;
  const count = members.size + children;
  const order = pool.order >>> 2;
  const ranks = pool.ranks >>> 2;
  kernels.sortFronts(pool.order, pool.ranks, all.scores.start, count, objectives, members.size);
  for (let start = 0, end = 0; start < members.size; start = end) {
    const { i32 } = memory;
    const rank = i32[ranks + i32[order + start]];
    while (end < count && i32[ranks + i32[order + end]] === rank) end++;
    thin(
      { rows: pool.order + 4 * start, size: end - start, start },
      Math.min(end, members.size) - start,
    );
  }

  // Each surviving child moves into the row of a member that did not survive.
  const { i32, f64 } = memory;
  const merits = pool.merits >>> 3;
  for (let kept = 0, lost = members.size; kept < members.size; kept++) {
    const child = i32[order + kept];
    if (child < members.size) continue;
    while (i32[order + lost] >= members.size) lost++;
    const free = i32[order + lost++];
    copyMember(all, free, all, child, context);
    i32[ranks + free] = i32[ranks + child];
    f64[merits + free] = f64[merits + child];
  }
}

/** NSGA-II's thinning. A row's merit is its crowding distance, negated so that lower is better. */
export function byCrowding(
  { all, merits }: Pool,
  { kernels, memory, objectives }: Context,
): Thinning {
  return ({ rows, size }, keep) => {
    kernels.crowd(merits, rows, size, all.scores.start, objectives);
    const { i32, f64 } = memory;
    for (let i = 0; i < size; i++) {
      const at = (merits >>> 3) + i32[(rows >>> 2) + i];
      // Finite distances are at most 1, and an infinite one would slow the sort.
      f64[at] = -Math.min(f64[at], 1.5);
    }
    if (keep < size) kernels.sortRows(rows, size, merits, 8, 1);
  };
}
