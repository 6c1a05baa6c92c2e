// The I/O that an interface cannot avoid, done with nothing of thalweg's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fsyncSync, openSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Worker } from 'node:worker_threads';

const CHUNK = new Uint8Array(2 ** 20).map(() => 256 * Math.random());

/** Writes a new file from start to end, and waits once for the disk. */
export function bareFile(path, bytes) {
  const file = openSync(path, 'w');
  for (let left = bytes; left > 0; )
    left -= writeSync(file, CHUNK, 0, Math.min(left, CHUNK.length));
  fsyncSync(file);
  closeSync(file);
}

const ECHO = `
  const { parentPort } = require('node:worker_threads');
  parentPort.on('message', (points) => parentPort.postMessage(points, [points.buffer]));`;

/** Starts a thread, and passes a buffer there and back `trips` times. Nothing is copied. */
export async function bareThread(trips) {
  const thread = new Worker(ECHO, { eval: true });
  await new Promise((resolve) => {
    let left = trips;
    const send = (points) => (left-- > 0 ? thread.postMessage(points, [points.buffer]) : resolve());
    thread.on('message', send);
    send(new Float64Array(100));
  });
  await thread.terminate();
}

/** Starts a program that answers each line with a line. `ask` gives a promise of its answer. */
export function bareModel([program, ...args]) {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async ask(x) {
      child.stdin.write(`${JSON.stringify(x)}\n`);
      return JSON.parse((await lines.next()).value);
    },
    async close() {
      child.stdin.end();
      await once(child, 'close');
    },
  };
}

/** A command for such a program, which answers with the function whose text is `source`. */
export const modelOf = (source) => [
  process.execPath,
  '-e',
  `const answer = ${source};
  require('node:readline').createInterface(process.stdin)
    .on('line', (line) => process.stdout.write(JSON.stringify(answer(JSON.parse(line))) + '\\n'));`,
];
