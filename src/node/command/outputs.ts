// Reads a command's answer from what it printed or wrote.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { knownKeys } from '../../core/checks.js';
import { describe, invalid, isRecord, show } from '../../core/errors.js';
import { fromJson, NUMBER, parseNumber } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { isFile } from '../sources.js';

export const STDOUT = 'stdout.txt';
export const STDERR = 'stderr.txt';

export const OVERLONG = `The command's answer is over the limit of ${LIMITS.answerBytes / 2 ** 20} MiB for a line. Write bulky results to a file.`;

export interface Output {
  /** A file that the command writes in its folder. The default is its stdout. */
  file?: string;
  /** Read the last whole line `name = number`. The default is the metric's own name. */
  name?: string;
  /** Or read the first group of this regular expression's last match. */
  pattern?: string | RegExp;
}

export type Answer = { readonly returned: unknown } | { readonly error: string };

/** The last `bytes` of a file, from the start of a line where there is one. */
export function tailOf(path: string, bytes: number): string {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, bytes));
    const text = tail.toString('utf8', 0, readSync(file, tail, 0, tail.length, size - tail.length));
    return size > bytes ? text.replace(/^.*\n(?=\s*\S)/, '') : text;
  } finally {
    closeSync(file);
  }
}

export function lastLines(text: string): string | undefined {
  return text.trimEnd().split(/\r?\n/).slice(-10).join('\n').slice(-2000) || undefined;
}

/** The number or JSON object that a line is, if it is one. */
export function answerIn(line: string): unknown {
  const text = line.trim();
  try {
    return /^[{[]/.test(text) ? fromJson(text) : parseNumber(text);
  } catch {
    return undefined;
  }
}

export function readLastLine(folder: string): Answer {
  const tail = tailOf(join(folder, STDOUT), LIMITS.answerBytes);
  const text = tail.trimEnd();
  const line = text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
  if (line === text && Buffer.byteLength(tail) >= LIMITS.answerBytes) return { error: OVERLONG };
  const returned = answerIn(line);
  if (returned !== undefined) return { returned };
  const printed = line
    ? `The command's last line was ${show(line)}`
    : 'The command printed nothing';
  return {
    error: `${printed}, but it must end with a number or a JSON object. To read other forms, set outputs.`,
  };
}

interface Reader {
  readonly file: string;
  readonly pattern: RegExp;
  readonly wanted: string;
}

function readerOf(metric: string, output: Output): Reader {
  const option = `outputs.${metric}`;
  if (!isRecord(output))
    throw invalid(option, output, 'it must be a record: {}, or with file, name or pattern.');
  knownKeys(option, output, ['file', 'name', 'pattern']);
  const { file = STDOUT, name = metric, pattern }: Output = output;
  if (pattern === undefined) {
    const literal = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    const line = new RegExp(`^[ \\t]*${literal}[ \\t]*=[ \\t]*(${NUMBER})[ \\t]*$`, 'dgm');
    return { file, pattern: line, wanted: `line "${name} = number"` };
  }
  try {
    const flags = pattern instanceof RegExp ? pattern.flags.replace(/[dgmy]/g, '') : '';
    return { file, pattern: new RegExp(pattern, `dgm${flags}`), wanted: `match of ${pattern}` };
  } catch (error) {
    throw invalid(
      `${option}.pattern`,
      pattern,
      `that is no regular expression. ${describe(error)}`,
    );
  }
}

function readMetric(text: string, { pattern, wanted }: Reader): number | string {
  let last: RegExpMatchArray | undefined;
  for (const match of text.matchAll(pattern)) last = match;
  const [from, to] = last?.indices?.[1] ?? last?.indices?.[0] ?? [];
  if (from === undefined || to === undefined) return `has no ${wanted}`;
  const value = parseNumber(text.slice(from, to).trim());
  // A pattern that takes 1.5 from -1.5D+03 must not pass.
  const cut =
    /^(\.?\d|[eEdD][-+]?\d)/.test(text.slice(to, to + 3)) ||
    /(\d|\.|[\s=:(]-)$/.test(text.slice(Math.max(from - 2, 0), from));
  if (value !== undefined && !cut) return value;
  return `has ${show(text.slice(Math.max(from - 4, 0), to + 6))} where the pattern takes ${show(text.slice(from, to))}, which is not a whole number as printed`;
}

/** Reads each of `outputs`, and any other of the `required` metrics in the default way. */
export function outputReader(
  outputs: Readonly<Record<string, Output>>,
  required: readonly string[],
): (folder: string) => Answer {
  const metrics = [...new Set([...required, ...Object.keys(outputs)])];
  const readers = metrics.map(
    (metric) => [metric, readerOf(metric, outputs[metric] ?? {})] as const,
  );
  return (folder) => {
    const texts = new Map<string, string>();
    const returned: Record<string, number> = {};
    for (const [metric, reader] of readers) {
      const path = join(folder, reader.file);
      if (!texts.has(path) && isFile(path)) texts.set(path, tailOf(path, LIMITS.outputBytes));
      const text = texts.get(path);
      const value = text === undefined ? 'was not written' : readMetric(text, reader);
      const place = reader.file === STDOUT ? 'stdout' : reader.file;
      if (typeof value === 'string')
        return { error: `The metric ${metric} is missing: ${place} ${value}.` };
      returned[metric] = value;
    }
    return { returned };
  };
}
