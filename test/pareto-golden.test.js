// Problems and indicators against values from independent implementations.
import { readFileSync } from 'node:fs';
import {
  crowdingDistances,
  hypervolume,
  hypervolumeContributions,
  igd,
  igdPlus,
  paretoRanks,
} from 'thalweg/analysis';
import { loadProblem } from 'thalweg/benchmarks';
import { describe, expect, test } from 'vitest';

const { problems, sets } = JSON.parse(
  readFileSync(new URL('golden/multi-objective.json', import.meta.url), 'utf8'),
);

function expectNear(actual, expected) {
  const [got, wanted] = [[actual].flat(), [expected].flat().map(Number)];
  const near = (value, i) =>
    Number.isFinite(wanted[i]) &&
    Math.abs(value - wanted[i]) <= 1e-9 * Math.max(1, Math.abs(wanted[i]));
  expect(got.map((value, i) => (near(value, i) ? wanted[i] : value))).toEqual(wanted);
}

test.each(problems)('$name with $objectives objectives', async (golden) => {
  const { name, variables, objectives, lower, upper, points } = golden;
  const problem = await loadProblem(name, { variables, objectives });
  expectNear(
    problem.space.flat(),
    lower.flatMap((low, j) => [low, upper[j]]),
  );
  for (const { x, f, violations } of points) {
    expectNear(problem.evaluate(x), f);
    if (violations) expectNear(problem.violations(x), violations);
    if (violations) expect(() => problem.violations(x.slice(1))).toThrow(/variables/);
  }
});

describe.each(sets)('the set $name', (set) => {
  const { points, referencePoint, referenceFront } = set;
  test.each(
    [
      ['hv', () => hypervolume(points, referencePoint)],
      ['contributions', () => hypervolumeContributions(points, referencePoint)],
      ['igd', () => igd(points, referenceFront)],
      ['igdPlus', () => igdPlus(points, referenceFront)],
      ['ranks', () => paretoRanks(points)],
      ['crowding', () => crowdingDistances(points)],
    ].filter(([key]) => key in set),
  )('%s', (key, compute) => expectNear(compute(), set[key]));
});
