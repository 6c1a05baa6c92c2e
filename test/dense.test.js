// The dense linear algebra kernels against naive formulas, at sizes that leave partial tiles.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMachine } from '../src/core/context.ts';

const { kernels, memory } = createMachine(() => expect.unreachable());
kernels.seed(1);

const table = (rows, columns, at) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, j) => at(i, j)));
const random = (rows, columns) => table(rows, columns, () => kernels.normal());
const transpose = (a) => table(a[0].length, a.length, (i, j) => a[j][i]);
const times = (a, b) =>
  table(a.length, b[0].length, (i, j) => a[i].reduce((sum, v, k) => sum + v * b[k][j], 0));
const lower = (a) => a.map((row, i) => row.map((v, j) => (j <= i ? v : 0)));
const store = (a) => memory.store(a.flat());
const read = (handle, rows, columns) =>
  table(rows, columns, (i, j) => memory.f64[handle / 8 + i * columns + j]);

function expectClose(actual, expected) {
  const wanted = expected.flat();
  expect(Math.max(...actual.flat().map((v, i) => Math.abs(v - wanted[i])))).toBeLessThan(1e-10);
}

function positiveDefinite(size) {
  const a = random(size, size);
  return times(a, transpose(a)).map((row, i) => row.with(i, row[i] + 1));
}

const side = fc.integer({ min: 1, max: 19 });

test('a product is added to its target, with either factor transposed', () => {
  const depths = fc.oneof(side, fc.constant(515));
  fc.assert(
    fc.property(side, side, depths, fc.boolean(), fc.boolean(), (m, n, k, flipA, flipB) => {
      const [a, b, c] = [random(m, k), random(k, n), random(m + 1, n)];
      const out = store(c);
      const first = flipA ? [store(transpose(a)), 8, 8 * m] : [store(a), 8 * k, 8];
      const second = flipB ? [store(transpose(b)), 8, 8 * k] : [store(b), 8 * n, 8];
      kernels.addProduct(out, 8 * n, ...first, ...second, m, n, k, -2);
      const product = times(a, b);
      const expected = table(m + 1, n, (i, j) => c[i][j] - 2 * (product[i]?.[j] ?? 0));
      expectClose(read(out, m + 1, n), expected);
    }),
  );
});

test('a mirrored Gram matrix is A·Aᵀ', () => {
  fc.assert(
    fc.property(side, side, (n, k) => {
      const a = random(n, k);
      const out = memory.allocate(8 * n * n);
      kernels.addGram(out, 8 * n, store(a), 8 * k, 8, n, k, 1);
      kernels.mirror(out, 8 * n, n);
      expectClose(read(out, n, n), times(a, transpose(a)));
    }),
  );
});

test('a factor, made whole or row by row, solves and inverts its matrix', () => {
  fc.assert(
    fc.property(side, side, (n, count) => {
      const matrix = positiveDefinite(n);
      const [factor, grown, inverse] = [store(matrix), store(matrix), store(matrix)];
      expect(kernels.cholesky(factor, 8 * n, n, 0)).toBe(1);
      const l = lower(read(factor, n, n));
      expectClose(times(l, transpose(l)), matrix);
      for (let i = 0; i < n; i++) expect(kernels.appendRow(grown, 8 * n, i, 0)).toBe(1);
      expectClose(lower(read(grown, n, n)), l);

      const sides = random(count, n);
      const solved = store(sides);
      kernels.solveRows(solved, 8 * n, count, factor, 8 * n, n);
      expectClose(times(read(solved, count, n), transpose(l)), sides);
      kernels.solveUpper(solved, factor, 8 * n, n);
      expectClose(times(read(solved, 1, n), matrix), [sides[0]]);

      kernels.invert(inverse, factor, 8 * n, n);
      kernels.mirror(inverse, 8 * n, n);
      expectClose(
        times(read(inverse, n, n), matrix),
        table(n, n, (i, j) => Number(i === j)),
      );
    }),
  );
});

test.each([-1, 0, Number.NaN, Number.POSITIVE_INFINITY])('a diagonal of %d is refused', (bad) => {
  const matrix = positiveDefinite(7);
  matrix[5][5] = bad;
  expect(kernels.cholesky(store(matrix), 56, 7, 0)).toBe(0);
});
