// Hands out jobs and takes each one's answer once. Redis is only a messenger: whatever it loses is sent again.
import type { Queue, QueueEvents } from 'bullmq';
import { parse, stringify } from 'devalue';
import { count, ThalwegError } from '../../core/errors.js';
import {
  type Address,
  BEAT_MS,
  briefly,
  connect,
  fingerprint,
  hashOf,
  type JobData,
  LIVES_MS,
  type Link,
  type Manifest,
  readManifest,
  type WorkerInfo,
} from './connection.js';

/** A job that workers turn down this often cannot be done. A stall is a lost worker, and is not counted. */
const MOST_REFUSALS = 10;

interface Sent {
  readonly data: JobData;
  readonly settle: (answer: string | undefined) => void;
  readonly fail: (error: unknown) => void;
  checkedAt: number;
  refusals: number;
}

export interface Delivery<Answer> {
  readonly answer: Answer;
  /** Removes the job. Call it once the answer is stored. */
  acknowledge(): void;
}

export class Coordinator {
  workers: readonly WorkerInfo[] = [];
  onWorkers: ((workers: readonly WorkerInfo[]) => void) | undefined;
  private readonly sent = new Map<string, Sent>();
  private readonly queue: Queue<JobData, string>;
  private readonly events: QueueEvents<string>;
  private readonly manifest: Manifest;
  private readonly study: string;
  private readonly began = performance.now();
  private timer: NodeJS.Timeout | undefined;
  private said = '';
  private closed = false;

  private constructor(
    private readonly address: Address,
    private readonly link: Link,
    owner: string,
    parts: Readonly<Record<string, string>>,
    private readonly workerCommand: string,
  ) {
    const hashed = fingerprint(parts);
    this.study = hashed.study;
    this.manifest = { owner: hashOf(owner), parts: hashed.parts };
    this.queue = new link.bull.Queue(address.name, { connection: link.redis });
    this.events = new link.bull.QueueEvents(address.name, { connection: link.patient() });
    // An outage is reported once, by the connection.
    this.queue.on('error', () => {});
    this.events.on('error', () => {});
    this.events.on('completed', ({ jobId, returnvalue }) =>
      this.sent.get(jobId)?.settle(returnvalue),
    );
    this.events.on('stalled', ({ jobId }) => {
      if (this.sent.has(jobId))
        address.notice(`A worker went silent. Its job ${jobId.split('.')[0]} goes to another.`);
    });
  }

  /** `owner` is the same when a run is resumed. Workers must have the same `parts`. */
  static async open(
    address: Address,
    owner: string,
    parts: Readonly<Record<string, string>>,
    workerCommand: string,
  ): Promise<Coordinator> {
    const link = await connect(address);
    const other = await readManifest(link);
    if (other && !other.finished && other.owner !== hashOf(owner)) {
      link.close();
      throw new ThalwegError(
        'queue',
        `Another run is using the queue ${address.label} at ${address.shown}. Give this one and its workers another --name.`,
      );
    }
    const policy = /maxmemory_policy:(\S+)/.exec(await link.redis.info('memory'))?.[1];
    if (policy && policy !== 'noeviction') {
      address.notice(
        `The server's maxmemory-policy is ${policy}, so it may drop jobs, which then run again. Set it to noeviction.`,
      );
    }
    const coordinator = new Coordinator(address, link, owner, parts, workerCommand);
    await coordinator.events.waitUntilReady();
    // Jobs that an earlier run left waiting are sent again if they are still wanted.
    await coordinator.queue.drain();
    await coordinator.beat();
    return coordinator;
  }

  get slots(): number {
    return this.workers.reduce((sum, { slots }) => sum + slots, 0);
  }

