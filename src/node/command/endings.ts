import { setTimeout as sleep } from 'node:timers/promises';

/** A scheduler's signal may reach the command this long before it reaches the run. */
const SIGNAL_LAG_MS = 1500;

export interface Exit {
  readonly code?: number | null;
  readonly signal?: string | null;
  readonly timedOut: boolean;
}

/** Whether a command ended because the whole job was told to stop, which is not the point's fault. */
export async function wasInterrupted(
  { code, signal, timedOut }: Exit,
  stop: AbortSignal,
): Promise<boolean> {
  const suspect = signal === 'SIGTERM' || signal === 'SIGINT' || code === 130 || code === 143;
  if (!timedOut)
    await sleep(suspect ? SIGNAL_LAG_MS : 5, undefined, { signal: stop }).catch(() => {});
  return stop.aborted;
}

export function whyEnded(
  { code, signal, timedOut }: Exit,
  timeout: number,
  stderr: string | undefined,
): string {
  const how = timedOut
    ? `timed out after ${timeout / 1000} s`
    : signal
      ? `was killed by ${signal}`
      : `exited with code ${code}`;
  const said =
    stderr?.split('\n').findLast((line) => /error|exception/i.test(line)) ??
    stderr?.split('\n').at(-1);
  return `The command ${how}${said ? `: ${said.trim().slice(0, 300)}` : '.'}`;
}
