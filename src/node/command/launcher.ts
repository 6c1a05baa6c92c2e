import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { ThalwegError } from '../../core/errors.js';
import { childEnvironment } from '../secrets.js';
import { after } from '../timers.js';
import type { Ending, Job, Request } from './supervisor.js';

const SUPERVISOR = /* @__PURE__ */ fileURLToPath(new URL('./supervisor.js', import.meta.url));

/** The run's side of the supervisor. */
export class Launcher {
  private readonly child = spawn(process.execPath, [SUPERVISOR], {
    env: childEnvironment(),
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  private readonly waiting = new Map<number, (ending: Ending | undefined) => void>();
  private readonly gone = once(this.child, 'exit').catch(() => {});
  private dead = false;
  private keys = 0;

  constructor(signal: AbortSignal) {
    this.child.on('message', (ending: Ending) => this.waiting.get(ending.key)?.(ending));
    void this.gone.then(() => {
      this.dead = true;
      for (const settle of this.waiting.values()) settle(undefined);
    });
    signal.addEventListener('abort', () => {
      for (const key of this.waiting.keys()) this.send({ stop: key });
    });
  }

  send(request: Request): void {
    if (this.child.connected) this.child.send(request, () => {});
  }

  async run(job: Omit<Job, 'key'>, timeout: number): Promise<Ending & { timedOut: boolean }> {
    const key = this.keys++;
    let timedOut = false;
    const cancel = after(timeout, () => {
      timedOut = true;
      this.send({ stop: key });
    });
    const ending = await new Promise<Ending | undefined>((resolve) => {
      if (this.dead) resolve(undefined);
      this.waiting.set(key, resolve);
      this.send({ start: { ...job, key } });
    });
    cancel();
    this.waiting.delete(key);
    if (ending) return { ...ending, timedOut };
    throw new ThalwegError(
      'run-failed',
      'The process that starts the commands was killed. Run again to resume.',
    );
  }

  async close(): Promise<void> {
    if (this.child.connected) this.child.disconnect();
    await this.gone;
  }
}
