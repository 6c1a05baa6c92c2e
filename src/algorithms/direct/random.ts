/** Uniform random search: the baseline that every other method should beat. */
import { defineAlgorithm, type Proposal } from '../../core/algorithm.js';
import { LIMITS } from '../../core/limits.js';
import { createSlots, freeSlot, takeSlot } from '../../parts/slots.js';

export const random = /* @__PURE__ */ defineAlgorithm({
  name: 'random',
  summary: 'Uniform random search',
  revision: 1,
  objectives: [1, LIMITS.objectives],
  options: {},

  start: createSlots,

  propose(slots, max, context) {
    const proposals: Proposal[] = [];
    while (proposals.length < max) {
      const id = takeSlot(slots, context);
      context.kernels.sampleUniform(slots.points[id], context.box.handle);
      proposals.push({ id, point: slots.points[id] });
    }
    return proposals;
  },

  observe: freeSlot,

  // It learns from nothing, its own points included.
  adopt() {},
});
