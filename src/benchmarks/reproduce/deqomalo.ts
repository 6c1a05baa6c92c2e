// The DEQOMALO paper: five updates, each without and with quasi-opposition, on five ZDT problems.
import type { Score } from '../experiment.js';
import { gridTable, placesBehind, standingsOf } from '../standings.js';
import { among, byChecks, type Judged, type Paper, type Results } from './paper.js';

const PLAIN = ['zdt1', 'zdt2', 'zdt3', 'zdt4', 'zdt6'];
const SHIFTED = PLAIN.map((name) => `${name}-shifted`);
const UPDATES = {
  new: 'triangle',
  MALO: 'walk',
  'rand/1': 'rand/1',
  'best/1': 'best/1',
  'current-to-best/1': 'current-to-best/1',
};
const WITHOUT = Object.keys(UPDATES);
const WITH = WITHOUT.map((name) => `${name}+QO`);
const BESTS = ['best/1', 'current-to-best/1'];

/** In scaled objectives: the IGD of a front that is covered, and of one that is missed altogether. */
const COVERED = 0.02;
const MISSED = 0.2;

const variants = (opposition: boolean) =>
  Object.fromEntries(
    Object.values(UPDATES).map((update, i) => [
      (opposition ? WITH : WITHOUT)[i],
      { name: 'deqomalo', update, opposition },
    ]),
  );

function table(results: Results, group: string, metric: string, names: string[], caption: string) {
  const entries = results(group);
  const standings = standingsOf(entries, metric, { algorithms: among(entries, names) });
  return standings && gridTable(standings, caption);
}

function claims(results: Results): Judged[] {
  const row = (group: string, problem: string, metric: string, algorithms: string[]) =>
    standingsOf(
      results(group).filter((entry) => entry.problem === problem),
      metric,
      { algorithms },
    );
  /** One check for each problem and algorithm. */
  const each = (names: string[], check: (igd: number) => boolean, problems = PLAIN) =>
    names.flatMap((name) =>
      problems.map((problem) => {
        const score: Score | undefined = row('plain', problem, 'igd', [name])?.scores[0][0];
        return score && check(score.median);
      }),
    );
  const leads = (group: string, problems: string[], names: string[], by: 'mean' | 'deviation') =>
    problems.flatMap((problem) =>
      ['hv', 'igd'].map((metric) => {
        const scores = row(group, problem, metric, names)?.scores[0];
        // Where no run has any hypervolume, none leads.
        const isEmpty = scores?.[0].mean === 0;
        return scores && !isEmpty && placesBehind(scores, 0, by) === 0;
      }),
    );
  const gains = (group: string, problems: string[], names: string[]) =>
    problems.flatMap((problem) =>
      names.map((name) => {
        const duel = row(group, problem, 'igd', [`${name}+QO`, name])?.comparison?.duels[0][0];
        return duel && duel.outcome === 'win';
      }),
    );
  const covers = (igd: number) => igd < COVERED;
  const nearOnly = (igd: number) => igd >= COVERED && igd < MISSED;
  const [covered, near] = [
    `median IGD under ${COVERED}`,
    `median IGD from ${COVERED} to ${MISSED}`,
  ];
  const best = 'best mean HV or IGD on a problem';
  const gain = 'significantly lower IGD with QO';
  return [
    [
      'Without QO, MALO lies mostly on the fronts, but covers zdt1 and zdt2 unevenly',
      byChecks(
        [
          ...each(['MALO'], (igd) => igd < MISSED),
          ...each(['MALO'], (igd) => !covers(igd), ['zdt1', 'zdt2']),
        ],
        `median IGD under ${MISSED} on each, and over ${COVERED} on those two`,
      ),
    ],
    [
      'Without QO, rand/1 misses the fronts',
      byChecks(
        each(['rand/1'], (igd) => igd >= MISSED),
        `median IGD over ${MISSED}`,
      ),
    ],
    [
      'Without QO, best/1 and current-to-best/1 lie on the fronts but cover them poorly',
      byChecks(each(BESTS, nearOnly), near),
    ],
    ['Without QO, the new rule covers all five fronts', byChecks(each(['new'], covers), covered)],
    [
      'Without QO, the new rule has the best means',
      byChecks(leads('plain', PLAIN, WITHOUT, 'mean'), best),
    ],
    [
      'Without QO, the new rule has the least deviations',
      byChecks(
        leads('plain', PLAIN, WITHOUT, 'deviation'),
        'least deviation of HV or IGD on a problem',
      ),
    ],
    [
      'With QO, best/1, current-to-best/1 and the new rule cover all five fronts',
      byChecks(
        each(
          [...BESTS, 'new'].map((name) => `${name}+QO`),
          covers,
        ),
        covered,
      ),
    ],
    [
      'With QO, MALO and rand/1 improve, and rand/1 reaches the fronts',
      byChecks(
        [
          ...gains('plain', PLAIN, ['MALO', 'rand/1']),
          ...each(['rand/1+QO'], (igd) => igd < MISSED),
        ],
        `${gain}, and rand/1's under ${MISSED}`,
      ),
    ],
    [
      'With QO, the new rule is best on every problem',
      byChecks(leads('plain', PLAIN, WITH, 'mean'), best),
    ],
    ['QO improves the variants', byChecks(gains('plain', PLAIN, WITHOUT), gain)],
    [
      'Ours: claim 10 at equal iterations, which give QO twice the evaluations',
      byChecks(gains('iterations', PLAIN, WITHOUT), gain),
    ],
    [
      'Ours: claim 9 with the optimum moved',
      byChecks(leads('shifted', SHIFTED, WITH, 'mean'), best),
    ],
    ['Ours: claim 10 with the optimum moved', byChecks(gains('shifted', SHIFTED, WITHOUT), gain)],
  ];
}

export const DEQOMALO: Paper = {
  runs: 30,
  quick: { runs: 8 },
  caveat:
    "The new rule, every setting and three of the five problems are reconstructed, so only the paper's orderings can be checked. QO is quasi-opposition.",

  parts({ budget = 10_000 }) {
    const algorithms = { ...variants(false), ...variants(true), auto: { name: 'auto' } };
    const microseconds = 3;
    return [
      { group: 'plain', problems: PLAIN, algorithms, budget, microseconds },
      { group: 'shifted', problems: SHIFTED, algorithms, budget, microseconds },
      { group: 'iterations', problems: PLAIN, algorithms: variants(false), budget, microseconds },
      {
        group: 'iterations',
        problems: PLAIN,
        algorithms: variants(true),
        budget: 2 * budget,
        microseconds,
      },
    ];
  },

  tables: (results) => [
    table(results, 'plain', 'hv', WITHOUT, "HV without QO (the paper's Table 2)"),
    table(results, 'plain', 'igd', WITHOUT, 'IGD without QO (Table 3)'),
    table(results, 'plain', 'hv', [...WITH, 'auto'], 'HV with QO (Table 4), and auto'),
    table(results, 'plain', 'igd', [...WITH, 'auto'], 'IGD with QO (Table 5), and auto'),
    table(results, 'shifted', 'igd', [...WITH, 'auto'], 'IGD with QO and the optimum moved'),
  ],

  claims,
};
