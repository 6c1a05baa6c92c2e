import { listAlgorithms } from '../../algorithms/listing.js';
import { sum } from '../../analysis/samples.js';
import { knownKeys, oneOf, wholeNumber } from '../../core/checks.js';
import { grouped, invalid } from '../../core/errors.js';
import type { ProblemLoader } from '../catalogue.js';
import {
  type Experiment,
  type ExperimentEntry,
  type ExperimentOptions,
  labelOf,
  runExperiment,
} from '../experiment.js';
import type { Table } from '../tables.js';
import { DEQOMALO } from './deqomalo.js';
import { NPSO } from './npso.js';
import type { Claim, Paper, Part, Protocol } from './paper.js';
import { QL_SAEA } from './ql-saea.js';

const PAPERS = { npso: NPSO, deqomalo: DEQOMALO, 'ql-saea': QL_SAEA };
export type PaperName = keyof typeof PAPERS;

export interface ReproductionOptions extends Partial<Protocol> {
  /** Start from a protocol of about a minute, instead of the paper's. */
  quick?: boolean;
  dataDir?: string;
  /** Called before the first run, with a rough time on one core. */
  onStart?: (plan: { runs: number; seconds: number }) => void;
  /** `done` and `total` are in those rough seconds. */
  onProgress?: ExperimentOptions['onProgress'];
  /** Passed to each `runExperiment`. */
  signal?: AbortSignal;
  runner?: ExperimentOptions['runner'];
}

export interface Reproduction {
  readonly paper: PaperName;
  readonly protocol: Protocol;
  /** The protocol in words, and what is not the paper's own. */
  readonly summary: string;
  readonly complete: boolean;
  readonly claims: readonly Claim[];
  /** The verdicts, the results, and the settings. */
  readonly tables: readonly Table[];
  /** With the algorithms under the tables' names. */
  readonly experiments: readonly (Experiment & Pick<Part, 'group' | 'timed'>)[];
}

const PROTOCOL_KEYS = ['runs', 'budget', 'variables', 'problems', 'algorithms'] as const;
const TIMED_RUNS = 3;
const suiteOf = (problem: string) => problem.split('/')[0];

function checkNames(option: string, given: readonly string[] | undefined, known: string[]): void {
  if (given !== undefined && !(Array.isArray(given) && given.length > 0))
    throw invalid(option, given, 'it must be a list that is not empty.');
  for (const name of given ?? []) oneOf(`A name in ${option}`, name, [...new Set(known)]);
}

function protocolOf(name: string, paper: Paper, options: ReproductionOptions): Protocol {
  const given = PROTOCOL_KEYS.flatMap((key) =>
    options[key] === undefined ? [] : [[key, options[key]]],
  );
  const protocol: Protocol = {
    ...(options.quick ? paper.quick : { runs: paper.runs }),
    ...Object.fromEntries(given),
  };
  wholeNumber('runs', protocol.runs, 2);
  if (protocol.budget !== undefined) wholeNumber('budget', protocol.budget, 1);
  if (protocol.variables && !paper.variables)
    throw invalid(
      'variables',
      protocol.variables,
      `the problems of ${name} have one size. Leave it out.`,
    );
  checkNames('variables', protocol.variables?.map(String), paper.variables?.map(String) ?? []);
  return protocol;
}

function partsOf(paper: Paper, protocol: Protocol): Part[] {
  const { problems, algorithms } = protocol;
  const parts = paper.parts(protocol);
  checkNames(
    'problems',
    problems,
    parts.flatMap((part) => [...part.problems.map(suiteOf), ...part.problems]),
  );
  checkNames(
    'algorithms',
    algorithms,
    parts.flatMap((part) => Object.keys(part.algorithms)),
  );
  const isWanted = (name: string) =>
    !problems || problems.includes(name) || problems.includes(suiteOf(name));
  return parts
    .map((part) => ({
      ...part,
      problems: part.problems.filter(isWanted),
      algorithms: Object.fromEntries(
        Object.entries(part.algorithms).filter(([name]) => algorithms?.includes(name) ?? true),
      ),
    }))
    .filter((part, i) => pairsOf(part) >= (part.timed ? pairsOf(parts[i]) : 1));
}

const pairsOf = ({ problems, algorithms }: Part) =>
  problems.length * Object.keys(algorithms).length;

