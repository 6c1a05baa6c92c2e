// A CSV, xlsx or JSON file as rows of cells.
import { extname } from 'node:path';
import Papa from 'papaparse';
import { describe, grouped, isRecord, ThalwegError } from '../../core/errors.js';
import { fromJson } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { flatten } from '../../space/flatten.js';
import { checkSize, readBytes, readText } from '../files.js';

export type Cells = readonly unknown[];

/** One way to read a file: a sheet, or the text split at one separator. */
export interface Grid {
  readonly sheet?: string;
  /** The first rows, in which to look for the header. */
  readonly top: readonly Cells[];
  rows(): readonly Cells[];
  /** What a message calls the row at this index. */
  label(index: number): string;
}

const TOP = 50;
const byNumber = (index: number) => `row ${index + 1}`;
const unreadable = (path: string, problem: string, cause?: unknown) =>
  new ThalwegError('bad-data', `${path} ${problem}`, { cause });

const IN_PARTS = 'Import it in parts.';

function checkRows(path: string, rows: number): void {
  if (rows <= LIMITS.tableRows) return;
  const limit = `${grouped(LIMITS.tableRows)} rows`;
  throw new ThalwegError('limit', `${path} is over the limit of ${limit}. ${IN_PARTS}`);
}

/** The lines under a header. Counting them takes no memory, as parsing would. */
function linesIn(text: string): number {
  let lines = -1;
  for (let at = 0; at >= 0 && at < text.length - 1; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

function textGrids(path: string): Grid[] {
  const text = readText(path).replace(/\r\n?/g, '\n');
  if (text.includes('\0'))
    throw unreadable(path, 'is not UTF-8 text. Save it as "CSV UTF-8" or as .xlsx.');
  checkRows(path, linesIn(text));
  return [',', ';', '\t', '|'].map((delimiter) => {
    // A space before an opening quote would otherwise make the quote part of the cell.
    const spaced = text.replace(new RegExp(`([${delimiter}]) +"`, 'g'), '$1"');
    // The fast mode splits the whole text into lines, even for a preview.
    const parse = (preview: number) =>
      Papa.parse<string[]>(spaced, { delimiter, newline: '\n', preview, fastMode: false });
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
  for (const { data } of sheets) checkRows(path, data.length - 1);
  return sheets.map(({ sheet, data }) => ({
    sheet,
    top: data.slice(0, TOP),
    rows: () => data,
    label: byNumber,
  }));
}

/** Export wraps the variables and the metrics, and adds what a trial had before. */
function unwrapped({ earlier: _, ...record }: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(record).flatMap(([key, value]) =>
    (key === 'x' || key === 'metrics') && isRecord(value) ? Object.entries(value) : [[key, value]],
  );
  return Object.fromEntries(entries);
}

/** A list of flat records, or of `{ id, x, metrics, status }` as export writes them. */
export function recordsGrid(
  records: readonly Record<string, unknown>[],
  label: Grid['label'],
): Grid {
  const flat = records.map((record) => flatten(unwrapped(record)));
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
  if (Array.isArray(records) && records.every(isRecord)) {
    checkRows(path, records.length);
    return recordsGrid(records, (index) => `item ${index}`);
  }
  throw unreadable(
    path,
    'must hold a list of records, such as [{ "x": { … }, "metrics": { … } }].',
  );
}

export async function gridsOf(path: string): Promise<Grid[]> {
  checkSize(path, LIMITS.tableBytes, IN_PARTS);
  const extension = extname(path).toLowerCase();
  if (['.xlsx', '.xlsm', '.xls', '.ods'].includes(extension)) return sheetGrids(path);
  return extension === '.json' ? [jsonGrid(path)] : textGrids(path);
}
