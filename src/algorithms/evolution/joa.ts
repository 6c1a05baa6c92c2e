/**
 * A STAND-IN for the joint operations algorithm of Sun, Zhao and Lan, Applied Soft Computing 38,
 * 2016. We found neither its formulas nor a faithful program.
 *
 * The paper's, as recalled: a population split into units, with offensive, defensive and
 * regrouping operations. Every formula and value is ours, so results say nothing of the real JOA.
 */
import { integerOption } from '../../core/options.js';
import { defineGenerational } from '../../parts/generations.js';
import { entries, shuffled } from '../../parts/order.js';
import { bestMember, compareMembers, row } from '../../parts/population.js';
import { variable } from '../../parts/sparse.js';
import {
  acceptTrials,
  changeChanceOption,
  createSparseSearch,
  differenceRule,
  makeTrial,
} from '../../parts/sparse-trials.js';

export const joa = /* @__PURE__ */ defineGenerational({
  name: 'joa',
  summary: 'Stand-in for the joint operations algorithm (our formulas)',
  revision: 1,
  options: {
    units: integerOption({ about: 'Units in the population', min: 1, max: 1000, default: 10 }),
    unitSize: integerOption({ about: 'Members of a unit', min: 2, max: 1000, default: 10 }),
    regroupEvery: integerOption({ about: 'Generations between regroupings', min: 1, default: 10 }),
    changeChance: changeChanceOption,
  },

  start: ({ units, unitSize }, context) => createSparseSearch(units * unitSize, context),

  step(search, { unitSize, regroupEvery, changeChance }, context, steps) {
    const { members, trials } = search;
    const { uniform, normal } = context.kernels;
    const order = (steps % regroupEvery === 0 ? shuffled : entries)(search.order, context);
    const commander = row(members.points, bestMember(members, context));

    for (let first = 0; first < members.size; first += unitSize) {
      const unit = order.subarray(first, first + unitSize);
      const leader = unit.reduce((a, b) =>
        compareMembers(members, b, members, a, context) < 0 ? b : a,
      );
      const officer = row(members.points, leader);
      const offence = (j: number, x: number) => {
        const o = variable(officer, j, context);
        const g = variable(commander, j, context);
        return (o + g) / 2 + ((2 * uniform() - 1) * (Math.abs(o - x) + Math.abs(g - x))) / 2;
      };
      const defence = differenceRule(members, officer, normal, context);
      for (const member of unit) {
        makeTrial(search, member, changeChance, member === leader ? defence : offence, context);
      }
    }
    return { population: trials };
  },

  select: acceptTrials,
});
