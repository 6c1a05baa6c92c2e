/**
 * DEQOMALO, the multi-objective ant lion optimiser with differential evolution and quasi-opposition
 * of Wang Yadong, Shi Quan, You Zhifeng and Song Weixing, with every variant that its paper compares.
 *
 * The paper's: the loop, a move along the three edges between ant, elite and random antlion, the
 * names of the DE strategies, and quasi-opposition at the start and after every move.
 * Reconstructed, since the copy that we had lacks every equation and table: that move's base and
 * coefficients, all defaults, clamping, and one update of the archive in each iteration. The default
 * move is the one reading of nine that covers the ZDT fronts as the paper reports. It was chosen
 * for that, so the fit does not confirm the paper.
 *
 * The update `walk` without opposition is MOALO (Mirjalili, Jangir and Saremi, Applied Intelligence
 * 46, 2017) as its program behaves. See alo.ts for the walks.
 */
import type { Context } from '../../core/context.js';
import { LIMITS } from '../../core/limits.js';
import { choiceOption, flagOption } from '../../core/options.js';
import {
  FEWEST_MEMBERS,
  makeMutant,
  STRATEGIES,
  type Strategy,
  scaleOption,
} from '../../parts/differential.js';
import { defineGenerational } from '../../parts/generations.js';
import {
  addToArchive,
  archived,
  createNicheArchive,
  type NicheArchive,
  sparseNiches,
} from '../../parts/niche-archive.js';
import { byCrowding, createPool, type Pool, survive } from '../../parts/pool.js';
import { populationSizeOption, row } from '../../parts/population.js';
import { spin } from '../../parts/roulette.js';
import { beginWalks } from '../../parts/walks.js';

/** How far the base B lies from the ant towards each antlion. */
const BASE_SHARES = { ant: 0, centroid: 1 / 3, midpoint: 1 / 2 };

interface Settings {
  readonly populationSize: number;
  readonly archiveSize: number;
  readonly update: 'triangle' | 'walk' | Strategy;
  readonly opposition: boolean;
  readonly base: keyof typeof BASE_SHARES;
  readonly coefficients: 'per-variable' | 'scalar' | 'fixed';
  readonly scale: number;
}

/** The members are the ants, and the children their quasi-opposites. */
interface Colony extends Pool {
  readonly antlions: NicheArchive;
  iteration: number;
  /** Whether the ants have been evaluated and their opposites not yet. */
  opposing: boolean;
}

/** One elite for all the ants, and the oldest antlion as the "random" one. */
function walk(
  { members, antlions, iteration }: Colony,
  { opposition }: Settings,
  context: Context,
): void {
  const { points } = antlions.rows;
  const elite = row(points, spin(sparseNiches(antlions, context), context));
  const ratio = beginWalks(iteration, members.size * (opposition ? 2 : 1), context);
  for (let i = 0; i < members.size; i++) {
    context.kernels.walkAround(
      row(members.points, i),
      elite,
      row(points, 0),
      ratio,
      context.box.handle,
    );
  }
}

/** Equation (9): x ← B + F₁(E − R) + F₂(E − x) + F₃(R − x) */
function moveAlongTriangles(
  { members, antlions }: Colony,
  settings: Settings,
  context: Context,
): void {
  const { kernels, box } = context;
  const { points } = antlions.rows;
  const { coefficients, scale } = settings;
  const wheel = sparseNiches(antlions, context);
  const share = BASE_SHARES[settings.base];
  const jitter = Number(coefficients === 'per-variable');
  const constant = jitter ? 0 : scale;
  const f = coefficients === 'scalar' ? kernels.uniform : () => constant;
  for (let i = 0; i < members.size; i++) {
    const elite = row(points, spin(wheel, context));
    const other = row(points, kernels.below(antlions.size));
    kernels.triangle(
      row(members.points, i),
      elite,
      other,
      share,
      f(),
      f(),
      f(),
      jitter,
      box.handle,
    );
  }
}

/** Each mutant replaces its ant, with no crossover and no contest. */
function mutate(
  { members, children, antlions }: Colony,
  strategy: Strategy,
  scale: number,
  context: Context,
): void {
  const wheel = sparseNiches(antlions, context);
  for (let i = 0; i < members.size; i++) {
    const elite = row(antlions.rows.points, spin(wheel, context));
    makeMutant(row(children.points, i), members, i, elite, strategy, scale, context);
  }
  context.kernels.copy(
    members.points.start,
    children.points.start,
    members.size * members.points.bytes,
  );
}

function afterEvaluation(colony: Colony, { opposition }: Settings, context: Context): void {
  if (colony.opposing) survive(colony, colony.children.size, byCrowding(colony, context), context);
  colony.opposing = opposition && !colony.opposing;
  if (!colony.opposing) addToArchive(colony.antlions, colony.members, context);
}

function variant(name: string, summary: string, defaults: Pick<Settings, 'update' | 'opposition'>) {
  return defineGenerational<Settings, Colony>({
    name,
    summary,
    revision: 1,
    objectives: [2, LIMITS.objectives],
    options: {
      populationSize: populationSizeOption({ about: 'Ants, N', min: FEWEST_MEMBERS, default: 100 }),
      archiveSize: populationSizeOption({ about: 'The most antlions', min: 1, default: 100 }),
      update: choiceOption({
        about: 'How ants move',
        among: ['triangle', 'walk', ...STRATEGIES],
        default: defaults.update,
      }),
      opposition: flagOption({
        about: 'Also evaluate the quasi-opposite of every ant',
        default: defaults.opposition,
      }),
      base: choiceOption({
        about: "The triangle's base, B",
        among: ['centroid', 'midpoint', 'ant'],
        default: 'centroid',
      }),
      coefficients: choiceOption({
        about: "The triangle's F₁, F₂ and F₃",
        among: ['per-variable', 'scalar', 'fixed'],
        default: 'per-variable',
      }),
      scale: scaleOption,
    },

    start: ({ populationSize, archiveSize }, context) => ({
      antlions: createNicheArchive(archiveSize, populationSize, context),
      iteration: 0,
      opposing: false,
      ...createPool(populationSize, populationSize, context),
    }),

    begin: afterEvaluation,

    step(colony, settings, context) {
      const { members, children } = colony;
      if (colony.opposing) {
        for (let i = 0; i < members.size; i++) {
          context.kernels.quasiOpposite(
            row(children.points, i),
            row(members.points, i),
            context.box.handle,
          );
        }
        return { population: children };
      }
      colony.iteration++;
      if (settings.update === 'triangle') moveAlongTriangles(colony, settings, context);
      else if (settings.update === 'walk') walk(colony, settings, context);
      else mutate(colony, settings.update, settings.scale, context);
      return { population: members };
    },

    select: afterEvaluation,

    admit: ({ antlions }, arrival, _settings, context) => addToArchive(antlions, arrival, context),

    report: ({ antlions, members }) => (antlions.size > 0 ? archived(antlions) : members),
  });
}

export const deqomalo = /* @__PURE__ */ variant(
  'deqomalo',
  'Ant lion with a triangular update and quasi-opposition (reconstructed)',
  { update: 'triangle', opposition: true },
);

export const moalo = /* @__PURE__ */ variant(
  'moalo',
  'The original multi-objective ant lion optimiser',
  { update: 'walk', opposition: false },
);
