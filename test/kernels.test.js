// Each search kernel against a naive formula.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createBox, createMachine } from '../src/core/context.ts';

function setUp(size = 1, lower = -1e6, upper = 1e6) {
  const { kernels, memory } = createMachine(() => expect.unreachable());
  kernels.seed(1);
  const fill = (value) => new Float64Array(size).fill(value);
  const box = createBox({ lower: fill(lower), upper: fill(upper) }, memory);
  const row = (value) => memory.store(value.length ? value : fill(value), 1);
  const read = (handle) => [...memory.numbers(handle, size)];
  return { kernels, memory, box, row, read };
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const draws = (count, draw) => Array.from({ length: count }, () => draw());

/** Kolmogorov–Smirnov at the 0.1% level. */
function expectUniform(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const gap = sorted.reduce(
    (most, v, i) => Math.max(most, Math.abs(v - (i + 0.5) / sorted.length)),
    0,
  );
  expect(gap * Math.sqrt(values.length)).toBeLessThan(1.95);
}

function expectNormal(values) {
  const moments = [1, 2, 3, 4].map((power) => mean(values.map((z) => z ** power)));
  for (const [i, [expected, deviation]] of [
    [0, 1],
    [1, 1.42],
    [0, 3.9],
    [3, 9.8],
  ].entries()) {
    expect(Math.abs(moments[i] - expected) * Math.sqrt(values.length)).toBeLessThan(4 * deviation);
  }
}

describe('random numbers', () => {
  test('are xoshiro256+ seeded by SplitMix64', () => {
    const wrap = (value) => BigInt.asUintN(64, value);
    const splitMix = (index) => {
      let z = wrap(1n + BigInt(index + 1) * 0x9e3779b97f4a7c15n);
      z = wrap((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
      z = wrap((z ^ (z >> 27n)) * 0x94d049bb133111ebn);
      return z ^ (z >> 31n);
    };
    const s = [0, 2, 4, 6].map(splitMix);
    const { kernels, box, row, read } = setUp(161, 0, 1);
    const x = row(0);
    kernels.sampleUniform(x, box.handle);
    // The first of 16 streams gives every 16th number.
    for (let j = 0; j < 161; j += 16) {
      expect(read(x)[j]).toBe(Number(wrap(s[0] + s[3]) >> 12n) / 2 ** 52);
      const t = wrap(s[1] << 17n);
      s[2] ^= s[0];
      s[3] ^= s[1];
      s[1] ^= s[2];
      s[0] ^= s[3];
      s[2] ^= t;
      s[3] = wrap(s[3] << 45n) | (s[3] >> 19n);
    }
  });

  test('follow their distributions', () => {
    const { kernels, box, row, read } = setUp(50_001);
    expectUniform(draws(50_000, kernels.uniform));
    expectUniform(draws(50_000, () => (kernels.below(7) + kernels.uniform()) / 7));
    expectNormal(draws(50_000, kernels.normal));
    const x = row(0);
    kernels.sampleNormal(x, row(3), row(4), 0.5, box.handle);
    expectNormal(read(x).map((v) => (v - 3) / 2));
    expect(mean(draws(50_000, () => kernels.gap(0.02)))).toBeCloseTo(49, 0);
    expect([Math.abs(kernels.gap(1)), kernels.gap(0)]).toEqual([0, 1 / 0]);
  });

  test('shuffle gives each order its share', () => {
    const { kernels, memory } = setUp();
    const order = memory.allocate(12);
    const counts = new Map();
    for (let i = 0; i < 60_000; i++) {
      kernels.identity(order, 3);
      kernels.shuffle(order, 3);
      const key = memory.integers(order, 3).join();
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    expect([...counts.values()].map((count) => Math.round(count / 1000))).toEqual([
      10, 10, 10, 10, 10, 10,
    ]);
  });
});

describe('swarm updates', () => {
  const SIZE = 20_001;

  test('learn is r₁v + r₂(teacher − x) + φr₃(guide − x), with independent uniform factors', () => {
    // One term at a time, from the same random state, lays each factor bare.
    const velocity = (v, teacher, guide) => {
      const { kernels, box, row, read } = setUp(SIZE);
      const [x, velocities] = [row(1), row(v)];
      kernels.learn(x, velocities, row(1 + teacher), row(1 + guide), 0.25, box.handle);
      expect(read(x)).toEqual(read(velocities).map((step) => 1 + step));
      return read(velocities);
    };
    const factors = [velocity(1, 0, 0), velocity(0, 1, 0), velocity(0, 0, 4)];
    for (const [i, r] of factors.entries()) {
      expectUniform(r);
      const next = factors[(i + 1) % 3];
      expect(mean(r.map((v, j) => v * next[j]))).toBeCloseTo(0.25, 2);
    }
    const [r1, r2, r3] = factors;
    expect(velocity(2, -3, 8)).toEqual(r1.map((r, j) => 2 * r - 3 * r2[j] + 2 * r3[j]));
  });

  test('learn clamps the point and leaves the velocity alone', () => {
    const { kernels, box, row, read } = setUp(5, 0, 1);
    const [x, v] = [row(1), row(1000)];
    kernels.learn(x, v, x, x, 0, box.handle);
    expect(read(x)).toEqual([1, 1, 1, 1, 1]);
    expect(Math.min(...read(v))).toBeGreaterThan(0);
  });

  test('fly pulls, limits the speed, and stops on a bound', () => {
    const fly = (size, from, v, own, best) => {
      const { kernels, box, row, read } = setUp(size, -50, 50);
      const [x, velocities] = [row(from), row(v)];
      kernels.fly(x, velocities, row(own), row(best), 0.5, 2, 4, 0.2, box.handle);
      return [read(x), read(velocities)];
    };
    expectUniform(fly(SIZE, 0, 0, 1, 0)[0].map((v) => v / 2));
    expectUniform(fly(SIZE, 0, 0, 0, 1)[0].map((v) => v / 4));
    const from = [0, 0, 45];
    expect(fly(3, from, [6, -90, 30], from, from)).toEqual([
      [3, -20, 50],
      [3, -20, 0],
    ]);
  });
});

test('weightedSum and totalDistance match their formulas', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 11 }), (size, count) => {
      const { kernels, memory, box, row, read } = setUp(size);
      const rows = draws(count, () => draws(size, () => kernels.below(99) - 49));
      const weights = draws(count, () => kernels.below(9));
      const start = memory.store(rows.flatMap((values) => (size % 2 ? [...values, 0] : values)));
      const out = row(Number.NaN);
      const columns = (term) =>
        rows[0].map((_, j) => rows.reduce((sum, r, i) => sum + term(r[j], i, j), 0));
      kernels.weightedSum(out, start, memory.store(weights), count, box.rowBytes);
      expect(read(out)).toEqual(columns((v, i) => v * weights[i]));
      kernels.totalDistance(out, start, start, count, box.rowBytes);
      expect(read(out)).toEqual(columns((v, _, j) => Math.abs(v - rows[0][j])));
    }),
  );
});

