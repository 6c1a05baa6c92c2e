// Finds a point that is allowed and new, when a method keeps proposing ones that are not.
import { type Context, type Handle, KIND } from '../core/context.js';
import { createRows } from '../parts/population.js';
import { clamp } from '../space/codecs/codec.js';
import type { SearchSpace } from '../space/space.js';

/** A discrete space up to this size is listed in full before it is called used up. */
const LISTABLE = 2_000_000;
/** The search for a first allowed point draws about this many numbers before it gives up. */
const DRAWS = 4_000_000;

/** Plain data. */
export interface Scouting {
  readonly row: Handle;
  /** The latest allowed point. */
  latest: Float64Array | undefined;
  /** How far the listing of a discrete space has got. */
  listed: number;
}

export interface Rules {
  allows(x: Float64Array): boolean;
  isNew(x: Float64Array): boolean;
  /** A good point, if there is one. */
  best(): Float64Array | undefined;
}

export class Scout {
  state: Scouting;

  constructor(
    private readonly space: SearchSpace,
    private readonly context: Context,
    private readonly rules: Rules,
  ) {
    this.state = { row: createRows(1, context).start, latest: undefined, listed: 0 };
  }

  /** Undefined if there seems to be none. */
  find(): Float64Array | undefined {
    const { dimension, kernels } = this.context;
    const { levels } = this.space;
    const { latest } = this.state;
    const best = latest && kernels.uniform() < 0.75 ? this.rules.best() : undefined;
    const from = best ?? latest;
    if (dimension > 0 && from) {
      const reach = best ? kernels.exp(-7 * kernels.uniform()) : 1;
      const x = this.wander(from, reach, best ? 2 : Math.min(dimension, 32));
      if (x) return x;
    }
    if (levels <= LISTABLE) return this.draw(Math.min(levels - 1, 20)) ?? this.list();
    return this.draw(Math.ceil(DRAWS / Math.max(this.space.size, 16)));
  }

  /** Moves one coordinate at a time, shortening each step until it is allowed. */
  private wander(from: Float64Array, firstReach: number, moves: number): Float64Array | undefined {
    const { space, rules } = this;
    const { kernels, memory, box } = this.context;
    const { row } = this.state;
    space.encode(from, row);
    for (let move = 1, reach = firstReach; move < moves + 40; move++) {
      const j = kernels.below(box.dimension);
      const lower = box.lower[j];
      const upper = box.upper[j];
      const old = memory.f64[(row >>> 3) + j];
      const width = Math.max(reach * (upper - lower), box.kinds[j] === KIND.whole ? 1.5 : 0);
      const [low, high] =
        box.kinds[j] === KIND.choice
          ? [lower, upper]
          : [Math.max(lower, old - width), Math.min(upper, old + width)];
      let step = low + kernels.uniform() * (high - low) - old;
      for (let tries = 0; tries <= 12; tries++, step *= kernels.uniform()) {
        memory.f64[(row >>> 3) + j] = tries < 12 ? clamp(old + step, lower, upper) : old;
        const x = space.decode(row);
        if (!rules.allows(x)) continue;
        if (move >= moves && rules.isNew(x)) return x;
        break;
      }
      if (move >= moves) reach = Math.min(1.5 * reach, 1);
    }
    return undefined;
  }

  /** Every other draw is pulled towards a corner or the centre, where thin regions often lie. */
  private draw(tries: number): Float64Array | undefined {
    const { kernels, memory, box } = this.context;
    const { row } = this.state;
    for (let turn = 0; turn < tries; turn++) {
      kernels.sampleUniform(row, box.handle);
      if (turn % 2 === 1) {
        const towards = kernels.below(3) / 2;
        const share = kernels.exp(-kernels.uniform() * kernels.log(4 * box.dimension));
        const point = memory.numbers(row, box.dimension);
        for (let j = 0; j < point.length; j++) {
          const anchor = box.lower[j] + towards * (box.upper[j] - box.lower[j]);
          point[j] = clamp(anchor + share * (point[j] - anchor), box.lower[j], box.upper[j]);
        }
      }
      const x = this.space.decode(row);
      if (this.rules.allows(x) && this.rules.isNew(x)) return x;
    }
    return undefined;
  }

  private list(): Float64Array | undefined {
    const { state, space, rules } = this;
    // A prime above LISTABLE as the stride reaches every point, and spreads them.
    for (; state.listed < space.levels; state.listed++) {
      const x = space.nth((state.listed * 2_654_435_761) % space.levels);
      if (rules.allows(x) && rules.isNew(x)) return x;
    }
    return undefined;
  }
}
