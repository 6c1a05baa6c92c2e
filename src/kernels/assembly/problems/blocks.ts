// A function that is a weighted sum over blocks of variables, as all of CEC'2010 and CEC'2013 are.
// The host writes one record for each block; see benchmarks/blocks.ts.
import { both, get, set } from '../lanes';
import {
  ackley,
  rastrigin,
  ripples,
  ripplesAgain,
  rosenbrock,
  schwefel,
  sphere,
  weightedSphere,
} from './bases';
import { gathered, oscillate, rotate, shifted, skew, stretch } from './transforms';

/** Byte offsets in a block's record. An address of zero leaves that step out. */
enum Field {
  Base = 0,
  Size = 4,
  Addresses = 8,
  Shift = 12,
  Matrix = 16,
  Oscillates = 20,
  Slopes = 24,
  Factors = 28,
  Weights = 32,
  /** The block's vector after its transforms, and its ripples' terms, as they last were. */
  Vector = 36,
  Terms = 40,
  /** How many of its variables have changed since then. */
  Changes = 44,
  Weight = 48,
  Value = 56,
  End = 64,
}

enum Base {
  Sphere = 0,
  Elliptic = 1,
  Rastrigin = 2,
  Ackley = 3,
  Schwefel = 4,
  Rosenbrock = 5,
}

/** @inline */
function field(block: usize, offset: Field): usize {
  return load<u32>(block + offset);
}

/** Past this many changed variables, in all or in one block, it is quicker to start afresh. */
const MOST_CHANGES: i32 = 256;
const MOST_PATCHES: u32 = 24;
/** A point is taken to be all new if this much of its start is. */
const OPENING: i32 = 12;
const CHANGED = memory.data(MOST_CHANGES * 4 + 8);

/** @inline */
function hasRipples(block: usize): bool {
  const base = i32(field(block, Field.Base));
  return base === Base.Rastrigin || base === Base.Ackley;
}

/** Brings `n` entries of the block's vector up to date, from position `first`. Gives their ripples. */
function transform(block: usize, first: i32, n: i32, x: usize, work: usize, workBytes: usize): f64 {
  const at = usize(first) << 3;
  const v = field(block, Field.Vector) + at;
  const addresses = field(block, Field.Addresses);
  const shift = field(block, Field.Shift) + at;
  const matrix = field(block, Field.Matrix);
  const y = matrix ? work : v;
  if (addresses) gathered(y, addresses + (at >> 1), shift, n);
  else shifted(y, x + at, shift, n);
  if (matrix) rotate(v, y, matrix, n);
  if (first + n === i32(field(block, Field.Size))) {
    v128.store(v + (usize(n) << 3), both(0));
    v128.store(v + (usize(n) << 3), both(0), 16);
  }
  if (field(block, Field.Oscillates)) oscillate(v, work, work + workBytes, n);
  if (field(block, Field.Slopes)) skew(v, work, field(block, Field.Slopes) + at, n);
  if (field(block, Field.Factors)) stretch(v, field(block, Field.Factors) + at, n);
  return hasRipples(block) ? ripples(v, field(block, Field.Terms) + at, n) : 0;
}

/** The base function of the block's vector. */
function measure(block: usize, rippled: f64, zeros: usize): f64 {
  const v = field(block, Field.Vector);
  const n = i32(field(block, Field.Size));
  switch (i32(field(block, Field.Base))) {
    case Base.Sphere:
      return sphere(v, n);
    case Base.Elliptic:
      return weightedSphere(v, field(block, Field.Weights), n);
    case Base.Rastrigin:
      return rastrigin(v, rippled, n);
    case Base.Ackley:
      return ackley(v, rippled, n);
    case Base.Schwefel:
      return schwefel(v, 0, zeros, n);
    default:
      return rosenbrock(v, n);
  }
}

function evaluateBlock(block: usize, x: usize, work: usize, workBytes: usize): f64 {
  const n = i32(field(block, Field.Size));
  const plain = !field(block, Field.Matrix) && !field(block, Field.Oscillates);
  if (plain && i32(field(block, Field.Base)) === Base.Schwefel) {
    return schwefel(x, field(block, Field.Addresses), field(block, Field.Shift), n);
  }
  return measure(block, transform(block, 0, n, x, work, workBytes), work + 2 * workBytes);
}

