// Reaching the server, and the keys that a coordinator and its workers share there.
import { createHash } from 'node:crypto';
import type * as Bull from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { invalid, ThalwegError } from '../../core/errors.js';
import { errorCode } from '../files.js';
import { hidePassword } from '../secrets.js';
import { atMost } from '../timers.js';

export interface QueueAddress {
  /** `redis://…`, or `rediss://…` for TLS. The default is the variable THALWEG_QUEUE. */
  url?: string;
  /** Keeps apart studies that share a server. The default is `'study'`. */
  name?: string;
  /** Hears of workers, waits and outages. The default writes to stderr. */
  onNotice?: (notice: string) => void;
}

/** Each side renews its key this often, and is taken for gone when the key has lived this long. */
export const BEAT_MS = 1000;
export const LIVES_MS = 10_000;
const CONNECT_MS = 4000;

/** What a coordinator tells its workers. It holds hashes only. */
export interface Manifest {
  readonly owner: string;
  readonly parts: Readonly<Record<string, string>>;
  readonly finished?: boolean;
}

export interface WorkerInfo {
  readonly name: string;
  readonly slots: number;
  readonly busy: number;
}

export interface JobData {
  /** The hash of the manifest's parts. */
  readonly study: string;
  /** In devalue's notation, which keeps infinities, NaN and −0. */
  readonly payload: string;
}

export const hashOf = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, 24);

export function fingerprint(parts: Readonly<Record<string, string>>): {
  parts: Manifest['parts'];
  study: string;
} {
  const hashed = Object.keys(parts)
    .sort()
    .map((name) => [name, hashOf(parts[name])]);
  return { parts: Object.fromEntries(hashed), study: hashOf(JSON.stringify(hashed)) };
}

export interface Address {
  /** Without credentials, for messages. */
  readonly shown: string;
  /** The queue's name as the user gave it, and as the server has it. */
  readonly label: string;
  readonly name: string;
  readonly options: RedisOptions;
  readonly notice: (notice: string) => void;
}

export function addressOf({
  url = process.env.THALWEG_QUEUE,
  name = 'study',
  onNotice = console.warn,
}: QueueAddress): Address {
  const example =
    'redis://:password@host:6379, with any / @ # ? or % in the password percent-encoded';
  // The text is never shown, since it may hold a password.
  const refuse = (problem: string) =>
    new ThalwegError(
      'invalid-option',
      `The queue's address ${problem}. Give it with --queue or in THALWEG_QUEUE, as ${example}.`,
    );
  if (!url) throw refuse('is missing');
  const parsed = URL.canParse(url) && !/%(?![\da-f]{2})/i.test(url) ? new URL(url) : undefined;
  if (
    !parsed ||
    !/^rediss?:$/.test(parsed.protocol) ||
    !parsed.hostname ||
    !/^\/?\d*$/.test(parsed.pathname) ||
    parsed.search ||
    parsed.hash
  ) {
    throw refuse('cannot be read');
  }
  if (typeof name !== 'string' || name === '') throw invalid('name', name, 'it must be text.');
  const [username, password] = [parsed.username, parsed.password].map(decodeURIComponent);
  for (const form of [password, parsed.password]) hidePassword(form);
  const host = parsed.hostname.replace(/^\[|\]$/g, '');
  const port = Number(parsed.port || 6379);
  return {
    shown: `${parsed.protocol}//${parsed.hostname}:${port}`,
    label: name,
    name: `thalweg-${encodeURIComponent(name)}`,
    notice: onNotice,
    options: {
      host,
      port,
      username: username || undefined,
      password: password || undefined,
      db: Number(parsed.pathname.slice(1)),
      tls:
        parsed.protocol === 'rediss:'
          ? { servername: /^[\d.]+$|:/.test(host) ? undefined : host }
          : undefined,
      connectTimeout: CONNECT_MS,
      retryStrategy: (tries) => Math.min(100 * tries, 2000),
    },
  };
}

function refusal({ shown }: Address, error: Error): ThalwegError {
  const problem = /WRONGPASS|invalid password|without any password/.test(error.message)
    ? 'refused the password. Check it and the user name.'
    : /NOAUTH/.test(error.message)
      ? 'needs a password. Write redis://:password@host.'
      : /certificate/i.test(error.message)
        ? `has a certificate that is not trusted (${error.message}). Name its authority in NODE_EXTRA_CA_CERTS.`
        : `cannot be reached (${errorCode(error) ?? error.message}). Check that it is running, its host and port, and whether it wants redis:// or rediss://.`;
  // The cause is left out, since it holds the command that was sent, password and all.
  return new ThalwegError('queue', `The queue's server at ${shown} ${problem}`);
}

export interface Link {
  readonly bull: typeof Bull;
  /** Its commands fail at once during an outage. */
  readonly redis: Redis;
  /** A connection that sits an outage out. */
  patient(): Redis;
  readonly keys: { readonly manifest: string; readonly workers: string };
  close(): void;
}

export async function connect(address: Address): Promise<Link> {
  const [bull, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch(
    (cause) => {
      throw new ThalwegError(
        'queue',
        'A queue needs two more packages: npm install bullmq ioredis',
        { cause },
      );
    },
  );
  const { options, name, shown, notice } = address;
  const redis = new Redis({
    ...options,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: LIVES_MS,
  });
  const all = [redis];
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      redis.once('ready', resolve).on('error', reject);
      timer = setTimeout(reject, CONNECT_MS, new Error('no answer'));
    });
    await redis.ping();
  } catch (error) {
    redis.disconnect();
    throw refusal(address, error as Error);
  } finally {
    clearTimeout(timer);
  }
  let down = false;
  redis.on('reconnecting', () => {
    if (!down)
      notice(`Lost the server at ${shown}. Waiting for it; no recorded result is at risk.`);
    down = true;
  });
  redis.on('ready', () => {
    if (down) notice(`The server at ${shown} is back.`);
    down = false;
  });
  return {
    bull,
    redis,
    keys: { manifest: `${name}:manifest`, workers: `${name}:workers` },
    patient() {
      const connection = new Redis({ ...options, maxRetriesPerRequest: null });
      all.push(connection);
      // An outage is reported once, by the first connection.
      return connection.on('error', () => {});
    },
    close() {
      for (const connection of all) connection.disconnect();
    },
  };
}

export async function readManifest({ redis, keys }: Link): Promise<Manifest | undefined> {
  return JSON.parse((await redis.get(keys.manifest)) ?? 'null') ?? undefined;
}

/** Waits for a goodbye, but not for a server that has gone. */
export const briefly = (work: Promise<unknown>): Promise<void> => atMost(2000, work);
