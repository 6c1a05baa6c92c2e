// Simulated binary crossover and polynomial mutation, in their bounded forms (Deb and Agrawal).
import { mark, release, scratch } from './arena';
import { dimensionOf, lowerOf, rowBytesOf, upperOf } from './box';
import { exp, ln } from './elementary';
import { add, both, clamp, get, mul, set, sub } from './lanes';
import { below, uniform, word } from './random';
import { copy } from './rows';
import { exp2Single, four, log2Single } from './single';

/** More variables than this mutate at once less often than a uniform number can tell. */
const MOST_MUTATED = 20;
const MUTATED = memory.data(4 * MOST_MUTATED);

/** @inline */
function wholePower(base: v128, exponent: i32): v128 {
  let power = both(1);
  for (; exponent > 1; exponent >>= 1) {
    if (exponent & 1) power = mul(power, base);
    base = mul(base, base);
  }
  return mul(power, base);
}

/**
 * Turns each variable's two ratios, gap/(gap + 2·room) for the room below and above, into the
 * children's spread factors β. Two variables fill a vector.
 */
function drawSpreads(spreads: usize, count: i32, index: i32): void {
  const end = spreads + (usize(count) << 3);
  const root = four(1 / f32(index + 1));
  do {
    let base = v128.load(spreads);
    let power = four(1);
    for (let exponent = index + 1; exponent > 0; exponent >>= 1) {
      // Smaller powers change nothing, and as subnormal numbers they would be slow.
      base = f32x4.pmax(base, four(1e-9));
      if (exponent & 1) power = f32x4.pmax(f32x4.mul(power, base), four(1e-9));
      base = f32x4.mul(base, base);
    }
    const words = i32x4.replace_lane(i32x4.splat(word() >> 8), 2, word() >> 8);
    const u = f32x4.convert_i32x4_s(v128.shuffle<i32>(words, words, 0, 0, 2, 2));
    const t = f32x4.mul(f32x4.mul(u, four(1.0 / 16777216.0)), f32x4.sub(four(2), power));
    const signedRoot = v128.bitselect(root, f32x4.neg(root), f32x4.le(t, four(1)));
    const folded = f32x4.pmin(t, f32x4.sub(four(2), t));
    v128.store(spreads, exp2Single(f32x4.mul(signedRoot, log2Single(folded))));
    spreads += 16;
  } while (spreads < end);
}

/** Crosses two rows in place; false if no variable took part. The lanes are the two children. */
function cross(
  first: usize,
  second: usize,
  index: i32,
  box: usize,
  variables: usize,
  spreads: usize,
): bool {
  const dimension = dimensionOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  let count = 0;
  for (let start = 0; start < dimension; start += 32) {
    const present = dimension - start < 32 ? (u32(1) << u32(dimension - start)) - 1 : u32.MAX_VALUE;
    const swaps = word();
    for (let coins = word() & present; coins !== 0; coins &= coins - 1) {
      const j = start + i32(ctz(coins));
      const a = both(get<f64>(first, j));
      const b = both(get<f64>(second, j));
      const apart = f64x2.abs(sub(a, b));
      const ends = v128.shuffle<f64>(f64x2.pmin(a, b), f64x2.pmax(a, b), 0, 2);
      const room = f64x2.abs(sub(ends, f64x2(get<f64>(lower, j), get<f64>(upper, j))));
      const ratios = f32x4.demote_f64x2_zero(f64x2.div(apart, add(apart, add(room, room))));
      v128.store(spreads + (usize(count) << 3), ratios);
      set<i32>(variables, count, (j << 1) | i32((swaps >> u32(j)) & 1));
      // The usual threshold of 1e-14, taken as a share of the range.
      count += i32(
        f64x2.extract_lane(apart, 0) > 1e-14 * (get<f64>(upper, j) - get<f64>(lower, j)),
      );
    }
  }
  if (count === 0) return false;
  drawSpreads(spreads, count, index);
  let k = 0;
  do {
    const j = get<i32>(variables, k) >> 1;
    const swapped = usize(-(get<i32>(variables, k) & 1)) & (second - first);
    const a = both(get<f64>(first, j));
    const b = both(get<f64>(second, j));
    const spread = f64x2.promote_low_f32x4(v128.load64_zero(spreads + (usize(k) << 3)));
    const reach = mul(mul(spread, f64x2.abs(sub(a, b))), f64x2(-1, 1));
    const children = clamp(
      mul(both(0.5), add(add(a, b), reach)),
      both(get<f64>(lower, j)),
      both(get<f64>(upper, j)),
    );
    set<f64>(first + swapped, j, f64x2.extract_lane(children, 0));
    set<f64>(second - swapped, j, f64x2.extract_lane(children, 1));
  } while (++k < count);
  return true;
}

