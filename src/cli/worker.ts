import { count } from '../core/errors.js';
import { interruptibly } from './exit.js';
import { type QueueFlags, queueOptions } from './queue.js';
import { note } from './text.js';

interface Options extends QueueFlags {
  parallel?: number;
  bench?: boolean;
  module?: string;
  data?: string;
  idle: string;
  lock: string;
}

export async function worker(path: string, options: Options): Promise<void> {
  const { parallel, idle, lock, bench, module, data } = options;
  const common = {
    ...queueOptions(options, bench ? 'bench' : path),
    parallel,
    idle,
    lock,
    onNotice: note,
  };
  const done = await interruptibly(async (signal) => {
    if (bench) {
      const { workOnTasks } = await import('../node/experiments/remote.js');
      return workOnTasks({ ...common, signal, module, dataDir: data });
    }
    const { loadStudy } = await import('../node/study/load.js');
    const { workOnStudy } = await import('../node/study/run.js');
    return workOnStudy(await loadStudy(path), { ...common, signal });
  });
  note(`Leaving after ${count(done, bench ? 'run' : 'evaluation')}.`);
}
