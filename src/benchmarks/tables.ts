// Tables of results, for a terminal, a page, a spreadsheet or a paper.
import { oneOf } from '../core/checks.js';

/** A number is shown to four digits, or in full in CSV. */
export type Cell = string | number | undefined | { readonly text: string; readonly bold: boolean };

export interface Table {
  readonly caption: string;
  readonly titles: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

export const FORMATS = ['text', 'markdown', 'csv', 'latex'] as const;
export type Format = (typeof FORMATS)[number];

/** An exponent of at least two digits, so that a column lines up. */
export function scientific(value: number | undefined, decimals = 3): string {
  return value === undefined
    ? '-'
    : value.toExponential(decimals).replace(/e([+-])(\d)$/, 'e$10$2');
}

function textOf(cell: Cell): string {
  if (typeof cell === 'string') return cell;
  return typeof cell === 'object' ? cell.text : scientific(cell);
}

const isBold = (cell: Cell) => typeof cell === 'object' && cell.bold;

/** Pads `lines` of cells into columns. */
export function aligned(lines: readonly (readonly string[])[], right: readonly boolean[]): string {
  const widths = right.map((_, c) =>
    lines.reduce((most, line) => Math.max(most, line[c].length), 0),
  );
  const pad = (cell: string, c: number) =>
    right[c] ? cell.padStart(widths[c]) : cell.padEnd(widths[c]);
  return lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n');
}

/** Whether each column holds only numbers, which align to the right. */
const numeric = ({ titles, rows }: Table) =>
  titles.map((_, c) =>
    rows.every((row) => /^(-?[\d.,e+-]*( m?s)?|-?Infinity)$/.test(textOf(row[c]))),
  );

function asText(table: Table): string {
  const rows = table.rows.map((row) =>
    row.map((cell) => textOf(cell) + (isBold(cell) ? ' *' : '')),
  );
  return `${table.caption}\n${aligned([table.titles, ...rows], numeric(table))}`.trimStart();
}

function asMarkdown({ caption, titles, rows }: Table): string {
  const show = (cell: Cell) => {
    const text = textOf(cell).replace(/[\\|*_<`]/g, '\\$&');
    return isBold(cell) ? `**${text}**` : text;
  };
  const lines = [titles, titles.map(() => '---'), ...rows].map(
    (row) => `| ${row.map(show).join(' | ')} |`,
  );
  return `${show(caption)}\n\n${lines.join('\n')}`.trimStart();
}

function asCsv({ titles, rows }: Table): string {
  const show = (cell: Cell) => {
    const plain = typeof cell === 'object' ? cell.text : String(cell ?? '');
    // A name that begins like a formula stays text in a spreadsheet.
    const text = /^([=@]|[-+](?![\d.]+(e[-+]?\d+)?( |$)|Infinity))/.test(plain)
      ? `'${plain}`
      : plain;
    return /[",\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return [titles, ...rows].map((row) => row.map(show).join(',')).join('\n');
}

const LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '$<$',
  '>': '$>$',
  '|': '$|$',
  '±': '$\\pm$',
  '−': '$-$',
  '×': '$\\times$',
};

/** It needs no package. */
function asLatex(table: Table): string {
  const show = (cell: Cell) => {
    const text = textOf(cell).replace(/[\\~^<>|±−×&%$#_{}]/g, (mark) => LATEX[mark] ?? `\\${mark}`);
    return isBold(cell) ? `\\textbf{${text}}` : text;
  };
  const line = (row: readonly Cell[]) => `${row.map(show).join(' & ')} \\\\`;
  const columns = numeric(table).map((right) => (right ? 'r' : 'l'));
  return [
    '\\begin{table}',
    `\\caption{${show(table.caption)}}`,
    `\\begin{tabular}{${columns.join('')}}`,
    ...['\\hline', line(table.titles), '\\hline', ...table.rows.map(line), '\\hline'],
    '\\end{tabular}',
    '\\end{table}',
  ].join('\n');
}

export function formatTable(table: Table, format: Format): string {
  return { text: asText, markdown: asMarkdown, csv: asCsv, latex: asLatex }[
    oneOf('format', format, FORMATS)
  ](table);
}
