import { existsSync, readdirSync } from 'node:fs';
import { box, choice, minimize, optimize, real } from 'thalweg';
import { command, studyFile } from 'thalweg/node';
import { describe, expect, test } from 'vitest';
import { isRunning, project, until } from './helpers.js';

const base = { space: { a: real(0, 1) }, budget: 1, seed: 1, algorithm: 'random' };
const sh = (script, options, ...args) => command(['sh', '-c', script, 'sh', ...args], options);
const outcome = (objective, options) =>
  minimize(objective, { ...base, ...options }).then(
    ({ value }) => value,
    (error) => error.result?.failureLog[0].reason ?? error.message,
  );

test.each([
  ['true', /printed nothing/],
  ['echo 2.5; echo oops >&2; exit 3', /exited with code 3: oops/],
  ['echo 1.5D+03', 1500],
  ['echo log; printf "%s\\r\\n\\n" -2e-3', -0.002],
  ['yes log | head -c 10000000; echo; echo 4', 4],
  ['echo \'{"value": Infinity, "note": "NaN"}\'', 1 / 0],
  ['echo \'{"value": NaN}\'', /value is NaN/],
  ['echo nan', /returned NaN/],
  ['echo 3; echo done', /last line was "done"/],
  ['echo 0x10', /last line/],
  ['printf x; printf %01100000d 7', /over the limit of 1 MiB/],
  ['kill -SEGV $$', /killed by SIGSEGV/],
])('the answer of `%s`', async (script, expected) => {
  expect(await outcome(sh(script))).toEqual(
    expected instanceof RegExp ? expect.stringMatching(expected) : expected,
  );
});

test.each([
  ['echo "value = 1"; echo " value=2.5 "; echo "value = 9 failed!"', {}, 2.5],
  ['echo "meas value when vdb(out)=-3 failed!"', {}, /value is missing: stdout has no line/],
  ['echo "drag = 7" > out.txt', { file: 'out.txt', name: 'drag' }, 7],
  ['true', { file: 'out.txt' }, /out.txt was not written/],
  ['echo "Cd: 1.5D+03"', { pattern: 'Cd: (\\S+)' }, 1500],
  ['echo "Cd: 1.5D+03"', { pattern: 'Cd: ([\\d.]+)' }, /not a whole number as printed/],
  ['echo "Cd: -1.5"', { pattern: /cd.*?([\d.]+)/i }, /not a whole number as printed/],
  ['echo "value = 1"; exit 1', {}, 1],
])('the output of `%s`, read by %o', async (script, value, expected) => {
  const read = await outcome(sh(script, { outputs: { value }, exitCodes: [0, 1] }));
  expect(read).toEqual(expected instanceof RegExp ? expect.stringMatching(expected) : expected);
});

test('values arrive whole as arguments, in templates and on stdin, and never meet a shell', async () => {
  const text = 'a b; $(touch hacked) "{{id}}" $& ü';
  const { folder, path, read } = project({
    'in.txt': '{ {{kind}} } {{{ v[1] }}}\n',
    'mesh.dat': 'mesh',
  });
  const space = { kind: choice([text]), v: box(2, 0.5, 0.5) };
  const objective = sh(
    'printf "%s|" "$@" > args; echo 1',
    { folder, templates: ['./in.txt'], files: ['mesh.dat'] },
    '{{kind}}',
    'n={{id}}',
    '{{v}}',
  );
  await minimize(objective, { ...base, space, store: studyFile(path('s.db')) });
  expect(read('s.runs/0/args')).toBe(`${text}|n=0|[0.5,0.5]|`);
  expect(read('s.runs/0/in.txt')).toBe(`{ ${text} } {0.5}\n`);
  expect(JSON.parse(read('s.runs/0/stdin.json'))).toEqual({ kind: text, v: [0.5, 0.5] });
  expect([read('s.runs/0/mesh.dat'), existsSync(path('s.runs/0/hacked'))]).toEqual(['mesh', false]);
});

