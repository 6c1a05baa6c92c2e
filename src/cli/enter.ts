// The commands that enter results: tell and import.
import { count, didYouMean, invalid } from '../core/errors.js';
import { fromJson } from '../core/json.js';
import { type EnterOptions, enterRows, importTable, tallyOf } from '../node/study/by-hand.js';
import { loadStudy, type StudyText } from '../node/study/load.js';
import { recordsGrid } from '../node/tables/grids.js';
import type { Merge } from '../node/tables/merging.js';
import { requiredMetrics } from '../run/goals.js';
import { Space } from '../space/space.js';
import { brief, note, print, printJson } from './text.js';

const MOST_LINES = 20;

function report(merge: Merge, study: StudyText, json: boolean | undefined): void {
  const tally = tallyOf(merge);
  if (json) {
    printJson(tally);
    return;
  }
  const names = requiredMetrics(study.definition.goals);
  const corrections = merge.edits.flatMap(({ kind, row, old }) => {
    const [before, after] = [old, row].map((version) =>
      version?.metrics
        ? names.map((name) => brief(version.metrics?.[name], 12)).join(', ')
        : version?.status,
    );
    return kind === 'correction'
      ? [
          `Trial ${row.id} is corrected${before === after ? '' : ` from ${before} to ${after}`}. What it had stays on record.`,
        ]
      : [];
  });
  const lines = [...corrections, ...tally.remarks];
  for (const line of lines.slice(0, MOST_LINES)) note(line);
  if (lines.length > MOST_LINES) note(`And ${count(lines.length - MOST_LINES, 'more remark')}.`);
  const kinds = [
    [tally.results, 'for pending trials'],
    [tally.history, 'from elsewhere'],
    [tally.replicates, 'replicated'],
    [tally.corrections, 'corrected'],
    [tally.failed, 'failed'],
    [tally.abandoned, 'abandoned'],
  ].filter(([amount]) => amount);
  const parts = [
    `Took ${count(tally.taken, 'row')}${kinds.length > 0 ? ` (${kinds.map((kind) => kind.join(' ')).join(', ')})` : ''}.`,
    tally.unchanged > 0 && `${tally.unchanged} already known.`,
    tally.waiting > 0 && `${tally.waiting} with no result yet.`,
  ];
  print(parts.filter(Boolean).join(' '));
}

export async function importFile(
  path: string,
  table: string,
  { json, ...options }: { json?: boolean; sheet?: string },
): Promise<void> {
  const study = await loadStudy(path);
  report(await importTable(study, table, { ...options, onNotice: note }), study, json);
}

interface TellOptions extends EnterOptions {
  failed?: string | true;
  abandon?: boolean;
  json?: boolean;
}

function cellsOf(values: readonly string[], required: readonly string[]): Record<string, unknown> {
  const pairs = values.flatMap((value): [string, unknown][] => {
    const at = value.indexOf('=');
    try {
      if (value.startsWith('{')) return Object.entries(fromJson(value) as object);
    } catch {
      throw invalid('The result', value, 'that is not valid JSON. Write name=value instead.');
    }
    if (at > 0) return [[value.slice(0, at), value.slice(at + 1)]];
    if (required.length === 1) return [[required[0], value]];
    throw invalid(
      'The result',
      value,
      `each needs its name: ${required.map((name) => `${name}=…`).join(' ')}.`,
    );
  });
  const twice = pairs.find(([name], i) => pairs.findIndex(([other]) => other === name) < i);
  if (twice) throw invalid(twice[0], twice[1], 'it is given twice. Give it once.');
  return Object.fromEntries(pairs);
}

export async function tell(
  path: string,
  id: string,
  values: string[],
  options: TellOptions,
): Promise<void> {
  const { failed, abandon, json, correct = false, ...file } = options;
  const study = await loadStudy(path);
  if (!/^(\d+|new)$/.test(id))
    throw invalid(
      'The id',
      id,
      'it must be a number that ask gave, or "new" for a point of your own.',
    );
  const required = requiredMetrics(study.definition.goals);
  const cells = cellsOf(values, required);
  const status = failed ? 'failed' : abandon ? 'abandoned' : '';
  const missing = required.find((name) => (cells[name] ?? '') === '');
  if (missing && !status) {
    throw invalid(
      missing,
      undefined,
      `a result needs it. Add ${missing}=…, or use --failed or --abandon.${didYouMean(missing, Object.keys(cells))}`,
    );
  }
  const blanks = [
    ...required,
    ...new Space(study.definition.layout).columns().map(({ name }) => name),
  ].map((name) => [name, '']);
  const record = {
    ...Object.fromEntries(blanks),
    ...cells,
    id: id === 'new' ? '' : id,
    status,
    reason: failed === true ? '' : failed,
  };
  const grid = recordsGrid([record], () => 'the result');
  report(
    enterRows(study, 'the command line', [grid], { ...file, correct, onNotice: note }),
    study,
    json,
  );
}