function mutateVariable(x: usize, j: i32, index: i32, box: usize): void {
  const low = get<f64>(lowerOf(box), j);
  const high = get<f64>(upperOf(box), j);
  const value = get<f64>(x, j);
  const drawn = word();
  const down = (drawn & 1) === 1;
  // Both halves of the usual formula, with 2u or 2(1 − u) as one uniform number.
  const u = f64(i32(drawn >> 1)) / 2147483648.0;
  const farSide = select<f64>(high - value, value - low, down) / (high - low);
  const base = u + (1 - u) * f64x2.extract_lane(wholePower(both(farSide), index + 1), 0);
  const root = exp(mul(ln(both(base)), both(1.0 / (index + 1))));
  const step = (1 - f64x2.extract_lane(root, 0)) * (high - low);
  set<f64>(x, j, min(max(value + select<f64>(-step, step, down), low), high));
}

/** Mutates each variable with probability 1/D: first how many, and then which. False for none. */
export function mutate(x: usize, index: i32, box: usize): bool {
  const dimension = dimensionOf(box);
  const odds = 1 / f64(dimension - 1);
  let chance = f64x2.extract_lane(wholePower(both(1 - 1 / f64(dimension)), dimension), 0);
  let count = 0;
  for (
    let ball = uniform() - chance;
    ball >= 0 && count < min(dimension, MOST_MUTATED);
    ball -= chance
  ) {
    chance *= (odds * (dimension - count)) / (count + 1);
    let j: i32;
    let earlier: i32;
    do {
      j = below(dimension);
      set<i32>(MUTATED, count, j);
      for (earlier = 0; get<i32>(MUTATED, earlier) !== j; ) earlier++;
    } while (earlier < count);
    mutateVariable(x, j, index, box);
    count++;
  }
  return count > 0;
}

/**
 * Makes `count` children, two from each pair of the rows that `parents` lists, by crossover with
 * probability `chance` and then mutation. A child that would copy its parent has a variable mutated.
 */
export function breed(
  children: usize,
  count: i32,
  points: usize,
  parents: usize,
  chance: f64,
  crossIndex: i32,
  mutationIndex: i32,
  box: usize,
): void {
  const marked = mark();
  const dimension = dimensionOf(box);
  const bytes = rowBytesOf(box);
  const variables = scratch<i32>(dimension + 1);
  const spreads = scratch<u64>(dimension + 2);
  const unwanted = scratch<u8>(i32(bytes));
  for (let i = 0; i < count; i += 2) {
    const first = children + usize(i) * bytes;
    const second = i + 1 < count ? first + bytes : unwanted;
    copy(first, points + usize(get<i32>(parents, i)) * bytes, bytes);
    copy(second, points + usize(get<i32>(parents, i + 1)) * bytes, bytes);
    const crossed = uniform() < chance && cross(first, second, crossIndex, box, variables, spreads);
    for (let k = i; k < min(i + 2, count); k++) {
      const child = children + usize(k) * bytes;
      if (!mutate(child, mutationIndex, box) && !crossed)
        mutateVariable(child, below(dimension), mutationIndex, box);
    }
  }
  release(marked);
}
