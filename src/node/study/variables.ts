// The [variables] table of a study.
import { flag, knownKeys } from '../../core/checks.js';
import { invalid, isRecord, ThalwegError } from '../../core/errors.js';
import {
  box,
  type Condition,
  choice,
  fixed,
  int,
  mixture,
  type Option,
  real,
  type Variable,
} from '../../space/variables.js';

const KEYS = {
  choices: ['choices', 'when'],
  value: ['value', 'when'],
  mixture: ['mixture', 'total', 'when'],
  size: ['min', 'max', 'size', 'when'],
  min: ['min', 'max', 'log', 'step', 'integer', 'when'],
};

function partsOf(parts: unknown, total: unknown): unknown {
  if (!isRecord(parts)) return parts;
  const ranges = Object.entries(parts).map(([name, range]) => {
    if (!isRecord(range)) return [name, range];
    knownKeys(name, range, ['min', 'max']);
    return [name, [range.min ?? 0, range.max ?? total ?? 1]];
  });
  return Object.fromEntries(ranges);
}

function variableOf(given: unknown): Variable {
  if (Array.isArray(given)) {
    throw invalid(
      'it',
      given,
      'a list could be a range or choices. Write { min = …, max = … } or { choices = […] }.',
    );
  }
  if (!isRecord(given) || given instanceof Date) return fixed(given as Option);
  const kind = (Object.keys(KEYS) as (keyof typeof KEYS)[]).find((key) => key in given) ?? 'min';
  knownKeys('it', given, [...new Set(Object.values(KEYS).flat())]);
  knownKeys(`a variable with ${kind}`, given, KEYS[kind]);
  const when = given.when as Condition | undefined;
  if (kind === 'choices') return choice(given.choices as Option[], { when });
  if (kind === 'value') return choice([given.value as Option], { when });
  if (kind === 'mixture')
    return mixture(partsOf(given.mixture, given.total) as string[], {
      total: given.total as number,
      when,
    });
  const { min, max, log, step, size, integer = false } = given as Record<string, never>;
  for (const [key, bound] of Object.entries({ min, max })) {
    if (typeof bound !== 'number')
      throw invalid(key, bound, 'it must be a number, as in { min = 0, max = 1 }.');
  }
  if (kind === 'size') return box(size, min, max, { when });
  return (flag('integer', integer) ? int : real)(min, max, { log, step, when });
}

export function spaceOf(variables: unknown): Record<string, Variable> {
  if (!isRecord(variables) || Object.keys(variables).length === 0) {
    throw invalid(
      'variables',
      variables,
      'a study needs a [variables] table, with lines such as gap = { min = 0, max = 1 }.',
    );
  }
  const entries = Object.entries(variables).map(([name, given]) => {
    try {
      if (name === 'id' || name === 'status')
        throw invalid('its name', name, 'tables use that for their own column. Rename it.');
      return [name, variableOf(given)];
    } catch (error) {
      if (!(error instanceof ThalwegError)) throw error;
      const option = `variables.${name}.${error.option}`;
      throw new ThalwegError(error.code, `The variable ${name}: ${error.message}`, {
        option,
        value: error.value,
      });
    }
  });
  return Object.fromEntries(entries);
}
