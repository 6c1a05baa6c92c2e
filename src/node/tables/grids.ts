// A CSV, xlsx or JSON file as rows of cells.
import { statSync } from 'node:fs';
import { extname } from 'node:path';
import Papa from 'papaparse';
import { describe, isRecord, ThalwegError } from '../../core/errors.js';
import { fromJson } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { readBytes, readText, withFiles } from '../files.js';

/** One way to read a file: a sheet, or the text split at one separator. */
export interface Grid {
  readonly sheet?: string;
  /** The first rows, in which to look for the header. */
  readonly top: readonly (readonly unknown[])[];
  rows(): readonly (readonly unknown[])[];
  /** What a message calls the row at this index. */
  label(index: number): string;
}

const TOP = 50;
const byNumber = (index: number) => `row ${index + 1}`;
const unreadable = (path: string, problem: string, cause?: unknown) =>
  new ThalwegError('bad-data', `${path} ${problem}`, { cause });

function textGrids(path: string): Grid[] {
  const text = readText(path).replace(/\r\n?/g, '\n');
  if (text.includes('\0'))
    throw unreadable(path, 'is not UTF-8 text. Save it as "CSV UTF-8" or as .xlsx.');
  return [',', ';', '\t', '|'].map((delimiter) => {
    // A space before an opening quote would otherwise make the quote part of the cell.
    const spaced = text.replace(new RegExp(`([${delimiter}]) +"`, 'g'), '$1"');
    const parse = (preview: number) =>
      Papa.parse<string[]>(spaced, { delimiter, newline: '\n', preview });
    return {
      top: parse(TOP).data,
      label: byNumber,
      rows() {
        const { data, errors } = parse(0);
        if (errors.length === 0) return data;
        throw unreadable(
          path,
          `has a quote that is not closed in ${byNumber(errors[0].row ?? 0)}. Close it, or remove it.`,
        );
      },
    };
  });
}

async function sheetGrids(path: string): Promise<Grid[]> {
  const { default: readWorkbook } = await import('read-excel-file/node');
  const sheets = await readWorkbook(readBytes(path)).catch((cause) => {
    throw unreadable(
      path,
      `cannot be read as an xlsx workbook. Save it as .xlsx or CSV. ${describe(cause)}`,
      cause,
    );
  });
  return sheets.map(({ sheet, data }) => ({
    sheet,
    top: data.slice(0, TOP),
    rows: () => data,
    label: byNumber,
  }));
}

function flatten(value: unknown, name: string, cells: Map<string, unknown>): void {
  if (Array.isArray(value))
    for (const [i, item] of value.entries()) flatten(item, `${name}[${i}]`, cells);
  else if (!isRecord(value)) cells.set(name, value);
  else for (const [key, item] of Object.entries(value)) flatten(item, `${name}.${key}`, cells);
}

/** A list of flat records, or of `{ id, x, metrics, status }` as export writes them. */
export function recordsGrid(records: readonly unknown[], label: Grid['label']): Grid {
  const flat = records.map((record) => {
    const cells = new Map<string, unknown>();
    for (const [key, value] of Object.entries(isRecord(record) ? record : {})) {
      const wraps = (key === 'x' || key === 'metrics') && isRecord(value);
      const parts = wraps
        ? Object.entries(value)
        : key === 'earlier'
          ? []
          : [[key, value] as const];
      for (const [name, item] of parts) flatten(item, name, cells);
    }
    return cells;
  });
  const header = new Set<string>();
  for (const cells of flat) for (const name of cells.keys()) header.add(name);
  const names = [...header];
  return {
    top: [names],
    label,
    rows: () => [names, ...flat.map((cells) => names.map((name) => cells.get(name)))],
  };
}

function jsonGrid(path: string): Grid {
  let records: unknown;
  try {
    records = fromJson(readText(path));
  } catch (cause) {
    throw unreadable(path, `is not valid JSON in UTF-8. ${describe(cause)}`, cause);
  }
  if (Array.isArray(records) && records.every(isRecord))
    return recordsGrid(records, (index) => `item ${index}`);
  throw unreadable(
    path,
    'must hold a list of records, such as [{ "x": { … }, "metrics": { … } }].',
  );
}

export async function gridsOf(path: string): Promise<Grid[]> {
  if (withFiles(`read ${path}`, () => statSync(path).size) > LIMITS.tableBytes) {
    throw new ThalwegError(
      'limit',
      `${path} is over the limit of ${LIMITS.tableBytes / 2 ** 20} MiB for a table. Import it in parts.`,
    );
  }
  const extension = extname(path).toLowerCase();
  if (['.xlsx', '.xlsm', '.xls', '.ods'].includes(extension)) return sheetGrids(path);
  return extension === '.json' ? [jsonGrid(path)] : textGrids(path);
}
