// Which arm has the next slice. It compares gains only, so the objective's offset and scale never matter.
import { type Desk, noiseAt } from '../../parts/tasks/desk.js';
import { type Arm, type Block, isLocal, type Role } from './blocks.js';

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

/** Shares of the evaluations: for local arms that have waited, and for other valleys. */
const WAITING_SHARE = 0.05;
const KEEN_SHARE = 0.25;
const LATE_SHARE = 0.5;
const ROAM = 0.3;

/** How the evaluations for other valleys are shared within a block. */
const WEIGHTS: { [role in Role]?: number } = {
  restart: 1,
  roam: ROAM,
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

export function schedule(blocks: readonly Block[], accounts: Accounts, desk: Desk): Turn {
  const all = blocks.flatMap((block) => Object.values(block.arms));
  for (const arm of all) rouse(arm, desk);
  const awake = all.filter((arm) => !arm.asleep);
  const top = highest(awake, (arm) => arm.rate || Number.NaN);
  const seekers = awake.filter((arm) => !isLocal(arm));
  const keenest = highest(seekers, (arm) => promise(arm) || Number.NaN);
  const seeker = (accounts.turn % 3 < 2 && keenest) || highest(seekers, entitlement);
  const waiter = highest(
    awake.filter((arm) => isLocal(arm) && arm !== top),
    (arm) => (desk.spent - arm.restedAt) / arm.block.variables.length / (1 + arm.misses),
  );
  // Local search is given time in proportion to the matrices that it has to learn.
  const usual = blocks.reduce(
    (sum, { variables: { length }, kind }) =>
      sum + (kind === 'everything' ? 0 : length * (100 + 20 * Math.min(length, 100))),
    0,
  );
  const lateness = Math.min(desk.spent / usual, 1);
  const isKeen = keenest && top && promise(keenest) > top.rate;
  const share = Math.max(isKeen ? KEEN_SHARE : 0.03, LATE_SHARE * lateness * lateness);
  if (top?.rate === Number.POSITIVE_INFINITY) return { arm: top, grounds: 'rate', share };
  const claimant = awake.find(({ claim, spent }) => spent < claim * desk.spent);
  if (claimant) return { arm: claimant, grounds: 'rate', share };
  const costOf = ({ role, block }: Arm) => block.variables.length * (role === 'scan' ? 15 : 3);
  if (!waiter) accounts.waitingDue = 0;
  else if (accounts.waitingDue > costOf(waiter)) return { arm: waiter, grounds: 'waiting', share };
  if (!top && waiter && waiter.misses < 2 && waiter.block.kind !== 'everything')
    return { arm: waiter, grounds: 'idle', share };
  if (!seeker) accounts.searchingDue = 0;
  else if (!top || accounts.searchingDue > costOf(seeker)) {
    accounts.turn++;
    if (!top) accounts.searchingDue = 0;
    return { arm: seeker, grounds: top ? 'searching' : 'rate', share };
  }
  return { arm: top ?? waiter ?? all[accounts.turn++ % all.length], grounds: 'rate', share };
}
