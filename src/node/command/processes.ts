import { execFile } from 'node:child_process';
import pidtree from 'pidtree';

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
  if (process.platform !== 'win32') signal(-pid, 'SIGKILL');
}

/** Ends a process, its group, and descendants that left the group. `exited` settles once it has gone. */
export async function killTree(
  pid: number,
  exited: Promise<unknown>,
  patience = POLITE_MS,
): Promise<void> {
  if (process.platform === 'win32') {
    await new Promise((done) => execFile('taskkill', ['/pid', String(pid), '/t', '/f'], done));
    return;
  }
  // Held still, so that it starts and writes nothing more while its descendants are listed.
  signal(-pid, 'SIGSTOP');
  const all = [-pid, ...(await pidtree(pid).catch(() => []))];
  if (patience > 0) {
    for (const name of ['SIGTERM', 'SIGCONT'] as const) for (const each of all) signal(each, name);
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      exited,
      new Promise((done) => {
        timer = setTimeout(done, patience);
      }),
    ]);
    clearTimeout(timer);
  }
  for (const each of all) signal(each, 'SIGKILL');
}
