// Serves a running study's report. It has a thread of its own, so that reading never holds up the run.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import { describe } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import type { StudyPage } from '../../report/data.js';
import { htmlOf } from '../../report/html.js';
import { pageOf } from './page.js';

/** Reading the study takes at most about this share of the time. */
const SHARE = 0.2;
/** An open page asks more often than this. */
const OPEN_MS = 3000;

let cached: { page: StudyPage; until: number } | undefined;
let askedAt = Number.NEGATIVE_INFINITY;
let ended = false;

async function current(): Promise<StudyPage> {
  const began = performance.now();
  if (cached && began < cached.until && !ended) return cached.page;
  const page = await pageOf(workerData.path);
  cached = { page, until: began + (performance.now() - began) / SHARE };
  return page;
}

async function answer(
  { method, url, headers }: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const send = (status: number, type: string, body: string) => {
    const own = {
      'content-type': `${type}; charset=utf-8`,
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
    };
    response.writeHead(status, ended ? { ...own, 'x-ended': 'true' } : own).end(body);
  };
  const { port } = server.address() as AddressInfo;
  // Another name could be a web page's, pointed at this machine.
  if (![`127.0.0.1:${port}`, `localhost:${port}`].includes(headers.host ?? ''))
    return send(403, 'text/plain', `Open http://127.0.0.1:${port}/`);
  if (method !== 'GET' && method !== 'HEAD')
    return send(405, 'text/plain', 'This page is read-only.');
  if (url !== '/' && url !== '/data') return send(404, 'text/plain', 'There is only /.');
  try {
    const page = await current();
    askedAt = performance.now();
    if (url === '/') return send(200, 'text/html', htmlOf(page, true));
    if (ended) response.on('finish', () => process.exit());
    send(200, 'application/json', toJson(page));
  } catch (error) {
    send(503, 'text/plain', describe(error));
  }
}

const server = createServer(answer).listen(workerData.port, '127.0.0.1', () =>
  parentPort?.postMessage((server.address() as AddressInfo).port),
);

// An open page gets the final state before the server goes.
parentPort?.once('message', () => {
  ended = true;
  setTimeout(() => process.exit(), performance.now() - askedAt < OPEN_MS ? OPEN_MS : 0);
});
