// After a slice of an arm that looks for other valleys: what is still at stake, and what to try next.
import { LARGE } from '../../parts/tasks/cover.js';
import { type Desk, noiseAt } from '../../parts/tasks/desk.js';
import type { Evolution } from '../../parts/tasks/evolution.js';
import { ruggedness, type Scan } from '../../parts/tasks/scan.js';
import { type Arm, AT_ONCE, addArm, type Block, type Slice } from './blocks.js';

/** A scan ends with this many samples on each line; the second if its axes are askew. */
const MOST_ROUNDS = 150;
const ASKEW_ROUNDS = 40;
/** A scan's lines roughly add up when they deliver this share of their gains together. */
const FAITHFUL = 0.6;
/** Its axes are askew when that share is further from 1 than the first, and exact within the second. */
const ASKEW = 0.02;
const EXACT = 0.002;
/** An exact scan cuts a block's stake by this factor, and a second scan expects this many times less. */
const CERTAINTY = 1e6;
const AGAIN = 100;
/** BFGS is restarted from random points in blocks of up to this many variables. */
const MOST_ROAMED = 100;

function reviewTerrain(block: Block, job: Scan, noise: number): void {
  const { variables, reals, kind, arms } = block;
  const size = variables.length;
  const depth = ruggedness(job);
  block.stake = depth > 10 * noise ? depth * size : 0;
  if (kind !== 'everything') addArm(block, 'scan', block.stake / (100 * size));
  if (kind === 'separable') return;
  addArm(block, 'restart', 0);
  if (reals.length > 0 && size <= MOST_ROAMED) addArm(block, 'roam', 0);
  if (kind !== 'group' || block.stake === 0 || reals.length < 2) return;
  const rate = block.stake / (size * (size + 100));
  if (reals.length > LARGE) arms.smoothed ??= addArm(block, 'smoothed', AT_ONCE);
  else if (!arms.axes) addArm(block, 'axes', rate);
  else if (arms.axes.asleep) addArm(block, 'axisScan', rate);
  else arms.axes.rate = Math.max(arms.axes.rate, rate);
}

/** A scan that gained something may gain more from elsewhere, or along axes that are measured again. */
function endScan(arm: Arm, { fidelity, rounds }: Scan, isAskew: boolean): void {
  const { block, role } = arm;
  const { axes } = block.arms;
  const isFruitful = arm.peak > 0;
  const isExact = Math.abs(fidelity - 1) < EXACT;
  const hope = (block.stake ?? 0) / (AGAIN * block.variables.length * rounds);
  const rate = isFruitful || (isAskew && fidelity > FAITHFUL) ? Math.max(arm.rate, hope) : 0;
  Object.assign(arm, { rate, job: undefined, peak: 0, misses: 0 });
  arm.asleep = role === 'axisScan' || (!isFruitful && block.kind !== 'separable');
  if (role === 'axisScan' && axes && (block.stake || fidelity > FAITHFUL)) {
    axes.asleep = false;
    axes.rate = isExact ? 0 : rate;
  }
  // Where the lines add up exactly, each one's lowest valley is the block's.
  if (isExact && rounds >= MOST_ROUNDS && block.stake) block.stake /= CERTAINTY;
}

function reviewScan(arm: Arm, job: Scan, { gain, expected }: Slice): void {
  const addsUp = job.fidelity > FAITHFUL;
  const isPromising = gain > 0 || (addsUp && ruggedness(job) > 0);
  arm.rate = isPromising ? Math.max(arm.rate, expected < AT_ONCE ? expected * 0.7 : 0) : 0;
  const isAskew = arm.role === 'axisScan' && Math.abs(job.fidelity - 1) > ASKEW;
  const hasRounds = job.rounds < (isAskew ? ASKEW_ROUNDS : MOST_ROUNDS);
  if (!hasRounds || !(isPromising || (addsUp && arm.misses < 2))) endScan(arm, job, isAskew);
}

/** How far runs end from the best point says how much valleys differ. */
function endRun(arm: Arm, { latest }: Evolution, gain: number, desk: Desk): void {
  const { block } = arm;
  arm.rate = 0;
  if (Number.isFinite(latest)) {
    block.stake = ((block.stake ?? 0) + Math.abs(latest - desk.bestValue + gain)) / 2;
  }
  if (block.arms.newton?.jumped) block.arms.newton.rate = AT_ONCE;
}

export function reviewGlobal(arm: Arm, slice: Slice, desk: Desk): void {
  const { job, block, role } = arm;
  if (job?.kind === 'evolution') {
    if (!job.running) endRun(arm, job, slice.gain, desk);
  } else if (job?.kind === 'scan' && role !== 'terrain') reviewScan(arm, job, slice);
  else {
    arm.rate = 0;
    arm.asleep = role !== 'roam';
  }
  if (job?.kind === 'scan' && role === 'terrain') {
    reviewTerrain(block, job, noiseAt(desk.noise, desk.bestValue));
  }
  if (role === 'axes') {
    addArm(block, 'axisScan', AT_ONCE);
    block.arms.axisSweep ??= addArm(block, 'axisSweep', AT_ONCE);
  }
}
