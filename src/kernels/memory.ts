/** A byte address in a kernel instance's memory. Growing the memory keeps it valid. */
export type Handle = number;

/** What every binary exports. */
export interface ArenaExports {
  readonly memory: WebAssembly.Memory;
  allocate(bytes: number): number;
  arenaStart(): number;
  mark(): number;
  release(marked: number): void;
}

const PAGE = 65_536;
/** A little under WebAssembly's 4 GiB, so that the end of the last block is still an address. */
export const MOST_BYTES = 2 ** 32 - 16 * PAGE;

/**
 * The host's side of a kernel instance's arena. Growing it detaches every view, and any kernel
 * that takes scratch may grow it: read `f64` and `i32` afresh after such a call.
 */
export class Memory {
  f64!: Float64Array;
  i32!: Int32Array;

  constructor(
    private readonly arena: ArenaExports,
    private readonly refuse: (bytes: number, cause?: unknown) => never,
  ) {
    this.grow(arena.mark());
  }

  /** A zeroed block that lasts as long as the instance. */
  allocate(bytes: number): Handle {
    return this.arena.allocate(bytes) >>> 0;
  }

  /** A lasting copy of `values`, followed by at least `spare` zeros. */
  store(values: ArrayLike<number>, spare = 0): Handle {
    const handle = this.allocate((values.length + spare) * 8);
    this.f64.set(values, handle >>> 3);
    return handle;
  }

  /** Runs `work`, then frees whatever it allocated. */
  briefly<T>(work: () => T): T {
    const marked = this.arena.mark();
    try {
      return work();
    } finally {
      this.arena.release(marked);
    }
  }

  numbers(handle: Handle, length: number): Float64Array {
    return this.f64.subarray(handle >>> 3, (handle >>> 3) + length);
  }

  integers(handle: Handle, length: number): Int32Array {
    return this.i32.subarray(handle >>> 2, (handle >>> 2) + length);
  }

  get usedBytes(): number {
    return (this.arena.mark() >>> 0) - this.arena.arenaStart();
  }

  /** A copy of everything allocated, the random generator included. */
  save(): ArrayBuffer {
    const start = this.arena.arenaStart();
    return this.arena.memory.buffer.slice(start, start + this.usedBytes);
  }

  /** Puts back what `save` gave, so that the handles of that time are valid again. */
  load(saved: ArrayBuffer): void {
    const start = this.arena.arenaStart();
    this.arena.release(start);
    this.allocate(saved.byteLength);
    new Uint8Array(this.arena.memory.buffer).set(new Uint8Array(saved), start);
  }

  /** Makes the memory at least `bytes` long. It doubles, since each growth has a fixed cost. */
  grow(bytes: number): void {
    if (bytes > MOST_BYTES) this.refuse(bytes);
    const { memory } = this.arena;
    const size = memory.buffer.byteLength;
    if (bytes > size) {
      try {
        memory.grow(Math.ceil((Math.min(Math.max(bytes, 2 * size), MOST_BYTES) - size) / PAGE));
      } catch (cause) {
        this.refuse(bytes, cause);
      }
    }
    this.f64 = new Float64Array(memory.buffer);
    this.i32 = new Int32Array(memory.buffer);
  }
}
