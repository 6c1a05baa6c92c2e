// What a cell of a spreadsheet means.
import { show } from '../../core/errors.js';
import { parseNumber } from '../../core/json.js';
import type { Option } from '../../space/variables.js';

/** Thrown with the end of a sentence, for the caller to put the row and column before. */
export class Unreadable extends Error {}

/** Text without the spaces around it, or the apostrophe that keeps it from being a formula. */
export function textOf(cell: unknown): string {
  return String(cell ?? '')
    .normalize()
    .replace(/[\u200b\ufeff]/g, '')
    .trim()
    .replace(/^'(?=[=+\-@\t\r])/, '');
}

export function isEmpty(cell: unknown): boolean {
  return typeof cell !== 'number' && /^(|n\/?a|#n\/a|null|none|[-–—?])$/i.test(textOf(cell));
}

const tidy = (text: string) =>
  text
    .replace(/^'/, '')
    .replace(/[−–]/g, '-')
    .replace(/(?<=\d)[\s'’](?=\d{3}(\D|$))/g, '');

/** The number that `text` is, if `mark` is its decimal mark and the other mark groups thousands. */
function readWith(mark: string, text: string): number | undefined {
  const group = mark === '.' ? ',' : '.';
  const grouped = new RegExp(`^[-+]?[1-9]\\d{0,2}(\\${group}\\d{3})+(\\${mark}\\d*)?$`);
  if (text.includes(group) && !grouped.test(text)) return undefined;
  return parseNumber(text.replaceAll(group, '').replace(mark, '.'));
}

/** Reads numbers by the decimal mark that a table's own `cells` show it to use. */
export function numberReader(cells: Iterable<unknown>): (cell: unknown) => number {
  const marks = new Set<string>();
  let commas = false;
  for (const cell of cells) {
    if (typeof cell !== 'string' || !/[.,]/.test(cell)) continue;
    const fits = ['.', ','].filter((mark) => readWith(mark, tidy(textOf(cell))) !== undefined);
    if (fits.length === 1) marks.add(fits[0]);
    commas ||= fits.length === 2 && cell.includes(',');
  }
  if (marks.size === 0 && !commas) marks.add('.');
  return (cell) => {
    if (typeof cell === 'number') return cell;
    if (cell instanceof Date)
      throw new Unreadable('is a date. Format the cell as a number, and type it again.');
    const text = tidy(textOf(cell));
    const [point, comma] = [readWith('.', text), readWith(',', text)];
    if (point === undefined && comma === undefined) {
      throw new Unreadable(
        `is ${show(cell)}, which is not a number. Correct it, or leave it empty.`,
      );
    }
    if (point === undefined || comma === undefined || Object.is(point, comma))
      return point ?? (comma as number);
    if (marks.size === 1) return marks.has('.') ? point : comma;
    throw new Unreadable(
      `is ${show(cell)}, which could be ${point} or ${comma}. Write the one that is meant.`,
    );
  };
}

const FLAGS: Readonly<Record<string, boolean>> = {
  true: true,
  yes: true,
  1: true,
  false: false,
  no: false,
  0: false,
};

/** The index of the choice that a cell names, or −1. */
export function choiceIn(
  cell: unknown,
  choices: readonly Option[],
  readNumber: (cell: unknown) => number,
): number {
  const text = textOf(cell);
  const numeric = () => /^[-+−]?[\d.,]+(e[-+]?\d+)?$/i.test(text) && readNumber(cell);
  const tests: ((choice: Option) => boolean)[] = [
    (choice) => String(choice) === String(cell),
    (choice) => textOf(String(choice)).toLowerCase() === text.toLowerCase(),
    (choice) => choice === FLAGS[text.toLowerCase()] || (choice === null && text === ''),
    (choice) => typeof choice !== 'boolean' && parseNumber(String(choice)) === numeric(),
  ];
  for (const test of tests) {
    const found = choices.filter(test);
    if (found.length === 1) return choices.indexOf(found[0]);
  }
  return -1;
}
