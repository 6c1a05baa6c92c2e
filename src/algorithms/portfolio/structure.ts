// When the portfolio surveys its variables, and how the findings become its blocks.
import type { Details } from '../../core/algorithm.js';
import type { Context } from '../../core/context.js';
import { createBanded } from '../../parts/tasks/banded.js';
import { type Desk, noiseAt } from '../../parts/tasks/desk.js';
import {
  createSurvey,
  describeGroups,
  isClear,
  isDoubtful,
  isFaint,
  type Survey,
  soundGroups,
} from '../../parts/tasks/survey.js';
import { AT_ONCE, addArm, type Block, createBlock, findNeighbours } from './blocks.js';

/** A survey needs this many evaluations a variable in the budget; the second if it only informs. */
const LEAST_BUDGET = 30;
const AMPLE_BUDGET = 200;
/** Past this many variables, BFGS on all of them goes first, while each slice shrinks the gain this much. */
const MANY = 100;
const BRISK = 0.25;
/** A smoothing search that is doing well goes first too, for up to this many evaluations a variable. */
const PATIENCE = 100;
/** Faint variables are surveyed again when the noise has fallen by this factor. */
const QUIETER = 300;
/** A long group whose links reach no further than this is a chain. */
const WIDEST_BAND = 6;

export interface Structure {
  /** All the variables. It is one of `blocks`. */
  readonly whole: Block;
  blocks: Block[];
  /** The noise at the last survey, and what the result says. Undefined before the first. */
  noise: number | undefined;
  details: Details | undefined;
}

export function createStructure(variables: Int32Array, desk: Desk, context: Context): Structure {
  const whole = createBlock('group', variables, desk, context);
  return { whole, blocks: [whole], noise: undefined, details: undefined };
}

export function needsFirstSurvey(
  { whole, noise }: Structure,
  desk: Desk,
  context: Context,
): boolean {
  const { dimension, budget } = context;
  // A constraint's penalty links all the variables that it depends on.
  if (noise !== undefined || desk.lagrangian) return false;
  if (budget < dimension * (desk.noise.random ? AMPLE_BUDGET : LEAST_BUDGET)) return false;
  const { newton, smoothed } = whole.arms;
  // Much of a survey is one small batch after another, which wastes parallel slots.
  const isCheap = dimension <= MANY && desk.width === 1;
  if (isCheap || !newton || desk.noise.random || desk.spent > budget / 2) return true;
  if (smoothed?.claim && desk.spent < PATIENCE * dimension) return false;
  const isOutdone = newton.spent > 0 && desk.spent > 3 * newton.spent;
  return isOutdone || newton.misses > 0 || newton.slowing > BRISK;
}

export function isQuieter({ noise = 0 }: Structure, desk: Desk): boolean {
  return !desk.noise.random && QUIETER * noiseAt(desk.noise, desk.bestValue) < noise;
}

const isUnsettled = ({ kind, faint, neighbours }: Block) =>
  faint || (kind === 'piece' && neighbours.some((other) => other.faint));

/** A survey of all the variables, or later of those that were faint. */
export function surveyOf(
  { whole, blocks, noise }: Structure,
  desk: Desk,
  context: Context,
): Survey {
  if (noise === undefined) return createSurvey(whole.variables, [], desk, context);
  const unsettled = blocks.filter(isUnsettled);
  const faint = unsettled.flatMap((block) => (block.faint ? [...block.variables] : []));
  const known = unsettled.filter(({ kind }) => kind === 'piece').map(({ variables }) => variables);
  return createSurvey(Int32Array.from(faint).sort(), known, desk, context);
}

export function takeSurvey(
  structure: Structure,
  survey: Survey,
  desk: Desk,
  context: Context,
): void {
  const { whole, blocks: old } = structure;
  const isFirst = old.length === 1 && old[0] === whole;
  structure.noise = noiseAt(desk.noise, desk.bestValue);
  const isRough = desk.noise.random || whole.arms.smoothed !== undefined;
  if (isFirst && isRough) {
    if (!isClear(survey)) return;
    structure.details = describeGroups(soundGroups(survey));
    // Under random noise, a search on all the variables averages over it best.
    if (desk.noise.random) return;
  }
  const blocks = isFirst ? [] : old.filter((block) => !isUnsettled(block) && block !== whole);
  const add = (kind: Block['kind'], variables: Int32Array, faint: boolean) => {
    const isSame = (other: Block) =>
      (other.kind === kind || (other === whole && kind === 'group')) &&
      other.variables.length === variables.length &&
      other.variables.every((j, i) => j === variables[i]);
    const block = old.find(isSame) ?? createBlock(kind, variables, desk, context);
    blocks.push(Object.assign(block, { kind, faint }));
    return block;
  };
  for (const { variables, pieces, traced, band } of survey.groups) {
    const block = add('group', variables, !traced);
    for (const piece of pieces) add('piece', piece, false);
    if (traced && band <= WIDEST_BAND && block.reals.length > MANY) {
      addArm(block, 'banded', AT_ONCE).job = createBanded(block.reals, band, context);
    }
  }
  for (const faint of [false, true]) {
    const variables = survey.separable.filter((j) => isFaint(survey, j) === faint);
    if (variables.length > 0) add('separable', variables, faint);
  }
  if (!blocks.includes(whole)) blocks.push(demoted(whole));
  findNeighbours(blocks, context);
  structure.blocks = blocks;
  const doubted = survey.groups
    .filter((group) => isDoubtful(survey, group))
    .map(({ variables }) => variables[0]);
  const isSound = ({ kind, variables }: Block) =>
    kind === 'group' && !doubted.includes(variables[0]);
  structure.details = describeGroups(blocks.filter(isSound));
}

/** The block of all the variables, once others do its work. It stays in case they miss a link. */
function demoted(whole: Block): Block {
  for (const arm of whole.kind === 'everything' ? [] : Object.values(whole.arms)) {
    if (arm.role !== 'smoothed') arm.rate = 0;
  }
  return Object.assign(whole, { kind: 'everything', faint: false, stake: whole.stake && 0 });
}
