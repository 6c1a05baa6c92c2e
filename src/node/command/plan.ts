// A command's options, checked, with every path resolved.
import { existsSync } from 'node:fs';
import { basename, isAbsolute, normalize, resolve, sep } from 'node:path';
import which from 'which';
import { flag, knownKeys, oneOf, wholeNumber } from '../../core/checks.js';
import { invalid, isRecord, show } from '../../core/errors.js';
import { checkDuration } from '../../run/watch.js';
import { contentOf, isFile, scriptSources } from '../sources.js';
import type { Output } from './outputs.js';
import { hasPlaceholder } from './placeholders.js';

/** Paths, each copied under its own base name, or `{ name in the trial's folder: path }`. */
type Copies = readonly string[] | Readonly<Record<string, string>>;

const KEEP = ['all', 'best', 'failed', 'none'] as const;

export interface CommandOptions {
  /** Where `./` and the paths below start. The default is the working folder. */
  folder?: string;
  /** Milliseconds, or text such as `'10m'`. */
  timeout?: number | string;
  /** How often a failed evaluation is tried again, free of budget. */
  retries?: number;
  /** Written to the trial's folder with their placeholders filled. */
  templates?: Copies;
  /** Files or folders that are copied there. */
  files?: Copies;
  /** How to read each metric, for a program that does not end with a number or JSON. */
  outputs?: Readonly<Record<string, Output>>;
  /** The codes that mean success. The default is `[0]`. */
  exitCodes?: readonly number[];
  /** Start it once for each slot, and exchange one line for each evaluation. */
  persistent?: boolean;
  /** Which trials' folders stay. `'best'` keeps the failed, the best and the front. */
  keep?: (typeof KEEP)[number];
}

export const COMMAND_KEYS = [
  'timeout',
  'retries',
  'templates',
  'files',
  'outputs',
  'exitCodes',
  'persistent',
  'keep',
] as const;

export interface CommandPlan extends Pick<CommandOptions, 'outputs' | 'keep'> {
  readonly argv: readonly string[];
  readonly timeout: number;
  readonly retries: number;
  readonly templates: ReadonlyMap<string, string>;
  readonly files: ReadonlyMap<string, string>;
  readonly exitCodes: readonly number[];
  readonly persistent: boolean;
  readonly sources: Readonly<Record<string, string>>;
}

const isRelative = (argument: string) => /^\.\.?[/\\]/.test(argument);
const SCRIPT = /\.([cm]?[jt]s|py|sh|bash|r|jl|m|rb|pl|lua|tcl|ps1|jar)$/i;

function copiesOf(option: string, given: Copies = [], folder: string): Map<string, string> {
  const valid =
    (Array.isArray(given) || isRecord(given)) &&
    Object.values(given).every((path) => typeof path === 'string');
  if (!valid) throw invalid(option, given, 'it must be a list of paths, such as ["./mesh.dat"].');
  const pairs = Array.isArray(given)
    ? given.map((path) => [basename(path), path])
    : Object.entries(given);
  const copies = new Map<string, string>();
  for (const [name, path] of pairs) {
    if (!existsSync(resolve(folder, path)))
      throw invalid(option, path, `there is no ${resolve(folder, path)}. Correct the path.`);
    if (isAbsolute(name) || /^\.\.?($|[/\\])/.test(normalize(name)) || copies.has(name)) {
      throw invalid(
        option,
        name,
        "each needs a name of its own inside the trial's folder. Write { name = path }.",
      );
    }
    copies.set(name, resolve(folder, path));
  }
  return copies;
}

function programOf(name: string, folder: string, copied: (name: string) => boolean): string {
  if (hasPlaceholder(name))
    throw invalid('command[0]', name, 'the program itself cannot vary. Choose it in a script.');
  const found = which.sync(/[/\\]/.test(name) ? resolve(folder, name) : name, { nothrow: true });
  if (found && process.platform === 'win32' && /\.(bat|cmd)$/i.test(found)) {
    const fix = `Write ["cmd", "/c", ${show(name)}, …].`;
    throw invalid('command[0]', name, `Windows runs a batch file only in a shell. ${fix}`);
  }
  if (found) return resolve(found);
  const problem = /\s/.test(name)
    ? 'there is no such program. No shell splits it: give each argument as an item of its own.'
    : !isFile(resolve(folder, name))
      ? 'there is no such program. Install it, or give its path.'
      : /[/\\]/.test(name) || copied(name)
        ? 'that file cannot be run. Make it executable, or put its interpreter before it.'
        : `there is no such program on the PATH. For the file beside the study, write "./${name}".`;
  throw invalid('command[0]', name, problem);
}

