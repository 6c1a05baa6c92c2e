import { readFileSync } from 'node:fs';
import { loadProblem } from 'thalweg/benchmarks';
import { expect, test } from 'vitest';

const { cases } = JSON.parse(readFileSync(new URL('golden/bbob.json', import.meta.url), 'utf8'));

test.each(cases)(
  'bbob/f%i at %i variables, instance %i, agrees with pycma',
  async (id, variables, seed, optimum, far, near) => {
    const { evaluate, solution, ...problem } = await loadProblem(`bbob/f${id}`, {
      variables,
      seed,
    });
    const x = solution.map((_, j) => (((j + 1) * (id + 36) * 7) % 97) / 10 - 4.8);
    const close = solution.map((best, j) => best + (x[j] - best) / 1000);
    expect(problem.optimum).toBe(optimum);
    expect(Math.abs(evaluate(solution) - optimum)).toBeLessThan(1e-10);
    expect(Math.abs(evaluate(x) - far)).toBeLessThan(1e-9 * (far - optimum));
    expect(Math.abs(evaluate(close) - near)).toBeLessThan(1e-9 * (near - optimum) + 1e-11);
  },
);

test('a size that BBOB does not have is refused', async () => {
  await expect(loadProblem('bbob/f8', { variables: 1 })).rejects.toThrow(/variables is 1/);
  await expect(loadProblem('bbob/f8', { variables: 1001 })).rejects.toThrow(/variables is 1001/);
});
