import { readdirSync, readFileSync } from 'node:fs';
import { box, createStudy, restoreStudy } from 'thalweg';
import { describe, expect, test } from 'vitest';
import { readSnapshot, writeSnapshot } from '../src/run/snapshot.ts';
import { bowl, objectiveFor, play } from './helpers.js';

const base = { space: box(3, -5, 5), budget: 300, seed: 7 };
const asks = (study, count) => Array.from({ length: count }, () => study.ask());

test('has no best before a result, and then the best in its own direction', () => {
  for (const [direction, best] of [
    ['min', 0],
    ['max', 1],
  ]) {
    const study = createStudy({ ...base, direction });
    const trials = asks(study, 3);
    expect(study.result()).toMatchObject({ x: undefined, pending: 3, stopReason: undefined });
    for (const [i, value] of [9, 100, 10].entries()) study.tell(trials[i].id, value);
    expect(study.result()).toMatchObject({ x: trials[best].x, value: [9, 100][best] });
  }
});

test('matches results by id; repeats change nothing, and conflicts are refused', () => {
  const study = createStudy(base);
  const [a, b, c] = asks(study, 3);
  expect([study.tell(c.id, 3), study.tell(a.id, 1), study.fail(b.id, 'lost')]).toEqual([
    true,
    true,
    true,
  ]);
  const before = study.snapshot();
  expect([study.tell(a.id, 1), study.tell(b.id, 0), study.fail(a.id)]).toEqual([
    false,
    false,
    false,
  ]);
  expect(() => study.tell(a.id, 2)).toThrow(/already has the value 1/);
  expect(() => study.tell(99, 2)).toThrow(/id is 99.*no such trial/);
  expect(() => study.fail('0')).toThrow(/id is "0"/);
  expect(study.snapshot()).toBe(before);
  expect(study.result()).toMatchObject({
    evaluations: 3,
    failureLog: [{ id: b.id, reason: 'lost' }],
  });
});

test('recognises a repeat of each of the last 4,096 results, also from a snapshot', () => {
  const study = createStudy({
    ...base,
    budget: 5000,
    objectives: 2,
    direction: 'max',
    algorithm: 'nsga2',
  });
  for (let trial = study.ask(); trial; trial = study.ask()) {
    if (trial.id === 4500) study.fail(trial.id);
    else study.tell(trial.id, [trial.id, -trial.id]);
  }
  for (const each of [study, restoreStudy(study.snapshot())]) {
    for (const id of [904, 4095, 4096, 4999]) {
      expect(each.tell(id, [id, -id])).toBe(false);
      expect(() => each.tell(id, [id, 1])).toThrow(`already has the value ${id}, -${id}.`);
    }
    expect(each.tell(4500, [1, 1])).toBe(false);
    expect(() => each.tell(903, [903, -903])).toThrow(/has finished/);
  }
});

test('a named generational method waits, and auto hands out distinct points instead', () => {
  const waiting = createStudy({ ...base, algorithm: { name: 'cso', populationSize: 4 } });
  expect(asks(waiting, 5).map((trial) => trial?.id)).toEqual([0, 1, 2, 3, undefined]);
  const study = createStudy({ ...base, budget: 1000 });
  play(study, bowl, 10);
  const trials = asks(study, 990);
  expect(new Set(trials.map(({ x }) => x.join())).size).toBe(990);
  expect(study.ask()).toBeUndefined();
  expect(study.pending()).toEqual(trials);
});

test.each(['auto', 'npso', 'pso', 'mts-ls1'])(
  '%s builds on an added result, free of budget',
  (algorithm) => {
    const near = Array.from({ length: 40 }, (_, i) => 1.8 - 0.7 * (i % 5));
    const study = createStudy({ ...base, space: box(40, -5, 5), budget: 2500, algorithm });
    play(study, bowl, 70);
    study.add(near, bowl(near));
    expect(study.result()).toMatchObject({ evaluations: 70, value: bowl(near) });
    expect(play(study, bowl)).toHaveLength(2430);
    expect(study.result().value).toBeLessThan(bowl(near));
  },
);

test('refuses to add a point outside the space, or one with no value', () => {
  const study = createStudy(base);
  expect(() => study.add([0, 9, 0], 1)).toThrow(/x\[1\] is 9.*from -5 to 5/);
  expect(() => study.add([0, 0, 0], Number.NaN)).toThrow(/value is NaN/);
  expect(study.result().x).toBeUndefined();
});