function checkArgument(
  argument: string,
  i: number,
  folder: string,
  plan: Pick<CommandPlan, 'templates' | 'files'>,
): void {
  const option = `command[${i}]`;
  const path = resolve(folder, argument);
  const template = [...plan.templates].find(([, source]) => source === path);
  if (isRelative(argument) && template) {
    throw invalid(
      option,
      argument,
      `that is the unfilled template. For the filled one, write "${template[0]}".`,
    );
  }
  if (['|', '>', '<', '&&', '2>&1'].includes(argument)) {
    throw invalid(option, argument, 'no shell reads the command. Put that in a script.');
  }
  if (!SCRIPT.test(argument) || hasPlaceholder(argument) || isAbsolute(argument)) return;
  if (isRelative(argument) && !isFile(path))
    throw invalid(option, argument, `there is no ${path}. Correct the path.`);
  const copied = [...plan.templates.keys(), ...plan.files.keys()].some((name) =>
    argument.startsWith(name),
  );
  if (!isRelative(argument) && isFile(path) && !copied) {
    throw invalid(
      option,
      argument,
      `each trial runs in a folder of its own. Write "./${argument}".`,
    );
  }
}

export function planCommand(argv: readonly string[], options: CommandOptions): CommandPlan {
  if (!Array.isArray(argv) || argv.length === 0 || argv.some((item) => typeof item !== 'string')) {
    throw invalid(
      'command',
      argv,
      'it must be a list of texts, such as ["python3", "./sim.py"]. No shell splits it.',
    );
  }
  knownKeys('command', options, ['folder', ...COMMAND_KEYS]);
  const { outputs, exitCodes = [0], keep } = options;
  const folder = resolve(options.folder ?? '.');
  const templates = copiesOf('templates', options.templates, folder);
  const files = copiesOf('files', options.files, folder);
  const persistent = flag('persistent', options.persistent ?? false);
  if (persistent && (templates.size > 0 || outputs || argv.some(hasPlaceholder))) {
    throw invalid(
      'persistent',
      true,
      'such a command gets each point on stdin and answers with a line. Drop its placeholders, templates and outputs.',
    );
  }
  if (!Array.isArray(exitCodes) || exitCodes.length === 0 || !exitCodes.every(Number.isInteger)) {
    throw invalid(
      'exitCodes',
      exitCodes,
      'it must be a list of the codes that mean success, such as [0, 1].',
    );
  }
  if (outputs !== undefined && !isRecord(outputs))
    throw invalid('outputs', outputs, 'it must be a record, such as { gain: {} }.');
  const program = programOf(argv[0], folder, (name) => files.has(name));
  for (let i = 1; i < argv.length; i++) checkArgument(argv[i], i, folder, { templates, files });

  // Other paths may be ones that the command writes to.
  const first = argv.findIndex(isRelative);
  const scripts = argv.filter(
    (item, i) =>
      (i === first || (SCRIPT.test(item) && (isRelative(item) || isAbsolute(item)))) &&
      isFile(resolve(folder, item)),
  );
  const contents = (label: string, copies: Map<string, string>) =>
    Object.fromEntries(
      [...copies].map(([name, path]) => [`The ${label} ${name}`, contentOf(path)]),
    );
  // The rest of the argument stays as written, since it may hold a placeholder or end in a slash.
  const anchored = (item: string) =>
    isRelative(item) ? folder + sep + item.replace(/^\.[/\\]/, '') : item;
  const readers = JSON.stringify(outputs, (_, value) =>
    value instanceof RegExp ? String(value) : value,
  );
  return {
    argv: [program, ...argv.slice(1).map(anchored)],
    timeout: checkDuration('timeout', options.timeout),
    retries: wholeNumber('retries', options.retries ?? 0, 0, 1000),
    keep: keep === undefined ? undefined : oneOf('keep', keep, KEEP),
    templates,
    files,
    outputs,
    exitCodes,
    persistent,
    sources: {
      'The command': JSON.stringify(argv),
      ...(outputs && { 'The list of outputs': readers }),
      ...scriptSources(folder, scripts),
      ...contents('template', templates),
      ...contents('file', files),
    },
  };
}
