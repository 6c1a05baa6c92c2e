// The kinds of variable, as users declare them. Each is plain data.
import { flag, knownKeys, wholeNumber } from '../core/checks.js';
import { invalid, isList, isRecord } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';

export type Option = string | number | boolean | null;

/** Active only while each named choice has this value, or one of these. */
export type Condition = Readonly<Record<string, Option | readonly Option[]>>;

interface Conditional<When> {
  readonly when: When;
}

export interface NumberVariable<When = Condition | undefined> extends Conditional<When> {
  readonly kind: 'real' | 'int';
  readonly lower: number;
  readonly upper: number;
  readonly log: boolean;
  readonly step: number | undefined;
}

export interface ChoiceVariable<Value = Option, When = Condition | undefined>
  extends Conditional<When> {
  readonly kind: 'choice';
  readonly values: readonly Value[];
}

/** `size` real variables that share their bounds. */
export interface BoxSpace<When = Condition | undefined> extends Conditional<When> {
  readonly kind: 'box';
  readonly size: number;
  readonly lower: number;
  readonly upper: number;
}

export interface MixtureVariable<Part extends string = string, When = Condition | undefined>
  extends Conditional<When> {
  readonly kind: 'mixture';
  readonly parts: Readonly<Record<Part, readonly [number, number]>>;
  readonly total: number;
}

export type Variable = NumberVariable | ChoiceVariable | BoxSpace | MixtureVariable;

/** A box, or one `[lower, upper]` for each variable. Bounds are inclusive. */
export type VectorSpace = BoxSpace | readonly (readonly number[])[];

export type SpaceInput = VectorSpace | Readonly<Record<string, Variable>>;

type ValueOf<V> =
  | (V extends ChoiceVariable<infer Value>
      ? Value
      : V extends MixtureVariable<infer Part>
        ? Record<Part, number>
        : V extends BoxSpace
          ? Float64Array
          : number)
  | (V extends Conditional<undefined> ? never : undefined);

/** What the objective gets: a Float64Array, or for named variables a plain object. */
export type PointOf<Space> = Space extends BoxSpace | readonly unknown[]
  ? Float64Array
  : { -readonly [Name in keyof Space]: ValueOf<Space[Name]> };

/** A point as a caller may write it. */
export type PointInput<X> = X extends Float64Array
  ? ArrayLike<number>
  : { readonly [Name in keyof X]?: X[Name] extends Float64Array ? ArrayLike<number> : X[Name] };

export interface NumberOptions<When> {
  /** Search evenly in the logarithm, for a range that spans orders of magnitude. */
  log?: boolean;
  /** Allow only lower, lower + step, and so on. */
  step?: number;
  when?: When;
}

export function checkRange(
  option: string,
  range: unknown,
): asserts range is readonly [number, number] {
  if (!isList(range) || range.length !== 2) {
    throw invalid(option, range, 'each variable needs a pair [lower, upper], such as [0, 1].');
  }
  const { 0: lower, 1: upper } = range;
  const widest = 'Give the widest range that makes sense.';
  if (
    typeof lower !== 'number' ||
    typeof upper !== 'number' ||
    ![lower, upper].every(Number.isFinite)
  ) {
    throw invalid(option, range, `both bounds must be finite numbers. ${widest}`);
  }
  if (lower > upper) {
    throw invalid(option, range, `the lower bound must come first. Use [${upper}, ${lower}].`);
  }
  if (Math.max(-lower, upper) > LIMITS.bound) {
    throw invalid(option, range, `the limit on bounds is ±${LIMITS.bound}. ${widest}`, 'limit');
  }
}

function numberVariable<When>(
  kind: NumberVariable['kind'],
  range: readonly [number, number],
  options: NumberOptions<When>,
): NumberVariable<When> {
  knownKeys(kind, options, ['log', 'step', 'when']);
  checkRange('The range', range);
  const [lower, upper] = range;
  const { step = kind === 'int' ? 1 : undefined, when } = options;
  const log = flag('log', options.log ?? false);
  if (log && lower <= 0) {
    throw invalid('The range', range, 'a log scale must start above 0. Raise the lower bound.');
  }
  if (kind === 'int') {
    if (!range.every(Number.isSafeInteger)) {
      throw invalid('The range', range, 'an integer needs whole bounds, within ±9e15.');
    }
    wholeNumber('step', step, 1);
  }
  if (step !== undefined && !(typeof step === 'number' && step > 0 && Number.isFinite(step))) {
    throw invalid('step', step, 'it must be a number above 0.');
  }
  if (step !== undefined && (upper - lower) / step > Number.MAX_SAFE_INTEGER) {
    throw invalid('step', step, 'that is finer than numbers in this range can be. Leave it out.');
  }
  return { kind, lower, upper, log, step, when: when as When };
}

