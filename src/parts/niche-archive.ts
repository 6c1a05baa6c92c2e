// MOALO's archive: non-dominated points, oldest first, thinned where they crowd.
import type { Context, Handle } from '../core/context.js';
import { copyMember, createPopulation, type Population, part } from './population.js';
import { createWheel, type Wheel } from './roulette.js';

/** Two members share a niche when they lie within a twentieth of the range in every objective. */
const NICHES = 20;

export interface NicheArchive {
  readonly capacity: number;
  size: number;
  /** Has room for the archive and the most that are added at once. */
  readonly rows: Population;
  /** The members, sorted by their first objective, and each row's niche count. */
  readonly order: Handle;
  readonly counts: Handle;
}

export function createNicheArchive(
  capacity: number,
  arrivals: number,
  context: Context,
): NicheArchive {
  const room = capacity + arrivals;
  const { memory } = context;
  const rows = createPopulation(room, context);
  return {
    capacity,
    size: 0,
    rows,
    order: memory.allocate(room * 4),
    counts: memory.allocate(room * 4),
  };
}

export function archived({ rows, size }: NicheArchive): Population {
  return part(rows, 0, size);
}

/** Takes rows out of `order` by roulette on their niche counts, which stay as they first were. */
function trim(
  { capacity, order, counts }: NicheArchive,
  size: number,
  { kernels, memory }: Context,
): void {
  const rows = memory.integers(order, size);
  const weight = (i: number) => memory.i32[(counts >>> 2) + rows[i]];
  let heaviest = 1;
  for (let i = 0; i < size; i++) heaviest = Math.max(heaviest, weight(i));
  for (let left = size; left > capacity; ) {
    const i = kernels.below(size);
    if (rows[i] < 0 || kernels.below(heaviest) >= weight(i)) continue;
    rows[i] = -1;
    left--;
  }
  for (let i = 0, kept = 0; i < size; i++) if (rows[i] >= 0) rows[kept++] = rows[i];
}

/** Appends `arrivals`, drops dominated and repeated members, trims, and counts the niches. */
export function addToArchive(archive: NicheArchive, arrivals: Population, context: Context): void {
  const { kernels, memory, objectives } = context;
  const { rows, order, counts, capacity } = archive;
  const { points, scores } = part(rows, archive.size, arrivals.size);
  kernels.copy(points.start, arrivals.points.start, arrivals.size * points.bytes);
  kernels.copy(scores.start, arrivals.scores.start, arrivals.size * scores.bytes);
  const total = archive.size + arrivals.size;
  const countNiches = (size: number) =>
    kernels.nicheCounts(counts, order, size, rows.scores.start, objectives, NICHES);

  const size = kernels.keepNonDominated(order, rows.scores.start, total, objectives);
  if (size > capacity) {
    countNiches(size);
    trim(archive, size, context);
  }
  archive.size = Math.min(size, capacity);
  countNiches(archive.size);

  // Close the gaps, keeping the order of age.
  const { i32 } = memory;
  const kept = memory.integers(order, archive.size).sort();
  for (let to = 0; to < kept.length; to++) {
    if (kept[to] === to) continue;
    copyMember(rows, to, rows, kept[to], context);
    i32[(counts >>> 2) + to] = i32[(counts >>> 2) + kept[to]];
  }
}

/** A roulette that favours members of thinly settled niches. */
export function sparseNiches({ counts, size }: NicheArchive, { memory }: Context): Wheel {
  return createWheel(new Float64Array(memory.integers(counts, size)).map((count) => 1 / count));
}
