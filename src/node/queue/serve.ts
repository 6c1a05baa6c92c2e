// A worker's side of a queue.
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Worker } from 'bullmq';
import { parse, stringify } from 'devalue';
import { count, ThalwegError } from '../../core/errors.js';
import { checkDuration } from '../../run/watch.js';
import {
  type Address,
  addressOf,
  BEAT_MS,
  briefly,
  connect,
  fingerprint,
  type JobData,
  LIVES_MS,
  type Link,
  type Manifest,
  type QueueAddress,
  readManifest,
} from './connection.js';

export interface ServeOptions extends QueueAddress {
  /** Jobs at once. */
  parallel?: number;
  /** Leave after this long without a coordinator. The default is ten minutes. */
  idle?: number | string;
  /** How long it may be silent before its jobs go to others. The default is 30 seconds. */
  lock?: number | string;
  signal?: AbortSignal;
}

/** Does one job. Undefined if it was interrupted. */
export type Handler = (payload: unknown, slot: number) => Promise<unknown>;

export const workerName = (): string => `${hostname()}-${process.pid}`;

/** Answers that could not be delivered are kept, up to this many, in case their jobs come again. */
const UNDELIVERED = 100;

class Server {
  private readonly own;
  private readonly free: number[];
  private readonly answers = new Map<string, Promise<string>>();
  /** Slots stay busy with a job that the queue has given up on. */
  private readonly queued: ((slot: number) => void)[] = [];
  private worker: Worker<JobData, string> | undefined;

  constructor(
    private readonly address: Address,
    private readonly link: Link,
    parts: Readonly<Record<string, string>>,
    private readonly slots: number,
    private readonly handle: Handler,
  ) {
    this.own = fingerprint(parts);
    this.free = Array.from({ length: slots }, (_, i) => slots - 1 - i);
  }

  /** Renews this worker's entry, and gives the coordinator's. */
  async beat(): Promise<Manifest | undefined> {
    const { redis, keys } = this.link;
    const manifest = await readManifest(this.link);
    if (manifest && !manifest.finished) this.check(manifest);
    const name = workerName();
    const info = JSON.stringify({ name, slots: this.slots, busy: this.slots - this.free.length });
    await redis
      .multi()
      .set(`${keys.workers}:${name}`, info, 'PX', LIVES_MS)
      .sadd(keys.workers, name)
      .exec();
    return manifest;
  }

  start(lockDuration: number): void {
    if (this.worker) return;
    const { link, address, slots } = this;
    const worker = new link.bull.Worker<JobData, string>(address.name, (job) => this.process(job), {
      connection: link.patient(),
      concurrency: slots,
      lockDuration,
      stalledInterval: lockDuration / 2,
      // A stall is a lost worker, not a bad point. The coordinator sends a job again however often it stalls.
      maxStalledCount: 100,
      runRetryDelay: BEAT_MS,
    });
    worker.on('error', () => {});
    worker.on('completed', ({ id = '' }) => this.answers.delete(id));
    worker.on('lockRenewalFailed', (ids) =>
      address.notice(`${count(ids.length, 'job')} may have gone to another worker.`),
    );
    this.worker = worker;
    address.notice(
      `Working for ${address.shown} as ${workerName()}, with ${count(slots, 'slot')}.`,
    );
  }

  async close(): Promise<void> {
    const { redis, keys } = this.link;
    await briefly(
      Promise.all([this.worker?.close(), redis.del(`${keys.workers}:${workerName()}`)]),
    );
    if (this.worker) await briefly(this.worker.disconnect());
    this.link.close();
  }

  private check({ parts }: Manifest): void {
    const differing = Object.keys({ ...parts, ...this.own.parts }).filter(
      (name) => parts[name] !== this.own.parts[name],
    );
    if (differing.length === 0) return;
    const names = differing.map((name) => name.replace(/^The /, 'the ')).join(', ');
    throw new ThalwegError(
      'study-changed',
      `This machine's copy differs from the coordinator's in: ${names}. Copy it again. If that is another study, give each its own --name.`,
    );
  }

  private process({ id = '', data }: Job<JobData>): Promise<string> {
    const answer = this.answers.get(id) ?? this.answer(data);
    this.answers.set(id, answer);
    answer.catch(() => this.answers.delete(id));
    for (const old of this.answers.keys())
      if (this.answers.size > UNDELIVERED + this.slots) this.answers.delete(old);
    return answer;
  }

  private async answer({ study, payload }: JobData): Promise<string> {
    if (study !== this.own.study) throw new Error('The job is for another study.');
    const slot =
      this.free.pop() ?? (await new Promise<number>((resolve) => this.queued.push(resolve)));
    try {
      const answer = await this.handle(parse(payload), slot);
      if (answer === undefined) throw new Error('The worker was interrupted.');
      return stringify(answer);
    } finally {
      const next = this.queued.shift();
      if (next) next(slot);
      else this.free.push(slot);
    }
  }
}

/** Does jobs until the coordinator finishes, none has been seen for a while, or the signal comes. */
export async function serve(
  options: ServeOptions,
  parts: Readonly<Record<string, string>>,
  slots: number,
  handle: Handler,
): Promise<void> {
  const { signal } = options;
  const idle = checkDuration('idle', options.idle ?? '10m');
  const lock = checkDuration('lock', options.lock ?? '30s');
  const address = addressOf(options);
  const server = new Server(address, await connect(address), parts, slots, handle);
  let seenAt = performance.now();
  let seen = false;
  let said = false;
  try {
    while (!signal?.aborted && performance.now() - seenAt < idle) {
      const manifest = await server.beat().catch((error) => {
        if (error instanceof ThalwegError) throw error;
        return undefined;
      });
      if (manifest?.finished && seen) return;
      if (manifest && !manifest.finished) {
        seenAt = performance.now();
        seen = true;
        server.start(lock);
      } else if (!seen && !said)
        address.notice(`Waiting for a run on the queue ${address.label} at ${address.shown}.`);
      said = true;
      await sleep(seen ? BEAT_MS : BEAT_MS / 5, undefined, { signal }).catch(() => {});
    }
  } finally {
    await server.close();
  }
}
