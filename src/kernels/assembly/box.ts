// A box is a 16-byte header that holds the dimension, then a row of lower and a row of upper bounds.
import { clamp, mulAdd, rowBytes, sub } from './lanes';
import { freshWords, MOST_WORDS, uniformPair } from './random';

/** Kernels draw random words for this much of a row at a time, up to four for each variable. */
export const CHUNK: usize = usize(MOST_WORDS) * 2;

/** @inline */
export function dimensionOf(box: usize): i32 {
  return load<i32>(box);
}

/** @inline */
export function rowBytesOf(box: usize): usize {
  return rowBytes(dimensionOf(box));
}

/** @inline */
export function lowerOf(box: usize): usize {
  return box + 16;
}

/** @inline */
export function upperOf(box: usize): usize {
  return box + 16 + rowBytesOf(box);
}

/** Fresh words, `each` for every variable in `bytes` of a row. @inline */
export function wordsFor(bytes: usize, each: i32): usize {
  return freshWords(i32(bytes >> 3) * each);
}

/** Fresh half words, `each` for every variable in `bytes` of a row. @inline */
export function coefficientsFor(bytes: usize, each: i32): usize {
  return wordsFor(bytes >> 1, each);
}

export function sampleUniform(x: usize, box: usize): void {
  const bytes = rowBytesOf(box);
  const lower = lowerOf(box);
  const upper = upperOf(box);
  for (let at: usize = 0; at < bytes; ) {
    const end = min(at + CHUNK, bytes);
    let words = wordsFor(end - at, 2);
    do {
      const low = v128.load(lower + at);
      const high = v128.load(upper + at);
      v128.store(x + at, clamp(mulAdd(uniformPair(words), sub(high, low), low), low, high));
      at += 16;
      words += 16;
    } while (at < end);
  }
}
