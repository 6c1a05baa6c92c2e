import { constants } from 'node:buffer';
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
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
  // Windows gives these two for a file that is open in a program such as Excel.
  EPERM: 'permission is denied, or another program has it open.',
  EBUSY: 'another program has it open. Close it there.',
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

/** Refuses a file that is too large to be read whole. */
export function checkSize(path: string, most: number, fix: string): void {
  if (withFiles(`read ${path}`, () => statSync(path).size) <= most) return;
  const limit = `${Math.round(most / 2 ** 20)} MiB`;
  throw new ThalwegError('limit', `${path} is over the limit of ${limit}. ${fix}`);
}

export function readBytes(path: string): Buffer {
  checkSize(path, constants.MAX_STRING_LENGTH, 'Check the path, or split the file.');
  return withFiles(`read ${path}`, () => readFileSync(path));
}

export function readText(path: string): string {
  return new TextDecoder().decode(readBytes(path));
}

/** Writes a file so that a reader never sees part of it. */
export function replaceFile(path: string, text: string): void {
  const partial = `${path}.${process.pid}.partial`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(partial, text);
  renameSync(partial, path);
}
