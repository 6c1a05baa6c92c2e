// Import, export and reports for programs. Their code loads only when it is called.
import type { StudyFileOptions } from '../store/study-file.js';

/** Writes a row for each trial of a study, given by its .toml or its study file, as .csv, .xlsx or .json. */
export async function exportResults(study: string, out: string): Promise<void> {
  const { exportChunks, viewStudy } = await import('./viewing.js');
  const { formatOf, writeWhole } = await import('../tables/writing.js');
  const format = formatOf(undefined, out);
  await viewStudy(study, (reader) => writeWhole(out, exportChunks(reader, format)));
}

/** Takes the results in a .csv, .xlsx or .json file into the study that a .toml defines. */
export async function importResults(
  study: string,
  table: string,
  options: StudyFileOptions & { sheet?: string } = {},
) {
  const { importTable, tallyOf } = await import('./by-hand.js');
  const { loadStudy } = await import('./load.js');
  return tallyOf(await importTable(await loadStudy(study), table, options));
}

/** The report of a study, given by its .toml or its study file, as the text of one HTML page. */
export async function reportStudy(study: string): Promise<string> {
  const [{ pageOf }, { htmlOf }] = await Promise.all([
    import('./page.js'),
    import('../../report/html.js'),
  ]);
  return htmlOf(await pageOf(study));
}
