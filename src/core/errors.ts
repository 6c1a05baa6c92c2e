import { closestMatch } from 'leven';

export type ErrorCode =
  /** An option is missing, unknown or has a value that cannot work. */
  | 'invalid-option'
  /** A call to a study or an analysis function cannot be carried out. Nothing has changed. */
  | 'invalid-call'
  /** The job is past a stated limit, or the machine refused the memory for it. */
  | 'limit'
  /** The process has no address space left for another study. */
  | 'address-space'
  /** A data file or a snapshot is missing or damaged. */
  | 'bad-data'
  /** The study file could not be written, as on a full disk. */
  | 'storage'
  /** Another run holds the study file. */
  | 'locked'
  /** The study has changed in a way that puts its stored results in doubt. */
  | 'study-changed'
  /** The queue's server cannot be reached, or refuses us. */
  | 'queue'
  /** The run ended without an answer, or its `onProgress` threw. */
  | 'run-failed';

export interface ErrorDetails {
  /** The option or argument at fault, as a path such as `space[3]`. */
  readonly option?: string;
  readonly value?: unknown;
  readonly cause?: unknown;
}

export class ThalwegError extends Error {
  override readonly name: string = 'ThalwegError';
  readonly option: string | undefined;
  readonly value: unknown;

  constructor(
    readonly code: ErrorCode,
    message: string,
    details: ErrorDetails = {},
  ) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.option = details.option;
    this.value = details.value;
  }
}

/** A value as a message shows it: short, and with strings told apart from numbers. */
export function show(value: unknown, depth = 0): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  }
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Promise) return 'a promise';
  if (isList(value)) {
    if (value.length > 6 || depth > 1) return `a list of ${count(value.length, 'item')}`;
    return `[${Array.from(value, (item) => show(item, depth + 1)).join(', ')}]`;
  }
  const keys = Object.keys(value);
  return `{ ${keys.slice(0, 4).join(', ')}${keys.length > 4 ? ', …' : ''} }`;
}

/** An array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

/** An object with named fields. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !isList(value);
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && typeof (value as PromiseLike<unknown>)?.then === 'function';
}

/** A whole number with its thousands marked. `Intl` would add milliseconds to a start. */
export function grouped(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The message of whatever was thrown. */
export function describe(thrown: unknown): string {
  if (thrown instanceof Error) return `${thrown.name}: ${thrown.message}`;
  return typeof thrown === 'string' ? thrown : show(thrown);
}

/** "`option` is `value`, but `problem`", where `problem` ends with the fix. */
export function invalid(
  option: string,
  value: unknown,
  problem: string,
  code: ErrorCode = 'invalid-option',
): ThalwegError {
  const given = value === undefined ? 'missing' : show(value);
  return new ThalwegError(code, `${option} is ${given}, but ${problem}`, { option, value });
}

/** The nearest of the `known` names, if `given` looks like a slip for one. */
export function didYouMean(given: unknown, known: readonly string[]): string {
  const typed = String(given).slice(0, 100);
  // Two swapped letters are a likelier slip than the two edits that they count as.
  const letters = (name: string) => [...name.toLowerCase()].sort().join('');
  const near =
    known.find((name) => name.toLowerCase() === typed.toLowerCase()) ??
    known.find((name) => letters(name) === letters(typed)) ??
    closestMatch(typed, known, { maxDistance: 2 });
  return near === undefined ? '' : ` Did you mean ${show(near)}?`;
}
