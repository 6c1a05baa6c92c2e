import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { Queue } from 'bullmq';
import { stringify } from 'devalue';
import { Redis } from 'ioredis';
import { box, minimize } from 'thalweg';
import { queue, work, workers } from 'thalweg/node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { programFor, project, until } from './helpers.js';

const hasRedis = programFor('queues', 'redis-server');

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** A server of the test's own, on loopback, that keeps nothing. */
async function server(flags = (port) => ['--port', port]) {
  const port = await freePort();
  let child;
  async function start() {
    child = spawn(
      'redis-server',
      ['--bind', '127.0.0.1', '--save', '', ...flags(port)].map(String),
    );
    let log = '';
    child.stdout.on('data', (chunk) => {
      log += chunk;
    });
    await until(() => /Ready to accept/.test(log));
  }
  await start();
  onTestFinished(() => child.kill('SIGKILL'));
  function client() {
    const redis = new Redis(port, '127.0.0.1');
    onTestFinished(() => redis.disconnect());
    return redis;
  }
  const restart = () => child.kill('SIGKILL') && once(child, 'exit').then(start);
  return { port, url: `redis://127.0.0.1:${port}`, restart, client };
}

const FILES = {
  'study.toml': `command = ["sh", "./sim.sh", "{{id}}", "{{a}}"]
budget = 12
seed = 1
algorithm = "random"
variables = { a = { min = 0, max = 1 } }`,
  // Trial 4 waits until there is a file named go.
  'sim.sh': `home=$(dirname "$0"); echo $1 >> "$home/calls"; env > "$home/env"
while [ $1 = 4 ] && [ ! -e "$home/go" ]; do sleep 0.02; done
echo $2`,
};

/** A run and a worker, with trial 4 in flight. */
async function underWay() {
  const redis = await server();
  const made = project(FILES);
  const run = () => made.start(`run --json --queue ${redis.url}`);
  const worker = () => made.start(`worker --queue ${redis.url} --lock 1s`);
  const [coordinator, first] = [run(), worker()];
  const callsOf = (id) => made.lines('calls').filter((call) => call === String(id)).length;
  await until(() => callsOf(4) === 1);
  async function finishes({ ended }) {
    made.write('go', '');
    const { status, stdout, stderr } = await ended;
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ evaluations: 12, failures: 0, pending: 0 });
    const rows = made.json('export');
    expect(rows.map(({ id, metrics }) => [id, metrics.value])).toEqual(
      rows.map(({ x }, id) => [id, x.a]),
    );
    expect(rows).toHaveLength(12);
  }
  return { ...made, redis, run, worker, coordinator, first, callsOf, finishes };
}

