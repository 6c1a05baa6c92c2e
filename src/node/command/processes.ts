import { execFile } from 'node:child_process';
import pidtree from 'pidtree';
import { atMost } from '../timers.js';

const WINDOWS = process.platform === 'win32';

/** A command leads a process group, so that all of it can be ended. On Windows that opens a console. */
export const APART = { detached: !WINDOWS, windowsHide: true };

/** A process has this long between the polite signal and the one that it cannot ignore. */
export const POLITE_MS = 1000;

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}

/** Ends what is left of the process group that `pid` led. */
export function killGroup(pid: number): void {
  if (!WINDOWS) signal(-pid, 'SIGKILL');
}

/** Ends a process, its group, and descendants that left the group. `exited` settles once it has gone. */
export async function killTree(
  pid: number,
  exited: Promise<unknown>,
  patience = POLITE_MS,
): Promise<void> {
  if (WINDOWS) {
    const args = ['/pid', String(pid), '/t', '/f'];
    await new Promise((done) => execFile('taskkill', args, { windowsHide: true }, done));
    return;
  }
  // Held still, so that it starts and writes nothing more while its descendants are listed.
  signal(-pid, 'SIGSTOP');
  const all = [-pid, ...(await pidtree(pid).catch(() => []))];
  if (patience > 0) {
    for (const name of ['SIGTERM', 'SIGCONT'] as const) for (const each of all) signal(each, name);
    await atMost(patience, exited);
  }
  for (const each of all) signal(each, 'SIGKILL');
}
