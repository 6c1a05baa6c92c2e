// The ways in which a herd makes a child, chosen by how often each has lately paid.
import { type Context, type Handle, KIND } from '../../../core/context.js';
import { changeSome, variable } from '../../../parts/sparse.js';
import { isReal, moveVariable, put, widthOf } from '../../../parts/tasks/frame.js';
import { type Herd, type Member, pointOf, separation } from './herd.js';
import { type Records, shareOf } from './records.js';

/** A parent and three others, with one to spare. */
export const FEWEST_MEMBERS = 5;
/** A neighbour is the nearest of this many random members. */
const LOOKS = 5;
/** This share of the children is divided evenly among the moves. */
const EVEN_SHARE = 0.4;
/** At first this share are jumps besides, which seldom win but alone leave a local front. */
const EARLY_JUMPS = 0.15;

/** Changes `child`, a copy of the parent `a`. */
type Move = (child: Handle, a: Member, herd: Herd, context: Context) => void;

function another({ members }: Herd, { kernels }: Context, a: Member, b = a, c = a): Member {
  for (;;) {
    const drawn = members[kernels.below(members.length)];
    if (drawn !== a && drawn !== b && drawn !== c) return drawn;
  }
}

function neighbour(herd: Herd, context: Context, a: Member, not = a): Member {
  let nearest = a;
  let least = 0;
  for (let look = 0; look < LOOKS; look++) {
    const drawn = another(herd, context, a, not);
    const distance = separation(a.score, drawn.score, herd);
    if (look > 0 && distance >= least) continue;
    nearest = drawn;
    least = distance;
  }
  return nearest;
}

const mate = (herd: Herd, context: Context, a: Member) =>
  (context.kernels.below(2) ? neighbour : another)(herd, context, a);

/** One variable moves by anything from a hundredth of its range to all of it. */
const jump: Move = (child, _a, _herd, context) => {
  const { kernels, box, dimension } = context;
  const j = kernels.below(dimension);
  if (box.kinds[j] === KIND.choice || kernels.below(5) === 0) {
    // A real variable often belongs on a bound, so this range reaches past both.
    const beyond = isReal(j, context) ? 0.2 : 0;
    const share = (1 + 2 * beyond) * kernels.uniform() - beyond;
    put(child, j, box.lower[j] + share * widthOf(j, context), context);
    return;
  }
  const step = 0.3 * kernels.normal() * kernels.exp(-3 * kernels.uniform());
  const least = isReal(j, context) ? 0 : Math.sign(step) / widthOf(j, context);
  moveVariable(child, j, Math.abs(step) > Math.abs(least) ? step : least, context);
};

const simulatedBinary: Move = (child, a, herd, context) => {
  const { kernels, memory, box } = context;
  const b = mate(herd, context, a);
  const marked = kernels.mark();
  const parents = memory.allocate(8);
  memory.i32[parents >>> 2] = a.place;
  memory.i32[(parents >>> 2) + 1] = b.place;
  kernels.breed(child, 1, herd.points.start, parents, 1, 15, 20, box.handle);
  kernels.release(marked);
};

/** Takes values exactly, which keeps those that sit in narrow dips. */
const exchange: Move = (child, a, herd, context) => {
  const { kernels, box } = context;
  kernels.copy(child, pointOf(herd, mate(herd, context, a)), box.rowBytes);
  kernels.crossover(child, pointOf(herd, a), kernels.uniform(), box.handle);
};

const sparseDifference: Move = (child, a, herd, context) => {
  const b = another(herd, context, a);
  const c = another(herd, context, a, b);
  const [base, from, to] = [b, c, another(herd, context, a, b, c)].map((m) => pointOf(herd, m));
  const scale = context.kernels.below(2) ? 0.5 : 1;
  const rule = (j: number) =>
    variable(base, j, context) + scale * (variable(to, j, context) - variable(from, j, context));
  changeSome(child, 0.2, rule, context);
};

/** Along the line through two neighbours, which follows the front however the variables are linked. */
const localDifference: Move = (child, a, herd, context) => {
  const { kernels, box } = context;
  const b = neighbour(herd, context, a);
  const [from, to] = [pointOf(herd, b), pointOf(herd, neighbour(herd, context, a, b))];
  kernels.differential(child, child, to, from, to, to, 0.2 + 0.6 * kernels.uniform(), box.handle);
};

/** Towards the middle of two neighbours, or away from it. */
const blend: Move = (child, a, herd, context) => {
  const { kernels, box } = context;
  const b = neighbour(herd, context, a);
  const [first, second] = [pointOf(herd, b), pointOf(herd, neighbour(herd, context, a, b))];
  const scale = 0.75 * kernels.uniform() - 0.25;
  kernels.differential(child, child, first, child, second, child, scale, box.handle);
};

const MOVES = [jump, simulatedBinary, exchange, sparseDifference, localDifference, blend];

export const MOVE_COUNT = MOVES.length;

function chooseMove(records: Records, progress: number, { kernels }: Context): number {
  if (kernels.uniform() < EARLY_JUMPS * (1 - progress)) return 0;
  let ball = kernels.uniform();
  for (let move = 1; move < MOVES.length; move++) {
    ball -= EVEN_SHARE / MOVES.length + (1 - EVEN_SHARE) * shareOf(records, move);
    if (ball < 0) return move;
  }
  return 0;
}

function isCopy(child: Handle, parent: Handle, context: Context): boolean {
  let j = 0;
  while (j < context.dimension && variable(child, j, context) === variable(parent, j, context)) j++;
  return j === context.dimension;
}

/** Writes a child, and gives the number of the move that made it. */
export function makeChild(
  child: Handle,
  herd: Herd,
  records: Records,
  progress: number,
  context: Context,
): number {
  const { kernels, box } = context;
  const first = herd.members[kernels.below(herd.members.length)];
  const second = herd.members[kernels.below(herd.members.length)];
  const parent = second.dominators < first.dominators ? second : first;
  const move = chooseMove(records, progress, context);
  kernels.copy(child, pointOf(herd, parent), box.rowBytes);
  MOVES[move](child, parent, herd, context);
  while (isCopy(child, pointOf(herd, parent), context)) jump(child, parent, herd, context);
  return move;
}
