// Comparisons of algorithms, their tables, and the verdicts on the papers.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareAlgorithms, rankSumTest } from 'thalweg/analysis';
import { formatTable, listProblems, reproduce, runner } from 'thalweg/benchmarks';
import { report } from 'thalweg/report';
import { expect, test } from 'vitest';
import { assess } from '../src/benchmarks/reproduce/reproduce.ts';
import { temporaryFolder, thalweg } from './helpers.js';

const around = (centre) => [0, 1, 2, 3, 4, 5].map((k) => centre + k / 10);

test('the first algorithm wins, ties or loses, by the direction asked for', () => {
  const samples = [[1, 1.05, 3].map(around), [5, 3, 9].map(around)];
  const { tallies, meanRanks, duels } = compareAlgorithms(samples);
  expect(tallies).toEqual([
    { win: 0, tie: 1, loss: 1 },
    { win: 2, tie: 0, loss: 0 },
  ]);
  expect(meanRanks).toEqual([1.5, 1.5, 3]);
  expect(duels[0][1].p).toBe(2 * rankSumTest(around(1), around(3)).p);
  const flipped = compareAlgorithms(samples, { higherIsBetter: true, test: 'welch' });
  expect([flipped.tallies[1].loss, flipped.meanRanks[2]]).toEqual([2, 1]);
});

test('a table keeps awkward names whole in every format', () => {
  const rows = [['a_b|c, "5%"', 0.1 + 0.2, { text: '1 ± 2', bold: true }]];
  const show = (format) => formatTable({ caption: 'C', titles: ['x', 'y', 'z'], rows }, format);
  expect(show('csv')).toBe('x,y,z\n"a_b|c, ""5%""",0.30000000000000004,1 ± 2');
  expect(show('markdown')).toContain('| a\\_b\\|c, "5%" | 3.000e-01 | **1 ± 2** |');
  expect(show('latex')).toContain('a\\_b$|$c, "5\\%" & 3.000e-01 & \\textbf{1 $\\pm$ 2} \\\\');
});

test('bench counts wins and ranks, and takes higher hypervolume as better', () => {
  const job = 'bench zdt1 zdt3 -a nsga2,random -b 2000 -r 5';
  const page = thalweg(`${job} -f markdown`).stdout;
  expect(page.match(/nsga2: win\/tie\/loss \| {2}\| 2\/0\/0/g)).toHaveLength(3);
  expect(page.match(/mean rank \| 1\.00 \| 2\.00/g)).toHaveLength(3);
  const [head, ...lines] = thalweg(`${job} -f csv`).stdout.trim().split('\n');
  expect(head).toMatch(/^problem,instance,algorithm,evaluations,runs,metric,.*,outcome,p$/);
  expect(lines.filter((line) => line.includes(',win,0.0079365'))).toHaveLength(6);
});

/** Made-up runs, whose level `levelOf` gives. */
function staged(group, problems, algorithms, levelOf) {
  const results = problems.flatMap((problem) =>
    algorithms.map((algorithm) => {
      const level = levelOf(algorithm, problem);
      const values = around(10).map((value) => value * level);
      const score = {
        metric: 'value',
        evaluations: 1,
        values,
        mean: 10.25 * level,
        deviation: level,
      };
      return { problem, algorithm, seconds: [1], scores: [score] };
    }),
  );
  return [{ group, results }];
}
const verdicts = (paper, experiments) =>
  assess(paper, experiments).claims.map(({ verdict }) => verdict);

const CEC = ['cec2010', 'cec2013'].flatMap((suite) => listProblems(suite)).map(({ name }) => name);

test("npso's verdicts follow the runs, and need all of a claim's problems", () => {
  const seven = ['npso', 'rblso', 'cso', 'pso', 'gpbo', 'joa', 'aco'];
  const judge = (levelOf, names = CEC) => verdicts('npso', staged('all', names, seven, levelOf));
  const expected = (verdict) => [
    ...Array(10).fill(verdict),
    ...Array(4).fill('not tested'),
    verdict,
  ];
  expect(judge((name) => (name === 'npso' ? 1 : 2))).toEqual(expected('holds'));
  expect(judge((name) => (name === 'npso' ? 3 : 2))).toEqual(expected('does not hold'));
  expect(judge((name) => ({ rblso: 1, npso: 2 })[name] ?? 3)[0]).toBe('partly');
  const short = judge((name) => (name === 'npso' ? 1 : 2), CEC.slice(0, -1));
  expect(short.slice(0, 3)).toEqual(['holds', 'holds', 'not tested']);
});

