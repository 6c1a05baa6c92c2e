// A study.toml, read and checked.
import { existsSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { knownKeys } from '../../core/checks.js';
import { invalid, isRecord, ThalwegError } from '../../core/errors.js';
import {
  type Definition,
  define,
  type GivenOptions,
  type Hooks,
  hooksOf,
} from '../../run/definition.js';
import { requiredMetrics } from '../../run/goals.js';
import type { Direction } from '../../run/types.js';
import { layoutOf } from '../../space/layout.js';
import { Space } from '../../space/space.js';
import { COMMAND_KEYS } from '../command/plan.js';
import { readText } from '../files.js';
import { spaceOf } from './variables.js';

const SEARCH = [
  'budget',
  'parallel',
  'seed',
  'objectives',
  'constraints',
  'algorithm',
  'noisy',
  'where',
  'target',
  'timeLimit',
  'frontSize',
  'start',
];
const MODULE_KEYS = ['timeout', 'retries', 'batch'];
const KEYS = [
  'command',
  'module',
  'variables',
  ...SEARCH,
  'store',
  'history',
  'batch',
  ...COMMAND_KEYS,
];

export interface StudyText {
  readonly path: string;
  readonly folder: string;
  readonly store: string;
  /** Every key as it was written. */
  readonly keys: Readonly<Record<string, unknown>>;
  readonly options: GivenOptions & { readonly timeLimit?: string };
  readonly direction: Direction | undefined;
  readonly definition: Definition;
  readonly hooks: Hooks;
  /** Puts the file and the line before an error that one of its keys caused. */
  locate(error: unknown): unknown;
}

/** The line of the deepest of `keys` that can be found, each at or after the one before. */
function lineOf(text: string, keys: readonly string[]): number | undefined {
  const code = text.replace(/^[ \t]*#.*/gm, '');
  let at = -1;
  for (const key of keys) {
    const literal = key.replace(/[^\w]/g, '\\$&');
    const pattern = new RegExp(
      `(?<=^[ \\t]*|[[{,.][ \\t]*)["']?${literal}["']?[ \\t]*[=\\].]`,
      'gm',
    );
    pattern.lastIndex = at + 1;
    at = pattern.exec(code)?.index ?? at;
  }
  return at < 0 ? undefined : code.slice(0, at).split('\n').length;
}

function located(error: unknown, path: string, text: string): unknown {
  if (!(error instanceof ThalwegError) || error.message.startsWith(path)) return error;
  const metric = /(?:no metric "|The metric )([^" ]+)(?:"| is missing)/.exec(error.message)?.[1];
  const keys = metric
    ? ['objectives', metric]
    : error.option
        ?.replace(/^space\b/, 'variables')
        .replace(/\[\d+\]/g, '')
        .split('.');
  if (!keys || (keys[0] === 'templates' && error.message.includes('placeholder'))) return error;
  const line = lineOf(text, keys);
  error.message = `${path}${line ? `, line ${line}` : ''}: ${error.message}`;
  return error;
}

function parsed(path: string, text: string): Record<string, unknown> {
  if (text.includes('\0')) {
    throw new ThalwegError(
      'bad-data',
      `${path} is not UTF-8 text. Give the study's .toml file, saved as UTF-8.`,
    );
  }
  try {
    return structuredClone(parse(text));
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    const problem = cause.message.replace(/^Invalid TOML document: /, '').trimEnd();
    throw new ThalwegError('bad-data', `${path}, line ${cause.line}: ${problem}`, { cause });
  }
}

/** TOML puts a key that follows a [table] inside it, which is easy to miss. */
function checkPlaces(keys: Record<string, unknown>): void {
  for (const table of ['variables', 'objectives', 'constraints', 'outputs']) {
    for (const [key, value] of Object.entries(isRecord(keys[table]) ? keys[table] : {})) {
      const belongs = isRecord(value) || value === 'min' || value === 'max' || !KEYS.includes(key);
      if (belongs) continue;
      const fixedOne =
        table === 'variables'
          ? ` For a fixed variable of that name, write ${key} = { value = … }.`
          : '';
      throw invalid(
        `${table}.${key}`,
        value,
        `it stands inside [${table}]. Move it above the first [table].${fixedOne}`,
      );
    }
  }
}

function checkKeys(keys: Record<string, unknown>): void {
  knownKeys('A study', keys, KEYS);
  checkPlaces(keys);
  if (keys.command !== undefined && keys.module !== undefined) {
    throw invalid('module', keys.module, 'the study has a command too. Keep one.');
  }
  const allowed: readonly string[] = keys.command ? COMMAND_KEYS : keys.module ? MODULE_KEYS : [];
  const idle = [...COMMAND_KEYS, 'batch'].find((key) => key in keys && !allowed.includes(key));
  if (idle)
    throw invalid(
      idle,
      keys[idle],
      `that applies only to a study with a ${idle === 'batch' ? 'module' : 'command'}. Remove it.`,
    );
  for (const key of ['timeout', 'timeLimit']) {
    if (/^[\d.\s]+$/.test(String(keys[key])))
      throw invalid(key, keys[key], `it needs a unit, as in "${keys[key]}s" or "10m".`);
  }
  for (const key of ['module', 'store']) {
    if (!['string', 'undefined'].includes(typeof keys[key]))
      throw invalid(key, keys[key], 'it must be a path.');
  }
}

/** "MIN", "minimize" and "minimise" all mean "min". */
function withPlainDirections(objectives: Record<string, unknown>): Record<string, unknown> {
  const plain = (given: unknown) =>
    /^(min|max)(imi[sz]e)?$/.exec(String(given).toLowerCase())?.[1] ?? given;
  return Object.fromEntries(
    Object.entries(objectives).map(([name, given]) => [name, plain(given)]),
  );
}

/** `overrides` take the place of the file's own keys. */
export async function loadStudy(
  path: string,
  overrides: Readonly<Record<string, unknown>> = {},
): Promise<StudyText> {
  if (!existsSync(path)) {
    throw new ThalwegError(
      'bad-data',
      `There is no ${path}. Give the study's path, or start one with thalweg init.`,
    );
  }
  const text = readText(path).replace(/\r\n?/g, '\n');
  const locate = (error: unknown) => located(error, path, text);
  try {
    const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
    const keys = { ...parsed(path, text), ...Object.fromEntries(given) };
    checkKeys(keys);
    if (isRecord(keys.objectives)) keys.objectives = withPlainDirections(keys.objectives);
    const variables = spaceOf(keys.variables);
    const space = new Space(layoutOf(variables));
    const where =
      keys.where === undefined
        ? undefined
        : (await import('./expression.js')).whereOf(keys.where, space);
    const options = {
      ...Object.fromEntries(SEARCH.map((key) => [key, keys[key]])),
      space: variables,
      where,
    };
    const direction = isRecord(keys.objectives) ? undefined : 'min';
    const definition = define(options, direction, { batched: Boolean(keys.batch) });
    const clash = requiredMetrics(definition.goals).find(
      (name) => Object.hasOwn(variables, name) || ['id', 'status'].includes(name),
    );
    if (clash) {
      throw invalid(
        `variables.${clash}`,
        clash,
        'a metric has that name too. Rename one; a rule on inputs belongs in where.',
      );
    }
    const folder = dirname(resolve(path));
    const store = keys.store
      ? resolve(folder, String(keys.store))
      : `${resolve(path).slice(0, -extname(path).length || undefined)}.db`;
    return {
      path,
      folder,
      store,
      keys,
      options,
      direction,
      definition,
      hooks: hooksOf(options),
      locate,
    };
  } catch (error) {
    throw locate(error);
  }
}
