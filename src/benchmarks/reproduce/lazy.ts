import type { ProblemLoader } from '../catalogue.js';
import type { PaperName, Reproduction, ReproductionOptions } from './reproduce.js';

export type Reproducer = (paper: PaperName, options?: ReproductionOptions) => Promise<Reproduction>;

/** The statistics are large, so they load only when a reproduction starts. */
export function reproducer(loadProblem: ProblemLoader): Reproducer {
  return async (paper, options) =>
    (await import('./reproduce.js')).reproduceWith(loadProblem, paper, options);
}
