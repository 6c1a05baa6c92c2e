// Variables of one number: reals, integers, steps and choices.
import { type Kernels, KIND } from '../../core/context.js';
import { didYouMean, show } from '../../core/errors.js';
import type { ChoiceVariable, NumberVariable } from '../variables.js';
import { type Codec, clamp, outside, readNumber } from './codec.js';

/** Rounding may leave a value this many steps from its place: 0.3 / 0.1 is just under 3. */
const SLACK = 1e-9;

function decimalsOf(value: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return Math.max((digits.split('.')[1]?.length ?? 0) - Number(exponent), 0);
}

/** The `index`th step from `lower`, as a person would write it: 0.3, not 0.30000000000000004. */
function stepper({ lower, upper }: NumberVariable, step: number): (index: number) => number {
  const decimals = Math.max(decimalsOf(lower), decimalsOf(step));
  const scale = Number(`1e${decimals}`);
  const exact = decimals <= 22 && Math.max(-lower, upper) * scale <= Number.MAX_SAFE_INTEGER;
  const first = Math.round(lower * scale);
  const stride = Math.round(step * scale);
  return (index) => {
    const value = exact
      ? (first + index * stride) / scale
      : Number((lower + index * step).toPrecision(15));
    return clamp(value, lower, upper);
  };
}

export function numberCodec(variable: NumberVariable): Codec {
  const { lower, upper, log, step } = variable;
  const steps = step ? Math.floor((upper - lower) / step + SLACK) : Number.POSITIVE_INFINITY;
  const levels = lower === upper ? 1 : steps + 1;
  const nth = step ? stepper(variable, step) : undefined;
  const indexOf = (value: number) => (value - lower) / (step ?? 1);
  const toCoordinate = (value: number, kernels: Kernels) =>
    log ? kernels.log(value) : step ? indexOf(value) : value;
  // Half a step beyond each end, so that the ends are drawn as often as their neighbours.
  const low = step ? Math.max(lower - step / 2, log ? lower / 2 : -Number.MAX_VALUE) : lower;
  const high = step ? lower + (steps + 0.5) * step : upper;

  function fromCoordinate(coordinate: number, kernels: Kernels): number {
    if (nth) {
      const index = log ? indexOf(kernels.exp(coordinate)) : coordinate;
      return nth(clamp(Math.round(index), 0, steps));
    }
    if (!log) return coordinate;
    if (coordinate <= kernels.log(lower)) return lower;
    return coordinate >= kernels.log(upper) ? upper : clamp(kernels.exp(coordinate), lower, upper);
  }

  return {
    size: 1,
    levels,
    kind: step && !log ? KIND.whole : KIND.real,
    plain: !step && !log && levels > 1,
    range: (kernels) =>
      levels === 1 ? [[], []] : [[toCoordinate(low, kernels)], [toCoordinate(high, kernels)]],
    decode(point, from, x, to, kernels) {
      x[to] = levels === 1 ? lower : fromCoordinate(point[from], kernels);
    },
    encode(x, from, point, to, kernels) {
      if (levels > 1) point[to] = toCoordinate(Math.min(x[from], high), kernels);
    },
    nth,
    present: (x, at) => x[at],
    read: (value, x, at) => readNumber('', value, x, at),
    check(x, at, measured) {
      const value = x[at];
      const misfit = outside('', value, lower, upper);
      if (misfit || !nth) return misfit;
      if (variable.kind === 'int' && !Number.isInteger(value)) {
        return { path: '', value, problem: 'that variable is a whole number.' };
      }
      const near = nth(clamp(Math.round(indexOf(value)), 0, steps));
      if (measured || Math.abs(indexOf(value) - indexOf(near)) <= SLACK) return undefined;
      return { path: '', value, problem: `that variable moves in steps of ${step}. Use ${near}.` };
    },
    cells: () => [{ path: '', lower, upper, log }],
  };
}

export function choiceCodec({ values }: ChoiceVariable): Codec {
  const last = values.length - 1;
  return {
    size: 1,
    levels: values.length,
    kind: KIND.choice,
    range: () => (last === 0 ? [[], []] : [[-0.5], [last + 0.5]]),
    decode(point, from, x, to) {
      x[to] = last === 0 ? 0 : clamp(Math.round(point[from]), 0, last);
    },
    encode(x, from, point, to) {
      if (last > 0) point[to] = x[from];
    },
    nth: (index) => index,
    present: (x, at) => values[x[at]],
    read(value, x, at) {
      x[at] = value === undefined && last === 0 ? 0 : (values as readonly unknown[]).indexOf(value);
      if (x[at] >= 0) return undefined;
      const known = values.slice(0, 20).map((item) => show(item));
      const hint = typeof value === 'string' ? didYouMean(value, values.map(String)) : '';
      return { path: '', value, problem: `that variable is one of ${known.join(', ')}.${hint}` };
    },
    check: (x, at) =>
      x[at] in values ? undefined : { path: '', value: x[at], problem: 'there is no such choice.' },
    cells: () => [{ path: '', lower: 0, upper: last, choices: values }],
  };
}