test('a claim about all rivals is judged against those that ran, and names them', () => {
  const levelOf = (name) => ({ aco: 1, npso: 2 })[name] ?? 3;
  const judge = (...names) => assess('npso', staged('all', CEC, names, levelOf)).claims;
  const claims = judge('npso', 'cso', 'aco', 'auto');
  const narrow = claims.filter(({ claim }) => claim.endsWith('(against cso, aco only)'));
  expect(narrow.map(({ number }) => number).join()).toBe('1,2,3,4,5,6,7,9,10,15');
  expect(claims[0]).toMatchObject({
    verdict: 'partly',
    evidence: expect.stringMatching(/^1 of 2: .*: cso 20 \(14\), aco 0 \(20\)$/),
  });
  expect([claims[5].evidence, claims[7].verdict]).toEqual(['0 of 15', 'not tested']);
  for (const names of [['npso'], ['npso', 'auto'], ['cso', 'aco']])
    expect(judge(...names).filter(({ verdict }) => verdict !== 'not tested')).toEqual([]);
});

test('an interrupted timing compares only the sizes that both methods finished', () => {
  const pair = ['ql-saea', 'no-subset'];
  const experiments = [
    ...staged('plain', ['a-10', 'a-20'], pair, () => 1),
    ...staged('timing', ['a-10'], pair, () => 1),
    ...staged('timing', ['a-20'], ['ql-saea'], () => 1),
  ];
  expect(assess('ql-saea', experiments).claims[8].evidence).toMatch(/less time \(1\.00 of it/);
});

test('runs whose times are compared never come from the store', async () => {
  const store = temporaryFolder();
  async function attempt(algorithms) {
    const kept = await runner({ store, threads: 1 });
    const protocol = { runs: 2, budget: 25, variables: [10], problems: ['plain/ellipsoid'] };
    const found = await reproduce('ql-saea', { ...protocol, algorithms, runner: kept });
    await kept.close();
    expect(report(found).match(/"problem":"plain\/ellipsoid-10"/g)).toHaveLength(1);
    const { experiments, claims } = found;
    return [kept.reused, experiments.map(({ group }) => group).join(), claims[8].evidence];
  }
  const timed = expect.stringMatching(/less time \(\d/);
  expect(await attempt(['ql-saea', 'no-subset'])).toEqual([0, 'plain,timing', timed]);
  expect(await attempt(['ql-saea', 'no-subset'])).toEqual([4, 'plain,timing', timed]);
  expect(await attempt(['ql-saea'])).toEqual([2, 'plain', 'it needs runs that were left out']);
});

test("ql-saea's verdicts follow the runs", () => {
  const problems = listProblems('plain').flatMap(({ name }) =>
    [10, 20, 30].map((size) => `${name}-${size}`),
  );
  const five = ['ql-saea', 'cal-sapso', 'lmsrbf', 'dycors', 'sslpso'];
  const asClaimed = (name, problem) => {
    if (name !== 'cal-sapso') return name === 'ql-saea' ? 2 : 3;
    if (problem.endsWith('ellipsoid-30')) return 1.999;
    return /rosenbrock-[23]0|griewank-30/.test(problem) ? 1 : 4;
  };
  const judge = (levelOf) =>
    verdicts('ql-saea', staged('plain', problems, five, levelOf)).slice(0, 7);
  expect(judge(asClaimed)).toEqual([...Array(6).fill('holds'), 'not tested']);
  expect(judge((name) => 9 - five.indexOf(name)).slice(0, 6)).toEqual(
    Array(6).fill('does not hold'),
  );
});

test('deqomalo: rand/1 misses the fronts, and the new rule does not cover them all', async () => {
  const problems = ['zdt1', 'zdt2', 'zdt3', 'zdt4', 'zdt6'];
  const { claims, summary } = await reproduce('deqomalo', {
    runs: 3,
    problems,
    algorithms: ['new', 'rand/1'],
  });
  expect(claims.slice(0, 4).map(({ verdict }) => verdict)).toEqual([
    'not tested',
    'holds',
    'not tested',
    'partly',
  ]);
  expect(summary).toMatch(/Not the full protocol: the paper has 30 runs/);
});

test('reproduce gives its time first, and writes every table', () => {
  const out = temporaryFolder();
  const run = thalweg([
    ...'reproduce npso -r 2 -b 600 -p cec2010/f1 -a npso,cso -o'.split(' '),
    out,
  ]);
  expect([run.status, run.stderr]).toEqual([0, expect.stringMatching(/^4 runs: roughly/)]);
  expect(run.stdout).toMatch(/cec2010\/f1 +\d\.\d\de\+11 ±/);
  expect(readdirSync(out).sort().join()).toBe(
    'npso-1.csv,npso-2.csv,npso-3.csv,npso.html,npso.json,npso.md,npso.tex',
  );
  expect(readFileSync(join(out, 'npso-3.csv'), 'utf8')).toMatch(/npso,npso,.*populationSize/);
});

test.each([
  ['reproduce nspo', /Did you mean "npso"/],
  ['reproduce npso -a nsga2', /algorithms is "nsga2".*one of npso, rblso/],
  ['reproduce npso --variables 10', /one size/],
  ['reproduce ql-saea -r 1', /runs is 1/],
  ['reproduce ql-saea -p shifted -a uniform', /nothing to run/],
])('`thalweg %s` exits 2 and says why', (args, message) => {
  expect(thalweg(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
