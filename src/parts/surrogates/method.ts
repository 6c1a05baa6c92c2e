import type { Algorithm, Description, Proposal } from '../../core/algorithm.js';
import type { Context, Shape } from '../../core/context.js';
import { invalid } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { integerOption, type Option } from '../../core/options.js';
import type { Outcome } from '../../core/outcome.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../slots.js';
import {
  type Archive,
  createArchive,
  fromUnit,
  isNew,
  keepOnly,
  markTried,
  merits,
  nearest,
  newPointNear,
  record,
  snap,
  toUnit,
} from './archive.js';
import { append, createModel, enlarged, type Model } from './model.js';
import { rbfForm, solveRbf } from './rbf.js';

/** A point in the unit cube, with the method's own note of why it chose it. */
export interface Choice {
  readonly point: Float64Array;
  readonly note: number;
}

/** What a surrogate method works from. */
export interface Sampling<Settings> {
  readonly settings: Settings;
  readonly archive: Archive;
  /** Points of the design that are yet to be proposed, last first. */
  design: Float64Array[];
  /** How many points have been proposed, and how many of them await their results. */
  proposed: number;
  pending: number;
}

/** A method that evaluates a design, and then the points that its models choose. */
export interface Sampler<Settings, State> extends Description<Settings> {
  design(settings: Settings, context: Context): Float64Array[];
  start(settings: Settings, context: Context): State;
  /** The next point. Undefined means "wait", or that it has put a new design in `sampling`. */
  choose(state: State, sampling: Sampling<Settings>, context: Context): Choice | undefined;
  /** The chosen point is now the archive's last. `before` was the best outcome until then. */
  learn(
    state: State,
    result: { note: number; improved: boolean; before: Outcome },
    sampling: Sampling<Settings>,
    context: Context,
  ): void;
  details?(state: State): Record<string, unknown>;
}

interface SamplerState<Settings, State> extends Sampling<Settings> {
  readonly method: State;
  readonly slots: Slots;
  readonly choices: Choice[];
  designsPending: number;
}

const DESIGN = -1;

/** The option for a design's size, which is at most half the budget by default. */
export function designSizeOption(
  rule: string,
  usual: (dimension: number) => number,
): Option<number> {
  return integerOption({
    about: 'Points in the first design',
    min: 2,
    max: 5 * LIMITS.modelVariables,
    default: {
      rule: `${rule}, or half the budget if that is less`,
      of: ({ dimension, budget }: Shape) =>
        Math.max(Math.min(usual(dimension), Math.floor(budget / 2)), 2),
    },
  });
}

/** The most points that a model holds. */
export function modelLimit(dimension: number): number {
  return Math.max(LIMITS.modelPoints, 3 * dimension);
}

export function checkModelVariables(name: string, { dimension }: Shape): void {
  if (dimension <= LIMITS.modelVariables) return;
  const problem = `its models take at most ${LIMITS.modelVariables} variables, and this problem has ${dimension}. Use auto.`;
  throw invalid('algorithm', name, problem, 'limit');
}

/** A full archive keeps the three quarters of its points that are nearest to the best. */
function makeRoom(archive: Archive, dimension: number): void {
  const limit = modelLimit(dimension);
  if (archive.points.length < limit) return;
  const near = nearest(archive, archive.points[archive.best], Math.floor(0.75 * limit));
  keepOnly(archive, [...new Set([archive.best, ...near])]);
}

/** Adapts a sampler to the contract. After its design, it keeps `parallel` points in flight. */
export function defineSampler<Settings, State>(
  method: Sampler<Settings, State>,
): Algorithm<Settings, SamplerState<Settings, State>> {
  function next(state: SamplerState<Settings, State>, context: Context): Choice | undefined {
    const { archive, pending } = state;
    if (state.design.length === 0 && state.designsPending === 0 && pending < context.parallel) {
      const choice = method.choose(state.method, state, context);
      if (choice) return choice;
    }
    const point = state.design.pop();
    if (!point) return undefined;
    state.designsPending++;
    const fresh = isNew(archive, snap(point, context), 0, context);
    return { point: fresh ? point : newPointNear(archive, point, 0.1, context), note: DESIGN };
  }

  const { details } = method;
  return {
    ...method,
    expensive: true,

    start(settings, context) {
      checkModelVariables(method.name, context);
      return {
        settings,
        archive: createArchive(),
        design: method.design(settings, context),
        proposed: 0,
        pending: 0,
        designsPending: 0,
        method: method.start(settings, context),
        slots: createSlots(),
        choices: [],
      };
    },

    propose(state, max, context) {
      const proposals: Proposal[] = [];
      while (proposals.length < max) {
        const choice = next(state, context);
        if (!choice) break;
        const id = takeSlot(state.slots, context);
        state.choices[id] = choice;
        state.proposed++;
        state.pending++;
        markTried(state.archive, choice.point, context);
        fromUnit(state.slots.points[id], choice.point, context);
        proposals.push({ id, point: state.slots.points[id] });
      }
      return proposals;
    },

    observe(state, id, outcome, context) {
      const { archive } = state;
      const { point, note } = state.choices[id];
      freeSlot(state.slots, id);
      state.pending--;
      makeRoom(archive, context.dimension);
      const before = archive.outcomes[archive.best];
      const improved = record(archive, point, outcome);
      if (note === DESIGN) state.designsPending--;
      else method.learn(state.method, { note, improved, before }, state, context);
    },

    adopt(state, x, outcome, context) {
      const point = toUnit(x, context);
      // It takes the place of a point of the design.
      state.design.pop();
      markTried(state.archive, point, context);
      makeRoom(state.archive, context.dimension);
      record(state.archive, point, outcome);
    },

    details: details && ((state) => details(state.method)),
  };
}

/** A cubic RBF that follows an archive as it grows. */
export interface Follower {
  model: Model;
  edition: number;
  /** How many of the archive's points it has looked at, and which of them it holds. */
  seen: number;
  members: number[];
}

export function createFollower(nugget: number, context: Context): Follower {
  const model = createModel(rbfForm(context.dimension), 32, nugget, context);
  return { model, edition: 0, seen: 0, members: [] };
}

/** The RBF of the whole archive, at O(n²) for each point that is new to it. */
export function follow(follower: Follower, archive: Archive, context: Context): Model {
  const { points, edition } = archive;
  if (follower.edition !== edition) {
    Object.assign(follower, { edition, seen: 0, members: [] });
    follower.model.size = 0;
  }
  const { capacity } = follower.model;
  if (points.length > capacity) {
    const wanted = Math.min(Math.max(2 * capacity, points.length), modelLimit(context.dimension));
    follower.model = enlarged(follower.model, wanted, context);
  }
  const { model, members } = follower;
  for (; follower.seen < points.length; follower.seen++) {
    if (append(model, points[follower.seen], context)) members.push(follower.seen);
  }
  solveRbf(model, merits(members.map((i) => archive.outcomes[i])), context);
  return model;
}
