// Populations in which each member makes one trial that differs from it in a few variables.
import type { Context, Handle } from '../core/context.js';
import { realOption } from '../core/options.js';
import { createOrder, type Order } from './order.js';
import { createPopulation, keepBetter, type Population, row } from './population.js';
import { changeSome, distinctPair, type Rule, variable } from './sparse.js';

export interface SparseSearch {
  readonly members: Population;
  readonly trials: Population;
  readonly order: Order;
}

export const changeChanceOption = /* @__PURE__ */ realOption({
  about: 'Chance that a trial changes a variable',
  min: 0,
  max: 1,
  default: { rule: '10 / variables', of: ({ dimension }) => Math.min(1, 10 / dimension) },
});

export function createSparseSearch(size: number, context: Context): SparseSearch {
  return {
    members: createPopulation(size, context),
    trials: createPopulation(size, context),
    order: createOrder(size, context),
  };
}

/** Makes `member`'s trial: a copy, with `rule` applied as `changeSome` does. */
export function makeTrial(
  { members, trials }: SparseSearch,
  member: number,
  chance: number,
  rule: Rule,
  context: Context,
): void {
  const trial = row(trials.points, member);
  context.kernels.copy(trial, row(members.points, member), context.box.rowBytes);
  changeSome(trial, chance, rule, context);
}

/** The rule base + factor · (p − q), for two distinct random members p and q. */
export function differenceRule(
  { points, size }: Population,
  base: Handle,
  factor: () => number,
  context: Context,
): Rule {
  const [p, q] = distinctPair(size, context);
  return (j) => {
    const difference = variable(row(points, p), j, context) - variable(row(points, q), j, context);
    return variable(base, j, context) + factor() * difference;
  };
}

/** A trial replaces its parent unless it is worse. */
export function acceptTrials(
  { members, trials }: SparseSearch,
  _settings: unknown,
  context: Context,
): void {
  keepBetter(members, trials, { onTies: true }, context);
}
