import { pipeline } from 'node:stream/promises';
import { invalid } from '../core/errors.js';
import { errorCode } from '../node/files.js';
import { checkOut, exportChunks, viewStudy } from '../node/study/viewing.js';
import { formatOf, writeWhole } from '../node/tables/writing.js';
import { note } from './text.js';

export async function exportStudy(
  path: string,
  options: { format?: string; out?: string; json?: boolean },
): Promise<void> {
  const { out } = options;
  const format = formatOf(options.json ? 'json' : options.format, out);
  if (format === 'xlsx' && out === undefined && process.stdout.isTTY) {
    throw invalid('out', out, 'a workbook cannot be shown in a terminal. Add --out results.xlsx.');
  }
  await viewStudy(path, async (study) => {
    checkOut(out, path, study.path);
    const chunks = exportChunks(study, format);
    if (out !== undefined) return writeWhole(out, chunks).then(() => note(`Wrote ${out}.`));
    await pipeline(chunks, process.stdout, { end: false }).catch((error) => {
      if (errorCode(error) !== 'EPIPE') throw error;
    });
  });
}
