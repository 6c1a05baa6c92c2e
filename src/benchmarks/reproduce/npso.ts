// The NPSO paper: seven algorithms on the CEC'2010 and CEC'2013 suites, whose optima are off the centre.
import { gridTable, placesBehind, standingsOf } from '../standings.js';
import { scientific } from '../tables.js';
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

const RIVALS = ['rblso', 'cso', 'pso', 'gpbo', 'joa', 'aco'];
const SEVEN = ['npso', ...RIVALS];
const [EARLY, MIDDLE, FULL] = [120_000, 600_000, 3_000_000];
const TEST = { test: 'welch', adjust: false } as const;

const named = (suite: string, numbers: number[]) => numbers.map((number) => `${suite}/f${number}`);
const upTo = (last: number) => Array.from({ length: last }, (_, i) => i + 1);
const SUITES = { cec2010: named('cec2010', upTo(20)), cec2013: named('cec2013', upTo(15)) };
const ALL = Object.values(SUITES).flat();
/** The paper's table of classes is lost. These sets have the sizes that it states. */
const UNIMODAL = [
  ...named('cec2010', [1, 4, 7, 9, 12, 14, 17, 19]),
  ...named('cec2013', [1, 4, 8, 11, 13, 14, 15]),
];
const MULTIMODAL = ALL.filter((name) => !UNIMODAL.includes(name));
const NON_SEPARABLE = ['cec2010/f19', 'cec2010/f20', 'cec2013/f15'];
const OVERLAPPING = named('cec2013', [12, 13, 14]);

type Statistic = 'mean' | 'deviation';

/** Undefined unless all of the `problems` ran with all of the `algorithms`. */
function whole(results: Results, problems: string[], algorithms: string[], evaluations?: number) {
  const entries = results('all').filter(({ problem }) => problems.includes(problem));
  const standings = standingsOf(entries, 'value', { ...TEST, algorithms, evaluations });
  return standings?.problems.length === problems.length ? standings : undefined;
}

/** On which of the problems NPSO has a lower `statistic` than each of the `rivals`. */
function lowest(
  results: Results,
  problems: string[],
  rivals: string[],
  statistic: Statistic = 'mean',
) {
  const standings = rivals.length > 0 ? whole(results, problems, ['npso', ...rivals]) : undefined;
  return standings?.scores.map((row) => placesBehind(row, 0, statistic) === 0) ?? [undefined];
}

const countOf = (checks: (boolean | undefined)[]) =>
  checks.includes(undefined) ? undefined : checks.filter(Boolean).length;

const rivalsIn = (results: Results) => among(results('all'), RIVALS);

/** A claim about all six rivals is judged against those that ran, and then names them. */
function narrowed(results: Results, [claim, finding]: Judged): Judged {
  const rivals = rivalsIn(results);
  const isNarrow = finding && rivals.length < RIVALS.length;
  return [isNarrow ? `${claim} (against ${rivals.join(', ')} only)` : claim, finding];
}

function pairwiseClaims(results: Results): Judged[] {
  /** `claimed` has a count for each rival, in the order of RIVALS. */
  function pairwise(
    claimed: number[],
    of: number,
    countAgainst: (rival: string) => number | undefined,
  ) {
    const counts = rivalsIn(results).map((rival) => ({
      rival,
      found: countAgainst(rival),
      stated: claimed[RIVALS.indexOf(rival)],
    }));
    const list = counts.map(({ rival, found, stated }) => `${rival} ${found} (${stated})`);
    return byChecks(
      counts.map(({ found, stated }) =>
        found === undefined ? undefined : byCount(found, stated, of).verdict === 'holds',
      ),
      `counts near the paper's, in brackets, or above: ${list.join(', ')}`,
    );
  }
  const lower = (problems: string[], statistic: Statistic, claimed: number[]) =>
    pairwise(claimed, problems.length, (rival) =>
      countOf(lowest(results, problems, [rival], statistic)),
    );
  const wins = (rival: string) => whole(results, ALL, ['npso', rival])?.comparison?.tallies[0].win;
  const claims: Judged[] = [
    [
      "NPSO's mean is the lower on most of CEC'2010",
      lower(SUITES.cec2010, 'mean', [12, 14, 20, 19, 19, 20]),
    ],
    ['So is its deviation', lower(SUITES.cec2010, 'deviation', [11, 11, 18, 16, 15, 18])],
    [
      "Its mean is the lower on most of CEC'2013",
      lower(SUITES.cec2013, 'mean', [7, 9, 14, 11, 11, 15]),
    ],
    ['So is its deviation', lower(SUITES.cec2013, 'deviation', [8, 12, 13, 11, 14, 15])],
    ['It wins most t-tests on both suites', pairwise([16, 21, 31, 28, 30, 34], ALL.length, wins)],
  ];
  return claims.map((claim) => narrowed(results, claim));
}

