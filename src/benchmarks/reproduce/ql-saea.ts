// The QL-SAEA paper: five methods on five functions of 10, 20 and 30 variables.
import { sum } from '../../analysis/samples.js';
import { summarise } from '../../analysis/summary.js';
import { LIMITS } from '../../core/limits.js';
import {
  gridTable,
  placesBehind,
  type Standings,
  standingsOf,
  summaryTable,
} from '../standings.js';
import {
  among,
  byChecks,
  byCount,
  byName,
  type Finding,
  type Judged,
  type Paper,
  type Results,
  winsOutweigh,
} from './paper.js';

const FUNCTIONS = ['ellipsoid', 'rosenbrock', 'ackley', 'griewank', 'rastrigin'];
const SIZES = [10, 20, 30];
const FORMS = ['plain', 'shifted', 'shifted-rotated'];
const FIVE = ['ql-saea', 'cal-sapso', 'lmsrbf', 'dycors', 'sslpso'];
const FIXED = ['kriging-pso', 'kriging-sl-pso', 'rbf-pso', 'rbf-sl-pso'];

/** QL-SAEA with one of its ideas taken out. */
const ABLATIONS = {
  ...Object.fromEntries(
    [...FIXED, 'uniform'].map((policy) => [policy, { name: 'ql-saea', policy }]),
  ),
  'no-subset': { name: 'ql-saea', subsetSize: LIMITS.modelPoints },
};

/** Each is run at every size. */
const EXPERIMENTS = [
  ...FORMS.map((group) => ({
    group,
    problems: FUNCTIONS.map((name) => `${group}/${name}`),
    algorithms: { ...byName(...FIVE, 'auto'), ...(group === 'plain' && ABLATIONS) },
  })),
  {
    group: 'timing',
    problems: ['plain/ellipsoid'],
    algorithms: { ...byName('ql-saea'), 'no-subset': ABLATIONS['no-subset'] },
    timed: true,
  },
];

/** The paper's test is unadjusted. */
const standings = (results: Results, group: string, algorithms: string[]) =>
  standingsOf(results(group), 'value', { algorithms, adjust: false });

function ranksFirst(found: Standings | undefined): Finding | undefined {
  const [own, ...others] = found?.comparison?.meanRanks ?? [];
  const list = others.map((rank, j) => `${found?.algorithms[j + 1]} ${rank.toFixed(2)}`);
  return byChecks(
    others.map((rank) => own < rank),
    `a better mean rank (${own?.toFixed(2)} against ${list.join(', ')})`,
  );
}

/** A claim that needs both findings holds if both do, and fails if both do. */
function both(a: Finding | undefined, b: Finding | undefined): Finding | undefined {
  if (!a || !b) return undefined;
  return {
    verdict: a.verdict === b.verdict ? a.verdict : 'partly',
    evidence: `${a.evidence}; ${b.evidence}`,
  };
}

function subsetPays(results: Results): Finding | undefined {
  const pair = ['ql-saea', 'no-subset'];
  const tally = standings(results, 'plain', pair)?.comparison?.tallies[0];
  const timedBoth = standings(results, 'timing', pair)?.problems ?? [];
  const [own, whole] = pair.map((name) =>
    sum(
      results('timing')
        .filter(({ algorithm, problem }) => algorithm === name && timedBoth.includes(problem))
        .map(({ seconds }) => summarise(seconds).median),
    ),
  );
  if (!tally || !own || !whole) return undefined;
  return byChecks(
    [tally.win > tally.loss, own < whole],
    `more wins than losses (${tally.win}/${tally.tie}/${tally.loss}); less time (${(own / whole).toFixed(2)} of it)`,
  );
}

function claims(results: Results): Judged[] {
  const five = standings(results, 'plain', FIVE);
  const single = (problem: string, closeSecond: (i: number) => boolean, what: string) => {
    const i = five?.problems.indexOf(`plain/${problem}`) ?? -1;
    if (!five || i < 0) return undefined;
    const [own, rival] = [0, 1].map((j) => placesBehind(five.scores[i], j, 'mean') + 1);
    return byChecks(
      [rival === 1, closeSecond(i)],
      `CAL-SAPSO first and QL-SAEA ${what} (they place ${rival} and ${own})`,
    );
  };
  const tied = (i: number) => five?.comparison?.duels[i][0].outcome === 'tie';
  const second = (i: number) => placesBehind(five?.scores[i] ?? [], 0, 'mean') === 1;
  const firsts = five?.scores.filter((row) => placesBehind(row, 0, 'mean') === 0).length ?? 0;
  const overall = (found: Standings | undefined) => both(ranksFirst(found), winsOutweigh(found));
  const moved = (group: string) => overall(standings(results, group, FIVE));
  return [
    [
      'QL-SAEA is best of the five on 6 of the 15 problems',
      five?.problems.length === 15 ? byCount(firsts, 6, 15) : undefined,
    ],
    [
      'On Ellipsoid-30 CAL-SAPSO is best, and QL-SAEA ties with it',
      single('ellipsoid-30', tied, 'tied'),
    ],
    ['On Rosenbrock-20 only CAL-SAPSO beats it', single('rosenbrock-20', second, 'second')],
    ['The same on Rosenbrock-30', single('rosenbrock-30', second, 'second')],
    ['The same on Griewank-30', single('griewank-30', second, 'second')],
    ['Over all problems it is more effective than the others', overall(five)],
    [
      'Mixing four strategies adds robustness',
      ranksFirst(standings(results, 'plain', ['ql-saea', ...FIXED])),
    ],
    [
      'Q-learning picks suitable strategies',
      winsOutweigh(standings(results, 'plain', ['ql-saea', 'uniform'])),
    ],
    ['A random subset makes Kriging better and cheaper', subsetPays(results)],
    ['Ours: claim 6 with the optimum moved', moved('shifted')],
    ['Ours: claim 6 with the optimum moved and the axes rotated', moved('shifted-rotated')],
  ];
}

export const QL_SAEA: Paper = {
  runs: 20,
  variables: SIZES,
  quick: { runs: 5, variables: [10], problems: ['plain'] },
  caveat:
    "QL-SAEA's sizes, the budget of 11 evaluations a variable and the five functions are reconstructed, so only the paper's orderings can be checked. Tests are rank-sum, unadjusted.",

  parts: ({ variables: sizes = SIZES, budget }) =>
    EXPERIMENTS.flatMap((experiment) =>
      sizes.map((variables) => ({
        ...experiment,
        variables,
        budget: budget ?? 11 * variables,
        microseconds: 20 * variables * variables,
      })),
    ),

  tables(results) {
    const ablated = standings(results, 'plain', ['ql-saea', ...Object.keys(ABLATIONS)]);
    return [
      ...FORMS.map((group) => {
        const found = standings(results, group, among(results(group), [...FIVE, 'auto']));
        return (
          found &&
          gridTable(
            found,
            `The ${group} functions${group === 'plain' ? " (the paper's table)" : ''}`,
          )
        );
      }),
      ablated && summaryTable(ablated, 'QL-SAEA with one idea taken out, on the plain functions'),
    ];
  },

  claims,
};
