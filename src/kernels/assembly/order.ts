// Orders of rows, as arrays of i32 row numbers.
import { mark, release, scratch } from './arena';
import { get, set } from './lanes';
import { below } from './random';

export function identity(order: usize, count: i32): void {
  for (let i = 0; i < count; i++) set<i32>(order, i, i);
}

export function shuffle(order: usize, count: i32): void {
  for (let i = count - 1; i > 0; i--) {
    const j = below(i + 1);
    const moved = get<i32>(order, j);
    set<i32>(order, j, get<i32>(order, i));
    set<i32>(order, i, moved);
  }
}

/** Whether the first `keys` numbers at `a` come strictly before those at `b`. @inline */
function precedes(a: usize, b: usize, keys: i32): bool {
  for (let k = 0; k < keys; k++) {
    if (get<f64>(a, k) !== get<f64>(b, k)) return get<f64>(a, k) < get<f64>(b, k);
  }
  return false;
}

/** Sorts `order` by the first `keys` numbers of each row, rising. Ties keep their order. */
export function sortRows(order: usize, count: i32, rows: usize, bytes: usize, keys: i32): void {
  const marked = mark();
  let from = order;
  let to = scratch<i32>(count);
  for (let width = 1; width < count; width *= 2) {
    for (let start = 0; start < count; start += 2 * width) {
      const middle = min(start + width, count);
      const end = min(middle + width, count);
      for (let out = start, left = start, right = middle; out < end; out++) {
        const takeRight =
          left === middle ||
          (right < end &&
            precedes(
              rows + usize(get<i32>(from, right)) * bytes,
              rows + usize(get<i32>(from, left)) * bytes,
              keys,
            ));
        set<i32>(to, out, get<i32>(from, takeRight ? right++ : left++));
      }
    }
    const merged = to;
    to = from;
    from = merged;
  }
  if (from !== order) memory.copy(order, from, usize(count) << 2);
  release(marked);
}
