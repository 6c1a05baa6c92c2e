import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import Papa from 'papaparse';
import { oneOf } from '../../core/checks.js';
import { grouped, invalid, ThalwegError } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import type { Goals } from '../../run/goals.js';
import type { Row } from '../../run/rows.js';
import type { Space } from '../../space/space.js';
import { fileError } from '../files.js';
import { recordOf, type Table, type TableCell, tableOf } from './layout.js';

export const FORMATS = ['csv', 'xlsx', 'json'] as const;
export type Format = (typeof FORMATS)[number];
export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Excel's own limits, and what can be built in memory. */
const XLSX = { rows: 1_048_575, columns: 16_384, cells: 5e6 };
const CHUNK = 2 ** 16;

/** The format that was asked for, or else the one that a file's name implies. */
export function formatOf(given: string | undefined, path: string | undefined): Format {
  const implied = FORMATS.find((format) => `.${format}` === extname(path ?? '').toLowerCase());
  const format = given === undefined ? implied : oneOf('format', given.toLowerCase(), FORMATS);
  if (path === undefined || (format && format === (implied ?? format))) return format ?? 'csv';
  throw invalid('out', path, `its name must end in .${format ?? 'csv, .xlsx or .json'}.`);
}

function* chunked(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += line;
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

function* csvLines({ titles, rows }: Table): Generator<string> {
  const text = (cell: TableCell) =>
    Papa.unparse([[cell]], { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ });
  const line = (cells: readonly TableCell[]) =>
    `${cells.map((cell) => (typeof cell === 'string' ? text(cell) : (cell ?? ''))).join(',')}\n`;
  yield line(titles);
  for (const row of rows) yield line(row);
}

function* jsonLines(rows: Iterable<Row>, goals: Goals): Generator<string> {
  let before = '[\n';
  for (const row of rows) {
    yield before + toJson(recordOf(row, goals));
    before = ',\n';
  }
  yield before === '[\n' ? '[]\n' : '\n]\n';
}

async function* workbook({ titles, rows }: Table): AsyncGenerator<Uint8Array> {
  const most =
    titles.length > XLSX.columns ? 0 : Math.min(XLSX.rows, Math.floor(XLSX.cells / titles.length));
  const asCell = (cell: TableCell) => {
    if (cell === undefined || cell === null) return null;
    if (typeof cell === 'boolean' || Number.isFinite(cell)) return cell;
    return { value: String(cell), type: String };
  };
  const data = [];
  for (const row of rows) {
    if (data.push(row.map(asCell)) <= most) continue;
    const limit = `${grouped(XLSX.rows)} rows, ${grouped(XLSX.columns)} columns and ${grouped(XLSX.cells)} cells`;
    throw new ThalwegError('limit', `The limit for a workbook is ${limit}. Use CSV or JSON.`);
  }
  const { default: writeWorkbook } = await import('write-excel-file/node');
  const header = titles.map((value) => ({ value, type: String, fontWeight: 'bold' as const }));
  const columns = titles.map((title) => ({ width: Math.max(title.length + 2, 13) }));
  yield await writeWorkbook([header, ...data], { columns, stickyRowsCount: 1 }).toBuffer();
}

export function chunksOf(
  format: Format,
  rows: () => Iterable<Row>,
  space: Space,
  goals: Goals,
): Chunks {
  if (format === 'json') return chunked(jsonLines(rows(), goals));
  const table = tableOf(rows, space, goals);
  return format === 'csv' ? chunked(csvLines(table)) : workbook(table);
}

/** Replaces a file only once the whole of the new one is written. */
export async function writeWhole(path: string, chunks: Chunks): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  try {
    await pipeline(chunks, createWriteStream(partial));
    await rename(partial, path);
  } catch (cause) {
    await rm(partial, { force: true });
    throw fileError(`write ${path}`, cause);
  }
}
