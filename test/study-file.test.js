import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { box, choice, createStudy, maximize, minimize, real } from 'thalweg';
import { exportResults, studyFile } from 'thalweg/node';
import { describe, expect, test } from 'vitest';
import {
  bowl,
  objectiveFor,
  project,
  ROOT,
  recorded,
  temporaryFolder,
  thalweg,
} from './helpers.js';

function setUp() {
  const folder = temporaryFolder();
  const path = join(folder, 'study.db');
  const notices = [];
  const store = (options) =>
    studyFile(path, { onNotice: (notice) => notices.push(notice), ...options });
  async function rows() {
    await exportResults(path, join(folder, 'rows.json'));
    return JSON.parse(readFileSync(join(folder, 'rows.json'), 'utf8'));
  }
  return { folder, path, notices, store, rows };
}
const base = {
  space: box(3, -5, 5),
  budget: 60,
  seed: 7,
  algorithm: { name: 'de', populationSize: 10 },
};

test('stops after 13 and 37 and two resumes give the unbroken run, and leave one file', async () => {
  const { store, folder } = setUp();
  const [whole, parts] = [recorded(bowl), recorded(bowl)];
  const expected = await minimize(whole, base);
  await minimize(parts, { ...base, budget: 13, store: store() });
  await minimize(parts, { ...base, budget: 37, seed: undefined, store: store() });
  expect(await minimize(parts, { ...base, store: store() })).toEqual(expected);
  expect(await minimize(parts, { ...base, store: store() })).toEqual(expected);
  expect(parts.calls).toEqual(whole.calls);
  expect(readdirSync(folder)).toEqual(['study.db']);
});

test.each([
  ['auto', 1, {}],
  ['auto', 2, {}],
  ['auto', 1, { noisy: true }],
  ['npso', 1, { where: (x) => x[0] < 0 }],
  ['nsga2', 2, {}],
])(
  '%s with %i objectives and %o is replayed from a copy taken mid-run',
  async (algorithm, objectives, more) => {
    const { store, path, folder } = setUp();
    const options = { ...base, budget: 150, algorithm, objectives, ...more };
    const objective = objectiveFor(objectives);
    const study = createStudy({ ...options, store: store() });
    const copy = join(folder, 'copy.db');
    for (let trial = study.ask(); trial; trial = study.ask()) {
      if (trial.id === 140)
        for (const end of ['', '-wal'])
          if (existsSync(path + end)) copyFileSync(path + end, copy + end);
      if (trial.id % 9 === 4) study.fail(trial.id, 'lost');
      else study.tell(trial.id, objective(trial.x));
      if (trial.id === 20) study.add([-1, 0, 0], objective([-1, 0, 0]));
    }
    study.close();
    const resumed = createStudy({ ...options, store: studyFile(copy) });
    expect(resumed.pending().map(({ id }) => id)).toEqual([140]);
    for (let [trial] = resumed.pending(); trial; trial = resumed.ask()) {
      if (trial.id % 9 === 4) resumed.fail(trial.id, 'lost');
      else resumed.tell(trial.id, objective(trial.x));
    }
    resumed.close();
    expect(resumed.result()).toEqual(study.result());
  },
);

test('a closed study refuses what it could no longer keep', () => {
  const { store } = setUp();
  const study = createStudy({ ...base, store: store() });
  const { id, x } = study.ask();
  study.close();
  for (const call of [
    () => study.ask(),
    () => study.tell(id, 1),
    () => study.fail(id),
    () => study.add(x, 1),
  ]) {
    expect(call).toThrow(/study file is closed/);
  }
  expect(study.result()).toMatchObject({ evaluations: 0, pending: 1 });
});

