// Choosing among rows of scores that the host holds: each a violation and then the values.
import type { Handle, SearchMachine } from '../core/context.js';

/** The non-dominated rows, in lexicographic order. Of equal rows, the first stays. */
export function nonDominatedRows(
  scores: Float64Array,
  objectives: number,
  { kernels, memory }: SearchMachine,
): Int32Array {
  const count = scores.length / (objectives + 1);
  return memory.briefly(() => {
    const order = memory.allocate(count * 4);
    const kept = kernels.keepNonDominated(order, memory.store(scores), count, objectives);
    return memory.integers(order, kept).slice();
  });
}

/**
 * Each objective's values for `rows`, scaled so that the rows from `first` on span [0, 1]. One with
 * no finite range is all zero.
 */
function scaledColumns(
  rows: Int32Array,
  scores: Float64Array,
  objectives: number,
  first = 0,
): Float64Array[] {
  return Array.from({ length: objectives }, (_, m) => {
    const column = new Float64Array(rows.length);
    let lowest = Number.POSITIVE_INFINITY;
    let highest = Number.NEGATIVE_INFINITY;
    for (let i = 0; i < rows.length; i++) {
      // Halved, so that no difference overflows.
      const value = scores[rows[i] * (objectives + 1) + 1 + m] / 2;
      column[i] = value;
      if (i < first) continue;
      if (value < lowest) lowest = value;
      if (value > highest) highest = value;
    }
    const range = highest - lowest;
    if (!(range > 0 && range < Number.POSITIVE_INFINITY)) return column.fill(0);
    for (let i = 0; i < rows.length; i++) column[i] = (column[i] - lowest) / range;
    return column;
  });
}

/** Stores each objective's values as a padded row, one after another, and gives the first. */
export function storeColumns(columns: ArrayLike<number>[], { memory }: SearchMachine): Handle {
  // Blocks are padded to whole vectors, and lie in the order of their allocation.
  return columns.map((column) => memory.store(column))[0];
}

function lowestOf(column: Float64Array): number {
  let lowest = 0;
  for (let i = 1; i < column.length; i++) if (column[i] < column[lowest]) lowest = i;
  return lowest;
}

/**
 * A gain in one objective is no trade-off if it is under this share of its cost in the others. With
 * many objectives, far more points escape dominance by a hair.
 */
const worstTrade = (objectives: number) => (objectives <= 3 ? 1e-3 : 0.02);

/**
 * The positions in `columns` that offer a real trade-off. Early points that are a hair better in one
 * objective and far worse in the rest are never dominated, and would take a front's places.
 */
function realTradeOffs(columns: Float64Array[], machine: SearchMachine): Int32Array {
  const width = columns.length + 1;
  const trade = worstTrade(columns.length);
  const scores = new Float64Array(columns[0].length * width);
  for (let i = 0; i < columns[0].length; i++) {
    let sum = 0;
    for (let m = 1; m < width; m++) sum += columns[m - 1][i];
    for (let m = 1; m < width; m++) scores[i * width + m] = columns[m - 1][i] + trade * sum;
  }
  return nonDominatedRows(scores, columns.length, machine).sort();
}

/** At most `count` positions along a two-objective front, as evenly as its gaps allow. */
function evenSteps([xs, ys]: Float64Array[], count: number): number[] {
  const last = xs.length - 1;
  const along = new Float64Array(xs.length);
  for (let i = 1; i <= last; i++) {
    const dx = xs[i] - xs[i - 1];
    const dy = ys[i] - ys[i - 1];
    along[i] = along[i - 1] + Math.sqrt(dx * dx + dy * dy);
  }
  const walk = (step: number) => {
    const stops = [0];
    for (let i = 1, from = 0; i < last && stops.length < count; i++) {
      if (along[i] - from < step) continue;
      stops.push(i);
      from = along[i];
    }
    return [...stops, last];
  };
  let [short, long] = [0, along[last] / (count - 1)];
  for (let halving = 0; halving < 14; halving++) {
    const step = (short + long) / 2;
    if (walk(step).length > count) short = step;
    else long = step;
  }
  return walk(long).slice(0, count);
}

/** `count` positions in `columns`: the `first`, then each time the one farthest from all so far. */
function farthestApart(
  columns: Float64Array[],
  first: number[],
  count: number,
  machine: SearchMachine,
): Int32Array {
  const { kernels, memory } = machine;
  return memory.briefly(() => {
    const chosen = memory.allocate(count * 4);
    memory.i32.set(first, chosen >>> 2);
    const start = storeColumns(columns, machine);
    kernels.spread(chosen, first.length, count, start, columns[0].length, columns.length);
    return memory.integers(chosen, count).slice();
  });
}

/** The `rows` that offer a real trade-off, as long as at least `count` do. */
function withoutOutliers(
  rows: Int32Array,
  count: number,
  scores: Float64Array,
  objectives: number,
  machine: SearchMachine,
): Int32Array {
  let left = rows;
  // Outliers stretch the scales, and so hide lesser ones: sift again while the scales shrink.
  for (let stretched = true; stretched; ) {
    const columns = scaledColumns(left, scores, objectives);
    const real = realTradeOffs(columns, machine);
    if (real.length < count) break;
    stretched = columns.some((column) => real.every((i) => column[i] < 0.5) && column.includes(1));
    const before = left;
    left = real.map((i) => before[i]);
  }
  return left;
}

