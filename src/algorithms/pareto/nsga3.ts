/**
 * NSGA-III. Deb and Jain, IEEE Trans. Evolutionary Computation 18(4), 2014.
 *
 * The paper sizes the population to the directions. Here the directions are the most that fit in
 * the population: 91 for three objectives and 100 members. Where the plane through the extreme
 * points is singular or cuts an axis below the ideal, the first front's worst values stand in.
 */
import type { Context } from '../../core/context.js';
import { LIMITS } from '../../core/limits.js';
import { RULED_OUT } from '../../core/outcome.js';
import { directions } from '../../parts/directions.js';
import { storeColumns } from '../../parts/fronts.js';
import { defineGenerational } from '../../parts/generations.js';
import {
  anyMember,
  type GeneticSettings,
  geneticOptions,
  geneticSteps,
} from '../../parts/genetic.js';
import { createPool, type Pool, type Thinning } from '../../parts/pool.js';
import { objectiveOf, populationSizeOption, violationOf } from '../../parts/population.js';

interface State extends Pool {
  /** Unit vectors, one after another. */
  readonly lines: Float64Array;
  /** The best of each objective, and the point nearest each axis, over the whole run. */
  readonly ideal: number[];
  extremes: number[][];
}

/** The x with matrix · x = 1, by elimination with pivoting. Not finite if the matrix is singular. */
function solveForOnes(matrix: number[][]): number[] {
  const rows = matrix.map((row) => [...row, 1]);
  for (let k = 0; k < rows.length; k++) {
    let pivot = k;
    for (let i = k; i < rows.length; i++)
      if (Math.abs(rows[i][k]) > Math.abs(rows[pivot][k])) pivot = i;
    [rows[k], rows[pivot]] = [rows[pivot], rows[k]];
    for (const row of rows) {
      const factor = row === rows[k] ? 0 : row[k] / rows[k][k];
      for (let j = k; j <= rows.length; j++) row[j] -= factor * rows[k][j];
    }
  }
  return rows.map((row, k) => row[rows.length] / row[k]);
}

/** Updates the ideal and the extremes, and gives each axis's intercept, measured from the ideal. */
function intercepts(state: State, firstFront: number[][], values: number[][]): number[] {
  const { ideal } = state;
  for (const point of firstFront)
    for (let m = 0; m < ideal.length; m++) ideal[m] = Math.min(ideal[m], point[m]);
  const candidates = [...state.extremes, ...firstFront];
  const worst = (points: number[][]) =>
    ideal.map((best, m) => points.reduce((most, point) => Math.max(most, point[m] - best), 0));
  const [frontRange, range] = [worst(firstFront), worst(values)];
  state.extremes = ideal.map((_, axis) => {
    let [nearest, least] = [candidates[0], Number.POSITIVE_INFINITY];
    for (const point of candidates) {
      let cost = 0;
      for (let m = 0; m < ideal.length; m++) {
        // Within a thousandth of the ideal counts as on it, or a far point would win by a hair.
        const share = (point[m] - ideal[m]) / (frontRange[m] || 1);
        if (share > 1e-3) cost = Math.max(cost, m === axis ? share : share * 1e6);
      }
      if (cost < least) [nearest, least] = [point, cost];
    }
    return nearest;
  });
  const cuts = solveForOnes(
    state.extremes.map((point) => point.map((value, m) => value - ideal[m])),
  ).map((slope) => 1 / slope);
  const sound = cuts.every((cut, m) => cut > 1e-6 * range[m] && cut < Number.POSITIVE_INFINITY);
  return ideal.map(
    (_, m) => (sound ? Math.min(cuts[m], range[m]) : frontRange[m]) || range[m] || 1,
  );
}

/** For each of the `values`, once scaled: the nearest line, and the squared distance to it. */
function associate(
  { ideal, lines }: State,
  values: number[][],
  scales: number[],
  context: Context,
) {
  const { kernels, memory, objectives } = context;
  const count = values.length;
  return memory.briefly(() => {
    const columns = storeColumns(
      ideal.map((best, m) => values.map((point) => (point[m] - best) / scales[m])),
      context,
    );
    const nearest = memory.allocate(4 * count);
    const distances = memory.allocate(8 * count);
    const units = memory.store(lines);
    const lineCount = lines.length / objectives;
    kernels.associate(nearest, distances, columns, count, units, lineCount, objectives);
    return {
      nearest: memory.integers(nearest, count).slice(),
      distances: memory.numbers(distances, count).slice(),
    };
  });
}

/** Fills the last places from the lines that have the fewest survivors. */
function byNiches(state: State, context: Context): Thinning {
  const { kernels, memory, objectives } = context;
  let firstFront = 0;
  return ({ size, start }, keep) => {
    firstFront ||= size;
    if (keep === size) return;
    const rows = [...memory.integers(state.order, start + size)];
    if (violationOf(state.all, rows[start], context) >= RULED_OUT) return;
    const values = rows.map((row) =>
      state.ideal.map((_, m) => objectiveOf(state.all, row, m, context)),
    );
    const scales = intercepts(state, values.slice(0, firstFront), values);
    const niches = Array.from({ length: state.lines.length / objectives }, () => ({
      survivors: 0,
      waiting: [] as { row: number; distance: number }[],
    }));
    const { nearest, distances } = associate(state, values, scales, context);
    for (let i = 0; i < rows.length; i++) {
      if (i < start) niches[nearest[i]].survivors++;
      else niches[nearest[i]].waiting.push({ row: rows[i], distance: distances[i] });
    }

    const order = memory.integers(state.order, start + size);
    let place = start;
    for (let fewest = 0; place < start + keep; fewest++) {
      const open = niches.filter(
        ({ survivors, waiting }) => survivors === fewest && waiting.length > 0,
      );
      while (open.length > 0 && place < start + keep) {
        const [niche] = open.splice(kernels.below(open.length), 1);
        if (fewest === 0) niche.waiting.sort((a, b) => a.distance - b.distance);
        const [{ row }] = niche.waiting.splice(
          fewest === 0 ? 0 : kernels.below(niche.waiting.length),
          1,
        );
        order[place++] = row;
        niche.survivors++;
      }
    }
    for (const { waiting } of niches) for (const { row } of waiting) order[place++] = row;
  };
}

export const nsga3 = /* @__PURE__ */ defineGenerational<
  GeneticSettings & { populationSize: number },
  State
>({
  name: 'nsga3',
  summary: 'Genetic algorithm that spreads its points along reference directions',
  revision: 1,
  objectives: [2, LIMITS.objectives],
  options: {
    populationSize: populationSizeOption({ about: 'Members, N', min: 2, default: 100 }),
    ...geneticOptions(1, 30),
  },

  start(settings, context) {
    const { populationSize } = settings;
    const unit = (weights: number[]) => {
      const length = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
      return weights.map((weight) => weight / length);
    };
    return {
      lines: Float64Array.from(directions(context.objectives, populationSize).flatMap(unit)),
      ideal: new Array(context.objectives).fill(Number.POSITIVE_INFINITY),
      extremes: [],
      ...createPool(populationSize, populationSize, context),
    };
  },

  ...geneticSteps(anyMember, byNiches),
});
