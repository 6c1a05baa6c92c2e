// Which arm has the next slice. It compares gains only, so the objective's offset and scale never matter.
import { type Desk, noiseAt } from '../../parts/tasks/desk.js';
import { type Arm, AT_ONCE, type Block, isLocal, type Role } from './blocks.js';

/** Evaluations that went to arms on other grounds than their rates. */
export interface Accounts {
  /** What is owed to arms that look for other valleys, and to local ones that have waited long. */
  searchingDue: number;
  waitingDue: number;
  turn: number;
}

export interface Turn {
  readonly arm: Arm;
  /** Why it was chosen. In an `idle` turn no arm had a rate. */
  readonly grounds: 'rate' | 'waiting' | 'searching' | 'idle';
  /** The share of the evaluations that the search for other valleys is due. */
  readonly share: number;
}

export const createAccounts = (): Accounts => ({ searchingDue: 0, waitingDue: 0, turn: 0 });

/** The share of the evaluations for local arms that have waited. */
const WAITING_SHARE = 0.05;
/** The share for other valleys: at least, when they promise more than descent does, and late on. */
const LEAST_SHARE = 0.03;
const KEEN_SHARE = 0.25;
const LATE_SHARE = 0.5;

/** How the evaluations for other valleys are shared within a block. */
const WEIGHTS: { [role in Role]?: number } = {
  restart: 1,
  roam: 0.3,
  scan: 0.1,
  axisScan: 0.1,
  terrain: 1,
  axes: 0.1,
};

function highest(arms: readonly Arm[], score: (arm: Arm) => number): Arm | undefined {
  let chosen: Arm | undefined;
  let most = Number.NEGATIVE_INFINITY;
  for (const arm of arms) {
    const value = score(arm);
    if (value > most) [chosen, most] = [arm, value];
  }
  return chosen;
}

/** Turns that an arm is due, for its size and what it has had. */
function entitlement({ role, block, spent }: Arm): number {
  const size = block.variables.length;
  const weight = (WEIGHTS[role] ?? 0) * (block.kind === 'everything' ? 0.2 : 1);
  return (weight * size) / (spent + 50 * size);
}

const promise = (arm: Arm) =>
  ((arm.block.stake ?? 0) * entitlement(arm)) / (10 * arm.block.variables.length);

/** A sleeping arm may have been stopped by rounding, which is less now. */
function rouse(arm: Arm, desk: Desk): void {
  const then = noiseAt(desk.noise, arm.restedValue);
  if (
    !isLocal(arm) ||
    arm.role === 'refine' ||
    30 * Math.abs(desk.bestValue) >= Math.abs(arm.restedValue)
  )
    return;
  if (arm.asleep || arm.rate === 0) arm.rate = then;
  arm.asleep = false;
}

export function settle(accounts: Accounts, { grounds, share }: Turn, cost: number): void {
  if (grounds === 'searching') accounts.searchingDue -= cost;
  if (grounds === 'waiting') accounts.waitingDue -= cost;
  if (grounds === 'idle') return;
  accounts.searchingDue += share * cost;
  accounts.waitingDue += WAITING_SHARE * cost;
}

/** Grows as local search uses up a time that is in proportion to the matrices it has to learn. */
function searchingShare(blocks: readonly Block[], isKeen: boolean, desk: Desk): number {
  let usual = 0;
  for (const {
    variables: { length },
    kind,
  } of blocks) {
    if (kind !== 'everything') usual += length * (100 + 20 * Math.min(length, 100));
  }
  const lateness = Math.min(desk.spent / usual, 1);
  return Math.max(isKeen ? KEEN_SHARE : LEAST_SHARE, LATE_SHARE * lateness * lateness);
}

/** The arms with the best case on each of the grounds. */
function contenders(awake: readonly Arm[], { turn }: Accounts, desk: Desk) {
  const top = highest(awake, (arm) => arm.rate || Number.NaN);
  const seekers = awake.filter((arm) => !isLocal(arm));
  const keenest = highest(seekers, (arm) => promise(arm) || Number.NaN);
  const waiters = awake.filter((arm) => isLocal(arm) && arm !== top);
  const wait = ({ restedAt, block, misses }: Arm) =>
    (desk.spent - restedAt) / block.variables.length / (1 + misses);
  return {
    top,
    claimant: awake.find(({ claim, spent }) => spent < claim * desk.spent),
    waiter: highest(waiters, wait),
    // Two turns in three go by what is at stake.
    seeker: (turn % 3 < 2 && keenest) || highest(seekers, entitlement),
    isKeen: keenest !== undefined && top !== undefined && promise(keenest) > top.rate,
  };
}

const costOf = ({ role, block }: Arm) => block.variables.length * (role === 'scan' ? 15 : 3);

export function schedule(blocks: readonly Block[], accounts: Accounts, desk: Desk): Turn {
  const all = blocks.flatMap((block) => Object.values(block.arms));
  for (const arm of all) rouse(arm, desk);
  const awake = all.filter((arm) => !arm.asleep);
  const { top, claimant, waiter, seeker, isKeen } = contenders(awake, accounts, desk);
  const share = searchingShare(blocks, isKeen, desk);
  const urgent = top?.rate === AT_ONCE ? top : claimant;
  if (urgent) return { arm: urgent, grounds: 'rate', share };
  if (!waiter) accounts.waitingDue = 0;
  else if (accounts.waitingDue > costOf(waiter)) return { arm: waiter, grounds: 'waiting', share };
  else if (!top && waiter.misses < 2 && waiter.block.kind !== 'everything') {
    return { arm: waiter, grounds: 'idle', share };
  }
  if (!seeker || !top) accounts.searchingDue = 0;
  if (seeker && (!top || accounts.searchingDue > costOf(seeker))) {
    accounts.turn++;
    return { arm: seeker, grounds: top ? 'searching' : 'rate', share };
  }
  return { arm: top ?? waiter ?? all[accounts.turn++ % all.length], grounds: 'rate', share };
}
