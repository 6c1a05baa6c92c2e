// What every method must do. It runs on all that `listAlgorithms` gives.
import fc from 'fast-check';
import { box, createStudy, listAlgorithms, minimize, restoreStudy } from 'thalweg';
import { describe, expect, test } from 'vitest';
import { bowl, objectiveFor, play, recorded, widened } from './helpers.js';

const UNEVEN = [
  [0.1, 0.3],
  [-1e9, 1e9],
  [7, 7],
  [-3e-12, -1e-12],
  [1000, 1001],
];

/** Budgets are several generations, and a multiple of no population's size. */
const CHEAP = { budget: 431, sizes: [1, 2, 3, 33, 257] };
const EXPENSIVE = { budget: 23, sizes: [1, 2, 3, 13] };
/** At a size in between, `auto` would spend seconds on its model. */
const UNMODELLED_SIZES = [1, 2, 101];

/** Each method with one objective and with three, as far as it takes them. */
const NAMED = listAlgorithms()
  .filter(({ name }) => name !== 'auto')
  .flatMap(({ name, objectives: [fewest, most], expensive }) =>
    [1, 3]
      .filter((count) => count >= fewest && count <= most)
      .map((count) => [name, count, name, expensive ? EXPENSIVE : CHEAP]),
  );

/** `auto` goes by its budget: a model alone, a short lead and then a hand-over, or no model. */
const AUTO = [
  ['auto', 1, 'trust-kriging', EXPENSIVE],
  ['auto', 3, 'trust-kriging', EXPENSIVE],
  ['auto', 1, 'trust-kriging+portfolio', { budget: 4903, sizes: UNMODELLED_SIZES }],
  ['auto', 3, 'trust-kriging+adaptive-front', { budget: 4201, sizes: UNMODELLED_SIZES }],
  ['auto', 1, 'portfolio', { budget: 5623, sizes: UNMODELLED_SIZES }],
  ['auto', 3, 'adaptive-front', { budget: 4813, sizes: UNMODELLED_SIZES }],
];

/** The least value of each objective. */
const least = (lists) =>
  [lists[0]].flat().map((_, m) => Math.min(...lists.map((item) => [item].flat()[m])));
const answers = (result) => result.front ?? [{ x: result.x, values: result.value }];
const leastFound = (result) => least(answers(result).map(({ values }) => values));