describe.skipIf(!hasRedis)('a run on a queue', () => {
  test.each(['SIGKILL', 'SIGTERM'])(
    'survives a worker that gets %s mid-evaluation',
    async (signal) => {
      const { first, worker, coordinator, callsOf, finishes } = await underWay();
      first.child.kill(signal);
      const second = worker();
      await until(() => callsOf(4) === 2);
      await finishes(coordinator);
      expect((await second.ended).status).toBe(0);
    },
  );

  test('survives a worker that is frozen past its lock, and then answers too', async () => {
    const { first, worker, coordinator, callsOf, finishes } = await underWay();
    first.child.kill('SIGSTOP');
    worker();
    await until(() => callsOf(4) === 2);
    first.child.kill('SIGCONT');
    await finishes(coordinator);
    expect(coordinator.output.stderr).toMatch(/went silent/);
  });

  test('survives its own kill, and collects what finished meanwhile', async () => {
    const { coordinator, run, write, lines, finishes, json } = await underWay();
    await until(() => json('status').workers?.[0]?.busy === 1);
    expect(json('status').pendingIds).toContain(4);
    coordinator.child.kill('SIGKILL');
    await coordinator.ended;
    write('go', '');
    await finishes(run());
    expect(lines('calls')).toHaveLength(12);
  });

  test('survives a server that restarts empty', async () => {
    const { redis, coordinator, finishes, lines } = await underWay();
    await redis.restart();
    await finishes(coordinator);
    expect(coordinator.output.stderr).toMatch(/Lost the server.*is back/s);
    expect(lines('calls')).toHaveLength(12);
  });

  test('records a result once however often it is delivered, and a worker runs no stray job', async () => {
    const { redis, coordinator, finishes, callsOf, worker } = await underWay();
    const client = redis.client();
    const events = 'bull:thalweg-study:events';
    const completed = (await client.xrange(events, '-', '+')).filter(
      ([, fields]) => fields[1] === 'completed',
    );
    expect(completed.length).toBeGreaterThanOrEqual(4);
    for (const [, fields] of completed) await client.xadd(events, '*', ...fields);

    const jobs = new Queue('thalweg-study', { connection: client });
    const [{ data }] = await jobs.getActive();
    const stray = await jobs.add('evaluate', {
      ...data,
      payload: stringify({ ids: [77], points: Float64Array.of(2) }),
    });
    worker();
    await until(async () => /outside the space/.test((await jobs.getJob(stray.id)).failedReason));
    await finishes(coordinator);
    expect(callsOf(77)).toBe(0);
  });

  test('says that it has no workers, and turns away one with another study', async () => {
    const { url } = await server();
    const [here, there] = [project(FILES), project({ ...FILES, 'sim.sh': 'echo 0' })];
    const { output } = here.start(`run --queue ${url}`);
    await until(() => /No workers.*thalweg worker/.test(output.stderr));
    expect(await there.start(`worker --queue ${url}`).ended).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/differs.*sim.sh/),
    });
    expect(await there.start(`run --queue ${url}`).ended).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Another run.*--name/),
    });
  });

  test('works with TLS and a password, which shows nowhere', async () => {
    const { start, path, read, write } = project(FILES);
    const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
    execFileSync(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-keyout',
        path('key'),
        '-out',
        path('cert'),
        ...subject,
      ],
      { stdio: 'ignore' },
    );
    const tls = [
      '--tls-cert-file',
      path('cert'),
      '--tls-key-file',
      path('key'),
      '--tls-auth-clients',
      'no',
    ];
    const { port } = await server((own) => [
      '--port',
      0,
      '--tls-port',
      own,
      ...tls,
      '--requirepass',
      'open/sesame',
    ]);
    const url = `rediss://:open%2Fsesame@127.0.0.1:${port}`;
    const env = { THALWEG_QUEUE: url, MY_REDIS: url, NODE_EXTRA_CA_CERTS: path('cert') };
    write('go', '');
    const endings = await Promise.all([
      start(`run --queue ${url.replace('open', 'shut')}`, env).ended,
      start(`worker --queue ${url}`).ended,
      start(`worker --queue rediss://127.0.0.1:${port}`, env).ended,
      start(`worker --queu=${url}`).ended,
    ]);
    expect(endings.map(({ stderr }) => stderr)).toEqual(
      [/refused the password/, /not trusted/, /needs a password/, /unknown option/].map((text) =>
        expect.stringMatching(text),
      ),
    );
    start('worker', env);
    endings.push(await start('run --queue', env).ended);
    expect(endings.at(-1).status).toBe(0);
    expect(read('env')).toMatch(/PATH=/);
    expect(
      JSON.stringify(endings) + read('env') + readFileSync(path('study.db'), 'latin1'),
    ).not.toMatch(/sesame/);
  });

  test('from the library carries values exactly, in batches', async () => {
    const { url } = await server();
    const { path } = project({
      'f.mjs':
        'export default ([a]) => (a < 0.1 ? NaN : { value: a + 0.2, far: 1 / 0, zero: -0 });',
    });
    const options = { url, onNotice() {} };
    const space = box(1, 0, 1);
    const working = work(workers(path('f.mjs')), { ...options, space });
    const settings = { space, budget: 3000, seed: 1, algorithm: 'random' };
    const result = await minimize(queue(workers(path('f.mjs')), options), settings);
    const { value, metrics, failures } = await minimize(
      (await import(path('f.mjs'))).default,
      settings,
    );
    expect(result).toMatchObject({ value, metrics, failures });
    expect(await working).toBe(3000);
  });

  test('of bench gives the same scores as one thread', async () => {
    const { url } = await server();
    const { start, json } = project();
    const bench = 'bench zdt1 re21 -a nsga2 -b 600 -r 2 --no-store';
    start(`worker --bench --queue ${url} -p 1`);
    const scores = ({ results }) => results.map((entry) => entry.scores);
    expect(
      scores(JSON.parse((await start(`${bench} --json --queue ${url}`).ended).stdout)),
    ).toEqual(scores(json(`${bench} -t 1`)));
  });
});

test('a server that cannot be reached is said plainly', async () => {
  const { start } = project(FILES);
  const { status, stderr } = await start(
    `run --queue redis://:secret@127.0.0.1:${await freePort()}`,
  ).ended;
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: .*redis:\/\/127.0.0.1:\d+ cannot be reached \(ECONNREFUSED\)/),
  ]);
});
