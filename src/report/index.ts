// `thalweg/report`
import type { Experiment } from '../benchmarks/experiment.js';
import type { Reproduction } from '../benchmarks/reproduce/reproduce.js';
import { knownKeys } from '../core/checks.js';
import { invalid, isRecord } from '../core/errors.js';
import type { Account, AnyResult } from '../run/types.js';
import { experimentPage } from './experiment.js';
import { htmlOf } from './html.js';
import { resultPage } from './study.js';

/** A result, an experiment or a reproduction as one HTML page that needs no network. */
export function report(
  subject: Account<unknown> | Experiment | Reproduction,
  options: { title?: string } = {},
): string {
  knownKeys('report', options, ['title']);
  const { title } = options;
  const has = (key: string) => isRecord(subject) && Array.isArray(subject[key]);
  if (has('experiments')) {
    const { experiments, paper, summary, tables } = subject as Reproduction;
    const drawn = experiments.filter(({ timed }) => !timed);
    return htmlOf(experimentPage(drawn, title ?? `Reproducing ${paper}`, { summary, tables }));
  }
  if (has('results') && has('steps'))
    return htmlOf(experimentPage([subject as Experiment], title ?? 'Experiment'));
  if (has('trace') && has('failureLog'))
    return htmlOf(resultPage(subject as AnyResult, title ?? 'Result'));
  throw invalid(
    'What to report',
    subject,
    'it must be a result, an experiment or a reproduction.',
    'invalid-call',
  );
}
