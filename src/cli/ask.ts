import { count } from '../core/errors.js';
import { type AskOptions, askStudy } from '../node/study/by-hand.js';
import { loadStudy } from '../node/study/load.js';
import { tableOf } from '../node/tables/layout.js';
import { note, print, printJson, quoted, table } from './text.js';

export async function ask(
  path: string,
  { json, ...options }: AskOptions & { json?: boolean },
): Promise<void> {
  const study = await loadStudy(path);
  const { rows, shortfall } = await askStudy(study, { ...options, onNotice: note });
  if (json) printJson(rows.map(({ id, x, space }) => ({ id, x: x && space.present(x) })));
  if (shortfall) note(shortfall);
  if (rows.length === 0) return shortfall ? undefined : note('No trial is pending.');
  if (options.out) {
    return note(
      `Wrote ${count(rows.length, 'trial')} to ${options.out}. Fill in the results, then: thalweg import ${quoted(path)} ${quoted(options.out)}`,
    );
  }
  if (json) return;
  const { titles, rows: cells } = tableOf(() => rows, rows[0].space, study.definition.goals);
  const columns = titles
    .slice(0, 1 + rows[0].space.size)
    .map((title, at) => ({ title, cell: (row: readonly unknown[]) => String(row[at] ?? '') }));
  print(table(columns, [...cells]));
}
