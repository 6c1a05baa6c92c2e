/** Small enough for the allocator to reuse freed slabs while they are still in cache. */
const SLAB_NUMBERS = 8192;

/**
 * Hands out arrays as views of larger buffers, which costs a fraction of a buffer each.
 * No part of a slab is handed out twice, so the caller may keep or change what it gets.
 */
export class Slabs {
  private buffer = new ArrayBuffer(0);
  /** A view of the whole buffer. Its length falls to zero if the caller transfers the buffer. */
  private whole = new Float64Array(0);
  private used = 0;

  constructor(private readonly length: number) {}

  next(): Float64Array {
    const { length } = this;
    if (this.used + length > this.whole.length) {
      this.buffer = new ArrayBuffer(Math.max(length, SLAB_NUMBERS - (SLAB_NUMBERS % length)) * 8);
      this.whole = new Float64Array(this.buffer);
      this.used = 0;
    }
    const view = new Float64Array(this.buffer, this.used * 8, length);
    this.used += length;
    return view;
  }
}
