/** A list of numbers that grows at its end. */
export class Numbers {
  /** It is replaced when it is full, so read it afresh after `extend`. */
  all = new Float64Array(256);
  length = 0;

  /** Makes the list longer by `count`, and gives the index at which to write the new numbers. */
  extend(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length > this.all.length) {
      const larger = new Float64Array(2 * this.length);
      larger.set(this.all);
      this.all = larger;
    }
    return at;
  }

  get used(): Float64Array {
    return this.all.subarray(0, this.length);
  }
}