test('sortRows is a stable lexicographic sort', () => {
  const key = fc.oneof(fc.constantFrom(-1 / 0, -1, -0, 0, 0.5, 1 / 0), fc.double({ noNaN: true }));
  const sign = (a, b) => (a < b ? -1 : Number(a > b));
  fc.assert(
    fc.property(fc.array(fc.tuple(key, key), { maxLength: 400, size: 'max' }), (rows) => {
      const { kernels, memory } = setUp();
      const order = memory.allocate(rows.length * 4);
      kernels.identity(order, rows.length);
      kernels.shuffle(order, rows.length);
      const byKeys = (a, b) => sign(rows[a][0], rows[b][0]) || sign(rows[a][1], rows[b][1]);
      const expected = [...memory.integers(order, rows.length)].sort(byKeys);
      const sorted = () => {
        kernels.sortRows(order, rows.length, memory.store(rows.flat()), 16, 2);
        return [...memory.integers(order, rows.length)];
      };
      expect(sorted()).toEqual(expected);
      // Again with a few rows out of place, on either side of where it changes its method.
      for (const i of expected.toReversed().slice(0, rows.length % 6)) rows[i] = [-1, 0];
      expect(sorted()).toEqual(expected.toSorted(byKeys));
    }),
  );
});

test.each([1, 2, 7])('associate finds the nearest line for each of %i points', (count) => {
  const { kernels, memory } = setUp();
  const dot = (a, b) => a.reduce((sum, v, m) => sum + v * b[m], 0);
  const points = draws(count, () => draws(3, kernels.uniform));
  const lines = draws(9, () => draws(3, kernels.uniform)).map((line) =>
    line.map((v) => v / Math.hypot(...line)),
  );
  const [columns] = [0, 1, 2].map((m) => memory.store(points.map((point) => point[m])));
  const [nearest, distances] = [memory.allocate(4 * count), memory.allocate(8 * count)];
  kernels.associate(nearest, distances, columns, count, memory.store(lines.flat()), 9, 3);
  for (const [i, point] of points.entries()) {
    const gaps = lines.map((line) =>
      Math.hypot(...point.map((v, m) => v - dot(point, line) * line[m])),
    );
    expect(memory.integers(nearest, count)[i]).toBe(gaps.indexOf(Math.min(...gaps)));
    expect(memory.numbers(distances, count)[i]).toBeCloseTo(Math.min(...gaps) ** 2, 12);
  }
});