test('stops at its target and on its signal, and still takes pending results', () => {
  const study = createStudy({ ...base, target: 1 });
  const [a, b] = asks(study, 2);
  study.tell(a.id, 1);
  expect(study.ask()).toBeUndefined();
  study.tell(b.id, 0);
  expect(study.result()).toMatchObject({ stopReason: 'target', value: 0 });
  expect(restoreStudy(study.snapshot()).ask()).toBeUndefined();
  expect(restoreStudy(study.snapshot(), { target: -1 }).ask()).toBeDefined();
  expect(createStudy({ ...base, signal: AbortSignal.abort() }).ask()).toBeUndefined();
});

describe('a snapshot', () => {
  test('of a finished study continues with a larger budget, as if never stopped', () => {
    const options = { ...base, algorithm: 'npso' };
    const short = createStudy({ ...options, budget: 77 });
    const first = play(short, bowl);
    const rest = play(restoreStudy(short.snapshot(), { budget: 300 }), bowl);
    expect([...first, ...rest]).toEqual(play(createStudy(options), bowl));
    expect(() => restoreStudy(short.snapshot(), { budget: 50 })).toThrow(/budget is 50.*77/);
  });

  test('takes its own method again, and refuses another', () => {
    const algorithm = { name: 'de', populationSize: 8 };
    const study = createStudy({ ...base, algorithm });
    const text = study.snapshot();
    expect(restoreStudy(text, { algorithm }).ask()).toEqual(study.ask());
    expect(() => restoreStudy(text, { algorithm: 'pso' })).toThrow(/algorithm is "pso".*"de"/);
  });

  test('keeps values exactly, and survives being laid out again as JSON', () => {
    for (const value of [0.1 + 0.2, 1e300, 1 / 0, -0]) {
      const study = createStudy(base);
      study.tell(study.ask().id, value);
      const text = `\ufeff${JSON.stringify(JSON.parse(study.snapshot()), null, 2)}\r\n`;
      expect(restoreStudy(text).result().value).toBe(value);
    }
  });

  test.each([
    ['cut short', (text) => text.slice(0, -9), /cut short/],
    ['changed', (text) => text.replace('AAAA', 'AAAB'), /checksum/],
    [
      'from a later release',
      (text) => text.replace('"version":1', '"version":9'),
      /version 9.*Upgrade/,
    ],
    ['something else', () => '{}', /not one of thalweg's/],
    ['no text', JSON.parse, /must be a string/],
  ])('that is %s is refused', (_, spoil, message) => {
    expect(() => restoreStudy(spoil(createStudy(base).snapshot()))).toThrow(message);
  });

  test('that would be too large is refused, and the study goes on', () => {
    const study = createStudy({ ...base, space: box(30_000, 0, 1), algorithm: 'cso' });
    expect(() => study.snapshot()).toThrow(/limit for a snapshot is 256 MiB/);
    expect(study.ask().x).toHaveLength(30_000);
  });

  test.each([2000, 20_000])(
    'of another revision of the method warm-starts it (budget %i)',
    (budget) => {
      const study = createStudy({ ...base, budget, algorithm: 'pso' });
      play(study, bowl, 950);
      const pending = asks(study, 3);
      const saved = readSnapshot(study.snapshot());
      const checkpoint = { ...saved.checkpoint, revision: -1, state: null, memory: null };
      const restored = restoreStudy(writeSnapshot({ ...saved, checkpoint }));
      expect(restored.result()).toEqual(study.result());
      expect(restored.pending()).toEqual(pending);
      for (const { id, x } of pending) restored.tell(id, bowl(x));
      expect(play(restored, bowl)).toHaveLength(budget - 953);
      expect(restored.result().value).toBeLessThan(study.result().value / 10);
    },
  );

  // Written by scripts/write-fixtures.js and never rewritten. One that fails to go on as recorded
  // means that a method changed: raise its revision, and run the script to add the new one.
  const folder = new URL('fixtures/snapshots/', import.meta.url);
  test.each(readdirSync(folder))('from a release, %s, opens whole and goes on', (file) => {
    const {
      snapshot,
      before,
      steps = 250,
      later,
    } = JSON.parse(readFileSync(new URL(file, folder), 'utf8'));
    const plain = (study) => JSON.parse(JSON.stringify(study.result()));
    const study = restoreStudy(snapshot);
    const { algorithm: _, ...account } = before;
    expect(plain(study)).toMatchObject(account);
    const [then, now] = [snapshot, study.snapshot()].map((text) => readSnapshot(text).checkpoint);

    const objective = objectiveFor(before.front?.[0].values.length ?? 1);
    for (const { id, x } of study.pending()) study.tell(id, objective(x));
    const points = play(study, objective, steps);
    expect(points).toHaveLength(steps);
    if (then.method === now.method && then.revision === now.revision)
      expect(points.at(-1)).toEqual(later);
  });
});
