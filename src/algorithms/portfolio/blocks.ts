// The portfolio's blocks of variables, and the arms that it can pull on each.
import type { Context } from '../../core/context.js';
import type { Axes } from '../../parts/tasks/axes.js';
import type { Banded } from '../../parts/tasks/banded.js';
import { LARGE } from '../../parts/tasks/cover.js';
import { type Desk, ROUGH } from '../../parts/tasks/desk.js';
import type { Evolution } from '../../parts/tasks/evolution.js';
import { isReal } from '../../parts/tasks/frame.js';
import type { QuasiNewton } from '../../parts/tasks/quasi-newton.js';
import type { Scan } from '../../parts/tasks/scan.js';
import type { Sweep } from '../../parts/tasks/sweep.js';

/** Local arms improve on the best point. The others look for a better valley. */
const LOCAL = ['sweep', 'newton', 'smoothed', 'banded', 'axisSweep', 'refine'] as const;
export type Role =
  (typeof LOCAL)[number] | 'terrain' | 'scan' | 'axes' | 'axisScan' | 'restart' | 'roam';

/** The rate of an arm that should have the next slice. */
export const AT_ONCE = Number.POSITIVE_INFINITY;

/** On kinks and stairs, a block of more variables than this tries long differences. */
export const SMOOTHED_FROM = 40;

export interface Arm {
  readonly role: Role;
  readonly block: Block;
  /** Made at the first pull. */
  job: Axes | Banded | Evolution | QuasiNewton | Scan | Sweep | undefined;
  /** The gain to expect from an evaluation, and the most that was measured. */
  rate: number;
  peak: number;
  /** A share of all evaluations that it gets whatever its rate. */
  claim: number;
  /** The last slice's gain, and its ratio to the one before. */
  gain: number;
  slowing: number;
  spent: number;
  /** The evaluations made in all, and the best value, when its last slice ended. */
  restedAt: number;
  restedValue: number;
  /** Slices in a row that gained nothing. */
  misses: number;
  /** A sleeping arm has nothing to add until something changes. */
  asleep: boolean;
  /** Whether another arm has since moved its variables, and whether to another valley. */
  moved: boolean;
  jumped: boolean;
  runs: number;
}

/** What an arm's slice came to: its gain above the noise, its evaluations, and the rate before it. */
export interface Slice {
  readonly gain: number;
  readonly cost: number;
  readonly expected: number;
}

export interface Block {
  /** Separable variables; a group; a piece of one; or everything, in case a link was missed. */
  kind: 'separable' | 'group' | 'piece' | 'everything';
  readonly variables: Int32Array;
  readonly reals: Int32Array;
  readonly arms: { [role in Role]?: Arm };
  /** The other blocks that share a variable with it. */
  neighbours: Block[];
  /** How much lower another valley might be. Undefined until the terrain has been sampled. */
  stake: number | undefined;
  /** Whether a survey at a lower noise could find more. */
  faint: boolean;
}

export const isLocal = ({ role }: Arm) => (LOCAL as readonly Role[]).includes(role);

export function addArm(block: Block, role: Role, rate: number): Arm {
  const arm = {
    role,
    block,
    job: undefined,
    rate,
    peak: 0,
    claim: 0,
    gain: 0,
    slowing: 0,
    spent: 0,
    restedAt: 0,
    restedValue: 0,
    misses: 0,
    asleep: false,
    moved: false,
    jumped: false,
    runs: 0,
  };
  block.arms[role] = arm;
  return arm;
}

export function createBlock(
  kind: Block['kind'],
  variables: Int32Array,
  { noise }: Desk,
  context: Context,
): Block {
  const reals = variables.filter((j) => isReal(j, context));
  const block: Block = {
    kind,
    variables,
    reals,
    arms: {},
    neighbours: [],
    stake: undefined,
    faint: false,
  };
  const isMixed = reals.length < variables.length;
  const isLarge = variables.length > LARGE;
  // Under random noise, one variable among many does too little to be seen.
  const first = noise.random && isLarge ? 0 : AT_ONCE;
  const isRough = !noise.random && noise.level > ROUGH * noise.at;
  if (kind === 'group' && isRough && reals.length > SMOOTHED_FROM)
    addArm(block, 'smoothed', AT_ONCE);
  if (kind !== 'separable' && reals.length > 0) addArm(block, 'newton', first);
  if (kind === 'separable' || isMixed || isLarge) addArm(block, 'sweep', first);
  if (kind === 'group' && (isMixed || isLarge || noise.random)) {
    addArm(block, 'refine', noise.random ? AT_ONCE : 0);
  }
  return block;
}

export function findNeighbours(blocks: readonly Block[], { dimension }: Context): void {
  const holders = Array.from({ length: dimension }, (): Block[] => []);
  for (const block of blocks) for (const j of block.variables) holders[j].push(block);
  for (const block of blocks) {
    const touching = new Set<Block>();
    for (const j of block.variables)
      for (const other of holders[j]) if (other !== block) touching.add(other);
    block.neighbours = [...touching];
  }
}
