import type { Proposal } from '../core/algorithm.js';
import { knownKeys, oneOf, wholeNumber } from '../core/checks.js';
import { grouped, invalid, isList, ThalwegError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { copyOutcome, FAILED, failedOutcome } from '../core/outcome.js';
import type { Evaluation } from './best.js';
import { CONTROL_KEYS, checkTarget, define, SEARCH_KEYS } from './definition.js';
import { frontEvaluations } from './front.js';
import { readOutcome, signed } from './reading.js';
import { Run } from './run.js';
import { readSnapshot, type Saved, writeSnapshot } from './snapshot.js';
import type { Controls, PartialResult, StudyOptions, Trial, Value } from './types.js';
import { Watch } from './watch.js';

/** A result told twice is recognised for this many trials back. */
const REMEMBERED = 4096;
/** A study is small, and keeps every evaluation, up to this budget and this many numbers in all. */
const SMALL = { budget: 10_000, numbers: 1e6 };

/** A search whose loop the caller owns. */
export class Study<Count extends number = 1> {
  private readonly watch: Watch;
  private readonly waiting = new Map<number, Proposal>();
  private readonly told: Map<number, readonly number[]>;
  private readonly history: Evaluation[];
  private readonly keepsHistory: boolean;

  /** @internal */
  constructor(
    private readonly run: Run,
    controls: Controls<Count>,
    saved?: Saved,
  ) {
    const { budget } = run.definition;
    this.watch = new Watch(run, controls as unknown as Controls<number>);
    this.keepsHistory = budget <= SMALL.budget && budget * run.space.size <= SMALL.numbers;
    this.told = new Map(saved?.told);
    this.history = [...(saved?.history ?? [])];
    if (!saved) return;

    const exact = run.resume(saved.checkpoint);
    if (!exact) {
      const { kept } = saved.ledger;
      const best = 'outcome' in kept ? [kept] : frontEvaluations(kept, run.context);
      const known = this.keepsHistory ? saved.history : best;
      for (const evaluation of known)
        if (evaluation.outcome.violation !== FAILED) run.add(evaluation);
    }
    for (const { id, x, proposal } of saved.pending) {
      this.waiting.set(id, exact ? proposal : run.hold(x));
    }
  }

  /**
   * The next point to evaluate. Undefined when the budget is handed out, the study has stopped,
   * or a named method must wait for pending results.
   */
  ask(): Trial | undefined {
    const { run } = this;
    this.watch.checkStops();
    const id = run.ledger.issued;
    const [proposal] = run.take(1);
    if (!proposal) return undefined;
    this.waiting.set(id, proposal);
    return { id, x: run.decode(proposal) };
  }

  /**
   * Records a trial's value. False, with nothing changed, if the trial already has this value
   * or was given up with `fail`.
   */
  tell(id: number, value: Value<Count>): boolean {
    const proposal = this.waiting.get(id);
    if (!proposal) {
      const earlier = this.earlierValues(id);
      const given = isList(value) ? Array.from(value) : [value];
      const same = given.length === earlier.length && earlier.every((item, m) => item === given[m]);
      if (same || earlier.length === 0) return false;
      const problem = `that trial already has the value ${earlier.join(', ')}. To record another measurement, use add(x, value).`;
      throw invalid(`The value for trial ${id}`, value, problem, 'invalid-call');
    }
    this.finish(id, proposal, () => this.run.record(id, proposal, value));
    return true;
  }

  /** Records that a trial has no value. False, with nothing changed, if it has finished already. */
  fail(id: number, reason: unknown = 'No reason was given.'): boolean {
    const proposal = this.waiting.get(id);
    if (proposal) this.finish(id, proposal, () => this.run.fail(id, proposal, reason));
    else this.earlierValues(id);
    return proposal !== undefined;
  }

  /** Takes in a result from elsewhere. It costs no budget. */
  add(x: ArrayLike<number>, value: Value<Count>): void {
    const { run } = this;
    const evaluation = {
      x: run.space.check('x', x, 'invalid-call'),
      outcome: failedOutcome(run.definition.objectives),
    };
    const reason = readOutcome(value, run.sign, evaluation.outcome);
    if (reason !== undefined) {
      throw invalid(
        'value',
        value,
        `only a result that succeeded can be added. ${reason}`,
        'invalid-call',
      );
    }
    run.add(evaluation);
    if (this.keepsHistory) this.history.push(evaluation);
  }

  /** The trials that were asked for and have no result yet, oldest first. */
  pending(): Trial[] {
    return Array.from(this.waiting, ([id, proposal]) => ({ id, x: this.run.decode(proposal) }));
  }

  /** The best so far, and the account of the run. */
  result(): PartialResult<Count> {
    return this.run.result() as unknown as PartialResult<Count>;
  }

  /** The whole study as JSON text, for `restoreStudy`. */
  snapshot(): string {
    const { run, told, history } = this;
    const bytes = run.context.memory.usedBytes + this.waiting.size * run.space.size * 8;
    if (bytes > LIMITS.snapshotBytes) {
      const mebibytes = (size: number) => `${grouped(Math.ceil(size / 2 ** 20))} MiB`;
      throw new ThalwegError(
        'limit',
        `This study holds ${mebibytes(bytes)}, but the limit for a snapshot is ${mebibytes(LIMITS.snapshotBytes)}. Use a smaller populationSize, or save result().x and pass it as start.`,
      );
    }
    const pending = Array.from(this.waiting, ([id, proposal]) => ({
      id,
      x: run.decode(proposal),
      proposal,
    }));
    const { definition, ledger } = run;
    return writeSnapshot({
      definition,
      ledger,
      pending,
      told,
      history,
      checkpoint: run.checkpoint(),
    });
  }

  private finish(id: number, proposal: Proposal, record: () => void): void {
    const { run, told } = this;
    const x = this.keepsHistory ? run.decode(proposal) : undefined;
    record();
    const { outcome } = run;
    if (x) this.history.push({ x, outcome: copyOutcome(outcome) });
    this.waiting.delete(id);
    told.set(id, outcome.violation === FAILED ? [] : signed(outcome.values, run.sign));
    if (told.size === 2 * REMEMBERED) {
      for (const old of told.keys()) if (told.size > REMEMBERED) told.delete(old);
    }
    this.watch.report();
  }

  /** The values of a trial that is not pending; none if it failed. */
  private earlierValues(id: number): readonly number[] {
    const value = this.told.get(id);
    if (value !== undefined) return value;
    const problem =
      Number.isInteger(id) && id >= 0 && id < this.run.ledger.issued
        ? 'that trial finished long ago. To record another measurement, use add(x, value).'
        : 'no such trial was asked for. Pass the id that ask() gave, or use add(x, value).';
    throw invalid('id', id, problem, 'invalid-call');
  }
}

export function createStudy<Count extends number = 1>(options: StudyOptions<Count>): Study<Count> {
  knownKeys('createStudy', options, [...SEARCH_KEYS, 'direction']);
  const direction = oneOf('direction', options.direction ?? 'min', ['min', 'max']);
  return new Study(new Run(define(options, direction)), options);
}

export interface RestoreOptions<Count extends number = 1> extends Controls<Count> {
  /** A new total, to continue a study whose budget is spent. */
  budget?: number;
  /** A new target, to continue a study that reached its old one. */
  target?: number;
}

/** Continues a study exactly where its snapshot was taken. */
export function restoreStudy<Count extends number = 1>(
  snapshot: string,
  options: RestoreOptions<Count> = {},
): Study<Count> {
  knownKeys('restoreStudy', options, ['budget', 'target', ...CONTROL_KEYS]);
  const saved = readSnapshot(snapshot);
  const { ledger } = saved;
  ledger.budget = wholeNumber(
    'budget',
    options.budget ?? ledger.budget,
    Math.max(1, ledger.issued),
  );
  ledger.target = checkTarget(options.target, saved.definition.objectives) ?? ledger.target;
  return new Study(new Run(saved.definition, ledger), options, saved);
}
