import { type Algorithm, takesOver } from '../../core/algorithm.js';
import type { Context } from '../../core/context.js';
import { createRows } from '../../parts/population.js';
import { fromUnit } from '../../parts/surrogates/archive.js';
import { worked } from './history.js';
import { ranking, type TrustState, trustKriging } from './trust-kriging.js';

/** The most points that the follower is shown at the hand-over. */
const HEIRLOOMS = 200;

export interface Relay {
  /** Evaluations for `trust-kriging`. */
  readonly lead: number;
  readonly width: number;
  /** Whether the budget that the study began with reaches the follower. */
  readonly reached: boolean;
}

interface State {
  readonly settings: unknown;
  /** Of the lead. Imported results take none of it. */
  spent: number;
  /** Until it has handed over and its last point is in. */
  leader: TrustState | undefined;
  follower: { readonly state: unknown } | undefined;
}

/**
 * `trust-kriging` first, and then `method`, which starts from its best points. So a larger budget
 * only adds to the same run. The leader's proposals get even ids, and the follower's odd ones.
 */
export function afterTrustKriging(
  method: Algorithm,
  { lead, width, reached }: Relay,
): Algorithm<unknown, State> {
  function handOver(leader: TrustState, settings: unknown, context: Context): State['follower'] {
    const state = method.start(settings, context);
    const { points, outcomes } = leader.history;
    const doorway = createRows(1, context).start;
    for (const a of ranking(leader, context).slice(0, HEIRLOOMS)) {
      fromUnit(doorway, points[a], context);
      method.adopt(state, doorway, outcomes[a], context);
    }
    return { state };
  }

  return {
    ...method,
    name: reached ? `${trustKriging.name}+${method.name}` : trustKriging.name,
    revision: 100 * (trustKriging.revision - 1) + method.revision,

    start: (settings, context) => ({
      settings,
      leader: trustKriging.start({ width }, context),
      follower: undefined,
      spent: 0,
    }),

    propose(state, max, context) {
      const { leader } = state;
      if (leader && !state.follower && state.spent >= lead && context.budget > lead)
        state.follower = handOver(leader, state.settings, context);
      const { follower } = state;
      if (follower && leader?.history.pending.every((point) => !point)) state.leader = undefined;
      if (follower)
        return method
          .propose(follower.state, max, context)
          .map(({ id, point }) => ({ id: 2 * id + 1, point }));
      return trustKriging
        .propose(leader as TrustState, max, context)
        .map(({ id, point }) => ({ id: 2 * id, point }));
    },

    observe(state, id, outcome, context) {
      const { leader, follower } = state;
      const own = Math.floor(id / 2);
      if (id % 2 === 1) method.observe(follower?.state, own, outcome, context);
      if (id % 2 === 1 || !leader) return;
      // One that did not work may have broken `where`, which costs no budget.
      state.spent += worked(outcome) ? 1 : 0.1;
      if (follower) method.adopt(follower.state, leader.slots.points[own], outcome, context);
      trustKriging.observe(leader, own, outcome, context);
    },

    adopt({ leader, follower }, point, outcome, context) {
      if (follower) method.adopt(follower.state, point, outcome, context);
      else if (leader) trustKriging.adopt(leader, point, outcome, context);
    },

    upgrade: ({ leader, follower }, revision) =>
      (!leader || takesOver(trustKriging, leader, 1 + Math.floor(revision / 100))) &&
      (!follower || takesOver(method, follower.state, revision % 100)),

    details({ leader, follower }, context) {
      if (follower) return method.details?.(follower.state, context);
      return leader && trustKriging.details?.(leader, context);
    },
  };
}
