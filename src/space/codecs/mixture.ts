// Each part in turn takes a share of what is left, within what lets the rest meet their bounds.
// So every coordinate vector is a valid mixture, and each mixture has one.
import { KIND } from '../../core/context.js';
import { isRecord } from '../../core/errors.js';
import type { MixtureVariable } from '../variables.js';
import { type Codec, clamp, outside, readNumber } from './codec.js';

/** How far amounts as weighed may miss the total, as a share of it. */
const WEIGHING = 0.02;

export function mixtureCodec({ parts, total }: MixtureVariable): Codec {
  const names = Object.keys(parts);
  const ranges = Object.values(parts);
  const sum = (from: number, end: number) =>
    ranges.slice(from).reduce((all, range) => all + range[end], 0);
  const after = ranges.map((_, i) => [sum(i + 1, 0), sum(i + 1, 1)]);
  const forced = sum(0, 0) >= total || sum(0, 1) <= total;
  const free = forced ? [] : ranges.flatMap(([lower, upper], i) => (lower < upper ? [i] : []));
  /** For each part, how many free parts follow it; 0 if it has no coordinate. */
  const rivals = ranges.map((_, i) => (free.includes(i) ? free.length - 1 - free.indexOf(i) : 0));
  const dimension = Math.max(free.length - 1, 0);
  const room = (i: number, left: number) => [
    clamp(left - after[i][1], ...ranges[i]),
    clamp(left - after[i][0], ...ranges[i]),
  ];
  const totalOf = (x: Float64Array, at: number) => names.reduce((all, _, i) => all + x[at + i], 0);

  return {
    size: names.length,
    levels: dimension === 0 ? 1 : Number.POSITIVE_INFINITY,
    kind: KIND.real,
    range: () => [Array(dimension).fill(0), Array(dimension).fill(1)],
    decode(point, from, x, to, kernels) {
      for (let i = 0, left = total, j = from; i < names.length; i++) {
        const [least, most] = room(i, left);
        // The quantiles of Beta(1, rivals), so that uniform coordinates give uniform mixtures.
        const share = rivals[i] ? 1 - kernels.pow(1 - point[j++], 1 / rivals[i]) : 0;
        x[to + i] = clamp(least + share * (most - least), ...ranges[i]);
        left -= x[to + i];
      }
    },
    encode(x, from, point, to, kernels) {
      const scale = total / totalOf(x, from);
      for (let i = 0, left = total, j = to; i < names.length; i++) {
        const [least, most] = room(i, left);
        const amount = clamp(scale * x[from + i], least, most);
        const share = most > least ? (amount - least) / (most - least) : 0;
        if (rivals[i]) point[j++] = 1 - kernels.pow(1 - share, rivals[i]);
        left -= amount;
      }
    },
    present: (x, at) => Object.fromEntries(names.map((name, i) => [name, x[at + i]])),
    read(value, x, at) {
      if (!isRecord(value) || Object.keys(value).some((name) => !names.includes(name))) {
        return { path: '', value, problem: `it must be a record { ${names.join(', ')} }.` };
      }
      return names.map((name, i) => readNumber(`.${name}`, value[name], x, at + i)).find(Boolean);
    },
    check(x, at, measured) {
      const misfit = names.map((name, i) => outside(`.${name}`, x[at + i], ...ranges[i]));
      const found = totalOf(x, at);
      if (Math.abs(found - total) <= total * (measured ? WEIGHING : 1e-9)) {
        return misfit.find(Boolean);
      }
      const problem = `its parts must add up to ${total}, not ${Number(found.toPrecision(12))}.`;
      return { path: '', value: [...x.subarray(at, at + names.length)], problem };
    },
    cells: () =>
      names.map((name, i) => ({ path: `.${name}`, lower: ranges[i][0], upper: ranges[i][1] })),
  };
}
