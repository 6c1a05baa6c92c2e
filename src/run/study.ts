import { choiceOf } from '../algorithms/plan.js';
import { knownKeys, oneOf, wholeNumber } from '../core/checks.js';
import { grouped, invalid, isRecord, ThalwegError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { FAILED } from '../core/outcome.js';
import type { PointInput, PointOf, SpaceInput } from '../space/variables.js';
import { CONTROL_KEYS, checkTarget, define, hooksOf, SEARCH_KEYS } from './definition.js';
import { signed } from './goals.js';
import { spent } from './ledger.js';
import { type AnyOptions, openRun } from './minimize.js';
import { readOutcome } from './reading.js';
import { extend, isSmall, resumeExactly, saveRun, warmStart } from './resume.js';
import type { Run, Ticket } from './run.js';
import { readSnapshot, type Saved, writeSnapshot } from './snapshot.js';
import { BY_HAND } from './store.js';
import { History, RecentValues } from './told.js';
import type {
  Controls,
  Direction,
  Objectives,
  PartialResult,
  StudyOptions,
  Trial,
  Value,
} from './types.js';
import { type AnyControls, Watch } from './watch.js';

/** A search whose loop the caller owns. */
export class Study<O extends Objectives = 1, X = Float64Array, Limited extends string = never> {
  private readonly watch: Watch;
  /** The pending trials. The latest is held apart, so that asking and telling in turn needs no map. */
  private readonly waiting: Map<number, Ticket>;
  private latest: Ticket | undefined;
  private readonly told: RecentValues;
  /** Kept while the study is small. */
  private history: History | undefined;
  private readonly scratch: Float64Array;
  private fileClosed = false;

  /** @internal */
  constructor(
    private readonly run: Run,
    controls: AnyControls,
    saved?: Saved,
  ) {
    this.watch = new Watch(run, controls);
    const { ledger, space } = run;
    const { goals } = run.definition;
    this.waiting = new Map(run.open.map((ticket) => [ticket.trial, ticket]));
    this.told = new RecentValues(goals, saved?.told);
    this.scratch = new Float64Array(space.size);
    if (saved?.history || (ledger.issued === 0 && isSmall(ledger.budget, space.size))) {
      this.history = new History(space.size, goals, saved?.history);
    }
  }

  /**
   * The next point to evaluate. Undefined when the budget is handed out, the space is used up, the
   * study has stopped, or a named method must wait for pending results.
   */
  ask(): Trial<X> | undefined {
    const { run } = this;
    this.checkOpen();
    this.watch.checkStops();
    if (run.open.length >= LIMITS.pending) {
      const problem = `${grouped(LIMITS.pending)} trials are pending, which is the limit. Tell some results first.`;
      throw new ThalwegError('limit', problem);
    }
    const ticket = run.take(1).at(0);
    if (!ticket) return undefined;
    run.journal?.commit();
    if (this.latest) this.waiting.set(this.latest.trial, this.latest);
    this.latest = ticket;
    return this.trialOf(ticket);
  }

  /**
   * Records a trial's value. False, with nothing changed, if the trial already has this value
   * or was given up with `fail`.
   */
  tell(id: number, value: Value<O, Limited>): boolean {
    const { run } = this;
    const ticket = this.beginFinishing(id);
    if (ticket) {
      run.record(ticket, value, BY_HAND);
      this.finish(ticket);
      return true;
    }
    const earlier = this.earlierValues(id);
    const { goals } = run.definition;
    readOutcome(value, goals, run.outcome);
    const given = run.outcome.violation === FAILED ? [] : signed(goals, run.outcome.values);
    if (earlier.every((item, m) => item === given[m])) return false;
    const problem = `that trial already has the value ${earlier.join(', ')}. To record another measurement, use add(x, value).`;
    throw invalid(`The value for trial ${id}`, value, problem, 'invalid-call');
  }

  /** Records that a trial has no value. False, with nothing changed, if it has finished already. */
  fail(id: number, reason: unknown = 'No reason was given.'): boolean {
    const ticket = this.beginFinishing(id);
    if (!ticket) {
      // It throws if there never was such a trial.
      this.earlierValues(id);
      return false;
    }
    this.run.fail(ticket, reason, BY_HAND);
    this.finish(ticket);
    return true;
  }

  /** Takes in a result from elsewhere. It costs no budget. */
  add(point: PointInput<X>, value: Value<O, Limited>): void {
    this.checkOpen();
    const x = this.run.space.check('x', point, 'invalid-call', true);
    const reason = this.run.add(x, value);
    if (reason !== undefined) {
      const problem = `only a result that succeeded can be added. ${reason}`;
      throw invalid('value', value, problem, 'invalid-call');
    }
    this.note(x);
  }

  /** The trials that were asked for and have no result yet, oldest first. */
  pending(): Trial<X>[] {
    return this.run.oldestFirst().map((ticket) => this.trialOf(ticket));
  }

  /** The best so far, and the account of the run. */
  result(): PartialResult<O, X, Limited> {
    return this.run.result() as unknown as PartialResult<O, X, Limited>;
  }

  /** The whole study as JSON text, for `restoreStudy`. */
  snapshot(): string {
    const { run, told, history } = this;
    const bytes = run.context.memory.usedBytes + run.open.length * run.space.size * 8;
    if (bytes > LIMITS.snapshotBytes) {
      const mebibytes = (size: number) => `${grouped(Math.ceil(size / 2 ** 20))} MiB`;
      throw new ThalwegError(
        'limit',
        `This study holds ${mebibytes(bytes)}, but the limit for a snapshot is ${mebibytes(LIMITS.snapshotBytes)}. Use a study file as its store, or a smaller populationSize.`,
      );
    }
    return writeSnapshot({ ...saveRun(run), told: told.save(), history: history?.save() });
  }

  /** Lets go of the study file, if there is one. Everything told is in it already. */
  close(): void {
    this.fileClosed = this.run.journal !== undefined;
    this.run.close();
  }

  private checkOpen(): void {
    if (!this.fileClosed) return;
    const problem =
      'The study file is closed, so nothing more can be recorded. Call createStudy again with the same store.';
    throw new ThalwegError('invalid-call', problem);
  }

  private trialOf(ticket: Ticket): Trial<X> {
    return { id: ticket.trial, x: this.run.pointOf(ticket) as X };
  }

  private note(x: Float64Array): void {
    this.history?.note(x, this.run.outcome);
    if (this.history && !isSmall(this.history.length, x.length)) this.history = undefined;
  }

  /** The trial, if it is pending. Its point is set aside, since the method may then overwrite it. */
  private beginFinishing(id: number): Ticket | undefined {
    this.checkOpen();
    const ticket = this.latest && this.latest.trial === id ? this.latest : this.waiting.get(id);
    if (ticket && this.history) this.run.numbersOf(ticket, this.scratch);
    return ticket;
  }

  private finish(ticket: Ticket): void {
    if (ticket === this.latest) this.latest = undefined;
    else this.waiting.delete(ticket.trial);
    this.note(this.scratch);
    this.told.note(ticket.trial, this.run.outcome);
    this.watch.report();
  }

  /** The values of a trial that is not pending; none if it failed. */
  private earlierValues(id: number): readonly number[] {
    const value = this.told.of(id);
    if (value !== undefined) return value;
    const problem =
      Number.isInteger(id) && id >= 0 && id < this.run.ledger.issued
        ? 'that trial has finished. To record another measurement, use add(x, value).'
        : 'no such trial was asked for. Pass the id that ask() gave, or use add(x, value).';
    throw invalid('id', id, problem, 'invalid-call');
  }
}

export function createStudy<
  S extends SpaceInput,
  const O extends Objectives = 1,
  Limited extends string = never,
>(options: StudyOptions<O, S, Limited>): Study<O, PointOf<S>, Limited> {
  knownKeys('createStudy', options, [...SEARCH_KEYS, 'direction']);
  const { direction = isRecord(options.objectives) ? undefined : 'min' } = options;
  const definition = define(
    options,
    direction === undefined ? undefined : oneOf<Direction>('direction', direction, ['min', 'max']),
  );
  return new Study(openRun(definition, options as AnyOptions), options as AnyControls);
}

export interface RestoreOptions<O extends Objectives = 1, X = Float64Array> extends Controls<O, X> {
  /** A new total, to continue a study whose budget is spent. */
  budget?: number;
  /** A new target, to continue a study that reached its old one. */
  target?: number;
  /** A snapshot holds no code, so a study that had these needs them again. */
  where?: (x: X) => boolean;
  algorithm?: StudyOptions['algorithm'];
}

/** Continues a study exactly where its snapshot was taken. */
export function restoreStudy<
  O extends Objectives = 1,
  X = Float64Array,
  Limited extends string = never,
>(snapshot: string, options: RestoreOptions<O, X> = {}): Study<O, X, Limited> {
  knownKeys('restoreStudy', options, ['budget', 'target', 'where', 'algorithm', ...CONTROL_KEYS]);
  const saved = readSnapshot(snapshot);
  const { ledger, definition: old } = saved;
  const hooks = hooksOf(options);
  if (old.where !== undefined && !hooks.where) {
    throw invalid('where', undefined, `this study has the rule ${old.where}. Pass it again.`);
  }
  const named =
    hooks.method || options.algorithm === undefined ? undefined : choiceOf(options.algorithm);
  if (named && JSON.stringify(named) !== JSON.stringify(old.algorithm)) {
    const problem = `a snapshot goes on with its own method, ${JSON.stringify(old.algorithm)}. Leave it out.`;
    throw invalid('algorithm', options.algorithm, problem);
  }
  const definition = {
    ...old,
    budget: wholeNumber('budget', options.budget ?? ledger.budget, Math.max(1, spent(ledger))),
    target: checkTarget(options.target, old.goals) ?? ledger.target,
  };
  const unchanged = options.budget === undefined && options.target === undefined;
  let run = resumeExactly(saved, hooks);
  if (!run || !(unchanged || extend(run, definition))) {
    run = warmStart(definition, hooks, saved, saved.history);
  }
  return new Study(run, options as AnyControls, saved);
}
