import { basename, extname } from 'node:path';
import { describe, ThalwegError } from '../core/errors.js';
import { fromJson } from '../core/json.js';
import { readText } from '../node/files.js';
import { pageOf } from '../node/study/page.js';
import { checkOut, viewStudy } from '../node/study/viewing.js';
import { writeWhole } from '../node/tables/writing.js';
import { htmlOf } from '../report/html.js';
import { report } from '../report/index.js';
import { note } from './text.js';

type Subject = Parameters<typeof report>[0];

function subjectIn(path: string): Subject {
  const text = readText(path);
  try {
    return fromJson(text) as Subject;
  } catch (cause) {
    throw new ThalwegError(
      'bad-data',
      `${path} is not JSON. Give what run, bench or reproduce printed with --json. ${describe(cause)}`,
    );
  }
}

async function save(out: string, html: string): Promise<void> {
  await writeWhole(out, [html]);
  note(`Wrote ${out}. Open it in a browser.`);
}

export const saveReport = (subject: Subject, out: string): Promise<void> =>
  save(out, report(subject));

export async function reportOn(path: string, options: { out?: string }): Promise<void> {
  const extension = extname(path);
  const out = options.out ?? `${path.slice(0, path.length - extension.length)}.html`;
  checkOut(out, path);
  if (extension.toLowerCase() === '.json')
    return save(out, report(subjectIn(path), { title: basename(path, extension) }));
  await viewStudy(path, (study) => checkOut(out, study.path));
  await save(out, htmlOf(await pageOf(path)));
}