/** A real number from `lower` to `upper` inclusive. */
export function real<const When extends Condition | undefined = undefined>(
  lower: number,
  upper: number,
  options: NumberOptions<When> = {},
): NumberVariable<NoInfer<When>> {
  return numberVariable('real', [lower, upper], options);
}

/** A whole number from `lower` to `upper` inclusive. */
export function int<const When extends Condition | undefined = undefined>(
  lower: number,
  upper: number,
  options: NumberOptions<When> = {},
): NumberVariable<NoInfer<When>> {
  return numberVariable('int', [lower, upper], options);
}

/** One of `values`, which have no order. */
export function choice<
  const Value extends Option,
  const When extends Condition | undefined = undefined,
>(
  values: readonly Value[],
  options: { when?: When } = {},
): ChoiceVariable<NoInfer<Value>, NoInfer<When>> {
  if (!Array.isArray(values) || values.length === 0) {
    throw invalid('The list of choices', values, 'it must hold one or more, such as ["a", "b"].');
  }
  knownKeys('choice', options, ['when']);
  const listed = new Set<string>();
  for (const value of values) {
    if (
      !(value === null || ['string', 'boolean'].includes(typeof value) || Number.isFinite(value))
    ) {
      const problem =
        'each is text, a finite number, true, false or null. Name it, and look it up in the objective.';
      throw invalid('A choice', value, problem);
    }
    if (listed.has(String(value)))
      throw invalid('A choice', value, 'it is listed twice. Drop one.');
    listed.add(String(value));
  }
  return { kind: 'choice', values: [...values], when: options.when as When };
}

/** A value that the objective always gets, and that is kept with the results. */
export function fixed<const Value extends Option>(
  value: Value,
): ChoiceVariable<NoInfer<Value>, undefined> {
  return choice([value]);
}

/** `size` real variables, each from `lower` to `upper` inclusive. */
export function box<const When extends Condition | undefined = undefined>(
  size: number,
  lower: number,
  upper: number,
  options: { when?: When } = {},
): BoxSpace<NoInfer<When>> {
  knownKeys('box', options, ['when']);
  wholeNumber('The size of the box', size, 1, LIMITS.variables);
  checkRange('The range of the box', [lower, upper]);
  return { kind: 'box', size, lower, upper, when: options.when as When };
}

/** Shares that add up to `total`: a list of names, or each name with its `[lower, upper]`. */
export function mixture<
  const Part extends string,
  const When extends Condition | undefined = undefined,
>(
  parts: readonly Part[] | Readonly<Record<Part, readonly number[]>>,
  options: { total?: number; when?: When } = {},
): MixtureVariable<NoInfer<Part>, NoInfer<When>> {
  knownKeys('mixture', options, ['total', 'when']);
  const { total = 1 } = options;
  if (!(typeof total === 'number' && total > 0 && total <= LIMITS.bound)) {
    throw invalid('total', total, 'it must be a number above 0, such as 1 or 100.');
  }
  const named = Array.isArray(parts) && parts.every((part) => typeof part === 'string');
  const given = named ? Object.fromEntries(parts.map((part) => [part, [0, total]])) : parts;
  if (!isRecord(given) || Object.keys(given).length < (named ? Math.max(parts.length, 2) : 2)) {
    const problem = 'a mixture needs two or more different names, or { name: [lower, upper], … }.';
    throw invalid('The list of parts', parts, problem);
  }
  const ranges = Object.entries(given).map(([name, range]) => {
    checkRange(`The range of ${name}`, range);
    if (range[0] < 0) throw invalid(`The range of ${name}`, range, 'a share cannot be negative.');
    return [name, [range[0], range[1]]] as const;
  });
  const [least, most] = [0, 1].map((end) => ranges.reduce((sum, [, range]) => sum + range[end], 0));
  if (least > total * (1 + 1e-12) || most < total * (1 - 1e-12)) {
    const problem = `the parts can add up only to between ${least} and ${most}. Change the total or their ranges.`;
    throw invalid('total', total, problem);
  }
  const checked = Object.fromEntries(ranges) as MixtureVariable<Part>['parts'];
  return { kind: 'mixture', parts: checked, total, when: options.when as When };
}
