// Space-filling points in the unit cube.
import type { SearchMachine } from '../core/context.js';

function permutation(count: number, { kernels, memory }: SearchMachine): Int32Array {
  return memory.briefly(() => {
    const order = memory.allocate(count * 4);
    kernels.identity(order, count);
    kernels.shuffle(order, count);
    return memory.integers(order, count).slice();
  });
}

/** For every variable, each of `count` equal cells holds one point. */
export function latinHypercube(
  count: number,
  dimension: number,
  machine: SearchMachine,
): Float64Array[] {
  const points = Array.from({ length: count }, () => new Float64Array(dimension));
  for (let j = 0; j < dimension; j++) {
    for (const [i, cell] of permutation(count, machine).entries()) {
      points[i][j] = (cell + machine.kernels.uniform()) / count;
    }
  }
  return points;
}

/** Whether the ways from the centre to `points` span the space. */
function spans(points: Float64Array[], { kernels, memory }: SearchMachine): boolean {
  const { length } = points[0];
  return memory.briefly(() => {
    const ways = memory.store(points.flatMap((point) => [...point.map((u) => u - 0.5)]));
    const moments = memory.allocate(8 * length * length);
    kernels.addGram(moments, 8 * length, ways, 8, 8 * length, length, points.length, 1);
    return Boolean(kernels.cholesky(moments, 8 * length, length, 1e-9));
  });
}

/**
 * A Latin hypercube of cell centres, each point with its mirror image through the cube's centre.
 * With at least as many `pairs` as variables, it spans the space.
 */
export function symmetricHypercube(
  pairs: number,
  dimension: number,
  machine: SearchMachine,
): Float64Array[] {
  const half = Array.from({ length: pairs }, () => new Float64Array(dimension));
  do {
    for (let j = 0; j < dimension; j++) {
      for (const [i, cell] of permutation(pairs, machine).entries()) {
        const u = (cell + 0.5) / (2 * pairs);
        half[i][j] = machine.kernels.below(2) ? u : 1 - u;
      }
    }
  } while (pairs >= dimension && !spans(half, machine));
  return [...half, ...half.map((point) => point.map((u) => 1 - u)).reverse()];
}