test('parallel runs each have their own folder, and are all in flight at once', async () => {
  const { folder } = project();
  const script =
    'echo $1 > out.txt; touch "$2/$3"; while [ $(ls "$2" | wc -l) -lt 4 ]; do sleep 0.02; done; cat out.txt';
  const result = await minimize(sh(script, { timeout: '30s' }, '{{a}}', folder, '{{id}}'), {
    ...base,
    budget: 8,
    parallel: 4,
  });
  expect(result).toMatchObject({ evaluations: 8, failures: 0, value: result.x.a });
});

test('a time-out ends the whole tree, however it resists', async () => {
  const { path, lines } = project();
  const script =
    'trap "" TERM; echo $$ >> "$1"; sleep 99 & echo $! >> "$1"; setsid sleep 99 & echo $! >> "$1"; wait';
  expect(await outcome(sh(script, { timeout: '700ms' }, path('pids')))).toMatch(
    /timed out after 0.7 s/,
  );
  expect(lines('pids')).toHaveLength(3);
  await until(() => !lines('pids').some(isRunning));
});

test('retries are free of budget and counted apart', async () => {
  const { path } = project();
  const script = 'echo >> "$1"; [ $(($(wc -l < "$1") % 3)) = 0 ] && echo 1';
  const result = await minimize(sh(script, { retries: 2 }, path('calls')), { ...base, budget: 2 });
  expect(result).toMatchObject({ evaluations: 2, failures: 0, retries: 4 });
});

test('keep leaves the folders of the failed and the best', async () => {
  const { path } = project();
  const objective = sh('[ $2 != 3 ] && echo $1', { keep: 'best' }, '{{a}}', '{{id}}');
  const { id } = await minimize(objective, { ...base, budget: 9, store: studyFile(path('s.db')) });
  expect(readdirSync(path('s.runs'))).toEqual([3, id].sort().map(String));
});

describe('a persistent command', () => {
  const model = `
import json, os, sys, time
print("loading")
for line in sys.stdin:
    a = json.loads(line)["a"]
    if a == 0: raise ValueError("no zero")
    if a == 1: time.sleep(99)
    print(json.dumps({"cost": a, "pid": os.getpid()}))`;

  test('starts once, and again after a crash or a time-out', async () => {
    const { folder, path, json } = project({ 'model.py': model });
    const start = [0.5, 0.6, 0, 0.7, 1, 0.8, 0.9].map((a) => ({ a }));
    const objective = command(['python3', './model.py'], {
      folder,
      persistent: true,
      timeout: '3s',
    });
    await optimize(objective, {
      ...base,
      objectives: { cost: 'min' },
      start,
      budget: 7,
      store: studyFile(path('s.db')),
    });
    const rows = json('export s.db');
    const pids = rows.flatMap(({ metrics }) => metrics.pid ?? []);
    expect(pids.map((pid) => pids.indexOf(pid))).toEqual([0, 0, 2, 3, 3]);
    expect(rows[2]).toMatchObject({
      exitCode: 1,
      reason: expect.stringMatching(/ValueError: no zero/),
      stderr: expect.stringMatching(/Traceback/),
    });
    expect(rows[4].reason).toMatch(/timed out/);
    expect(pids.some(isRunning)).toBe(false);
  });

  test('fails an answer that is too long, and passes over a long line of its log', async () => {
    const answering = (print) => sh(`while read line; do ${print}; done`, { persistent: true });
    expect(await outcome(answering(`printf '{"value": 1, "a": "%01200000d"}\\n' 0`))).toMatch(
      /over the limit of 1 MiB/,
    );
    expect(await outcome(answering(`printf 'x%01200000d\\n2\\n' 7`))).toBe(2);
  });

  test('that answers twice stops the run, since its answers could be for other points', async () => {
    const twice = sh('while read line; do printf "1\\n2\\n"; done', { persistent: true });
    await expect(minimize(twice, { ...base, budget: 5 })).rejects.toThrow(
      /two answers for one point/,
    );
  });
});