test('values and metrics come back exactly', async () => {
  const { store, rows } = setUp();
  const values = [0.1 + 0.2, 1e300, 1 / 0, Number.NaN, -0, { value: 1, note: '=a', big: -1 / 0 }];
  await minimize(() => values.shift(), { ...base, budget: 6, store: store() });
  expect((await rows()).map(({ metrics, reason }) => reason ?? metrics)).toEqual([
    ...[0.1 + 0.2, 1e300, 1 / 0].map((value) => ({ value })),
    'The objective returned NaN.',
    { value: -0 },
    { value: 1, note: '=a', big: -1 / 0 },
  ]);
});

describe('after a change', () => {
  const space = { a: real(0, 10), kind: choice(['p', 'q']) };
  const cost = ({ a, kind }) => a + (kind === 'q' ? 0 : 20);
  const named = { space, budget: 20, seed: 1, algorithm: 'random' };

  test('of bounds or choices, old results keep their meaning, and one outside is never best', async () => {
    const { store, notices, rows } = setUp();
    const first = await minimize(cost, { ...named, store: store() });
    const before = await rows();
    const narrower = { kind: choice(['r', 'q', 'p']), a: real(first.x.a + 1, 10) };
    const result = await minimize(cost, { ...named, space: narrower, budget: 25, store: store() });
    expect(result).toMatchObject({ evaluations: 25, value: cost(result.x) });
    expect(result.x.a).toBeGreaterThanOrEqual(first.x.a + 1);
    expect(notices.join('\n')).toMatch(
      /kind was \["p","q"\].*\na was 0 to 10.*\nKeeping the 20 old results. \d+ of them no longer fit/,
    );
    expect((await rows()).slice(0, 20)).toEqual(before);
    expect((await minimize(cost, { ...named, budget: 25, store: store() })).x).toEqual(first.x);
  });

  test('of direction, names or sources, it stops with the file untouched until told what to do', async () => {
    const { store, path, folder, rows } = setUp();
    await minimize(cost, { ...named, store: store({ sources: { model: 'v1' } }) });
    const bytes = readFileSync(path);
    await expect(maximize(cost, { ...named, store: store() })).rejects.toThrow(
      /value \(min\) to value \(max\).*keepResults or fresh/s,
    );
    await expect(
      minimize(cost, { ...named, space: { b: space.a }, store: store() }),
    ).rejects.toThrow(/a is gone.*b is new/s);
    await expect(
      minimize(cost, { ...named, store: store({ sources: { model: 'v2' } }) }),
    ).rejects.toThrow(/- v1\n.*\+ v2/);
    expect(readFileSync(path).equals(bytes)).toBe(true);

    const kept = await maximize(cost, { ...named, store: store({ keepResults: true }) });
    expect(kept.value).toBe(Math.max(...(await rows()).map(({ metrics }) => metrics.value)));
    const fresh = await minimize(cost, { ...named, budget: 3, store: store({ fresh: true }) });
    expect(fresh.evaluations).toBe(3);
    const aside = readdirSync(folder).find((file) => /^study\..*\.db$/.test(file));
    expect(JSON.parse(thalweg(['status', join(folder, aside), '--json']).stdout).evaluations).toBe(
      20,
    );
  });

  test('of algorithm, the new one builds on the old results, and repeats none', async () => {
    const { store } = setUp();
    const counted = recorded(bowl);
    const first = await minimize(counted, { ...base, algorithm: 'random', store: store() });
    const second = await minimize(counted, { ...base, budget: 400, store: store() });
    expect(new Set(counted.calls.map(String)).size).toBe(400);
    expect(second.value).toBeLessThan(first.value / 10);
  });
});

test('failed points are tried again free of budget, and the failure stays on record', async () => {
  const { store, rows } = setUp();
  const flaky = recorded((x, call) => (call % 10 === 0 ? Number.NaN : bowl(x)));
  await minimize(flaky, { ...base, store: store() });
  const counted = recorded(bowl);
  const result = await minimize(counted, { ...base, store: store({ retryFailed: true }) });
  expect(counted.calls).toEqual(flaky.calls.filter((_, i) => i % 10 === 9));
  expect(result).toMatchObject({ evaluations: 60, failures: 0, retries: 6, reruns: 0 });
  expect((await rows())[9]).toMatchObject({ status: 'done', earlier: [{ status: 'failed' }] });
});

