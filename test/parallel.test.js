import { setTimeout as sleep } from 'node:timers/promises';
import { box, minimize, real } from 'thalweg';
import { studyFile, workers } from 'thalweg/node';
import { describe, expect, test } from 'vitest';
import { bowl, objectiveFor, project } from './helpers.js';

const base = { space: box(3, -5, 5), seed: 1 };

describe('async functions', () => {
  test.each([25, 3])('fill 4 slots, and never overrun a budget of %i', async (budget) => {
    let [calls, flying, most] = [0, 0, 0];
    async function objective(x) {
      most = Math.max(most, ++flying);
      await sleep(calls++ % 3);
      flying--;
      return bowl(x);
    }
    const result = await minimize(objective, {
      ...base,
      budget,
      parallel: 4,
      algorithm: { name: 'de', populationSize: 10 },
    });
    expect([calls, result.evaluations, most]).toEqual([budget, budget, Math.min(budget, 4)]);
  });

  test('under auto, a slow evaluation holds up no other', async () => {
    const slow = {};
    slow.promise = new Promise((resolve) => Object.assign(slow, { resolve }));
    let calls = 0;
    async function objective(x) {
      if (++calls === 1) await slow.promise;
      if (calls === 150) slow.resolve();
      return bowl(x);
    }
    expect((await minimize(objective, { ...base, budget: 150, parallel: 2 })).evaluations).toBe(
      150,
    );
  });

  test('are awaited and recorded after the target is reached', async () => {
    let calls = 0;
    const objective = async () => (++calls === 1 ? 0 : sleep(20, -calls));
    expect(
      await minimize(objective, { ...base, budget: 99, parallel: 3, target: 0 }),
    ).toMatchObject({ stopReason: 'target', evaluations: 3, pending: 0, value: -3 });
  });

  test('that were in flight at an abort are run again, in parallel', async () => {
    const { path } = project();
    const options = { ...base, budget: 20, parallel: 3, algorithm: 'random' };
    const stop = new AbortController();
    const [hung, again] = [[], []];
    let calls = 0;
    const hanging = (x) =>
      ++calls <= 5 ? bowl(x) : new Promise(() => hung.push(x) === 3 && stop.abort());
    await minimize(hanging, { ...options, signal: stop.signal, store: studyFile(path('s.db')) });
    const result = await minimize(async (x) => again.push(x), {
      ...options,
      store: studyFile(path('s.db')),
    });
    expect(again.slice(0, 3)).toEqual(hung);
    expect([again.length, result.evaluations, result.reruns]).toEqual([15, 20, 3]);
  });
});

describe('threads', () => {
  test.each([
    ['cso', 1],
    ['nsga2', 2],
  ])(
    'give %s the same result, bit for bit, however many there are',
    async (algorithm, objectives) => {
      const source = `const bowl = ${bowl}; const values = (x) => [bowl(x), Math.abs(x[0] + 1) + Math.abs(x[1])];
      export default (x) => { for (let i = Math.random() * 2e4; i > 0; i--); return ${objectives > 1 ? 'values' : 'bowl'}(x); };`;
      const { path } = project({ 'f.mjs': source });
      const options = { ...base, budget: 2345, algorithm, objectives };
      const expected = await minimize(objectiveFor(objectives), options);
      for (const parallel of [1, 3])
        expect(await minimize(workers(path('f.mjs')), { ...options, parallel })).toEqual(expected);
    },
  );

  test('that exit, hang or run out of memory fail one point each, and are replaced', async () => {
    const { path } = project({
      'f.ts': `export default ({ a }: { a: number }) => {
        if (a === 1) process.exit(3);
        while (a === 2);
        for (const hog = []; a === 3; ) hog.push(Array(1e5).fill(a));
        if (a === 4) throw new RangeError('no');
        return a;
      };`,
    });
    const start = Array.from({ length: 300 }, (_, i) => ({
      a: i % 60 === 59 ? (i + 1) / 60 : 6 + i / 100,
    }));
    const objective = workers(path('f.ts'), { timeout: '3s', memory: 96 });
    const result = await minimize(objective, {
      space: { a: real(0, 9) },
      start,
      budget: 300,
      parallel: 2,
      algorithm: 'de',
    });
    expect(result).toMatchObject({ evaluations: 300, value: 5 });
    expect(result.failureLog.map(({ x, reason }) => [x.a, reason])).toEqual(
      [/exited with code 3/, /timed out/, /memory/, /RangeError: no/].map((reason, i) => [
        i + 1,
        expect.stringMatching(reason),
      ]),
    );
  });

  const two = { space: box(1, 0, 9), start: [[1], [2]], budget: 2, parallel: 2, algorithm: 'de' };

  test('that crash after they have answered spoil no result', async () => {
    const { path } = project({
      'f.mjs': `import { setTimeout as sleep } from 'node:timers/promises';
      export default ([a]) => {
        if (a === 2) setTimeout(() => process.exit(1), 20);
        return a === 1 ? sleep(600, a) : a;
      };`,
    });
    const result = await minimize(workers(path('f.mjs')), two);
    expect(result).toMatchObject({ evaluations: 2, failures: 0, value: 1 });
  });

  test('that answer in time are not timed out because the run was busy', async () => {
    const { path } = project({
      'f.mjs': `import { setTimeout as sleep } from 'node:timers/promises';
      export default ([a]) => sleep(a === 1 ? 200 : 0, a);`,
    });
    function onProgress({ evaluations }) {
      if (evaluations === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1700);
    }
    const result = await minimize(workers(path('f.mjs'), { timeout: 1500 }), {
      ...two,
      algorithm: 'mts-ls1',
      onProgress,
    });
    expect(result).toMatchObject({ evaluations: 2, failures: 0 });
  });

  test('refuse a closure, and a module with no objective, before anything is spent', async () => {
    expect(() => workers(bowl)).toThrow(/cannot share a function.*workers\('.\/objective.ts'\)/);
    const { path } = project({ 'f.mjs': 'export const f = 1;' });
    await expect(minimize(workers(path('f.mjs')), { ...base, budget: 5 })).rejects.toThrow(
      /export default/,
    );
  });
});
