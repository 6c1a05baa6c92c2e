// What the portfolio makes of a slice: the arm's new rate, and which arms to wake or add.
import { LARGE } from '../../parts/tasks/cover.js';
import { type Desk, noiseAt } from '../../parts/tasks/desk.js';
import { forgetValues } from '../../parts/tasks/evolution.js';
import { isStuck, unsettle } from '../../parts/tasks/quasi-newton.js';
import { ruggedness, type Scan } from '../../parts/tasks/scan.js';
import { type Arm, addArm, type Block, isLocal } from './blocks.js';

const AT_ONCE = Number.POSITIVE_INFINITY;
/** A scan ends with this many samples on each line. */
const MOST_ROUNDS = 150;
/** A piece is expected to gain this share of what an overlapping piece just did. */
const NEIGHBOURLY = 0.3;
/** BFGS on n variables is slow once it has taken HESSIAN_SHARE·n² + HESSIAN_DELAY·n evaluations. */
const HESSIAN_SHARE = 0.3;
const HESSIAN_DELAY = 30;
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

function reviewLocal(arm: Arm, before: number, cost: number): void {
  const { job, block } = arm;
  const { arms, reals, kind } = block;
  if (job?.kind === 'quasiNewton') {
    arm.asleep = isStuck(job);
    if (arm.asleep && job.snagged && kind === 'group') {
      const refine = arms.refine ?? addArm(block, 'refine', 0);
      refine.asleep = false;
    }
    // Once BFGS has cost a fair part of a Hessian, the Hessian is worth a try.
    const size = reals.length;
    const isSlow = arm.spent > HESSIAN_SHARE * size * size + HESSIAN_DELAY * size && !arm.asleep;
    if (isSlow && kind === 'group' && size <= LARGE && !arms.axes)
      addArm(block, 'axes', 2 * arm.rate);
  } else if (job?.kind === 'evolution') arm.asleep = !job.running && arm.misses > 0;
  else if (job?.kind === 'sweep') {
    arm.asleep = arm.misses >= 8;
    arm.rate = Math.max(arm.rate, Math.min(before / 2, job.hidden / HIDDEN_DISCOUNT / cost));
  }
  if (arm.asleep) arm.rate = 0;
  const hasSlowed = arm.asleep || arm.rate < 1e-3 * arm.peak || arm.misses > 0;
  if (hasSlowed && kind !== 'piece' && !arms.terrain) {
    addArm(block, 'terrain', kind === 'everything' ? 0 : AT_ONCE);
  }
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
  if (reals.length > 0 && size <= 100) addArm(block, 'roam', 0);
  if (kind === 'group' && reals.length > 1 && reals.length <= LARGE && block.stake > 0) {
    const rate = block.stake / (size * (size + 100));
    if (!arms.axes) addArm(block, 'axes', rate);
    else if (arms.axes.asleep) addArm(block, 'axisScan', rate);
    else arms.axes.rate = Math.max(arms.axes.rate, rate);
  }
}

function reviewScan(arm: Arm, job: Scan, gained: boolean, before: number): void {
  const isPromising = gained || (job.additive && ruggedness(job) > 0);
  if (isPromising) arm.rate = Math.max(arm.rate, before < AT_ONCE ? before * 0.7 : 0);
  else arm.rate = 0;
  if (job.rounds < MOST_ROUNDS && (isPromising || arm.misses < 2)) return;
  // A scan that gained something may gain more from where it led.
  const fruitful = arm.peak > 0;
  arm.asleep = !fruitful && arm.block.kind !== 'separable';
  if (!fruitful) arm.rate = 0;
  arm.job = undefined;
  arm.peak = 0;
  arm.misses = 0;
  arm.runs++;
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
  measureRate(arm, rate);
  if (gained) spreadNews(arm, rate);
  if (isLocal(arm)) reviewLocal(arm, before, cost);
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
    else if (block.stake) addArm(block, 'axisScan', before);
    if (job?.kind === 'axes') addArm(block, 'axisSweep', AT_ONCE);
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
