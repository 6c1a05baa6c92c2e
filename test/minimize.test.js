import { box, maximize, minimize, RunError } from 'thalweg';
import { describe, expect, test } from 'vitest';
import { bowl, recorded } from './helpers.js';

const base = { space: box(4, -5, 5), budget: 3000, seed: 1 };
const endless = { ...base, budget: 1e12 };
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test('finds a minimum, and a maximum in its own sign', async () => {
  const low = await minimize(bowl, base);
  expect(low.value).toBeLessThan(1e-6);
  expect(low).toMatchObject({ feasible: true, metrics: { value: low.value }, seed: 1 });
  const high = await maximize((x) => -bowl(x), base);
  expect(high.x).toEqual(low.x);
  expect(high.value).toBe(-low.value);
  expect(high.trace).toEqual(low.trace.map((entry) => ({ ...entry, value: -entry.value })));
});

test('a seed that was drawn repeats the run', async () => {
  const first = await minimize(bowl, { ...base, seed: undefined });
  expect(await minimize(bowl, { ...base, seed: first.seed })).toEqual(first);
  expect((await minimize(bowl, { ...base, seed: undefined })).seed).not.toBe(first.seed);
});

test('the trace is exact where it has entries, ends at the best, and stays short', async () => {
  let calls = 0;
  const { trace } = await minimize(() => -++calls, { ...base, budget: 200_000 });
  expect(trace.every(({ evaluations, value }) => value === -evaluations)).toBe(true);
  expect([trace[0].evaluations, trace.at(-1).evaluations]).toEqual([1, 200_000]);
  expect(trace.length).toBeLessThan(1000);
});

test('a space with every variable fixed is evaluated once', async () => {
  const result = await minimize((x) => x[0] + x[1], {
    space: [
      [2, 2],
      [3, 3],
    ],
    budget: 50,
  });
  expect(result).toMatchObject({ value: 5, evaluations: 1, stopReason: 'exhausted' });
});

test.each(['npso', 'pso', 'mts-ls1'])('%s searches on from a start point', async (algorithm) => {
  const near = Array.from({ length: 50 }, (_, i) => 1.8 - 0.7 * (i % 5));
  const options = { space: box(50, -5, 5), budget: 3000, seed: 1, algorithm };
  const started = await minimize(bowl, { ...options, start: [near] });
  expect(started.value).toBeLessThan(bowl(near));
  expect(started.trace[0]).toEqual({ evaluations: 1, value: bowl(near) });
});

describe('stops', () => {
  test('at the first value that reaches the target', async () => {
    const counted = recorded(bowl);
    const result = await minimize(counted, { ...base, target: 0.1 });
    expect(result.stopReason).toBe('target');
    expect(counted.calls.findIndex((x) => bowl(x) <= 0.1)).toBe(result.evaluations - 1);
    const high = await maximize((x) => -bowl(x), { ...base, target: -0.1 });
    expect(high.evaluations).toBe(result.evaluations);
  });

  test.each([30, '30ms'])('at a time limit of %o', async (timeLimit) => {
    expect(await minimize(bowl, { ...endless, timeLimit })).toMatchObject({
      stopReason: 'timeLimit',
    });
  });

  test('at a time limit only after the evaluation in flight is recorded', async () => {
    const result = await minimize(() => sleep(40).then(() => 1), { ...endless, timeLimit: 1 });
    expect(result).toMatchObject({ stopReason: 'timeLimit', evaluations: 1, value: 1 });
  });

  test.each([
    ['sync', bowl],
    ['async', async (x) => bowl(x)],
  ])('on a signal from a timer, which a %s objective does not starve', async (_, objective) => {
    const result = await minimize(objective, { ...endless, signal: AbortSignal.timeout(30) });
    expect(result.stopReason).toBe('signal');
    expect(result.value).toBe(bowl(result.x));
  });

  test.each([false, true])('right after the call that aborts (async: %s)', async (later) => {
    const controller = new AbortController();
    const objective = recorded((x, call) => {
      if (call === 777) controller.abort();
      return later ? Promise.resolve(bowl(x)) : bowl(x);
    });
    const result = await minimize(objective, { ...endless, signal: controller.signal });
    expect([result.evaluations, objective.calls.length]).toEqual([777, 777]);
  });

  test.each([
    ['hangs', () => new Promise(() => {})],
    ['rejects with it', (signal) => sleep(60).then(() => signal.throwIfAborted())],
  ])('on a signal when the objective %s, and does not blame the point', async (_, stall) => {
    const controller = new AbortController();
    const { signal } = controller;
    const objective = recorded((x, call) => {
      if (call < 3) return bowl(x);
      setTimeout(() => controller.abort(), 5);
      return stall(signal);
    });
    const result = await minimize(objective, { ...endless, signal });
    expect(result).toMatchObject({ stopReason: 'signal', evaluations: 2, failures: 0, pending: 1 });
  });

  test('before anything is evaluated if the signal is aborted already', async () => {
    const result = await minimize(bowl, { ...base, signal: AbortSignal.abort() });
    expect(result).toMatchObject({ stopReason: 'signal', evaluations: 0, x: undefined });
  });
});

