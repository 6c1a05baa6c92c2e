import { flag, knownKeys, oneOf, wholeNumber } from './checks.js';
import type { Shape } from './context.js';
import { invalid, ThalwegError } from './errors.js';

/** A default that depends on the problem, with its rule in words for `thalweg list` and the docs. */
export interface Derived<Value> {
  readonly rule: string;
  of(shape: Shape): Value;
}

/** One option of a method. The same declaration checks it and documents it. */
export interface Option<Value> {
  readonly about: string;
  readonly default: Value | Derived<Value>;
  check(name: string, value: unknown): Value;
}

export type Declarations<Settings> = { readonly [Name in keyof Settings]: Option<Settings[Name]> };

type Basics<Value> = Pick<Option<Value>, 'about' | 'default'>;

export function integerOption(
  rules: Basics<number> & {
    min: number;
    max?: number;
    /** A divisor that the value must have, and why. */
    multiple?: { of: number; because: string };
  },
): Option<number> {
  const { min, max, multiple } = rules;
  return {
    ...rules,
    check(name, given) {
      const value = wholeNumber(name, given, min, max);
      if (multiple && value % multiple.of !== 0) {
        const near = value - (value % multiple.of);
        const fix = `Use a multiple of ${multiple.of}, such as ${near}.`;
        throw invalid(name, value, `${multiple.because}. ${fix}`);
      }
      return value;
    },
  };
}

export function realOption(rules: Basics<number> & { min: number; max: number }): Option<number> {
  const { min, max } = rules;
  return {
    ...rules,
    check(name, value) {
      if (typeof value === 'number' && value >= min && value <= max) return value;
      throw invalid(name, value, `it must be a number from ${min} to ${max}.`);
    },
  };
}

export function choiceOption<Name extends string>(
  rules: Basics<NoInfer<Name>> & { among: readonly Name[] },
): Option<Name> {
  const about = `${rules.about}: ${rules.among.join(', ')}`;
  return { ...rules, about, check: (name, value) => oneOf(name, value, rules.among) };
}

export function flagOption(rules: Basics<boolean>): Option<boolean> {
  return { ...rules, check: flag };
}

export function isDerived<Value>(value: Value | Derived<Value>): value is Derived<Value> {
  return typeof value === 'object' && value !== null;
}

/** Checks the options that were `given` to the method `owner`, and fills in the rest. */
export function settle<Settings>(
  owner: string,
  declarations: Declarations<Settings>,
  given: Readonly<Record<string, unknown>>,
  shape: Shape,
): Settings {
  knownKeys(owner, given, Object.keys(declarations));
  const settled = Object.entries<Option<unknown>>(declarations).map(([name, option]) => {
    if (given[name] === undefined) {
      return [name, isDerived(option.default) ? option.default.of(shape) : option.default];
    }
    try {
      return [name, option.check(name, given[name])];
    } catch (error) {
      if (!(error instanceof ThalwegError)) throw error;
      throw new ThalwegError(error.code, `${owner}: ${error.message}`, error);
    }
  });
  return Object.fromEntries(settled);
}
