// Sorting and hypervolume against brute force.
import fc from 'fast-check';
import {
  crowdingDistances,
  hypervolume,
  hypervolumeContributions,
  igd,
  igdPlus,
  nonDominated,
  paretoRanks,
} from 'thalweg/analysis';
import { scoreFront } from 'thalweg/benchmarks';
import { describe, expect, test } from 'vitest';
import { dominates, uniforms } from './helpers.js';

function naiveRanks(points) {
  const sum = (point) => point.reduce((total, value) => total + value, 0);
  const ranks = points.map(() => 0);
  const order = [...points.keys()].sort((a, b) => sum(points[a]) - sum(points[b]));
  for (const [at, i] of order.entries()) {
    for (let before = 0; before < at; before++) {
      const j = order[before];
      if (ranks[j] >= ranks[i] && dominates(points[j], points[i])) ranks[i] = ranks[j] + 1;
    }
  }
  return ranks;
}

/** For whole-number points: counts the unit cells that some point covers, and that only one does. */
function countCells(points, side) {
  const objectives = points[0].length;
  const shares = points.map(() => 0);
  let volume = 0;
  for (let index = 0; index < side ** objectives; index++) {
    const cell = points[0].map((_, m) => Math.floor(index / side ** m) % side);
    const owners = [...points.keys()].filter((i) => points[i].every((v, m) => v <= cell[m]));
    if (owners.length > 0) volume++;
    if (owners.length === 1) shares[owners[0]]++;
  }
  return { volume, shares };
}

/** Few distinct values, so ties and duplicates abound. */
const grids = (objectives, max, maxLength) =>
  fc.array(fc.array(fc.nat(max), { minLength: objectives, maxLength: objectives }), {
    minLength: 1,
    maxLength,
    size: 'max',
  });

function cloud(size, objectives, levels) {
  const uniform = uniforms(size + objectives);
  const draw = () => Math.floor(levels * uniform() ** 3);
  return Array.from({ length: size }, () => Array.from({ length: objectives }, draw));
}

describe.each([1, 2, 3, 4, 7])('sorting in %i objectives', (objectives) => {
  const agrees = (points) => {
    const ranks = naiveRanks(points);
    expect(paretoRanks(points)).toEqual(ranks);
    expect(nonDominated(points)).toEqual(points.filter((_, i) => ranks[i] === 0));
  };
  test('agrees with brute force', () => fc.assert(fc.property(grids(objectives, 4, 60), agrees)));
  test.each([12, 1e9])('and on 1,500 points of %i levels', (levels) =>
    agrees(cloud(1500, objectives, levels)),
  );
});

test('sorting takes infinities, signed zeros and values of any size', () => {
  const values = [-1 / 0, -1.7e308, -1, -0, 0, 5e-324, 1e-300, 1, 1.7e308, 1 / 0];
  const levels = [0, 1, 2, 3, 3, 4, 5, 6, 7, 8];
  const picks = fc.integer({ min: 2, max: 4 }).chain((objectives) => grids(objectives, 9, 60));
  const read = (points, table) => points.map((point) => point.map((k) => table[k]));
  fc.assert(
    fc.property(picks, (points) => {
      expect(paretoRanks(read(points, values))).toEqual(naiveRanks(read(points, levels)));
    }),
  );
});

describe.each([
  [2, 12],
  [3, 7],
  [4, 5],
  [5, 4],
  [7, 3],
])('hypervolume in %i objectives', (objectives, side) => {
  const reference = new Array(objectives).fill(side);
  const agrees = (points) => {
    const { volume, shares } = countCells(points, side);
    expect(hypervolume(points, reference)).toBe(volume);
    expect(hypervolumeContributions(points, reference)).toEqual(shares);
  };
  test('agrees with counting cells', () =>
    fc.assert(fc.property(grids(objectives, side, 25), agrees), { numRuns: 30 }));
  test('and on a front that is all ties', () => {
    const middle = Math.floor((objectives * (side - 1)) / 2);
    const plane = cloud(3000, objectives, side).filter((p) => p.reduce((a, b) => a + b) === middle);
    agrees([...new Map(plane.map((point) => [point.join(), point])).values()]);
  });
});

test.each([
  [2, 20_000],
  [3, 10_000],
  [4, 600],
  [6, 100],
])('in %i objectives and %i points, order does not matter and shares add up', (objectives, n) => {
  const points = cloud(n, objectives, 1e9).map((p) => p.map((v) => v / Math.hypot(...p)));
  const reference = new Array(objectives).fill(1.1);
  const whole = hypervolume(points, reference);
  const mirrored = points.map((point) => point.toReversed()).reverse();
  expect(hypervolume(mirrored, reference)).toBeCloseTo(whole, 11);
  const shares = hypervolumeContributions(points, reference);
  for (const i of [0, n - 1, shares.indexOf(Math.max(...shares))]) {
    expect(whole - hypervolume(points.toSpliced(i, 1), reference)).toBeCloseTo(shares[i], 12);
  }
});

const list = (text) => text.split(' ').map((point) => point.split(',').map(Number));

test('dominated points and points past the reference add no hypervolume', () => {
  expect(hypervolume(list('1,3 2,2 3,1'), [4, 4])).toBe(6);
  expect(hypervolume(list('1,3 2,2 3,1 3,3 5,0'), [4, 4])).toBe(6);
  expect(hypervolume(list('1,2,3 2,3,1'), [4, 4, 4])).toBe(10);
});

test('a flat objective adds nothing to crowding', () => {
  const distances = crowdingDistances(list('0,4,7 1,2,7 3,1,7 4,0,7'));
  expect(distances.map((mean) => Number((3 * mean).toFixed(9)))).toEqual([1 / 0, 1.5, 1.25, 1 / 0]);
});

test('an empty set has no volume, no ranks and an infinite distance', () => {
  expect([hypervolume([], [1, 1]), igd([], [[0, 0]]), igdPlus([], [[0, 0]])]).toEqual([
    0,
    1 / 0,
    1 / 0,
  ]);
  expect([paretoRanks([]), nonDominated([]), crowdingDistances([])]).toEqual([[], [], []]);
});

test.each([
  [() => hypervolume(list('1,2'), [4, 4, 4]), /one finite number for each objective/],
  [() => hypervolume(list('1,2 1,2,3'), [4, 4]), /points\[1\] .* must have 2 values/],
  [() => paretoRanks(list('1,2 1,x')), /points\[1\]\[1\] is NaN/],
  [() => nonDominated([{ x: [0], values: [1, 2] }]), /point\.values/],
  [() => igd(list('1,2'), []), /at least one point/],
  [() => scoreFront(list('1,2'), []), /at least one point/],
  [() => scoreFront(list('1,2,3'), list('0,1 1,0')), /points\[0\] .* must have 2 values/],
])('bad input is refused by name: %#', (call, message) => expect(call).toThrow(message));

test('a hypervolume past the limit is refused, counting only the non-dominated', () => {
  const reference = new Array(10).fill(2);
  const front = cloud(2000, 10, 1e9).map((p) => p.map((v) => v / Math.hypot(...p)));
  expect(() => hypervolume(front, reference)).toThrow(/limit for exact hypervolume in 10/);
  expect(hypervolume([...front, new Array(10).fill(0)], reference)).toBe(1024);
});
