import { knownKeys, oneOf, wholeNumber } from '../core/checks.js';
import { grouped, invalid, isRecord, ThalwegError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { copyOutcome, FAILED } from '../core/outcome.js';
import type { PointInput, PointOf, SpaceInput } from '../space/variables.js';
import { CONTROL_KEYS, checkTarget, define, hooksOf, SEARCH_KEYS } from './definition.js';
import { type Evaluation, spent } from './ledger.js';
import { type AnyOptions, openRun } from './minimize.js';
import { readOutcome } from './reading.js';
import { extend, isSmall, resumeExactly, saveRun, warmStart } from './resume.js';
import type { Run, Ticket } from './run.js';
import { readSnapshot, type Saved, writeSnapshot } from './snapshot.js';
import { BY_HAND } from './store.js';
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

/** A result told twice is recognised for this many trials back. */
const REMEMBERED = 4096;

/** A search whose loop the caller owns. */
export class Study<O extends Objectives = 1, X = Float64Array, Limited extends string = never> {
  private readonly watch: Watch;
  private readonly waiting: Map<number, Ticket>;
  private readonly told: Map<number, readonly number[]>;
  private history: Evaluation[] | undefined;

  /** @internal */
  constructor(
    private readonly run: Run,
    controls: AnyControls,
    saved?: Saved,
  ) {
    this.watch = new Watch(run, controls);
    const open = run.oldestFirst();
    this.waiting = new Map(open.map((ticket) => [ticket.trial, ticket]));
    this.told = new Map(saved?.told);
    const whole = run.ledger.issued === 0 && isSmall(run.ledger.budget, run.space.size);
    this.history = saved?.history?.slice() ?? (whole ? [] : undefined);
  }

  /**
   * The next point to evaluate. Undefined when the budget is handed out, the space is used up, the
   * study has stopped, or a named method must wait for pending results.
   */
  ask(): Trial<X> | undefined {
    const { run } = this;
    this.watch.checkStops();
    if (this.waiting.size >= LIMITS.pending) {
      const problem = `${grouped(LIMITS.pending)} trials are pending, which is the limit. Tell some results first.`;
      throw new ThalwegError('limit', problem);
    }
    const [ticket] = run.take(1);
    if (!ticket) return undefined;
    run.journal?.commit();
    this.waiting.set(ticket.trial, ticket);
    return this.trialOf(ticket);
  }

  /**
   * Records a trial's value. False, with nothing changed, if the trial already has this value
   * or was given up with `fail`.
   */
  tell(id: number, value: Value<O, Limited>): boolean {
    const { run } = this;
    const ticket = this.waiting.get(id);
    if (ticket) {
      this.finish(ticket, () => run.record(ticket, value, BY_HAND));
      return true;
    }
    const earlier = this.earlierValues(id);
    readOutcome(value, run.definition.goals, run.outcome);
    const given = this.lastValues();
    if (earlier.every((item, m) => item === given[m])) return false;
    const problem = `that trial already has the value ${earlier.join(', ')}. To record another measurement, use add(x, value).`;
    throw invalid(`The value for trial ${id}`, value, problem, 'invalid-call');
  }

  /** Records that a trial has no value. False, with nothing changed, if it has finished already. */
  fail(id: number, reason: unknown = 'No reason was given.'): boolean {
    const ticket = this.waiting.get(id);
    if (ticket) this.finish(ticket, () => this.run.fail(ticket, reason, BY_HAND));
    else this.earlierValues(id);
    return ticket !== undefined;
  }

  /** Takes in a result from elsewhere. It costs no budget. */
  add(point: PointInput<X>, value: Value<O, Limited>): void {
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
    return Array.from(this.waiting.values(), (ticket) => this.trialOf(ticket));
  }

  /** The best so far, and the account of the run. */
  result(): PartialResult<O, X, Limited> {
    return this.run.result() as unknown as PartialResult<O, X, Limited>;
  }

  /** The whole study as JSON text, for `restoreStudy`. */
  snapshot(): string {
    const { run, told, history } = this;
    const bytes = run.context.memory.usedBytes + this.waiting.size * run.space.size * 8;
    if (bytes > LIMITS.snapshotBytes) {
      const mebibytes = (size: number) => `${grouped(Math.ceil(size / 2 ** 20))} MiB`;
      throw new ThalwegError(
        'limit',
        `This study holds ${mebibytes(bytes)}, but the limit for a snapshot is ${mebibytes(LIMITS.snapshotBytes)}. Use a study file as its store, or a smaller populationSize.`,
      );
    }
    return writeSnapshot({ ...saveRun(run), told, history });
  }

  /** Lets go of the study file, if there is one. Everything told is in it already. */
  close(): void {
    this.run.close();
  }

  private trialOf(ticket: Ticket): Trial<X> {
    return { id: ticket.trial, x: this.run.pointOf(ticket) as X };
  }

  /** The values that were last read, in the user's signs; none for a failure. */
  private lastValues(): number[] {
    const { outcome, definition } = this.run;
    if (outcome.violation === FAILED) return [];
    return definition.goals.signs.map((sign, m) => sign * outcome.values[m]);
  }

  private note(x: Float64Array): void {
    const size = this.history?.push({ x, outcome: copyOutcome(this.run.outcome) }) ?? 0;
    if (!isSmall(size, x.length)) this.history = undefined;
  }

  private finish(ticket: Ticket, record: () => void): void {
    const { told } = this;
    const x = this.history && this.run.numbersOf(ticket);
    record();
    if (x) this.note(x);
    this.waiting.delete(ticket.trial);
    told.set(ticket.trial, this.lastValues());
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
