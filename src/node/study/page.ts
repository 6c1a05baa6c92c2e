import { basename, dirname, extname, resolve } from 'node:path';
import type { StudyPage } from '../../report/data.js';
import { Gathering } from '../../report/gathering.js';
import { studyPage } from '../../report/study.js';
import { Space } from '../../space/space.js';
import { viewStudy } from './viewing.js';

/** A study that is only called "study" goes by its folder's name. */
function titleOf(path: string): string {
  const name = basename(path, extname(path));
  return name === 'study' ? basename(dirname(resolve(path))) || name : name;
}

export function pageOf(path: string): Promise<StudyPage> {
  return viewStudy(path, (study) => {
    const { layout, goals, budget } = study.definition;
    const space = new Space(layout);
    const gathering = new Gathering(space, goals);
    const result = study.result((row) => gathering.add(row));
    const variables = space
      .columns()
      .map(({ name, lower, upper, log, choices }) => ({ name, lower, upper, log, choices }));
    return studyPage({ title: titleOf(path), result, goals, budget, variables, gathering });
  });
}