  /** Undefined if the signal came first. The same job sent again after a restart finds its old answer. */
  async send<Answer>(
    label: string,
    payload: unknown,
    signal: AbortSignal | undefined,
  ): Promise<Delivery<Answer> | undefined> {
    if (signal?.aborted) return undefined;
    const data = { study: this.study, payload: stringify(payload) };
    let id = `${label}.${hashOf(data.study + data.payload)}`;
    while (this.sent.has(id)) id += '+';
    const giveUp = () => this.sent.get(id)?.settle(undefined);
    signal?.addEventListener('abort', giveUp);
    try {
      const answer = await new Promise<string | undefined>((settle, fail) => {
        this.sent.set(id, { data, settle, fail, checkedAt: performance.now(), refusals: 0 });
        void this.add(id, data);
      });
      const acknowledge = () => void this.queue.remove(id).catch(() => {});
      return answer === undefined ? undefined : { answer: parse(answer), acknowledge };
    } finally {
      this.sent.delete(id);
      signal?.removeEventListener('abort', giveUp);
    }
  }

  /** Unless it has `finished`, what workers have in hand stays, for a resumed run to collect. */
  async close(finished: boolean): Promise<void> {
    const { link, queue } = this;
    this.closed = true;
    clearTimeout(this.timer);
    const farewell = async () => {
      if (!finished) await Promise.all([queue.drain(), link.redis.del(link.keys.manifest)]);
      else
        await Promise.all([
          queue.obliterate({ force: true }),
          this.announce({ ...this.manifest, finished }),
        ]);
    };
    await briefly(farewell());
    await briefly(Promise.all([this.events.close(), queue.close()]));
    link.close();
  }

  private announce(manifest: Manifest): Promise<unknown> {
    return this.link.redis.set(this.link.keys.manifest, JSON.stringify(manifest), 'PX', LIVES_MS);
  }

  /** A job that cannot be added now is found missing by a later check. */
  private add(jobId: string, data: JobData): Promise<unknown> {
    return this.queue.add('evaluate', data, { jobId }).catch(() => {});
  }

  private async beat(): Promise<void> {
    try {
      await this.announce(this.manifest);
      await this.countWorkers();
      const due = [...this.sent].filter(
        ([, { checkedAt }]) => performance.now() - checkedAt > BEAT_MS,
      );
      await Promise.all(due.map(([id, sent]) => this.check(id, sent)));
    } catch {
      // The server is away. The next beat tries again.
    }
    const pause = this.workers.length > 0 ? BEAT_MS : BEAT_MS / 5;
    if (!this.closed) this.timer = setTimeout(() => void this.beat(), pause);
  }

  private async countWorkers(): Promise<void> {
    const { redis, keys } = this.link;
    const names = (await redis.smembers(keys.workers)).sort();
    const alive =
      names.length > 0 ? await redis.mget(names.map((name) => `${keys.workers}:${name}`)) : [];
    const gone = names.filter((_, i) => alive[i] === null);
    if (gone.length > 0) await redis.srem(keys.workers, gone);
    this.workers = alive.flatMap((text) => (text === null ? [] : [JSON.parse(text)]));
    if (this.closed) return;
    this.onWorkers?.(this.workers);
    const news =
      this.workers.length > 0
        ? `${count(this.workers.length, 'worker')} with ${count(this.slots, 'slot')}.`
        : `No workers are on the queue at ${this.address.shown}. Waiting; start one on each machine with: ${this.workerCommand}`;
    if (news === this.said || performance.now() - this.began < BEAT_MS) return;
    this.said = news;
    this.address.notice(news);
  }

  /** Events can be missed, so each job that is overdue is looked up. */
  private async check(id: string, sent: Sent): Promise<void> {
    sent.checkedAt = performance.now();
    const state = await this.queue.getJobState(id);
    const job =
      state === 'completed' || state === 'failed' ? await this.queue.getJob(id) : undefined;
    if (this.sent.get(id) !== sent || this.closed) return;
    if (job && state === 'completed') return sent.settle(job.returnvalue);
    if (job && !/stalled|interrupted/.test(job.failedReason) && ++sent.refusals >= MOST_REFUSALS) {
      return sent.fail(
        new ThalwegError('queue', `The workers cannot do a job: ${job.failedReason}`),
      );
    }
    await job?.remove();
    if (job || state === 'unknown') await this.add(id, sent.data);
  }
}