/** `bests`, and then `candidates` up to `count` in all, evenly spaced in scaled objectives. */
function evenlySpaced(
  bests: number[],
  candidates: Int32Array,
  count: number,
  scores: Float64Array,
  objectives: number,
  machine: SearchMachine,
): Set<number> {
  const columns = scaledColumns(candidates, scores, objectives);
  const chosen = new Set(bests);
  const ends = [...new Set(columns.slice(0, count).map(lowestOf))];
  // A sifted-out best stands in for the end of the front that it lies beyond.
  const covered = new Set(ends.slice(0, chosen.size));
  const first = columns.length === 2 && count > 2 ? evenSteps(columns, count) : ends;
  for (const i of farthestApart(columns, first, count, machine)) {
    if (!covered.has(i) && chosen.size < count) chosen.add(candidates[i]);
  }
  for (let i = 0; chosen.size < count; i++) chosen.add(candidates[ends[i] ?? i - ends.length]);
  return chosen;
}

/** Polishing tries at most this many points. A larger front than this is only spaced evenly. */
const POLISH = { candidates: 8000, frontSize: 300 };
/** In scaled objectives. */
const REFERENCE = 1.1;
/** How many evenly spread points stand for the whole front in four or more objectives. */
const TARGETS = 1000;

/** `count` positions in `columns`, the first `fixed` among them, that hold the most hypervolume. */
function byVolume(
  columns: Float64Array[],
  fixed: number,
  count: number,
  { kernels, memory }: SearchMachine,
): Int32Array {
  const width = columns.length;
  const values = new Float64Array(columns[0].length * width).map((_, at) =>
    Math.min(columns[at % width][Math.floor(at / width)], REFERENCE),
  );
  return memory.briefly(() => {
    const chosen = memory.allocate(count * 4);
    const reference = memory.store(columns.map(() => REFERENCE));
    kernels.mostVolume(
      chosen,
      fixed,
      count,
      memory.store(values),
      columns[0].length,
      reference,
      width,
    );
    return memory.integers(chosen, count).slice();
  });
}

/** The same, but those that fall least short of the whole front. Hypervolume would take too long. */
function byShortfall(
  columns: Float64Array[],
  fixed: number,
  count: number,
  machine: SearchMachine,
): Int32Array {
  const { kernels, memory } = machine;
  const rest = columns.map((column) => column.subarray(fixed));
  const targets = farthestApart(rest, [0], Math.min(TARGETS, rest[0].length), machine);
  return memory.briefly(() => {
    const start = storeColumns(columns, machine);
    const places = memory.allocate((fixed + targets.length) * 4);
    const chosen = memory.allocate(count * 4);
    kernels.identity(places, fixed);
    memory.i32.set(
      targets.map((i) => i + fixed),
      (places >>> 2) + fixed,
    );
    memory.i32.copyWithin(chosen >>> 2, places >>> 2, (places >>> 2) + count);
    const size = columns[0].length;
    kernels.improveCover(
      chosen,
      fixed,
      count,
      places + 4 * fixed,
      targets.length,
      start,
      size,
      columns.length,
    );
    return memory.integers(chosen, count).slice();
  });
}

/** `bests`, and then the `candidates` that stand best for the others, up to `count` in all. */
function polished(
  bests: number[],
  candidates: Int32Array,
  count: number,
  scores: Float64Array,
  objectives: number,
  machine: SearchMachine,
): Set<number> {
  const step = Math.max(1, candidates.length / POLISH.candidates);
  const inner = candidates.filter((row, i) => i % step < 1 && !bests.includes(row));
  const rows = Int32Array.from([...bests, ...inner]);
  const columns = scaledColumns(rows, scores, objectives, bests.length);
  const choose = objectives <= 3 ? byVolume : byShortfall;
  return new Set(choose(columns, bests.length, count, machine).map((i) => rows[i]));
}

/**
 * At most `count` of the non-dominated `rows`, which are in lexicographic order, as these are.
 * They hold the best of each objective, and the rest are spread evenly in scaled objectives.
 * With `polish`, which takes tens of milliseconds, the rest are then moved to where they stand best
 * for the rows left out.
 */
export function wellSpread(
  rows: Int32Array,
  count: number,
  scores: Float64Array,
  objectives: number,
  machine: SearchMachine,
  polish = false,
): Int32Array {
  if (rows.length <= count) return rows;
  const lowest = scaledColumns(rows, scores, objectives).slice(0, count).map(lowestOf);
  const bests = [...new Set(lowest)].map((i) => rows[i]);
  const candidates = withoutOutliers(rows, count, scores, objectives, machine);
  const choose =
    polish && count > bests.length && count <= POLISH.frontSize ? polished : evenlySpaced;
  const chosen = choose(bests, candidates, count, scores, objectives, machine);
  return rows.filter((row) => chosen.has(row));
}