describe('failures', () => {
  test('each has its own reason, and none is the result', async () => {
    const bad = [
      () => JSON.parse('{'),
      () => {},
      () => [1, 2],
      () => Number.NaN,
      () => '0',
      () => -1 / 0,
      () => Promise.reject('no licence'),
    ];
    const objective = recorded((x, call) => (bad[call - 1] ?? bowl)(x));
    const result = await minimize(objective, base);
    expect(result).toMatchObject({ failures: 7, evaluations: 3000, stopReason: 'budget' });
    expect(result.value).toBe(bowl(result.x));
    const reasons = [
      /SyntaxError/,
      /undefined/,
      /\[1, 2\].*one number/,
      /NaN/,
      /"0"/,
      /-Infinity/,
      /no licence/,
    ];
    expect(result.failureLog).toEqual(
      reasons.map((reason, id) => ({
        id,
        x: Float64Array.from(objective.calls[id]),
        reason: expect.stringMatching(reason),
      })),
    );
  });

  test('NaN and +Infinity regions do not hide the minimum beside them', async () => {
    const objective = ([x, y]) => (x < 0 ? Number.NaN : y > 1 ? 1 / 0 : (x - 1) ** 2 + y * y);
    expect((await minimize(objective, { ...base, space: box(2, -2, 2) })).value).toBeLessThan(1e-6);
  });

  test('under maximize, −Infinity is a bad value and +Infinity a failure', async () => {
    const values = [-1 / 0, 1 / 0, 3];
    const result = await maximize(() => values.shift(), { ...base, budget: 3 });
    expect(result).toMatchObject({ value: 3, failures: 1 });
  });

  test.each([5, 1e6])(
    'with no success in a budget of %i, the first error is the cause',
    async (budget) => {
      const objective = recorded((_, call) => {
        throw new TypeError(`call ${call}`);
      });
      const error = await minimize(objective, { ...base, budget }).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(RunError);
      expect(error.message).toMatch(/TypeError: call 1$/);
      expect(error.cause.message).toBe('call 1');
      expect(error.result).toMatchObject({ failures: Math.min(budget, 100), x: undefined });
    },
  );

  test('a long string of them after a success stops the run, with the best kept', async () => {
    const objective = recorded((x, call) => {
      if (call > 50 || call === 2) throw new Error(`call ${call}`);
      return bowl(x);
    });
    const result = await minimize(objective, endless);
    expect(result).toMatchObject({ stopReason: 'failures', evaluations: 1050, failures: 1001 });
    expect(result.cause.message).toBe('call 51');
    expect(result.value).toBe(bowl(result.x));
  });
});

describe('batch', () => {
  const sizes = async (batch) => {
    const seen = [];
    const objective = async (xs) => seen.push(xs.length) && Float64Array.from(xs, bowl);
    await minimize(objective, {
      ...base,
      budget: 25,
      batch,
      algorithm: { name: 'de', populationSize: 10 },
    });
    return seen;
  };

  test('gets whole generations, cut to the budget and to the size asked for', async () => {
    expect(await sizes(true)).toEqual([10, 10, 5]);
    expect(await sizes(6)).toEqual([6, 4, 6, 4, 5]);
  });

  test('a list of the wrong length fails every point of that batch', async () => {
    let calls = 0;
    const objective = (xs) => (calls++ === 1 ? [1] : xs.map(bowl));
    const result = await minimize(objective, { ...base, batch: 10, algorithm: 'cso' });
    expect(result.failures).toBe(10);
    expect(result.failureLog[0].reason).toMatch(/\[1\].*10 results/);
  });
});

describe('the argument', () => {
  test('of an async objective owns its buffer', async () => {
    const objective = async (x) => bowl(structuredClone(x, { transfer: [x.buffer] })) + x.length;
    const owned = async (x) => (x.buffer.byteLength === 32 ? objective(x) : Number.NaN);
    expect(await minimize(owned, base)).toEqual(await minimize(bowl, base));
  });

  test('of a sync objective may be transferred too', async () => {
    const objective = (x) => bowl(structuredClone(x, { transfer: [x.buffer] }));
    expect(await minimize(objective, base)).toEqual(await minimize(bowl, base));
  });
});

describe('onProgress', () => {
  test('is throttled, and is called first and last', async () => {
    const seen = [];
    const result = await minimize(bowl, {
      ...base,
      budget: 50_000,
      onProgress: (p) => seen.push(p),
    });
    expect(seen[0].evaluations).toBe(1);
    expect(seen.at(-1)).toMatchObject({ evaluations: 50_000, budget: 50_000, value: result.value });
    const gaps = seen.slice(1, -1).map(({ elapsed }, i) => elapsed - seen[i].elapsed);
    expect(gaps.filter((gap) => gap < 99)).toEqual([]);
    expect(seen.at(-1).result()).toEqual(result);
  });

  test('is not called for a result that comes after the run has ended', async () => {
    const stop = new AbortController();
    const seen = [];
    let answer;
    function objective() {
      stop.abort();
      return new Promise((resolve) => {
        answer = resolve;
      });
    }
    await minimize(objective, { ...base, signal: stop.signal, onProgress: (p) => seen.push(p) });
    answer(1);
    await new Promise(setImmediate);
    expect(seen).toEqual([]);
  });

  test('loses nothing if it throws', async () => {
    const onProgress = () => JSON.parse('');
    const error = await minimize(bowl, { ...base, onProgress }).catch((thrown) => thrown);
    expect(error.cause).toBeInstanceOf(SyntaxError);
    expect(error.result.value).toBe(bowl(error.result.x));
  });
});
