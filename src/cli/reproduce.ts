import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { count, describe, invalid } from '../core/errors.js';
import { toJson } from '../core/json.js';
import {
  type Format,
  formatTable,
  type PaperName,
  type Protocol,
  type Reproduction,
  reproduce,
} from '../node/benchmarks.js';
import { report } from '../report/index.js';
import { type RunnerFlags, withRunner } from './runner.js';
import { duration, note, print, printJson } from './text.js';

interface Options extends Partial<Protocol>, RunnerFlags {
  quick?: boolean;
  data?: string;
  out: string;
  format: Format;
  json?: boolean;
}

function page({ summary, tables }: Reproduction, format: Format): string {
  const head = format === 'latex' ? `% ${summary}` : summary;
  return [head, ...tables.map((table) => formatTable(table, format))].join('\n\n');
}

async function save(reproduction: Reproduction, folder: string): Promise<void> {
  const files = [
    ['.json', toJson(reproduction, 0, null)],
    ['.html', report(reproduction)],
    ['.md', page(reproduction, 'markdown')],
    ['.tex', page(reproduction, 'latex')],
    ...reproduction.tables.map((table, i) => [`-${i + 1}.csv`, formatTable(table, 'csv')]),
  ];
  for (const [ending, text] of files)
    await writeFile(join(folder, reproduction.paper + ending), `${text}\n`);
}

export async function reproducePaper(paper: PaperName, options: Options): Promise<void> {
  const { data: dataDir, out, format, json, threads, store, queue, name, ...protocol } = options;
  await mkdir(out, { recursive: true }).catch((error) => {
    throw invalid('--out', out, `that folder cannot be made (${describe(error)}).`);
  });
  const reproduction = await withRunner(
    { threads, store, queue, name },
    ({ runner, signal, bar }) =>
      reproduce(paper, {
        ...protocol,
        dataDir,
        runner,
        signal,
        onStart({ runs, seconds }) {
          const hint = seconds > 600 ? ' For about a minute, use --quick.' : '';
          note(`${count(runs, 'run')}: roughly ${duration(seconds)} on one core.${hint}`);
        },
        onProgress: ({ problem, algorithm, run, done, total }) =>
          bar.update(done / total, `${problem} ${algorithm} run ${run}`),
      }),
  );

  if (json) printJson(reproduction);
  else print(page(reproduction, format));
  await save(reproduction, out);
  note(
    `The tables and figures are in ${join(out, `${paper}.html`)}, and beside it in other formats.`,
  );
  if (!reproduction.complete) note('Interrupted. Only finished runs are reported.');
}
