// The mutation strategies of differential evolution.
import type { Context, Handle } from '../core/context.js';
import { realOption } from '../core/options.js';
import { type Population, row } from './population.js';

type Terms = (x: Handle, best: Handle, other: () => Handle) => readonly Handle[];

/** Each gives [base, a, b] or [base, a, b, c, d], for base + F(a − b) + F(c − d). */
const TERMS = {
  'rand/1': (_x, _best, other) => [other(), other(), other()],
  'rand/2': (_x, _best, other) => [other(), other(), other(), other(), other()],
  'best/1': (_x, best, other) => [best, other(), other()],
  'best/2': (_x, best, other) => [best, other(), other(), other(), other()],
  'current-to-best/1': (x, best, other) => [x, best, x, other(), other()],
  'current-to-rand/1': (x, _best, other) => [x, other(), x, other(), other()],
} satisfies Record<string, Terms>;

export type Strategy = keyof typeof TERMS;
export const STRATEGIES = Object.keys(TERMS) as Strategy[];
/** A member and five others. */
export const FEWEST_MEMBERS = 6;

export const scaleOption = /* @__PURE__ */ realOption({
  about: 'Weight of a difference, F',
  min: 0,
  max: 2,
  default: 0.5,
});

/** Writes the clamped mutant for `member` to `out`. The others are distinct random members. */
export function makeMutant(
  out: Handle,
  { points, size }: Population,
  member: number,
  best: Handle,
  strategy: Strategy,
  scale: number,
  { kernels, box }: Context,
): void {
  const used = [member];
  const other = () => {
    let drawn = member;
    while (used.includes(drawn)) drawn = kernels.below(size);
    used.push(drawn);
    return row(points, drawn);
  };
  const terms: readonly Handle[] = TERMS[strategy](row(points, member), best, other);
  const base = terms[0];
  kernels.differential(
    out,
    base,
    terms[1],
    terms[2],
    terms[3] ?? base,
    terms[4] ?? base,
    scale,
    box.handle,
  );
}
