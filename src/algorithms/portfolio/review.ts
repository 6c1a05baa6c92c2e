// What the portfolio makes of any slice: the arm's new rate, and what the other arms should know.
import { type Desk, noiseAt } from '../../parts/tasks/desk.js';
import { forgetValues } from '../../parts/tasks/evolution.js';
import { unsettle } from '../../parts/tasks/quasi-newton.js';
import { type Arm, AT_ONCE, isLocal, type Slice } from './blocks.js';
import { reviewGlobal } from './review-global.js';
import { reviewLocal } from './review-local.js';

/** A piece is expected to gain this share of what an overlapping piece just did. */
const NEIGHBOURLY = 0.1;
/** BFGS is expected to gain no more in a step than this many times what its last steps did. */
const LATELY = 2;

/** Tells `other` that `arm` has moved some of its variables. */
function inform(other: Arm, arm: Arm, rate: number): void {
  const { kind } = other.block;
  const isOwn = other.block === arm.block;
  other.moved = true;
  if (!isLocal(other)) return;
  other.jumped ||= !isLocal(arm) && (isOwn || kind === 'piece');
  if (other.role === 'refine') return;
  other.asleep = false;
  if (kind === 'everything' && !isOwn) return;
  // CMA-ES finds many better points on its way, so its valley is polished only when it has ended.
  if (!isLocal(arm) && arm.job?.kind !== 'evolution') other.rate = AT_ONCE;
  else if (kind === 'piece' && arm.block.kind === 'piece') {
    other.rate = Math.max(other.rate, rate * NEIGHBOURLY);
  }
}

function measureRate(arm: Arm, average: number): void {
  const { job, role } = arm;
  const isNewton = job?.kind === 'quasiNewton' && role !== 'roam';
  // What BFGS gained early in a slice says little of what is left.
  const rate = isNewton ? Math.min(average, (LATELY * job.gain) / job.model.size) : average;
  const before = arm.rate === AT_ONCE ? 0 : arm.rate;
  // Rates fall by orders of magnitude, so the last one can lift this one only a little.
  if (rate > 0) arm.rate = Math.max(rate, Math.min(Math.sqrt(rate) * Math.sqrt(before), 4 * rate));
  else arm.rate = arm.misses > 2 ? 0 : before / 8;
  arm.peak = Math.max(arm.peak, rate);
}

export function review(arm: Arm, gain: number, cost: number, desk: Desk): void {
  const gained = gain > 2 * noiseAt(desk.noise, desk.bestValue);
  const slice: Slice = { gain: gained ? gain : 0, cost, expected: arm.rate };
  const rate = Math.min(slice.gain / cost, Number.MAX_VALUE);
  arm.spent += cost;
  arm.restedAt = desk.spent;
  arm.restedValue = desk.bestValue;
  arm.misses = gained ? 0 : arm.misses + 1;
  arm.slowing = arm.gain > 0 ? gain / arm.gain : 0;
  arm.gain = gain;
  measureRate(arm, rate);
  for (const block of gained ? [arm.block, ...arm.block.neighbours] : []) {
    for (const other of Object.values(block.arms)) if (other !== arm) inform(other, arm, rate);
  }
  (isLocal(arm) ? reviewLocal : reviewGlobal)(arm, slice, desk);
}

/** For when the Lagrangian has changed, after a slice of `last`. */
export function reopen(last: Arm, rate: number): void {
  for (const arm of Object.values(last.block.arms)) {
    if (arm.job?.kind === 'quasiNewton') unsettle(arm.job);
    if (arm.job?.kind === 'evolution') forgetValues(arm.job);
    if (arm.job?.kind === 'scan') arm.job = undefined;
    if (arm !== last && arm.role !== 'newton' && arm.role !== 'sweep') continue;
    arm.asleep = false;
    arm.rate = Math.max(arm.rate, arm === last ? rate : rate / 100);
  }
}