/** `work` holds three zeroed rows of `workBytes`, each with room for the largest block and a panel. */
export function evaluateBlocks(
  blocks: usize,
  count: i32,
  x: usize,
  work: usize,
  workBytes: usize,
): f64 {
  let sum: f64 = 0;
  for (let block = blocks; block < blocks + usize(count * Field.End); block += Field.End) {
    const value = evaluateBlock(block, x, work, workBytes);
    store<f64>(block + Field.Value, value);
    sum += load<f64>(block + Field.Weight) * value;
  }
  return sum;
}

/** Lists in CHANGED where two points differ in any bit. Gives how many, or −1 for a great many. */
function findChanges(x: usize, next: usize, size: i32): i32 {
  let found = 0;
  for (let i = 0; i < size; i += 8) {
    const a = x + (usize(i) << 3);
    const b = next + (usize(i) << 3);
    const low = v128.or(differences(a, b), differences(a + 16, b + 16));
    const high = v128.or(differences(a + 32, b + 32), differences(a + 48, b + 48));
    if (!v128.any_true(v128.or(low, high))) continue;
    if (found > MOST_CHANGES - 8 || (i === 16 && found > OPENING)) return -1;
    for (let j = i; j < i + 8; j++) {
      set<i32>(CHANGED, found, j);
      found += i32(get<u64>(x, j) !== get<u64>(next, j));
    }
  }
  return found;
}

/** @inline */
function differences(a: usize, b: usize): v128 {
  return v128.xor(v128.load(a), v128.load(b));
}

/** Whether the entries of the block's vector can be renewed one by one, and it pays to. @inline */
function isPatched(block: usize): bool {
  const costly = field(block, Field.Oscillates) !== 0 || hasRipples(block);
  return costly && !field(block, Field.Matrix) && field(block, Field.Changes) <= MOST_PATCHES;
}

/**
 * What `evaluateBlocks` would give at `next`, bit for bit, if it was last called at `x`. Only what
 * the changed variables reach is computed again, and `x` becomes `next`. For each variable, `places`
 * holds two pairs of a block's address (or zero) and the variable's position in it.
 */
export function evaluateChanges(
  blocks: usize,
  count: i32,
  x: usize,
  work: usize,
  workBytes: usize,
  next: usize,
  size: i32,
  places: usize,
): f64 {
  const changes = findChanges(x, next, size);
  if (changes < 0) {
    memory.copy(x, next, usize(size) << 3);
    return evaluateBlocks(blocks, count, x, work, workBytes);
  }
  for (let k = 0; k < 2 * changes; k++) {
    const i = get<i32>(CHANGED, k >> 1);
    set<u64>(x, i, get<u64>(next, i));
    const block = usize(get<u32>(places, 4 * i + 2 * (k & 1)));
    if (block) store<u32>(block + Field.Changes, u32(field(block, Field.Changes)) + 1);
  }
  for (let k = 0; k < 2 * changes; k++) {
    const place = 4 * get<i32>(CHANGED, k >> 1) + 2 * (k & 1);
    const block = usize(get<u32>(places, place));
    if (!block || !isPatched(block)) continue;
    const first = get<i32>(places, place + 1) & ~3;
    transform(block, first, min(4, i32(field(block, Field.Size)) - first), x, work, workBytes);
  }
  let sum: f64 = 0;
  for (let block = blocks; block < blocks + usize(count * Field.End); block += Field.End) {
    if (field(block, Field.Changes)) {
      store<f64>(block + Field.Value, renewed(block, x, work, workBytes));
      store<u32>(block + Field.Changes, 0);
    }
    sum += load<f64>(block + Field.Weight) * load<f64>(block + Field.Value);
  }
  return sum;
}

function renewed(block: usize, x: usize, work: usize, workBytes: usize): f64 {
  if (!isPatched(block)) return evaluateBlock(block, x, work, workBytes);
  const n = i32(field(block, Field.Size));
  const rippled = hasRipples(block) ? ripplesAgain(field(block, Field.Terms), n) : 0;
  return measure(block, rippled, work + 2 * workBytes);
}
