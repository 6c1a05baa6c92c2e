// Simulated binary crossover and polynomial mutation, in their bounded forms (Deb and Agrawal).
import { mark, release, scratch } from './arena';
import { dimensionOf, lowerOf, rowBytesOf, upperOf } from './box';
import { exp, ln } from './elementary';
import { add, both, clamp, get, mul, set, sub } from './lanes';
import { below, uniform, word } from './random';
import { copy } from './rows';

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
    for (let coins = word() & present; coins !== 0; coins &= coins - 1) {
      const j = start + i32(ctz(coins));
      set<i32>(variables, count, j);
      // The usual threshold of 1e-14, taken as a share of the range.
      const apart = abs(get<f64>(first, j) - get<f64>(second, j));
      count += i32(apart > 1e-14 * (get<f64>(upper, j) - get<f64>(lower, j)));
    }
  }
  if (count === 0) return false;

  // Three short passes, whose steps the processor can overlap.
  let k = 0;
  do {
    const j = get<i32>(variables, k);
    const a = both(get<f64>(first, j));
    const b = both(get<f64>(second, j));
    const apart = f64x2.abs(sub(a, b));
    const ends = v128.shuffle<f64>(f64x2.pmin(a, b), f64x2.pmax(a, b), 0, 2);
    const room = f64x2.abs(sub(ends, f64x2(get<f64>(lower, j), get<f64>(upper, j))));
    const alpha = sub(
      both(2),
      wholePower(f64x2.div(apart, add(apart, add(room, room))), index + 1),
    );
    const drawn = word();
    v128.store(spreads + (usize(k) << 4), mul(both(f64(i32(drawn >> 1)) / 2147483648.0), alpha));
    set<i32>(variables, k, (j << 1) | i32(drawn & 1));
  } while (++k < count);
  const root = both(1.0 / (index + 1));
  k = 0;
  do {
    const t = v128.load(spreads + (usize(k) << 4));
    const signedRoot = v128.bitselect(root, f64x2.neg(root), f64x2.le(t, both(1)));
    v128.store(spreads + (usize(k) << 4), mul(signedRoot, ln(f64x2.pmin(t, sub(both(2), t)))));
  } while (++k < count);
  k = 0;
  do {
    const j = get<i32>(variables, k) >> 1;
    const swapped = get<i32>(variables, k) & 1;
    const a = both(get<f64>(first, j));
    const b = both(get<f64>(second, j));
    const reach = mul(
      mul(exp(v128.load(spreads + (usize(k) << 4))), f64x2.abs(sub(a, b))),
      f64x2(-1, 1),
    );
    const children = clamp(
      mul(both(0.5), add(add(a, b), reach)),
      both(get<f64>(lower, j)),
      both(get<f64>(upper, j)),
    );
    set<f64>(select<usize>(second, first, swapped), j, f64x2.extract_lane(children, 0));
    set<f64>(select<usize>(first, second, swapped), j, f64x2.extract_lane(children, 1));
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
  const spreads = scratch<v128>(dimension);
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
