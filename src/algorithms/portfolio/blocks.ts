// The portfolio's blocks of variables, and the arms that it can pull on each.
import type { Context } from '../../core/context.js';
import type { Axes } from '../../parts/tasks/axes.js';
import { LARGE } from '../../parts/tasks/cover.js';
import type { Evolution } from '../../parts/tasks/evolution.js';
import { isReal } from '../../parts/tasks/frame.js';
import type { QuasiNewton } from '../../parts/tasks/quasi-newton.js';
import type { Scan } from '../../parts/tasks/scan.js';
import type { Survey } from '../../parts/tasks/survey.js';
import type { Sweep } from '../../parts/tasks/sweep.js';

/** Local arms improve on the best point. The others look for a better valley. */
export const LOCAL = ['sweep', 'newton', 'axisSweep', 'refine'] as const;
export type Role =
  (typeof LOCAL)[number] | 'terrain' | 'scan' | 'axes' | 'axisScan' | 'restart' | 'roam';

export interface Arm {
  readonly role: Role;
  readonly block: Block;
  /** Made at the first pull. */
  job: Axes | Evolution | QuasiNewton | Scan | Sweep | undefined;
  /** The gain to expect from an evaluation, and the most that was measured. */
  rate: number;
  peak: number;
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

export interface Block {
  /** Separable variables; a group; a piece of one; or everything, in case a link was missed. */
  readonly kind: 'separable' | 'group' | 'piece' | 'everything';
  readonly variables: Int32Array;
  readonly reals: Int32Array;
  readonly arms: { [role in Role]?: Arm };
  /** The other blocks that share a variable with it. */
  neighbours: Block[];
  /** How much lower another valley might be. Undefined until the terrain has been sampled. */
  stake: number | undefined;
  /** Whether a survey at a lower noise could find more. */
  readonly faint: boolean;
}

export const isLocal = ({ role }: Arm) => (LOCAL as readonly Role[]).includes(role);

export function addArm(block: Block, role: Role, rate: number): Arm {
  const history = { peak: 0, spent: 0, restedAt: 0, restedValue: 0, misses: 0, runs: 0 };
  const arm = {
    role,
    block,
    job: undefined,
    rate,
    asleep: false,
    moved: false,
    jumped: false,
    ...history,
  };
  block.arms[role] = arm;
  return arm;
}

export function createBlock(
  kind: Block['kind'],
  variables: Int32Array,
  faint: boolean,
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
    faint,
  };
  const first = kind === 'everything' ? 0 : Number.POSITIVE_INFINITY;
  const isMixed = reals.length < variables.length;
  if (kind !== 'separable' && reals.length > 0) addArm(block, 'newton', first);
  if (kind === 'separable' || isMixed || variables.length > LARGE) addArm(block, 'sweep', first);
  if (kind === 'everything' || (kind === 'group' && (isMixed || variables.length > LARGE)))
    addArm(block, 'refine', 0);
  return block;
}

export function blocksOf(
  survey: Survey,
  isFaint: (j: number) => boolean,
  context: Context,
): Block[] {
  const { separable, groups } = survey;
  const blocks = groups.flatMap(({ variables, pieces, traced }) => [
    ...pieces.map((piece) => createBlock('piece', piece, false, context)),
    createBlock('group', variables, !traced, context),
  ]);
  for (const faint of [false, true]) {
    const variables = separable.filter((j) => isFaint(j) === faint);
    if (variables.length > 0) blocks.push(createBlock('separable', variables, faint, context));
  }
  return blocks;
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