describe.each([...NAMED, ...AUTO])(
  '%s with %i objectives, as %s',
  (algorithm, objectives, method, scale) => {
    const objective = objectiveFor(objectives);
    const { budget, sizes } = scale;
    /** A run of thousands is saved only in its opening, which holds the hand-over. */
    const isLong = budget > CHEAP.budget;
    const base = { algorithm, objectives, space: box(5, -5, 5), budget, seed: 3 };
    const points = async (f, options) => {
      const counted = recorded(f);
      const result = await minimize(counted, { ...base, ...options });
      return { calls: counted.calls, result };
    };

    test.each([1, 7, budget])('spends exactly a budget of %i, and returns the best', async (n) => {
      const { calls, result } = await points(objective, { budget: n });
      expect(calls).toHaveLength(n);
      expect(result).toMatchObject({
        evaluations: n,
        failures: 0,
        pending: 0,
        stopReason: 'budget',
      });
      expect(leastFound(result)).toEqual(least(calls.map(objective)));
      for (const { x, values } of answers(result)) expect(objective(x)).toEqual(values);
    });

    test.each(sizes)('works at %i variables', async (size) => {
      const { calls } = await points(objective, { space: box(size, -5, 5) });
      expect(calls).toHaveLength(budget);
      expect(calls.every((x) => x.length === size && x.every((v) => v >= -5 && v <= 5))).toBe(true);
      for (const j of [0, size - 1])
        expect(new Set(calls.map((x) => x[j])).size).toBeGreaterThan(1);
    });

    test.each([
      ['pulled to the top', UNEVEN, (x) => -x[0] - x[1] / 1e9 - x[3] * 1e12 - x[4]],
      ['pulled to the bottom', UNEVEN, (x) => x[0] + x[1] / 1e9 + x[3] * 1e12 + x[4]],
      [
        'at the limit of bounds',
        [
          [-1e150, 1e150],
          [0, 1e-300],
        ],
        (x) => x[0] * 1e158,
      ],
    ])('stays in bounds when %s', async (_, space, f) => {
      const { calls } = await points(widened(f, objectives), { space });
      const outside = calls.filter((x) => !x.every((v, j) => v >= space[j][0] && v <= space[j][1]));
      expect(outside).toEqual([]);
    });

    test('repeats from a seed through every interface, and differs with another', async () => {
      const { calls, result } = await points(objective, { seed: 0 });
      expect(result.algorithm).toBe(method);
      expect(await points(async (x) => objective(x), { seed: 0 })).toEqual({ calls, result });
      const study = createStudy({ ...base, seed: 0 });
      const bystander = createStudy({ ...base, seed: 0 });
      const interleaved = play(study, (x) => play(bystander, objective, 1) && objective(x));
      expect(interleaved).toEqual(calls);
      expect(study.result()).toEqual(result);
      const batched = await minimize((xs) => xs.map(objective), { ...base, seed: 0, batch: true });
      // `auto` may choose otherwise for a batch objective.
      if (result.algorithm === algorithm) expect(batched).toEqual(result);
      expect(batched.evaluations).toBe(budget);
      expect((await points(objective, { seed: 1 })).calls).not.toEqual(calls);
    });

    test('continues bit for bit from a snapshot taken at any step', () => {
      const whole = createStudy(base);
      const expected = play(whole, objective);
      let study = createStudy(base);
      const seen = [];
      for (let trial = study.ask(); trial; trial = study.ask()) {
        seen.push([...trial.x]);
        const saves = !isLong || trial.id < 40;
        if (saves && trial.id % 2) study = restoreStudy(study.snapshot());
        study.tell(trial.id, objective(trial.x));
        if (saves && trial.id % 2 === 0) study = restoreStudy(study.snapshot());
      }
      expect(seen).toEqual(expected);
      expect(study.result()).toEqual(whole.result());
    });

    test('takes results in any order, with failures, additions and snapshots between', () => {
      const action = fc.constantFrom('ask', 'ask', 'ask', 'tell', 'tell', 'fail', 'add', 'save');
      const script = fc.array(fc.tuple(action, fc.nat(999)), { minLength: 20, maxLength: 60 });
      const follow = (steps, saves) => {
        let study = createStudy(base);
        const asked = [];
        const open = [];
        for (let turn = 0; asked.length < budget || open.length > 0; turn++) {
          const [kind, pick] = steps[turn % steps.length];
          if (kind === 'add' && turn < 300) {
            const x = [0, 1, 2, 3, 4].map((j) => ((pick * (j + turn)) % 100) / 10 - 5);
            study.add(x, objective(x));
          }
          const isDue = turn % 7 === 0 && (!isLong || turn < 400);
          if (kind === 'save' && saves && isDue) study = restoreStudy(study.snapshot());
          const trial = kind === 'ask' || open.length === 0 ? study.ask() : undefined;
          if (trial) {
            open.push(trial);
            asked.push([...trial.x]);
          } else {
            expect(open.length, 'it waits with nothing pending').toBeGreaterThan(0);
            const [{ id, x }] = open.splice(pick % open.length, 1);
            if (kind === 'fail' && id % 3 === 0) study.fail(id, 'lost');
            else study.tell(id, objective(x));
          }
        }
        return { asked, result: study.result() };
      };
      fc.assert(
        fc.property(script, (steps) => {
          const unbroken = follow(steps, false);
          expect(unbroken.asked).toHaveLength(budget);
          expect(unbroken.result).toMatchObject({ evaluations: budget, stopReason: 'budget' });
          expect(unbroken.asked.flat().every((v) => v >= -5 && v <= 5)).toBe(true);
          expect(follow(steps, true)).toEqual(unbroken);
        }),
        { numRuns: isLong ? 1 : 4 },
      );
    });

    test.each([
      ['flat', () => 7],
      ['NaN in half the box', (x) => (x[0] < 0 ? Number.NaN : bowl(x))],
      ['infinite in half the box', (x) => (x[1] > 1 ? Number.POSITIVE_INFINITY : bowl(x))],
      ['infinite everywhere', () => Number.POSITIVE_INFINITY],
      ['as large as can be, of either sign', (x) => Math.sign(x[0] - 1) * Number.MAX_VALUE],
      [
        'throwing at first',
        (x, call) => (call < Math.min(budget, CHEAP.budget) / 7 ? JSON.parse('') : bowl(x)),
      ],
    ])('survives an objective that is %s', async (_, f) => {
      const values = [];
      const watched = (x, call) => values[values.push(widened(f, objectives)(x, call)) - 1];
      const { calls, result } = await points(watched);
      expect(calls).toHaveLength(budget);
      expect(calls.flat().every((v) => v >= -5 && v <= 5)).toBe(true);
      const good = values.filter((value) => ![value].flat().some(Number.isNaN));
      expect(result.failures).toBe(budget - good.length);
      expect(leastFound(result)[0]).toBe(least(good)[0]);
    });

    test('is not harmed by an objective that keeps or wipes its argument', async () => {
      const kept = [];
      const tidy = await points(objective);
      await minimize((x) => kept.push(x) && objective(x), base);
      expect(kept.map((x) => [...x])).toEqual(tidy.calls);
      const wiping = (x) => [objective(x), x.fill(Number.NaN)][0];
      expect(await points(wiping)).toEqual(tidy);
    });

    test('evaluates start points first, however many', async () => {
      const start = Array.from({ length: 0.302 * Math.min(budget, CHEAP.budget) }, (_, i) => [
        1,
        2,
        3,
        4,
        i / 100,
      ]);
      const { calls } = await points(objective, { start });
      expect(calls.slice(0, start.length)).toEqual(start);
      expect(calls).toHaveLength(budget);
    });
  },
);