function classClaims(results: Results): Judged[] {
  const rivals = rivalsIn(results);
  const leads = (problems: string[], claimed: number) => {
    const count = countOf(lowest(results, problems, rivals));
    return count === undefined ? undefined : byCount(count, claimed, problems.length);
  };
  const twoOfThree = [NON_SEPARABLE, OVERLAPPING].flatMap((problems) =>
    (['mean', 'deviation'] as const).map((statistic) => {
      const count = countOf(lowest(results, problems, rivals, statistic));
      return count === undefined ? undefined : count >= 2;
    }),
  );
  const versusSwarms = ['rblso', 'cso'].flatMap((rival) =>
    lowest(results, named('cec2010', [1, 7, 12, 13]), [rival]),
  );
  return [
    narrowed(results, ['It is best on 13 of the 15 unimodal functions', leads(UNIMODAL, 13)]),
    narrowed(results, ['It is best on 5 of the 20 multimodal functions', leads(MULTIMODAL, 5)]),
    [
      "It beats RBLSO and CSO on CEC'2010 f1, f7, f12 and f13",
      byChecks(versusSwarms, 'the lower mean'),
    ],
    narrowed(results, [
      "It is strong on CEC'2010 f13, f15 and f19",
      byChecks(lowest(results, named('cec2010', [13, 15, 19]), rivals), 'the lowest mean'),
    ]),
    narrowed(results, [
      'It is best on 2 of the 3 non-separable functions, and of the 3 overlapping ones',
      byChecks(twoOfThree, 'by means and by deviations'),
    ]),
  ];
}

function curveClaims(results: Results): Judged[] {
  const means = (problem: string, algorithms: string[], evaluations: number) =>
    whole(results, [problem], algorithms, evaluations)?.scores[0].map(({ mean }) => mean);
  const swarms = ['npso', 'rblso', 'cso'];
  const [before, after] = [MIDDLE, FULL].map((at) => means('cec2010/f1', ['npso', 'pso'], at));
  const [early, late] = [EARLY, FULL].map((at) => means('cec2010/f1', swarms, at));
  const [first, last] = [EARLY, FULL].map((at) => means('cec2013/f15', [...swarms, 'pso'], at));
  const shown = (values: number[]) => values.map((value) => scientific(value, 1)).join(', ');
  return [
    [
      "On CEC'2010 f1, PSO stalls and NPSO ends with high precision",
      before &&
        after &&
        byChecks(
          [before[1] < 10 * after[1], after[0] < 1e-8],
          `PSO gains under tenfold after 600,000 (${shown([before[1], after[1]])}); NPSO ends below 1e-8 (${shown([after[0]])})`,
        ),
    ],
    [
      'There NPSO starts behind RBLSO and CSO, and ends ahead',
      early &&
        late &&
        byChecks(
          [1, 2].flatMap((j) => [early[0] > early[j], late[0] < late[j]]),
          `those three have ${shown(early)} at 120,000, and ${shown(late)} at the end`,
        ),
    ],
    [
      "On CEC'2013 f15 those three start alike, NPSO ends lowest, and PSO stalls",
      first &&
        last &&
        byChecks(
          [
            Math.max(...first.slice(0, 3)) < 3 * Math.min(...first.slice(0, 3)),
            last[0] === Math.min(...last),
            last[3] === Math.max(...last),
          ],
          `the four have ${shown(first)} at 120,000, and ${shown(last)} at the end`,
        ),
    ],
  ];
}

const SIZES = [1000, 10_000];

/** Ten times the variables should take about ten times as long, where a square law would take 100. */
function scaling(results: Results): Finding | undefined {
  const [small, large] = results('scaling').map(({ seconds }) => Math.min(...seconds));
  if (large === undefined) return undefined;
  const evidence = `ten times the variables take ${(large / small).toFixed(1)} times as long`;
  return { verdict: large < 30 * small ? 'holds' : 'does not hold', evidence };
}

export const NPSO: Paper = {
  runs: 25,
  quick: { runs: 2, budget: 10_000 },
  caveat:
    "NPSO and RBLSO are partly reconstructed, and gpbo and joa are stand-ins. Tests are Welch's, unadjusted. The paper's budget is 3,000,000: at any other, the verdicts are not on its protocol.",

  parts: ({ budget = FULL }) => [
    ...[
      { problems: SUITES.cec2010, microseconds: 7 },
      { problems: SUITES.cec2013, microseconds: 21 },
    ].map((suite) => ({
      ...suite,
      group: 'all',
      algorithms: byName(...SEVEN, 'auto'),
      budget,
      checkpoints: [EARLY, MIDDLE].filter((checkpoint) => checkpoint < budget),
    })),
    ...SIZES.map((variables) => ({
      group: 'scaling',
      problems: ['shifted/rosenbrock'],
      variables,
      algorithms: byName('npso'),
      budget: 5000,
      timed: true,
      microseconds: variables / 200,
    })),
  ],

  tables: (results) =>
    Object.values(SUITES).map((problems, i) => {
      const entries = results('all').filter(({ problem }) => problems.includes(problem));
      const algorithms = among(entries, [...SEVEN, 'auto']);
      const standings = standingsOf(entries, 'value', { ...TEST, algorithms });
      const caption = `${["CEC'2010", "CEC'2013"][i]}, ${entries[0]?.instance} instance (the paper's Tables ${3 + i} and ${5 + i})`;
      return standings && gridTable(standings, caption);
    }),

  claims: (results) => [
    ...pairwiseClaims(results),
    ...classClaims(results),
    ...curveClaims(results),
    ['The time of an evaluation is linear in the variables', scaling(results)],
    narrowed(results, [
      'Overall, NPSO is clearly better than its rivals',
      winsOutweigh(whole(results, ALL, ['npso', ...rivalsIn(results)])),
    ]),
  ],
};
