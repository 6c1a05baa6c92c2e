import { readFileSync } from 'node:fs';
import { ThalwegError } from '../core/errors.js';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

const FULL = 'the disk is full or over quota. Make room, and run again; nothing recorded is lost.';
const TROUBLES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder. Check the path.',
  ENOTDIR: 'part of the path is not a folder. Check the path.',
  EISDIR: 'it is a folder. Name a file.',
  EEXIST: 'it exists, and is never overwritten. Give another name.',
  EACCES: 'permission is denied.',
  EROFS: 'the disk is read-only.',
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: FULL,
};

/** Words an error of the file system, met in trying to `action`. Any other is given back as it is. */
export function fileError(action: string, cause: unknown): unknown {
  const trouble = TROUBLES[errorCode(cause) ?? ''];
  if (!trouble) return cause;
  const code = trouble === FULL ? 'storage' : 'bad-data';
  return new ThalwegError(code, `Cannot ${action}: ${trouble}`, { cause });
}

export function withFiles<T>(action: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw fileError(action, cause);
  }
}

export function readBytes(path: string): Buffer {
  return withFiles(`read ${path}`, () => readFileSync(path));
}

export function readText(path: string): string {
  return new TextDecoder().decode(readBytes(path));
}
