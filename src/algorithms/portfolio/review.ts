// What the portfolio makes of a slice: the arm's new rate, and which arms to wake or add.
import { LARGE } from '../../parts/tasks/cover.js';
import { type Desk, noiseAt } from '../../parts/tasks/desk.js';
import { forgetValues } from '../../parts/tasks/evolution.js';
import { isStuck, type QuasiNewton, unsettle } from '../../parts/tasks/quasi-newton.js';
import { ruggedness, type Scan } from '../../parts/tasks/scan.js';
import { type Arm, AT_ONCE, addArm, type Block, isLocal, SMOOTHED_FROM } from './blocks.js';

/** A scan ends with this many samples on each line. */
const MOST_ROUNDS = 150;
/** A scan's lines roughly add up, or exactly, when they deliver this share of their gains together. */
const FAITHFUL = 0.6;
const ASKEW = 0.02;
const EXACT = 0.998;
/** An exact scan cuts a block's stake by this factor, and a second scan expects this many times less. */
const CERTAINTY = 1e6;
const AGAIN = 100;
/** A piece is expected to gain this share of what an overlapping piece just did. */
const NEIGHBOURLY = 0.1;
/** BFGS is expected to gain no more in a step than this many times what its last steps did. */
const LATELY = 2;
/** BFGS on n variables is slow once it has taken HESSIAN_SHARE·n² + HESSIAN_DELAY·n evaluations. */
const HESSIAN_SHARE = 0.3;
const HESSIAN_DELAY = 30;
/** A search on its own path goes on while this many slices like its last would catch up. */
const CATCH_UP = 20;
/** Its gains last where others' end on a ridge, so it claims these shares: when ahead, and behind. */
const LEADING = 0.8;
const PURSUING = 0.4;
/** Newton's method on a chain has such a claim for this many evaluations a variable. */
const NEWTON_TRIAL = 50;
/** A sweep is expected to find this many times less than its steps may have hidden. */
const HIDDEN_DISCOUNT = 100;

/** Tells the other arms that share variables with `arm` of its gain. */
function spreadNews(arm: Arm, rate: number): void {
  const isLeap = !isLocal(arm) && arm.job?.kind !== 'evolution';
  for (const block of [arm.block, ...arm.block.neighbours]) {
    const isOwn = block === arm.block;
    for (const other of Object.values(block.arms)) {
      if (other === arm) continue;
      other.moved = true;
      if (!isLocal(other)) continue;
      other.jumped ||= !isLocal(arm) && (isOwn || block.kind === 'piece');
      if (other.role === 'refine') continue;
      other.asleep = false;
      if (block.kind === 'everything' && !isOwn) continue;
      if (isLeap) other.rate = AT_ONCE;
      else if (block.kind === 'piece' && arm.block.kind === 'piece')
        other.rate = Math.max(other.rate, rate * NEIGHBOURLY);
    }
  }
}

function measureRate(arm: Arm, rate: number): void {
  const before = arm.rate === AT_ONCE ? 0 : arm.rate;
  if (rate > 0) arm.rate = Math.max(rate, Math.min(Math.sqrt(rate) * Math.sqrt(before), 4 * rate));
  else arm.rate = arm.misses > 2 ? 0 : before / 8;
  arm.peak = Math.max(arm.peak, rate);
}

function reviewLocal(arm: Arm, before: number, cost: number, desk: Desk): void {
  const { job, block } = arm;
  const { arms, reals, kind } = block;
  if (job?.kind === 'quasiNewton') {
    arm.asleep = isStuck(job);
    const isKinked = !desk.noise.random && (job.snagged || (job.faceted && arm.gain > 0));
    if (isKinked && kind === 'group' && reals.length > SMOOTHED_FROM && !arms.smoothed)
      addArm(block, 'smoothed', AT_ONCE);
    if (job.snagged && kind === 'group' && arm.asleep)
      (arms.refine ?? addArm(block, 'refine', 0)).asleep = false;
    // Once BFGS has cost a fair part of a Hessian, the Hessian is worth a try.
    const size = reals.length;
    const isSlow = arm.spent > HESSIAN_SHARE * size * size + HESSIAN_DELAY * size && !arm.asleep;
    if (isSlow && kind === 'group' && size <= LARGE && !arms.axes)
      addArm(block, 'axes', 2 * arm.rate);
  } else if (job?.kind === 'evolution') {
    // Random noise hides its gains, and leaves the other arms little to find.
    arm.claim = desk.noise.random ? (reals.length > LARGE ? LEADING : PURSUING) : 0;
    arm.asleep = !job.running && arm.misses > 0 && !desk.noise.random;
  } else if (job?.kind === 'sweep') {
    arm.asleep = arm.misses >= 8;
    arm.rate = Math.max(arm.rate, Math.min(before / 2, job.hidden / HIDDEN_DISCOUNT / cost));
  } else {
    // Newton's first steps on a chain may gain little, yet lead where no other arm can.
    arm.claim = arm.spent < NEWTON_TRIAL * reals.length ? LEADING : 0;
    arm.asleep = arm.misses >= 2;
  }
  if (arm.asleep) arm.rate = 0;
  const hasSlowed =
    arm.asleep || arm.misses > 0 || (arm.rate < 1e-3 * arm.peak && arm.spent > 30 * reals.length);
  if (hasSlowed && kind !== 'piece' && !arms.terrain) {
    addArm(block, 'terrain', kind === 'everything' ? 0 : AT_ONCE);
  }
}

