import type { Algorithm, Proposal } from '../core/algorithm.js';
import type { Context, Handle } from '../core/context.js';
import {
  FAILED,
  failedOutcome,
  flattenOutcome,
  type Outcome,
  RULED_OUT,
  unflattenOutcome,
} from '../core/outcome.js';
import { createRows } from '../parts/population.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../parts/slots.js';
import type { SearchSpace } from '../space/space.js';
import type { Hooks } from './definition.js';
import { findings } from './kept.js';
import { hashOf, type Ledger } from './ledger.js';
import { markFailed } from './reading.js';
import { Scout, type Scouting } from './scout.js';

/** After this many free answers in a row, the next point is scouted instead. */
const FREE_IN_A_ROW = 20;
/** The most points that are remembered as tried. */
const MOST_SEEN = 2_000_000;

/** A point to evaluate. It has its `x` if that was screened, or is not the method's own. */
export interface Pick extends Proposal {
  readonly x?: Float64Array;
  /** That of `x`, where it has been worked out. */
  readonly hash?: number;
}

/** It means something only to the same method. */
export interface SearchState {
  readonly state: unknown;
  /** Rows for pending points that the method did not propose. Their ids are the slots, inverted. */
  readonly outside: Slots;
  /** Proposals that repeat a pending point, by its hash. They get its outcome. */
  readonly echoes: Map<number, number[]>;
  readonly scouting: Scouting;
}

/** A method, behind the rule that it is asked again for a point that is not allowed or not new. */
export class Search {
  /** Set once no allowed point seems to be left. */
  usedUp = false;
  private own: Omit<SearchState, 'scouting'>;
  private readonly scout: Scout;
  /** A row through which a point from elsewhere reaches the method. */
  private readonly doorway: Handle;
  private readonly free: Outcome;
  private readonly allows: (x: Float64Array) => boolean;
  private readonly screened: boolean;

  constructor(
    readonly algorithm: Algorithm,
    settings: unknown,
    private readonly context: Context,
    private readonly space: SearchSpace,
    private readonly ledger: Ledger,
    where: Hooks['where'],
  ) {
    this.allows = where ? (x) => Boolean(where(space.present(x))) : () => true;
    this.screened = Boolean(where ?? ledger.seen) || context.dimension === 0;
    this.doorway = createRows(1, context).start;
    this.free = failedOutcome(context.objectives, context.constraints);
    this.scout = new Scout(space, context, {
      allows: this.allows,
      isNew: (x) => !ledger.seen?.has(hashOf(x)),
      best() {
        const found = findings(ledger.kept, context);
        return found[context.kernels.below(Math.max(found.length, 1))]?.x;
      },
    });
    const state = algorithm.start(settings, context);
    this.own = { state, outside: createSlots(), echoes: new Map() };
  }

  get state(): unknown {
    return this.own.state;
  }

  propose(max: number): Pick[] {
    const { algorithm, context, space } = this;
    if (!this.screened) return algorithm.propose(this.own.state, max, context);
    for (let free = 0; free < FREE_IN_A_ROW && context.dimension > 0 && !this.usedUp; ) {
      const proposals = algorithm.propose(this.own.state, max, context);
      const decoded = proposals.map(({ id, point }) => this.pickOf(id, point, space.decode(point)));
      const picks = decoded.filter((pick) => this.passes(pick));
      if (picks.length > 0 || proposals.length === 0) return picks;
      free += proposals.length;
    }
    const x = this.usedUp ? undefined : this.scout.find();
    this.usedUp = !x;
    return x ? [this.hold(x)] : [];
  }

  /** Keeps a point that the method did not propose until its result comes. */
  hold(x: Float64Array): Pick {
    const { outside } = this.own;
    const slot = takeSlot(outside, this.context);
    this.space.encode(x, outside.points[slot]);
    const pick = this.pickOf(~slot, outside.points[slot], x);
    this.claim(pick);
    return pick;
  }

  observe({ id, point, x, hash }: Pick, outcome: Outcome): void {
    const { algorithm, context, own } = this;
    if (id >= 0) {
      algorithm.observe(own.state, id, outcome, context);
    } else {
      if (context.dimension > 0) algorithm.adopt(own.state, point, outcome, context);
      freeSlot(own.outside, ~id);
    }
    const key = x && remember(this.ledger, x, outcome, hash);
    if (key === undefined || own.echoes.size === 0) return;
    for (const echo of own.echoes.get(key) ?? []) {
      algorithm.observe(own.state, echo, outcome, context);
    }
    own.echoes.delete(key);
  }

  /** Shows the method an evaluation that it had no part in. */
  adopt(x: Float64Array, outcome: Outcome): void {
    if (this.context.dimension === 0) return;
    if (this.screened && this.allows(x)) this.scout.state.latest = x;
    this.space.encode(x, this.doorway);
    this.algorithm.adopt(this.own.state, this.doorway, outcome, this.context);
  }

  save(): SearchState {
    return { ...this.own, scouting: this.scout.state };
  }

  load({ scouting, ...own }: SearchState): void {
    this.own = own;
    this.scout.state = scouting;
  }

  private pickOf(id: number, point: Handle, x: Float64Array): Required<Pick> {
    return { id, point, x, hash: this.ledger.seen ? hashOf(x) : 0 };
  }

  private claim({ x, hash }: Required<Pick>): void {
    const { seen } = this.ledger;
    if (seen && seen.size < MOST_SEEN && !seen.has(hash)) seen.set(hash, []);
    this.scout.state.latest = x;
  }

  /** Whether a proposal needs evaluating. If not, it is answered. */
  private passes(pick: Required<Pick>): boolean {
    const { free, own, context } = this;
    const known = this.ledger.seen?.get(pick.hash);
    if (known?.length === 0) {
      const echoes = own.echoes.get(pick.hash) ?? [];
      echoes.push(pick.id);
      own.echoes.set(pick.hash, echoes);
      return false;
    }
    if (!known && this.allows(pick.x)) {
      this.claim(pick);
      return true;
    }
    if (known) unflattenOutcome(free, known);
    else markFailed(free, context.objectives > 1 || context.constraints > 0 ? RULED_OUT : FAILED);
    this.algorithm.observe(own.state, pick.id, free, context);
    return false;
  }
}

/** Where repeats are looked for, notes a point's outcome and gives its hash. */
export function remember(
  { seen }: Ledger,
  x: Float64Array,
  outcome: Outcome,
  hash?: number,
): number | undefined {
  if (!seen) return undefined;
  const key = hash ?? hashOf(x);
  if (seen.size < MOST_SEEN || seen.has(key)) seen.set(key, flattenOutcome(outcome));
  return key;
}
