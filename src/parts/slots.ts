import type { Context, Handle } from '../core/context.js';

/** Rows for pending points that belong to no population. It grows to the most ever pending. */
export interface Slots {
  readonly points: Handle[];
  readonly free: number[];
}

export function createSlots(): Slots {
  return { points: [], free: [] };
}

/** The number of a slot that nothing else holds. */
export function takeSlot({ points, free }: Slots, { memory, box }: Context): number {
  return free.pop() ?? points.push(memory.allocate(box.rowBytes)) - 1;
}

export function freeSlot({ free }: Slots, slot: number): void {
  free.push(slot);
}