function reviewOwnPath(arm: Arm, job: QuasiNewton, desk: Desk): void {
  const value = job.rest?.value ?? Number.POSITIVE_INFINITY;
  const progress = job.sliceValue - value;
  const gap = value - desk.bestValue;
  arm.asleep = isStuck(job);
  arm.claim = progress > gap ? LEADING : CATCH_UP * progress > gap ? PURSUING : 0;
}

/** Opens the arms that look for other valleys. */
function reviewTerrain(block: Block, job: Scan, noise: number): void {
  const { variables, reals, kind, arms } = block;
  const size = variables.length;
  const depth = ruggedness(job);
  block.stake = depth > 10 * noise ? depth * size : 0;
  if (kind !== 'everything') addArm(block, 'scan', block.stake / (100 * size));
  if (kind === 'separable') return;
  addArm(block, 'restart', 0);
  if (kind === 'group' && block.stake > 0 && reals.length > LARGE && !arms.smoothed)
    addArm(block, 'smoothed', AT_ONCE);
  if (reals.length > 0 && size <= 100) addArm(block, 'roam', 0);
  if (kind === 'group' && reals.length > 1 && reals.length <= LARGE && block.stake > 0) {
    const rate = block.stake / (size * (size + 100));
    if (!arms.axes) addArm(block, 'axes', rate);
    else if (arms.axes.asleep) addArm(block, 'axisScan', rate);
    else arms.axes.rate = Math.max(arms.axes.rate, rate);
  }
}

function reviewScan(arm: Arm, job: Scan, gained: boolean, before: number): void {
  const { block, role } = arm;
  const isPromising = gained || (job.fidelity > FAITHFUL && ruggedness(job) > 0);
  arm.rate = isPromising ? Math.max(arm.rate, before < AT_ONCE ? before * 0.7 : 0) : 0;
  const isAskew = role === 'axisScan' && Math.abs(job.fidelity - 1) > ASKEW;
  if (
    job.rounds < (isAskew ? 40 : MOST_ROUNDS) &&
    (isPromising || (arm.misses < 2 && job.fidelity > FAITHFUL))
  )
    return;
  // A scan that gained something may gain more from elsewhere.
  const isFruitful = arm.peak > 0;
  const isExact = job.fidelity > EXACT && job.fidelity < 2 - EXACT;
  const rate =
    isFruitful || (isAskew && job.fidelity > FAITHFUL)
      ? Math.max(arm.rate, (block.stake ?? 0) / (AGAIN * block.variables.length * job.rounds))
      : 0;
  Object.assign(arm, { rate, job: undefined, peak: 0, misses: 0 });
  arm.asleep = role === 'axisScan' || (!isFruitful && block.kind !== 'separable');
  if (role === 'axisScan' && block.arms.axes && (block.stake || job.fidelity > FAITHFUL)) {
    block.arms.axes.asleep = false;
    block.arms.axes.rate = isExact ? 0 : rate;
  }
  // Where the lines add up exactly, each one's lowest valley is the block's.
  if (isExact && job.rounds >= MOST_ROUNDS && block.stake) block.stake /= CERTAINTY;
}

export function review(arm: Arm, gain: number, cost: number, desk: Desk): void {
  const { job, block, rate: before } = arm;
  const noise = noiseAt(desk.noise, desk.bestValue);
  const gained = gain > 2 * noise;
  const rate = gained ? Math.min(gain / cost, Number.MAX_VALUE) : 0;
  arm.spent += cost;
  arm.restedAt = desk.spent;
  arm.restedValue = desk.bestValue;
  arm.misses = gained ? 0 : arm.misses + 1;
  arm.slowing = arm.gain > 0 ? gain / arm.gain : 0;
  arm.gain = gain;
  // What BFGS gained early in a slice says little of what is left.
  const lately =
    job?.kind === 'quasiNewton' && arm.role !== 'roam'
      ? (LATELY * job.gain) / job.model.size
      : rate;
  measureRate(arm, Math.min(rate, lately));
  if (gained) spreadNews(arm, rate);
  if (job?.kind === 'quasiNewton' && arm.role === 'smoothed') reviewOwnPath(arm, job, desk);
  else if (isLocal(arm)) reviewLocal(arm, before, cost, desk);
  else if (job?.kind === 'evolution') {
    if (job.running) return;
    arm.rate = 0;
    if (Number.isFinite(job.latest))
      block.stake =
        ((block.stake ?? 0) + Math.abs(job.latest - desk.bestValue + (gained ? gain : 0))) / 2;
    if (block.arms.newton?.jumped) block.arms.newton.rate = AT_ONCE;
  } else if (job?.kind === 'quasiNewton') arm.rate = 0;
  else if (job?.kind === 'scan' && arm.role !== 'terrain') reviewScan(arm, job, gained, before);
  else {
    arm.asleep = true;
    arm.rate = 0;
    if (job?.kind === 'scan') reviewTerrain(block, job, noise);
    else addArm(block, 'axisScan', AT_ONCE);
    if (job?.kind === 'axes' && !block.arms.axisSweep) addArm(block, 'axisSweep', AT_ONCE);
  }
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
