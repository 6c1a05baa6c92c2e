// The statistical tests against scipy's values. Where it gives NaN, ours are flagged, with p = 1.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import {
  compareAlgorithms,
  friedmanTest,
  holm,
  rankSumTest,
  signedRankTest,
  tTest,
} from 'thalweg/analysis';
import { describe, expect, test } from 'vitest';
import { chiSquareTail, normalTail, studentTail } from '../src/analysis/distributions.ts';

const golden = JSON.parse(readFileSync(new URL('golden/statistics.json', import.meta.url), 'utf8'));

function expectNear(actual, given) {
  const expected = Number(given);
  if (!Number.isFinite(expected)) expect(actual).toBe(expected);
  else expect(Math.abs(actual - expected)).toBeLessThanOrEqual(1e-8 * Math.abs(expected) || 1e-12);
}

function expectResult(result, { statistic, df }, p) {
  if (p === 'NaN') return expect(result).toMatchObject({ p: 1, degenerate: true });
  expectNear(result.statistic, statistic);
  expectNear(result.p, p);
  if (df) expectNear(result.df, df);
}

const EXACT = { exact: { method: 'exact' }, permutation: { method: 'exact' } };
const NORMAL = { method: 'normal' };

describe.each([
  ['tTest', tTest, { student: { equalVariances: true }, welch: {} }],
  [
    'rankSum',
    rankSumTest,
    { ...EXACT, asymptotic: NORMAL, asymptoticNoContinuity: { ...NORMAL, continuity: false } },
  ],
  ['signedRank', signedRankTest, { ...EXACT, asymptotic: NORMAL }],
])('%s', (name, run, forms) => {
  test.each(golden[name])('$name', ({ a, b, ...expected }) => {
    const given = Object.keys(forms).filter((form) => form in expected);
    expect(given).not.toEqual([]);
    for (const form of given) {
      for (const [alternative, p] of Object.entries(expected[form].p)) {
        expectResult(run(a, b, { ...forms[form], alternative }), expected[form], p);
      }
    }
  });

  test('swapping the samples swaps the tails', () => {
    const pairs = fc.array(fc.tuple(fc.nat(6), fc.nat(6)), { minLength: 2, maxLength: 12 });
    fc.assert(
      fc.property(pairs, (list) => {
        const [a, b] = [0, 1].map((side) => list.map((pair) => pair[side]));
        expectNear(run(a, b, { alternative: 'less' }).p, run(b, a, { alternative: 'greater' }).p);
      }),
    );
  });
});

test.each(golden.friedman)('Friedman: $name', (expected) => {
  const result = friedmanTest(expected.rows);
  expectResult(result, expected, expected.p);
  for (const [j, mean] of expected.meanRanks.entries()) expectNear(result.meanRanks[j], mean);
});

test.each(golden.holm)('Holm: $p', ({ p, adjusted }) => {
  expect(holm(p)).toHaveLength(adjusted.length);
  for (const [i, value] of holm(p).entries()) expectNear(value, adjusted[i]);
});

test('the tails of the distributions', () => {
  const tails = { normal: normalTail, t: studentTail, chi2: chiSquareTail };
  for (const { distribution, x, df, upperTail } of golden.tails) {
    expectNear(tails[distribution](x, df), upperTail);
  }
});

test('ranks take infinite values, as of a run that found nothing feasible', () => {
  expect(rankSumTest([1, 2, 3], [1 / 0, 1 / 0, 4])).toEqual(rankSumTest([1, 2, 3], [9, 9, 4]));
  expect(signedRankTest([1 / 0, 1, 2], [1 / 0, 1 / 0, 3]).p).toBe(0.5);
});

test.each([
  [() => tTest([1], [1, 2]), /a is \[1\].*at least 2/],
  [() => tTest([1, 2], [1, 1 / 0]), /b\[1\] is Infinity.*ranks/],
  [() => rankSumTest([1, Number.NaN], [1, 2]), /a\[1\] is NaN/],
  [() => rankSumTest([1, 2], [1, 2], { alternative: 'lower' }), /two-sided, less, greater/],
  [() => rankSumTest(new Float64Array(200), [1, 2], { method: 'exact' }), /at most 150/],
  [() => signedRankTest([1, 2], [1, 2, 3]), /rankSumTest/],
  [() => friedmanTest([[1, 2], new Float64Array(3)]), /rows\[1\].*2 values/],
  [
    () =>
      compareAlgorithms(
        [
          [
            [1, 2],
            [3, 1 / 0],
          ],
        ],
        { test: 'welch' },
      ),
    /samples\[0\]\[1\]\[1\] is Infinity/,
  ],
  [() => holm([0.1, 5]), /p\[1\] is 5/],
])('bad input is refused by name: %#', (call, message) => expect(call).toThrow(message));
