// After a local arm's slice: whether it sleeps, what it claims, and which arms it opens.
import { LARGE } from '../../parts/tasks/cover.js';
import type { Desk } from '../../parts/tasks/desk.js';
import type { Evolution } from '../../parts/tasks/evolution.js';
import { isStuck, type QuasiNewton } from '../../parts/tasks/quasi-newton.js';
import {
  type Arm,
  AT_ONCE,
  addArm,
  type Block,
  isLocal,
  type Slice,
  SMOOTHED_FROM,
} from './blocks.js';

/** Shares claimed by an arm whose worth its rate does not show: when it leads, and when it follows. */
const LEADING = 0.8;
const PURSUING = 0.4;
/** A search on its own path goes on while this many slices like its last would catch up. */
const CATCH_UP = 20;
/** Newton's method on a chain has its claim for this many evaluations a variable. */
const NEWTON_TRIAL = 50;
/** BFGS on n variables is slow once it has taken HESSIAN_SHARE·n² + HESSIAN_DELAY·n evaluations. */
const HESSIAN_SHARE = 0.3;
const HESSIAN_DELAY = 30;
/** A slice is at a wall when this share of its points have no value. */
const WALLED = 0.2;
/** A sweep is expected to find this many times less than its steps may have hidden. */
const HIDDEN_DISCOUNT = 100;

const refinerOf = (block: Block) => block.arms.refine ?? addArm(block, 'refine', 0);

function reviewNewton(arm: Arm, job: QuasiNewton, desk: Desk): void {
  const { block } = arm;
  const size = block.reals.length;
  arm.asleep = isStuck(job);
  if (block.kind !== 'group') return;
  const isKinked = !desk.noise.random && (job.snagged || (job.faceted && arm.gain > 0));
  if (isKinked && size > SMOOTHED_FROM && !block.arms.smoothed) addArm(block, 'smoothed', AT_ONCE);
  if (job.snagged && arm.asleep) refinerOf(block).asleep = false;
  // Once BFGS has cost a fair part of a Hessian, the Hessian is worth a try.
  const isSlow = arm.spent > HESSIAN_SHARE * size * size + HESSIAN_DELAY * size && !arm.asleep;
  if (isSlow && size <= LARGE && !block.arms.axes) addArm(block, 'axes', 2 * arm.rate);
}

/** Its gains last, where those of others end on a ridge. */
function reviewOwnPath(arm: Arm, job: QuasiNewton, desk: Desk): void {
  const value = job.rest?.value ?? Number.POSITIVE_INFINITY;
  const progress = job.sliceValue - value;
  const gap = value - desk.bestValue;
  arm.asleep = isStuck(job);
  arm.claim = progress > gap ? LEADING : CATCH_UP * progress > gap ? PURSUING : 0;
}

function reviewRefining(arm: Arm, { running }: Evolution, { noise }: Desk): void {
  // Random noise hides its gains, and leaves the other arms little to find.
  if (noise.random) arm.claim = arm.block.reals.length > LARGE ? LEADING : PURSUING;
  else if (!running) arm.claim = 0;
  arm.asleep = !running && arm.misses > 0 && !noise.random;
}

/** Once descent has slowed, it is time to see whether the block has other valleys. */
function openTerrain({ block, asleep, misses, rate, peak, spent }: Arm): void {
  const hasSlowed = asleep || misses > 0 || (rate < 1e-3 * peak && spent > 30 * block.reals.length);
  if (!hasSlowed || block.kind === 'piece' || block.arms.terrain) return;
  addArm(block, 'terrain', block.kind === 'everything' ? 0 : AT_ONCE);
}

export function reviewLocal(arm: Arm, { expected, cost }: Slice, desk: Desk): void {
  const { job } = arm;
  if (job?.kind === 'quasiNewton' && arm.role === 'smoothed') {
    reviewOwnPath(arm, job, desk);
    return;
  }
  if (job?.kind === 'quasiNewton') reviewNewton(arm, job, desk);
  if (job?.kind === 'evolution') reviewRefining(arm, job, desk);
  if (job?.kind === 'sweep') {
    arm.asleep = arm.misses >= 8;
    arm.rate = Math.max(arm.rate, Math.min(expected / 2, job.hidden / HIDDEN_DISCOUNT / cost));
  }
  if (job?.kind === 'banded') {
    // Its first steps may gain little, yet lead where no other arm can.
    arm.claim = arm.spent < NEWTON_TRIAL * arm.block.reals.length ? LEADING : 0;
    arm.asleep = arm.misses >= 2;
  }
  if (arm.asleep) arm.rate = 0;
  openTerrain(arm);
}

/** At the edge of a region with no values, differences fail. Full CMA-ES can follow such an edge. */
export function reviewWalls(arm: Arm, voidShare: number, whole: Block): void {
  if (voidShare < WALLED || !isLocal(arm) || whole.variables.length > LARGE) return;
  if (!whole.arms.refine?.runs) refinerOf(whole).claim = LEADING;
}
