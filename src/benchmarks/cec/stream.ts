const MULTIPLIER = 25_214_903_917n;

/**
 * The random stream that made the official CEC'2010 instance: java.util.Random's generator
 * without its scrambling of the seed. The order of every draw and sum here decides the last bits.
 */
export class Stream {
  private savedNormal: number | undefined;

  constructor(private state: bigint) {}

  bits(count: number): number {
    this.state = BigInt.asUintN(48, MULTIPLIER * this.state + 11n);
    return Math.floor(Number(this.state) / 2 ** (48 - count));
  }

  /** Marsaglia's polar method. */
  normal(): number {
    const saved = this.savedNormal;
    this.savedNormal = undefined;
    if (saved !== undefined) return saved;
    for (;;) {
      const p = 2 * this.uniform() - 1;
      const q = 2 * this.uniform() - 1;
      const s = p * p + q * q;
      if (s <= 0 || s >= 1) continue;
      // Math.log is fdlibm's here and in Java, which made the official numbers.
      const scale = Math.sqrt((-2 * Math.log(s)) / s);
      this.savedNormal = q * scale;
      return p * scale;
    }
  }

  /** Normal numbers around the middle of the range, redrawn until they lie in it. */
  shift(count: number, lower: number, upper: number): Float64Array {
    const half = (upper - lower) / 2;
    const shift = new Float64Array(count);
    for (let i = count - 1; i >= 0; i--) {
      do shift[i] = lower + half + this.normal() * half;
      while (shift[i] < lower || shift[i] > upper);
    }
    return shift;
  }

  permutation(count: number): Int32Array {
    const order = Int32Array.from({ length: count }, (_, i) => i);
    for (let swap = 0; swap <= 8 * count; swap++) {
      const j = this.below(count);
      let k = j;
      while (k === j) k = this.below(count);
      [order[j], order[k]] = [order[k], order[j]];
    }
    return order;
  }

  /** A row-major orthogonal matrix, by Gram–Schmidt from the last row up. */
  matrix(n: number): Float64Array {
    const matrix = new Float64Array(n * n);
    for (let at = n * n - 1; at >= 0; at--) matrix[at] = this.normal();
    const dot = (i: number, j: number) => {
      let sum = 0;
      for (let k = n - 1; k >= 0; k--) sum += matrix[i * n + k] * matrix[j * n + k];
      return sum;
    };
    for (let i = n - 1; i >= 0; i--) {
      for (let j = n - 1; j > i; j--) {
        const along = dot(i, j);
        for (let k = 0; k < n; k++) matrix[i * n + k] -= along * matrix[j * n + k];
      }
      const scale = 1 / Math.sqrt(dot(i, i));
      for (let k = 0; k < n; k++) matrix[i * n + k] *= scale;
    }
    return matrix;
  }

  private uniform(): number {
    return (this.bits(26) * 2 ** 27 + this.bits(27)) / 2 ** 53;
  }

  private below(count: number): number {
    const even = count * Math.floor(2 ** 31 / count);
    for (;;) {
      const drawn = this.bits(31);
      if (drawn < even) return drawn % count;
    }
  }
}

/** The stream for function `id` of a generated instance. The recipe is thalweg's own. */
export function generatedStream(seed: number, id: number): Stream {
  const stream = new Stream(1_000_003n * BigInt(seed + 1) + BigInt(id));
  for (let i = 0; i < 16; i++) stream.bits(1);
  return stream;
}
