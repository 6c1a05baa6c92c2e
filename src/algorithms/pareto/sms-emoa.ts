/**
 * SMS-EMOA. Beume, Naujoks and Emmerich, European Journal of Operational Research 181(3), 2007.
 *
 * Departures, which follow pymoo: parents win a tournament on rank; and the reference point lies
 * ten ranges beyond the worst front, not 1 beyond it, so that the objectives' units do not matter.
 */
import type { Context } from '../../core/context.js';
import { defineGenerational } from '../../parts/generations.js';
import {
  type GeneticSettings,
  geneticOptions,
  geneticSteps,
  tournament,
} from '../../parts/genetic.js';
import { createPool, type Pool, type Thinning } from '../../parts/pool.js';
import { objectiveOf, populationSizeOption } from '../../parts/population.js';

const REFERENCE = 11;

/** Drops, one at a time, the row whose loss costs the least hypervolume. */
function byContribution({ all }: Pool, context: Context): Thinning {
  const { kernels, memory, objectives } = context;
  return ({ rows, size }, keep) => {
    if (keep === size) return;
    memory.briefly(() => {
      const scaled = memory.allocate(all.size * objectives * 8);
      const shares = memory.allocate(all.size * 8);
      const reference = memory.store(new Array(objectives).fill(REFERENCE));
      const front = rows >>> 2;
      for (let m = 0; m < objectives; m++) {
        const { i32, f64 } = memory;
        let lowest = Number.POSITIVE_INFINITY;
        let highest = Number.NEGATIVE_INFINITY;
        for (let i = 0; i < size; i++) {
          const value = objectiveOf(all, i32[front + i], m, context);
          if (value < lowest) lowest = value;
          if (value > highest) highest = value;
        }
        const range = highest - lowest;
        for (let i = 0; i < size && range > 0 && range < Number.POSITIVE_INFINITY; i++) {
          const row = i32[front + i];
          f64[(scaled >>> 3) + row * objectives + m] =
            (objectiveOf(all, row, m, context) - lowest) / range;
        }
      }

      for (let left = size; left > keep; left--) {
        kernels.contributions(shares, rows, left, scaled, objectives * 8, reference, objectives);
        const { i32, f64 } = memory;
        let least = front;
        for (let at = front + 1; at < front + left; at++) {
          if (f64[(shares >>> 3) + i32[at]] < f64[(shares >>> 3) + i32[least]]) least = at;
        }
        const dropped = i32[least];
        i32[least] = i32[front + left - 1];
        i32[front + left - 1] = dropped;
      }
    });
  };
}

export const smsEmoa = /* @__PURE__ */ defineGenerational<
  GeneticSettings & { populationSize: number; children: number },
  Pool
>({
  name: 'sms-emoa',
  summary: 'Genetic algorithm that drops the point of least hypervolume',
  revision: 1,
  // Exact contributions take milliseconds for each evaluation at five, and far more beyond.
  objectives: [2, 5],
  options: {
    populationSize: populationSizeOption({ about: 'Members, N', min: 2, default: 100 }),
    children: populationSizeOption({ about: 'Children made at a time', min: 1, default: 1 }),
    ...geneticOptions(0.9, 15),
  },
  start: ({ populationSize, children }, context) => createPool(populationSize, children, context),
  ...geneticSteps(tournament, byContribution),
});
