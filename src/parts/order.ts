import type { Context, Handle } from '../core/context.js';
import type { Population } from './population.js';

/** A lasting permutation of 0 … size − 1. */
export interface Order {
  readonly handle: Handle;
  readonly size: number;
}

export function createOrder(size: number, { kernels, memory }: Context): Order {
  const handle = memory.allocate(size * 4);
  kernels.identity(handle, size);
  return { handle, size };
}

export function entries({ handle, size }: Order, { memory }: Context): Int32Array {
  return memory.integers(handle, size).slice();
}

export function entryAt({ handle }: Order, position: number, { memory }: Context): number {
  return memory.i32[(handle >>> 2) + position];
}

export function shuffled(order: Order, context: Context): Int32Array {
  context.kernels.shuffle(order.handle, order.size);
  return entries(order, context);
}

/** Puts the members' numbers in `order`, best first. Ties stay as it last had them. */
export function sortByRank(order: Order, { scores }: Population, { kernels }: Context): void {
  kernels.sortRows(order.handle, order.size, scores.start, scores.bytes, 2);
}

export function ranked(order: Order, members: Population, context: Context): Int32Array {
  sortByRank(order, members, context);
  return entries(order, context);
}
