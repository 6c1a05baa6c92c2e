/**
 * Cooperative co-evolution: CMA-ES on each group of variables that interact, inside the best point.
 * The group with the largest recent gain goes next, as in CCFR (Yang and others, 2017).
 *
 * The groups come from differential grouping, as in CC-RDG3 (Sun and others, CEC 2019), but by our
 * own survey: its test allows for the measured noise, and it keeps overlaps instead of cutting them.
 */
import type { Context } from '../../core/context.js';
import { integerOption } from '../../core/options.js';
import { usualPopulation } from '../../parts/strategy.js';
import { type Group, LARGE } from '../../parts/tasks/cover.js';
import { createDesk, type Desk } from '../../parts/tasks/desk.js';
import { defineDirected } from '../../parts/tasks/director.js';
import {
  createEvolution,
  type Evolution,
  launch,
  shiftValues,
} from '../../parts/tasks/evolution.js';
import { allVariables, gather } from '../../parts/tasks/frame.js';
import { createGauge, type Gauge } from '../../parts/tasks/gauge.js';
import { createOpening } from '../../parts/tasks/opening.js';
import {
  createSurvey,
  describeGroups,
  type Survey,
  soundGroups,
} from '../../parts/tasks/survey.js';

const STEP_SIZE = 0.2;

interface Member {
  readonly run: Evolution;
  contribution: number; // C
  /** The best value when its last slice ended. */
  value: number;
}

interface State {
  readonly desk: Desk;
  readonly packSize: number;
  readonly generations: number;
  gauge: Gauge | undefined;
  survey: Survey | undefined;
  members: Member[];
  /** The one that has the slice, and the best value when that began. */
  active: Member | undefined;
  value: number;
}

/** A group's pieces, and whatever they leave out. */
function partsOf({ variables, pieces }: Group): Int32Array[] {
  const covered = new Set(pieces.flatMap((piece) => [...piece]));
  return [...pieces, variables.filter((j) => !covered.has(j))].filter(({ length }) => length > 0);
}

function membersOf(
  { separable, groups }: Survey,
  { packSize, generations }: State,
  context: Context,
): Member[] {
  const packs = Array.from({ length: Math.ceil(separable.length / packSize) }, (_, i) =>
    separable.slice(i * packSize, (i + 1) * packSize),
  );
  const memberOf = (variables: Int32Array, isPack: boolean) => {
    const form = isPack ? 'separable' : variables.length > LARGE ? 'limited' : 'full';
    const run = createEvolution(
      variables,
      { form, slice: generations * usualPopulation(variables.length) },
      context,
    );
    return { run, contribution: Number.POSITIVE_INFINITY, value: 0 };
  };
  return [
    ...groups.flatMap(partsOf).map((part) => memberOf(part, false)),
    ...packs.map((pack) => memberOf(pack, true)),
  ];
}

function credit(member: Member, gain: number, value: number): void {
  const earlier = Number.isFinite(member.contribution) ? member.contribution : gain;
  member.contribution = member.run.running ? (earlier + gain) / 2 : 0;
  member.value = value;
}

export const ccCmaEs = /* @__PURE__ */ defineDirected({
  name: 'cc-cma-es',
  summary: 'Cooperative co-evolution: learns the groups, and runs CMA-ES on each',
  revision: 1,
  options: {
    packSize: integerOption({
      about: 'Separable variables searched together',
      min: 1,
      default: 100,
    }),
    generations: integerOption({ about: "Generations in a group's turn", min: 1, default: 100 }),
  },

  start: ({ packSize, generations }, context): State => ({
    packSize,
    generations,
    desk: createDesk({ width: 1, smooth: false }, context),
    gauge: undefined,
    survey: undefined,
    members: [],
    active: undefined,
    value: 0,
  }),

  choose(state, context) {
    const { desk } = state;
    if (desk.bestValue === Number.POSITIVE_INFINITY) return createOpening(1);
    if (!state.gauge) {
      state.gauge = createGauge(allVariables(context));
      return state.gauge;
    }
    if (!state.survey) {
      // Its runs rank values, and take no care over luck.
      desk.noise = { ...state.gauge.noise, random: false };
      state.survey = createSurvey(allVariables(context), [], desk, context);
      return state.survey;
    }
    if (state.active)
      credit(state.active, Math.abs(state.value - desk.bestValue) || 0, desk.bestValue);
    else state.members = membersOf(state.survey, state, context);
    const { members } = state;
    if (members.every(({ contribution }) => contribution === 0)) {
      for (const member of members) member.contribution = Number.POSITIVE_INFINITY;
    }
    state.active = members.reduce((most, member) =>
      member.contribution > most.contribution ? member : most,
    );
    state.value = desk.bestValue;
    const { run, value } = state.active;
    const { variables } = run.strategy;
    if (run.running) shiftValues(run, desk.bestValue - value);
    else
      launch(
        run,
        gather(desk.best, variables, context),
        STEP_SIZE,
        usualPopulation(variables.length),
        context,
      );
    return run;
  },

  details: ({ survey, active }) =>
    survey && active ? describeGroups(soundGroups(survey)) : undefined,
});
