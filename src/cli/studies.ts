// Declares the commands for studies.
import type { Command } from 'commander';
import { amount, studyPath, withQueueFlags } from './arguments.js';

export function declareStudyCommands(program: Command): void {
  const reading = (name: string, description: string, study = '[study]') =>
    program
      .command(name)
      .description(description)
      .argument(
        study,
        'the study, or its folder',
        studyPath,
        study === '[study]' ? 'study.toml' : undefined,
      );
  const writing = (...args: Parameters<typeof reading>) =>
    reading(...args)
      .option('--keep-results', 'the study has changed, but its old results still hold')
      .option('--fresh', 'set the old results aside, and start again')
      .option('--json', 'print JSON');

  program
    .command('init')
    .description('write a study to start from')
    .argument('[folder]', 'where to write it', '.')
    .option('-k, --kind <kind>', 'command, module, python, template or lab', 'command')
    .action(async (folder, options) => (await import('./init.js')).init(folder, options));

  withQueueFlags(writing('run', 'run a study, or go on where it stopped'))
    .option('-b, --budget <n>', "the total of evaluations, in place of the study's", amount)
    .option('-p, --parallel <n>', "evaluations at once, in place of the study's", amount)
    .option('--time-limit <time>', 'start no evaluation after this long, such as 8h')
    .option('-w, --watch [port]', 'show the report, live, at an address on this machine', amount)
    .option('--retry-failed', 'evaluate the failed points again, free of budget')
    .action(async (study, options) => (await import('./run.js')).run(study, options));

  reading('status', 'show the best so far, and what is pending')
    .option('--json', 'print JSON')
    .action(async (study, options) => (await import('./status.js')).status(study, options));

  writing('ask', 'hand out trials to evaluate by hand')
    .option('-n, --count <n>', 'how many', amount, 1)
    .option('-o, --out <file>', 'write a sheet to fill in: .xlsx, .csv or .json')
    .option('--replicates <n>', 'rows in the sheet for each trial', amount)
    .option('--pending', 'give the trials that have no result yet, and no new ones')
    .action(async (study, options) => (await import('./ask.js')).ask(study, options));

  writing('tell', "enter one trial's result", '<study>')
    .argument('<id>', 'the id that ask gave, or "new" for a point of your own')
    .argument('[values...]', 'name=value for each metric, and for any variable that differed')
    .option('--failed [reason]', 'it was tried, and gave no result')
    .option('--abandon', 'it will not be tried; its budget is free again')
    .option('--correct', 'replace its result; the old one stays on record')
    .addHelpText('after', '\nExample:\n  thalweg tell study.toml 3 mass=1.25 stress=240')
    .action(async (study, id, values, options) =>
      (await import('./enter.js')).tell(study, id, values, options),
    );

  writing('import', 'enter results from a table', '<study>')
    .argument('<table>', 'a .csv, .xlsx or .json file, with columns named as in the study')
    .option('--sheet <name>', 'the sheet of a workbook to read')
    .showHelpAfterError('The study comes first: thalweg import study.toml results.csv')
    .action(async (study, table, options) =>
      (await import('./enter.js')).importFile(study, table, options),
    );

  reading('export', 'write a row for each trial')
    .option('-f, --format <format>', 'csv, xlsx or json (default: from --out, or csv)')
    .option('-o, --out <file>', 'write here instead of to stdout')
    .option('--json', 'the same as --format json')
    .action(async (study, options) => (await import('./export.js')).exportStudy(study, options));

  program
    .command('report')
    .description('write a study or an experiment as one HTML page')
    .argument(
      '[file]',
      'a study, its study file, or JSON from run, bench or reproduce',
      studyPath,
      'study.toml',
    )
    .option('-o, --out <file>', 'where to write it (default: beside it, as .html)')
    .action(async (file, options) => (await import('./report.js')).reportOn(file, options));

  withQueueFlags(reading('worker', 'evaluate for a run on another machine'))
    .option(
      '-p, --parallel <n>',
      'evaluations at once on this machine (default: 1, or for --bench each core)',
      amount,
    )
    .option('--bench', 'work for bench or reproduce, not for a study')
    .option('--module <file>', "with --bench, this machine's copy of your problems and algorithms")
    .option('--data <folder>', "with --bench, the official CEC'2013 files")
    .option('--idle <time>', 'leave after this long without a run to work for', '10m')
    .option(
      '--lock <time>',
      'how long this worker may be silent before its work goes to another',
      '30s',
    )
    .action(async (study, options) => (await import('./worker.js')).worker(study, options));
}
