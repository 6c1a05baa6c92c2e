// Finds a table's header, and matches its columns to a study's names.
import { didYouMean, show, ThalwegError } from '../../core/errors.js';
import type { Column } from '../../space/space.js';
import { textOf } from './cells.js';
import type { Grid } from './grids.js';

export interface Header {
  readonly grid: Grid;
  readonly index: number;
  readonly titles: readonly string[];
  /** Each name's column, where the table has it. */
  readonly columns: ReadonlyMap<string, number>;
}

const loose = (name: string) =>
  name
    .toLowerCase()
    .replace(/[\s_\-.[\]]+/g, ' ')
    .trim();
const withoutUnit = (title: string) => title.replace(/\s*(\(.*\)|\[[^\]]*[^\d\]][^\]]*\])$/, '');
const partOf = (name: string) => name.slice(name.indexOf('.') + 1);

/** From strict to lenient: each gives the form in which a title and a name are compared. */
const MATCHES: readonly (readonly [(title: string) => string, (name: string) => string])[] = [
  [(title) => title, (name) => name.normalize()],
  [loose, loose],
  [(title) => loose(withoutUnit(title)), loose],
  [(title) => loose(withoutUnit(title)), (name) => loose(partOf(name))],
];

function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function match(titles: readonly string[], names: readonly string[]) {
  const columns = new Map<string, number>();
  const free = new Set(titles.flatMap((title, at) => (title ? [at] : [])));
  let twice: string | undefined;
  for (const [titleKey, nameKey] of MATCHES) {
    const places = groupBy(free, (at) => titleKey(titles[at]));
    const unmatched = names.filter((name) => !columns.has(name));
    for (const [key, wanted] of groupBy(unmatched, nameKey)) {
      const found = places.get(key);
      if (!found || wanted.length > 1) continue;
      if (found.length > 1) twice ??= wanted[0];
      columns.set(wanted[0], found[0]);
      free.delete(found[0]);
    }
  }
  return { columns, twice };
}

/** `needed` gives the names that a header lacks. */
export function findHeader(
  source: string,
  grids: readonly Grid[],
  names: readonly string[],
  needed: (columns: Header['columns']) => string[],
): Header {
  const best = grids.flatMap((grid) => {
    const candidates = grid.top.map((row, index) => {
      const titles = row.map(textOf);
      return { grid, index, titles, ...match(titles, names) };
    });
    return candidates.sort((a, b) => b.columns.size - a.columns.size).slice(0, 1);
  });
  best.sort((a, b) => b.columns.size - a.columns.size || b.titles.length - a.titles.length);
  const whole = best.filter(({ columns }) => needed(columns).length === 0);
  const refuse = (problem: string) => new ThalwegError('bad-data', `${source} ${problem}`);
  if (whole.length > 1 && whole[0].grid.sheet !== undefined) {
    const sheets = whole.map(({ grid }) => show(grid.sheet)).join(', ');
    throw refuse(`has results on several sheets: ${sheets}. Name one with --sheet.`);
  }
  if (whole[0]?.twice) throw refuse(`has two columns for ${whole[0].twice}. Remove or rename one.`);
  if (whole[0]) return whole[0];
  const { titles = [], columns = new Map() } = best[0] ?? {};
  const missing = needed(columns);
  const taken = new Set(columns.values());
  const others = titles.filter((_, at) => !taken.has(at));
  const hint = titles.some((title) => title.includes('\ufffd'))
    ? ' It is not UTF-8: save it as "CSV UTF-8" or as .xlsx.'
    : didYouMean(
        missing[0],
        others.filter((title) => title.length > 2),
      );
  const found = titles.some(Boolean)
    ? `Its header seems to be: ${titles.slice(0, 12).join(', ').slice(0, 300)}.`
    : 'It is empty.';
  throw refuse(
    `has no column for ${missing.slice(0, 8).join(', ')}.${hint} Columns are matched by name. ${found}`,
  );
}

export const isFixed = ({ lower, upper }: Column): boolean => lower === upper;
