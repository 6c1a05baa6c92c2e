// What a cell of a spreadsheet means.
import { show } from '../../core/errors.js';
import { parseNumber } from '../../core/json.js';
import type { Option } from '../../space/variables.js';

/** Why a cell cannot be read: the end of a sentence, for the caller to put the row and column before. */
export class Unreadable {
  constructor(readonly problem: string) {}
}

export type NumberReader = (cell: unknown) => number | Unreadable;

/** Text without the spaces around it, or the apostrophe that keeps it from being a formula. */
export function textOf(cell: unknown): string {
  const text = String(cell ?? '');
  if (/^[\w.+-]*$/.test(text)) return text;
  return text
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

type Mark = '.' | ',';

/** For each decimal mark, a number whose thousands the other mark groups. */
const GROUPED = {
  '.': /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/,
  ',': /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/,
};

/** A number as programs write it, and with one meaning: unlike 1.234, whose point may group. */
const isPlain = (text: string) =>
  /^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(text) && !GROUPED[','].test(text);

/** The number that `text` is, if `mark` is its decimal mark. */
function readWith(mark: Mark, text: string): number | undefined {
  const group = mark === '.' ? ',' : '.';
  if (text.includes(group) && !GROUPED[mark].test(text)) return undefined;
  return parseNumber(text.replaceAll(group, '').replace(mark, '.'));
}

/** The decimal mark that `cells` show, or null if they show both or leave it open. */
function markOf(cells: Iterable<unknown>): Mark | null {
  const marks = new Set<Mark>();
  let commas = false;
  for (const cell of cells) {
    if (typeof cell !== 'string' || !/[.,]/.test(cell)) continue;
    if (marks.has('.') && isPlain(cell)) continue;
    const text = tidy(textOf(cell));
    const fits = (['.', ','] as const).filter((mark) => readWith(mark, text) !== undefined);
    if (fits.length === 1) marks.add(fits[0]);
    commas ||= fits.length === 2 && cell.includes(',');
  }
  if (marks.size === 0) return commas ? null : '.';
  return marks.size === 1 ? [...marks][0] : null;
}

/** Reads numbers. One that could be read in two ways is read as the table's other `cells` are. */
export function numberReader(cells: () => Iterable<unknown>): NumberReader {
  let mark: Mark | null | undefined;
  return (cell) => {
    if (typeof cell === 'number') return cell;
    if (typeof cell === 'string' && isPlain(cell)) return Number(cell);
    if (cell instanceof Date)
      return new Unreadable('is a date. Format the cell as a number, and type it again.');
    const text = tidy(textOf(cell));
    const [point, comma] = [readWith('.', text), readWith(',', text)];
    if (point === undefined || comma === undefined || Object.is(point, comma)) {
      return (
        point ??
        comma ??
        new Unreadable(`is ${show(cell)}, which is not a number. Correct it, or leave it empty.`)
      );
    }
    if (mark === undefined) mark = markOf(cells());
    if (mark) return mark === '.' ? point : comma;
    return new Unreadable(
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
  readNumber: NumberReader,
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
