import { box, createStudy, minimize, ThalwegError } from 'thalweg';
import { expect, test } from 'vitest';
import { bowl, recorded } from './helpers.js';

const base = { space: box(2, 0, 1), budget: 10 };

test.each([
  [
    {
      space: [
        [0, 1],
        [5, 2],
      ],
    },
    /space\[1\] is \[5, 2\].*Use \[2, 5\]/,
  ],
  [{ space: [[Number.NaN, 1]] }, /space\[0\] is \[NaN, 1\].*finite/],
  [{ space: [[0, 1 / 0]] }, /space\[0\] is \[0, Infinity\].*finite/],
  [{ space: [['0', 1]] }, /space\[0\] is \["0", 1\].*numbers/],
  [{ space: [[0, 1e200]] }, /space\[0\] is \[0, 1e\+200\].*limit/],
  [{ space: [0, 1] }, /space\[0\] is 0.*pair/],
  [{ space: [] }, /space is \[\].*box\(/],
  [{ space: undefined }, /space is missing/],
  [{ budget: 0 }, /budget is 0.*at least 1/],
  [{ budget: 2.5 }, /budget is 2.5.*whole number/],
  [{ budget: '10' }, /budget is "10"/],
  [{ budget: undefined }, /budget is missing/],
  [{ budgte: 5 }, /no option "budgte".*Did you mean "budget"/],
  [{ algorithm: 'nspo' }, /algorithm is "nspo".*one of auto, .*npso.*Did you mean "npso"/],
  [{ algorithm: 'CSO' }, /Did you mean "cso"/],
  [{ algorithm: {} }, /algorithm is missing/],
  [
    { algorithm: { name: 'cso', populationSize: 101 } },
    /cso: populationSize is 101.*pairs.*such as 100/,
  ],
  [{ algorithm: { name: 'npso', populationSize: 7 } }, /npso: populationSize is 7.*multiple of 4/],
  [{ algorithm: { name: 'pso', populationSize: 1 } }, /pso: populationSize is 1.*at least 2/],
  [{ algorithm: { name: 'npso', changeChance: 2 } }, /changeChance is 2.*from 0 to 1/],
  [{ algorithm: { name: 'npso', swarm: 8 } }, /npso has no option "swarm".*populationSize/],
  [{ algorithm: { name: 'auto', populationSize: 8 } }, /auto has no option/],
  [
    { algorithm: 'cso', space: box(1e6, 0, 1) },
    /cso on 1,000,000 variables needs.*limit is 4.0 GiB.*populationSize/,
  ],
  [{ seed: -1 }, /seed is -1/],
  [{ start: [[0.5, 12]] }, /start\[0\]\[1\] is 12.*from 0 to 1/],
  [{ start: [[0.5]] }, /start\[0\] is \[0.5\].*2 numbers/],
  [{ start: [0.5, 0.5] }, /start: \[x\]/],
  [{ target: Number.NaN }, /target is NaN/],
  [{ timeLimit: 'soon' }, /timeLimit is "soon".*"90s"/],
  [{ timeLimit: 0 }, /timeLimit is 0/],
  [{ signal: new AbortController() }, /signal is .*AbortSignal/],
  [{ onProgress: true }, /onProgress is true/],
])('%j is refused before anything is evaluated', async (options, message) => {
  const objective = recorded(bowl);
  const error = await minimize(objective, { ...base, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ThalwegError);
  expect(error.message).toMatch(message);
  expect(objective.calls).toEqual([]);
  expect(() => createStudy({ ...base, ...options })).toThrow(message);
});

test.each([
  [() => box(3, 1, 0), /is \[1, 0\].*Use \[0, 1\]/],
  [() => box(0, 0, 1), /size.* is 0/],
  [() => box(1e9, 0, 1), /is 1000000000.*limit is 1,000,000/],
  [() => minimize(base), /objective is.*function/],
  [() => minimize(bowl), /options argument of minimize is missing/],
  [() => minimize(bowl, { ...base, batch: 'yes' }), /batch is "yes"/],
  [() => createStudy({ ...base, direction: 'up' }), /direction is "up".*min, max/],
])('%s is refused', async (call, message) => {
  await expect(async () => call()).rejects.toThrow(message);
});

test('an error carries its code, option and value', async () => {
  await expect(minimize(bowl, { ...base, budget: -1 })).rejects.toMatchObject({
    code: 'invalid-option',
    option: 'budget',
    value: -1,
  });
});
