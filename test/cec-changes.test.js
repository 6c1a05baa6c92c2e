import fc from 'fast-check';
import { listProblems, loadProblem } from 'thalweg/benchmarks';
import { expect, test } from 'vitest';

const names = ['cec2010', 'cec2013'].flatMap((suite) =>
  listProblems(suite).map(({ name }) => name),
);

test.each(names)('%s gives the same bits whatever it was last asked', async (name) => {
  const [walker, jumper] = [await loadProblem(name), await loadProblem(name)];
  const { size, upper } = walker.space;
  const x = new Float64Array(size).map((_, i) => upper * Math.sin(i));
  const index = fc.oneof(fc.nat(size - 1), fc.constantFrom(0, size - 1));
  const change = fc.tuple(index, fc.double({ min: -upper, max: upper, noNaN: true }));
  const changes = fc.oneof(
    ...[2, 40, 400].map((maxLength) => fc.array(change, { maxLength, size: 'max' })),
  );
  fc.assert(
    fc.property(changes, (list) => {
      for (const [i, value] of list) x[i] = value;
      // After a point that differs everywhere, nothing can be reused.
      jumper.evaluate(x.map((value) => value + 0.5));
      expect(walker.evaluate(x)).toBe(jumper.evaluate(x));
    }),
    { numRuns: 30 },
  );
});
