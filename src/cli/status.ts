import { count } from '../core/errors.js';
import { readRoster } from '../node/queue/roster.js';
import { folderOf } from '../node/store/study-file.js';
import { viewStudy } from '../node/study/viewing.js';
import { accountText, answerText } from './answer.js';
import { note, print, printJson } from './text.js';

const MOST_IDS = 20;

export function status(path: string, { json }: { json?: boolean }): Promise<void> {
  return viewStudy(path, (study) => {
    const { definition, holder, changes } = study;
    const open: number[] = [];
    const result = study.result((row) => row.status === 'pending' && open.push(row.id));
    if (changes.length > 0)
      note(`${path} has changed, and the study is shown as it was. ${changes.join(' ')}`);
    const workers = holder ? readRoster(folderOf(study.path)) : undefined;
    if (json)
      return printJson({ ...result, budget: definition.budget, holder, workers, pendingIds: open });
    const lines = [
      answerText(result, definition.goals),
      '',
      accountText(result, definition.budget),
    ];
    if (holder)
      lines.push(`Running as process ${holder.pid} on ${holder.host}, since ${holder.since}.`);
    if (workers)
      lines.push(
        `${count(workers.length, 'worker')} on the queue${workers.length > 0 ? ':' : '.'}`,
      );
    for (const { name, busy, slots } of workers ?? [])
      lines.push(`  ${name}: ${busy} of ${count(slots, 'slot')} busy`);
    if (open.length > 0) {
      const ids = open.sort((a, b) => a - b).slice(0, MOST_IDS);
      const listed = ids.join(', ') + (open.length > MOST_IDS ? ', …' : '');
      const state = holder ? 'In flight:' : 'Handed out, and without a result:';
      lines.push(`${state} ${count(open.length, 'trial')} (${listed}).`);
    }
    print(lines.join('\n'));
  });
}
