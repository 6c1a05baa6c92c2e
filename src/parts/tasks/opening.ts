// The first points: near the middle of the box, and anywhere in it if those have no value.
import type { Context } from '../../core/context.js';
import type { Task } from './desk.js';
import { allVariables, drawCentral, scatter } from './frame.js';

export interface Opening {
  readonly kind: 'opening';
  /** The share of each range that the points come from. */
  share: number;
  drawn: boolean;
}

export function createOpening(share: number): Opening {
  return { kind: 'opening', share, drawn: false };
}

export const opening: Task<Opening> = {
  next(state, desk) {
    if (state.drawn && desk.bestValue < Number.POSITIVE_INFINITY) return 0;
    if (state.drawn) state.share = 1;
    state.drawn = true;
    return Math.max(desk.lagrangian ? 8 : 2, desk.width);
  },

  write({ share }, _k, point, context: Context) {
    const variables = allVariables(context);
    scatter(point, variables, drawCentral(variables, share, context), context);
  },
};