function summaryOf(
  paper: Paper,
  { runs, budget, variables, problems, algorithms }: Protocol,
): string {
  const departures = [
    runs !== paper.runs && `the paper has ${paper.runs} runs`,
    budget && `the budget is ${grouped(budget)}`,
    ...[variables?.map((size) => `${size} variables`), problems, algorithms].map(
      (names) => names && `only ${names.join(', ')}`,
    ),
  ].filter(Boolean);
  const scope =
    departures.length > 0 ? `Not the full protocol: ${departures.join('; ')}` : 'The full protocol';
  const marks =
    'Cells are mean ± deviation, and +, = or − is a win, tie or loss of the first algorithm at 0.05.';
  const weak = runs < 5 ? ' So few runs leave the tests little or no power.' : '';
  return `Seeds 1 to ${runs}. ${scope}.${weak} ${paper.caveat} ${marks}`;
}

function settingsTable(parts: readonly Part[]): Table {
  const methods = listAlgorithms();
  const choices = new Map(parts.flatMap(({ algorithms }) => Object.entries(algorithms)));
  const rows = [...choices].map(([label, choice]) => {
    const options = methods.find(({ name }) => name === choice.name)?.options ?? [];
    const settings = options.map(({ name, default: usual }) => `${name}: ${choice[name] ?? usual}`);
    return [label, choice.name, settings.join('; ')];
  });
  return { caption: 'Settings', titles: ['name', 'method', 'options'], rows };
}

/** The verdicts and the tables of results that these runs support. */
export function assess(name: PaperName, experiments: Reproduction['experiments']) {
  const results = (group: string): ExperimentEntry[] =>
    experiments.flatMap((experiment) => (experiment.group === group ? experiment.results : []));
  const claims = PAPERS[name].claims(results).map(
    ([claim, finding], i): Claim => ({
      number: String(i + 1),
      claim,
      ...(finding ?? { verdict: 'not tested', evidence: 'it needs runs that were left out' }),
    }),
  );
  const verdicts: Table = {
    caption: 'Verdicts',
    titles: ['no.', 'claim', 'verdict', 'evidence'],
    rows: claims.map(({ number, claim, verdict, evidence }) => [number, claim, verdict, evidence]),
  };
  return {
    claims,
    tables: [verdicts, ...PAPERS[name].tables(results).flatMap((table) => table ?? [])],
  };
}

/** Runs a paper's experiments, and judges its claims by them. */
export async function reproduceWith(
  loadProblem: ProblemLoader,
  given: PaperName,
  options: ReproductionOptions = {},
): Promise<Reproduction> {
  const name = oneOf('paper', given, Object.keys(PAPERS) as PaperName[]);
  knownKeys('reproduce', options, [
    ...PROTOCOL_KEYS,
    'quick',
    'dataDir',
    'onStart',
    'onProgress',
    'signal',
    'runner',
  ]);
  const { dataDir, signal, runner, onProgress } = options;
  const paper = PAPERS[name];
  const protocol = protocolOf(name, paper, options);
  const runsOf = ({ timed }: Part) => (timed ? TIMED_RUNS : protocol.runs);
  const parts = partsOf(paper, protocol);
  if (parts.length === 0) {
    const problem = 'the paper tries none of them on those problems, which leaves nothing to run.';
    throw invalid('algorithms', protocol.algorithms, problem);
  }
  const counts = parts.map((part) => pairsOf(part) * runsOf(part));
  const costs = parts.map((part, i) => (counts[i] * part.budget * part.microseconds) / 1e6);
  options.onStart?.({ runs: sum(counts), seconds: sum(costs) });

  const experiments: Reproduction['experiments'][number][] = [];
  for (const [i, part] of parts.entries()) {
    const { group, timed, variables, budget, checkpoints } = part;
    const runs = runsOf(part);
    const problems = [];
    for (const problem of part.problems)
      problems.push(await loadProblem(problem, { variables, dataDir }));
    const experiment = await runExperiment({
      ...{
        problems,
        algorithms: Object.values(part.algorithms),
        budget,
        runs,
        checkpoints,
        runner: timed ? undefined : runner,
        signal,
      },
      onProgress(progress) {
        const done = sum(costs.slice(0, i)) + (costs[i] * progress.done) / progress.total;
        onProgress?.({ ...progress, done, total: sum(costs) });
      },
    });
    const labels = new Map(
      Object.entries(part.algorithms).map(([label, choice]) => [labelOf(choice), label]),
    );
    const results = experiment.results
      .filter(({ seeds }) => seeds.length === runs)
      .map((entry) => ({
        ...entry,
        problem: variables ? `${entry.problem}-${variables}` : entry.problem,
        algorithm: labels.get(entry.algorithm) ?? entry.algorithm,
      }));
    experiments.push({ ...experiment, group, timed, results });
    if (!experiment.complete) break;
  }
  const { claims, tables } = assess(name, experiments);
  return {
    ...{ paper: name, protocol, summary: summaryOf(paper, protocol), claims, experiments },
    complete: experiments.every(({ complete }) => complete),
    tables: [...tables, settingsTable(parts)],
  };
}
