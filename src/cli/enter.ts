// The commands that enter results: tell and import.
import { count, didYouMean, grouped, invalid, show } from '../core/errors.js';
import { fromJson } from '../core/json.js';
import { type EnterOptions, enterRows, importTable, tallyOf } from '../node/study/by-hand.js';
import { loadStudy, type StudyText } from '../node/study/load.js';
import { recordsGrid } from '../node/tables/grids.js';
import type { Merge } from '../node/tables/merging.js';
import { requiredMetrics } from '../run/goals.js';
import type { Row } from '../run/rows.js';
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
  const resultOf = (row: Row | undefined) =>
    row?.metrics ? names.map((name) => brief(row.metrics?.[name], 12)).join(', ') : row?.status;
  const corrections = merge.edits
    .filter(({ kind }) => kind === 'correction')
    .map(({ row, old }) => {
      const [before, after] = [resultOf(old), resultOf(row)];
      const change = before === after ? '' : ` from ${before} to ${after}`;
      return `Trial ${row.id} is corrected${change}. What it had stays on record.`;
    });
  const lines = [...corrections, ...tally.remarks];
  for (const line of lines.slice(0, MOST_LINES)) note(line);
  if (lines.length > MOST_LINES) note(`And ${count(lines.length - MOST_LINES, 'more remark')}.`);
  const kinds = Object.entries({
    'for pending trials': tally.results,
    'from elsewhere': tally.history,
    replicated: tally.replicates,
    corrected: tally.corrections,
    failed: tally.failed,
    abandoned: tally.abandoned,
  }).flatMap(([kind, amount]) => (amount > 0 ? `${grouped(amount)} ${kind}` : []));
  const parts = [
    `Took ${count(tally.taken, 'row')}${kinds.length > 0 ? ` (${kinds.join(', ')})` : ''}.`,
    tally.unchanged > 0 && `${grouped(tally.unchanged)} already known.`,
    tally.waiting > 0 && `${grouped(tally.waiting)} with no result yet.`,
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
  if (!/^(\d+|new)$/.test(id))
    throw invalid(
      'The id',
      id,
      'it must be a number that ask gave, or "new" for a point of your own. The study comes first: thalweg tell study.toml ID name=value',
    );
  const study = await loadStudy(path);
  const required = requiredMetrics(study.definition.goals);
  const cells = cellsOf(values, required);
  const status = failed ? 'failed' : abandon ? 'abandoned' : '';
  const missing = required.find((name) => (cells[name] ?? '') === '');
  if (missing && !status) {
    const slip = Object.keys(cells).find((name) => name !== missing && didYouMean(name, [missing]));
    const hint = slip ? ` Is ${show(slip)} a slip for it?` : '';
    throw invalid(
      missing,
      undefined,
      `a result needs it. Add ${missing}=…, or use --failed or --abandon.${hint}`,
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
