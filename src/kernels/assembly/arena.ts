// A bump allocator. Lasting blocks come from `allocate`; a kernel's scratch lies above them,
// between a `mark` and its `release`. Every block is aligned to a vector.

/** The host grows the memory, since it must renew its views, or throws. */
declare function grow(bytes: f64): void;

/** Static data lies below. Fixed, so that a snapshot's handles outlive a rebuild of the kernels. */
export const ARENA_START: usize = 32768;
/** The arena opens with the random generator, so that a snapshot holds it. */
const GENERATOR_BYTES: usize = 1024;

let top: usize = ARENA_START + GENERATOR_BYTES;
/** Memory from here up was never handed out, so it is zero and costs nothing until touched. */
let untouched: usize = top;

function extend(bytes: u64): usize {
  const start = top;
  const end = u64(start) + ((bytes + 15) & ~15);
  if (end > u64(memory.size()) << 16) grow(f64(end));
  top = usize(end);
  untouched = max(untouched, top);
  return start;
}

/** A zeroed block. */
export function allocate(bytes: f64): usize {
  const dirty = untouched;
  const start = extend(u64(bytes));
  memory.fill(start, 0, min(dirty, top) - start);
  return start;
}

/** A block of `count` items with any contents, until the next `release`. @inline */
export function scratch<T>(count: i32): usize {
  return extend(u64(count) * sizeof<T>());
}

export function mark(): usize {
  return top;
}

export function release(marked: usize): void {
  top = marked;
}

export function arenaStart(): usize {
  if (__heap_base > ARENA_START) unreachable();
  return ARENA_START;
}