test('memory handed out again is zero, and survives growth and a save', () => {
  const { kernels, memory } = setUp();
  memory.briefly(() => memory.store([1, 2, 3]));
  const handle = memory.allocate(24);
  expect([...memory.numbers(handle, 3)]).toEqual([0, 0, 0]);
  memory.numbers(handle, 3).set([4, 5, 6]);
  memory.allocate(1e6);
  const other = setUp();
  other.memory.load(memory.save());
  expect([...other.memory.numbers(handle, 3)]).toEqual([4, 5, 6]);
  expect(other.kernels.uniform()).toBe(kernels.uniform());
});

// The figures are from 50,000 walks made step by step. A uniform position would give 0.289.
test.each([
  [100, 1, 0.328],
  [100, 50, 0.234],
  [100, 100, 0.322],
  [500, 1, 0.317],
  [500, 250, 0.224],
  [500, 500, 0.316],
])('a walk of %i steps, at iteration %i, stands %f from its middle', (steps, iteration, spread) => {
  const { kernels, box, row, read } = setUp(1000, 0, 1);
  const [x, antlion] = [row(0), row(0.5)];
  const variances = draws(60, () => {
    kernels.drawWalks(steps, iteration - 1);
    kernels.walkAround(x, antlion, antlion, 10, box.handle);
    const centre = mean(read(x));
    return mean(read(x).map((value) => (value - centre) ** 2));
  });
  // Each variable is the mean of two walks in windows a tenth wide.
  expect(Math.abs(Math.sqrt(200 * mean(variances)) - spread)).toBeLessThan(0.005);
});

test.each([0, 2, 15, 1000])(
  'crossover of index %i spreads children as the bounded formula does',
  (index) => {
    const { kernels, memory, box, read } = setUp(2001, 0, 1);
    const [parents, , children, second] = [0.1, 0.4, 0, 0].map((value) =>
      memory.store(Array(2001).fill(value)),
    );
    const order = memory.allocate(8);
    memory.i32[(order >>> 2) + 1] = 1;
    kernels.breed(children, 2, parents, order, 1, index, 20, box.handle);
    const others = read(second);
    const pairs = read(children)
      .map((value, j) => [value, others[j]])
      .filter(([a, b]) => a !== 0.1 && b !== 0.4);
    // The uniform number that gives a child this far from the middle, with `room` beyond its parent.
    const drawn = (child, room) => {
      const power = (Math.abs(child - 0.25) / 0.15) ** (index + 1);
      return (power <= 1 ? power : 2 - 1 / power) / (2 - (1 + room / 0.15) ** -(index + 1));
    };
    expect(Math.abs(pairs.length - 1000)).toBeLessThan(90);
    expect(Math.abs(mean(pairs.map(([a, b]) => Number(a < b))) - 0.5)).toBeLessThan(0.06);
    expectUniform(pairs.map((pair) => drawn(Math.min(...pair), 0.1)));
    expectUniform(pairs.map((pair) => drawn(Math.max(...pair), 0.6)));
  },
);

test('mutation changes each variable with a chance of one in their number', () => {
  const { kernels, box, row, read } = setUp(5, 0, 1);
  const counts = draws(4000, () => {
    const x = row(0.5);
    kernels.mutate(x, 20, box.handle);
    return read(x).filter((value) => value !== 0.5).length;
  });
  for (const [count, chance] of [0.328, 0.41, 0.205, 0.051].entries()) {
    expect(Math.abs(mean(counts.map((found) => Number(found === count))) - chance)).toBeLessThan(
      0.025,
    );
  }
});