test('a long run keeps every value and the best point, says so, and resumes exactly', async () => {
  const { store, rows, notices, path } = setUp();
  const options = { space: box(1000, -5, 5), budget: 60_000, seed: 1, algorithm: 'npso' };
  const first = (x) => x[0] ** 2 + x[999] ** 2 + x[5];
  const stop = new AbortController();
  let calls = 0;
  await minimize((x) => (++calls === 30_000 && stop.abort()) || first(x), {
    ...options,
    signal: stop.signal,
    store: store(),
  });
  const result = await minimize(first, { ...options, store: store() });
  expect(result).toEqual(await minimize(first, options));
  expect(notices[0]).toMatch(/too many to keep.*history = "all"/);
  expect(statSync(path).size).toBeLessThan(2e7);
  const all = await rows();
  expect(all).toHaveLength(60_000);
  expect(all[result.id]).toMatchObject({ x: [...result.x], metrics: result.metrics });
});

describe('the lock', () => {
  test('names its holder to a second run, while readers read', () => {
    const { store, path } = setUp();
    const study = createStudy({ ...base, store: store() });
    study.tell(study.ask().id, 4);
    expect(() => createStudy({ ...base, store: store() })).toThrow(
      `held by process ${process.pid}`,
    );
    expect(JSON.parse(thalweg(['status', path, '--json']).stdout)).toMatchObject({
      value: 4,
      holder: { pid: process.pid },
    });
    study.tell(study.ask().id, 3);
    study.close();
  });

  test('of another machine holds until it expires', async () => {
    const { store, path } = setUp();
    writeFileSync(`${path}.lock`, JSON.stringify({ host: 'node17', pid: 1, since: 'noon' }));
    await expect(minimize(bowl, { ...base, store: store() })).rejects.toThrow(/on node17/);
    utimesSync(`${path}.lock`, new Date(Date.now() - 61_000), new Date(Date.now() - 61_000));
    expect((await minimize(bowl, { ...base, store: store() })).evaluations).toBe(60);
  });
});

test.each([
  ['CREATE TABLE mine (a)', /not a study file/],
  [`PRAGMA application_id = ${0x54686c77}; PRAGMA user_version = 2`, /version 2.*Upgrade/],
  [undefined, /not a study file/],
])('a file made by %s is refused unchanged', async (sql, message) => {
  const { store, path } = setUp();
  if (sql) {
    const database = new DatabaseSync(path);
    database.exec(sql);
    database.close();
  } else writeFileSync(path, 'a,b\n1,2\n'.repeat(99));
  const bytes = readFileSync(path);
  await expect(minimize(bowl, { ...base, store: store() })).rejects.toThrow(message);
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

test('reading a mistyped path creates nothing', () => {
  const { folder, cli } = project();
  expect(cli('status nope.db')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no study at nope.db/),
  });
  expect(readdirSync(folder)).toEqual([]);
});

// Written by scripts/write-fixtures.js, and never rewritten.
test('a version 1 study file opens whole, and goes on', () => {
  const { path, json } = project();
  const source = join(ROOT, 'test/fixtures/study-v1');
  for (const file of readdirSync(source)) copyFileSync(join(source, file), path(file));
  const rows = JSON.parse(readFileSync(path('rows.json'), 'utf8'));
  expect(json('export')).toEqual(rows);
  const before = json('status');
  const after = json('run --budget 60');
  expect(after).toMatchObject({ evaluations: 60, pending: 0, added: before.added });
  expect(after.value).toBeLessThanOrEqual(before.value);
  const finished = rows.filter(({ status }) => status !== 'pending');
  expect(json('export')).toEqual(expect.arrayContaining(finished));
});
