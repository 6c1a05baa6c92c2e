import { plan } from '../algorithms/plan.js';
import { type Context, createBox, createMachine, KIND, type Shape } from '../core/context.js';
import { count, describe, ThalwegError } from '../core/errors.js';
import { memoryRefusal } from '../core/machine.js';
import { failedOutcome, type Outcome } from '../core/outcome.js';
import { objectiveOf, violationOf } from '../parts/population.js';
import { SearchSpace } from '../space/space.js';
import type { Definition, Hooks } from './definition.js';
import { answers, repeatDue, tally } from './estimates.js';
import { signed } from './goals.js';
import { keep } from './kept.js';
import { countFailure, createLedger, failuresAllowed, type Ledger, spent } from './ledger.js';
import { markFailed, metricsOf, missingMetric, readOutcome } from './reading.js';
import { resultOf } from './result.js';
import { type Pick, remember, Search } from './search.js';
import type { Slabs } from './slabs.js';
import type { Circumstances, Journal } from './store.js';
import type { AnyResult, StopReason } from './types.js';

/** A record that lacks a metric this often, with no success yet, is a mistake and not bad luck. */
const MISSING_METRICS = 3;

/** A trial that is pending. Plain data. */
export interface Ticket extends Pick {
  readonly trial: number;
  /** Its index in `Run.open`. */
  place: number;
  /** The clock at its start, where a journal wants that. */
  began: number;
  /** Whether the user asked for it again after a failure, which counts as a retry. */
  retried?: boolean;
}

/**
 * The state machine behind every interface: it hands out points, counts them against the budget,
 * reads what comes back, keeps the best and decides when to stop. It reads no clock.
 */
export class Run {
  readonly space: SearchSpace;
  readonly context: Context & { budget: number; parallel: number };
  readonly shape: Shape;
  readonly ledger: Ledger;
  readonly search: Search;
  /** The outcome that was last recorded. */
  readonly outcome: Outcome;
  /** The pending trials, in no order. */
  open: Ticket[] = [];
  journal: Journal | undefined;
  private halted: StopReason | undefined;
  private firstError: unknown;
  private missing = 0;
  private scratch: Float64Array | undefined;

  /** With a `ledger`, the method starts afresh, on other random numbers than it first had. */
  constructor(
    readonly definition: Definition,
    readonly hooks: Hooks = {},
    ledger?: Ledger,
  ) {
    const { goals, budget, batched, noisy, parallel } = definition;
    let job = 'a study';
    const fix =
      'Use a smaller populationSize or fewer variables, or the method "mts-ls1", which needs little.';
    const machine = createMachine((bytes, cause) => memoryRefusal(job, fix)(bytes, cause));
    const space = new SearchSpace(definition.layout, machine);
    const { kinds } = space.region;
    const discrete = space.named ? kinds.filter((kind) => kind !== KIND.real).length : 0;
    const dimension = kinds.length;
    const objectives = goals.signs.length;
    const constraints = goals.limits.length;
    this.shape = { dimension, discrete, objectives, constraints, budget, noisy, parallel, batched };
    const { algorithm, settings } = plan(definition.algorithm, this.shape, hooks.method);
    job = `${algorithm.name} on ${count(dimension, 'variable')}`;

    this.space = space;
    this.ledger = ledger ?? createLedger(definition, space.size, Number.isFinite(space.levels));
    this.outcome = failedOutcome(objectives, constraints);
    machine.kernels.seed((definition.seed + this.ledger.issued * 2 ** 32) % 2 ** 53);
    const box = createBox(space.region, machine.memory);
    // On Node 20, a literal that opens with a spread gets a new hidden class in every run.
    this.context = { box, ...this.shape, ...machine, budget: this.ledger.budget };
    this.search = new Search(algorithm, settings, this.context, space, this.ledger, hooks.where);
    this.checkTarget();
  }

  /** Why no more points will be handed out, once that is so. */
  get stopReason(): StopReason | undefined {
    const { evaluations, budget, seen } = this.ledger;
    if (this.halted) return this.halted;
    if (evaluations >= budget) return 'budget';
    if (this.open.length > 0) return undefined;
    if (!this.search.usedUp) return undefined;
    return seen?.size || evaluations > 0 ? 'exhausted' : 'where';
  }

  /** Stops the run, unless it has stopped already. */
  halt(reason: StopReason): void {
    this.halted ??= this.stopReason ?? reason;
  }

  /** Lets a run that was stopped go on, as far as its ledger allows. */
  carryOn(): void {
    this.halted = undefined;
    this.ledger.failuresInARow = 0;
    this.missing = 0;
    this.checkTarget();
  }

  /** Up to `max` new trials. */
  take(max: number): Ticket[] {
    const { ledger, search } = this;
    const room = Math.min(max, ledger.budget - spent(ledger));
    if (room <= 0 || this.halted) return [];
    const own =
      ledger.tallies || ledger.started < this.definition.start.length
        ? this.ownPicks(room)
        : undefined;
    const picks = own ?? search.propose(room);
    if (picks.length === 0 && this.open.length === 0 && !search.usedUp) {
      const problem = 'proposed nothing, though no evaluation is pending.';
      throw new ThalwegError('invalid-call', `The method ${search.algorithm.name} ${problem}`);
    }
    const tickets = picks as Ticket[];
    for (let i = 0; i < picks.length; i++) tickets[i] = this.issue(ledger.issued++, picks[i]);
    this.journal?.asked(max, tickets);
    return tickets;
  }

  /** The pending trials, in a list of their own. */
  oldestFirst(): Ticket[] {
    return this.open.toSorted((a, b) => a.trial - b.trial);
  }

  /** Takes up to `max` trials off a list of pending ones, to begin them again. */
  retake(again: Ticket[], max: number): Ticket[] {
    const tickets = again.splice(0, max);
    this.ledger.reruns += tickets.filter(({ retried }) => !retried).length;
    this.journal?.began(tickets, true);
    return tickets;
  }

  /** Commits what is left and lets go of the store. After an error, the state may not be `whole`. */
  close(whole = true): void {
    this.journal?.close(whole);
  }

  issue(trial: number, { id, point, x, hash }: Pick): Ticket {
    const ticket = { id, point, x, hash, trial, place: this.open.length, began: 0 };
    this.open.push(ticket);
    return ticket;
  }

  /** A pending trial's numbers, in `x` from index `to`, or in an array of their own. */
  numbersOf(pick: Pick, x: Float64Array = new Float64Array(this.space.size), to = 0): Float64Array {
    if (!pick.x) return this.space.decode(pick.point, x, to);
    x.set(pick.x, to);
    return x;
  }

  /** What the objective gets for a pending trial. With `slabs`, its vectors are views of them. */
  pointOf(ticket: Ticket, slabs?: Slabs): unknown {
    const { space } = this;
    if (!space.named) return this.numbersOf(ticket, slabs?.next());
    if (slabs && space.hasVectors) return space.present(this.numbersOf(ticket, slabs.next()), true);
    this.scratch ??= new Float64Array(space.size);
    return space.present(this.numbersOf(ticket, this.scratch));
  }

  /** Records what the objective returned for a trial. */
  record(ticket: Ticket, returned: unknown, circumstances?: Circumstances): void {
    const { ledger, definition } = this;
    const reason = readOutcome(returned, definition.goals, this.outcome);
    if (reason !== undefined) {
      this.fail(ticket, reason, circumstances);
      const mistaken = !this.hasAnswer && missingMetric(returned, definition.goals) !== undefined;
      if (mistaken && ++this.missing >= MISSING_METRICS) this.halted ??= 'failures';
      return;
    }
    this.journal?.told(ticket, returned, circumstances);
    ledger.evaluations++;
    ledger.failuresInARow = 0;
    this.consider(ticket.trial, ticket, returned);
    this.settle(ticket, circumstances);
  }

  /** Records that a trial has no result. `error` is what was thrown, or a reason. */
  fail(ticket: Ticket, error: unknown, circumstances?: Circumstances): void {
    const { ledger } = this;
    const reason = describe(error);
    this.journal?.failed(ticket, reason, circumstances);
    ledger.evaluations++;
    countFailure(ledger, this.space.size, () => ({
      id: ticket.trial,
      x: this.numbersOf(ticket),
      reason,
    }));
    if (ledger.failuresInARow++ === 0) this.firstError = error;
    if (ledger.failuresInARow >= failuresAllowed(ledger, this.hasAnswer))
      this.halted ??= 'failures';
    markFailed(this.outcome);
    this.settle(ticket, circumstances);
  }

  /** Takes in a result from elsewhere, free of budget. Gives the reason if it is unusable. */
  add(x: Float64Array, returned: unknown): string | undefined {
    const { ledger } = this;
    const reason = readOutcome(returned, this.definition.goals, this.outcome);
    if (reason !== undefined) return reason;
    this.journal?.added(ledger.issued, x, returned);
    ledger.added++;
    this.enter(ledger.issued++, x, returned);
    this.search.adopt(x, this.outcome);
    return undefined;
  }

  /** Enters `outcome` for a point that is no pending trial. One that breaks `where` is never best. */
  enter(id: number, x: Float64Array, returned: unknown): void {
    const { where } = this.hooks;
    if (!where || where(this.space.present(x))) this.consider(id, { id, point: 0, x }, returned);
    remember(this.ledger, x, this.outcome);
  }

  get hasAnswer(): boolean {
    return this.ledger.kept.trace.entries.length > 0;
  }

  /** The best value so far, with one objective. */
  get value(): number | undefined {
    const { goals } = this.definition;
    if (goals.signs.length > 1 || !this.hasAnswer) return undefined;
    return goals.signs[0] * answers(this.ledger, goals, this.context)[0].outcome.values[0];
  }

  /** What was thrown, or the reason given, at the start of the latest string of failures. */
  get cause(): unknown {
    return this.firstError ?? this.ledger.failureLog[0]?.reason;
  }

  /** The values of the method's own population or archive, where it has one: feasible members only. */
  ownValues(): number[][] | undefined {
    const { context, search } = this;
    const members = search.algorithm.population?.(search.state);
    if (!members) return undefined;
    return Array.from({ length: members.size }, (_, i) => i)
      .filter((i) => violationOf(members, i, context) === 0)
      .map((i) =>
        this.definition.goals.signs.map((sign, m) => sign * objectiveOf(members, i, m, context)),
      );
  }

  /** The values of the result's front, if it is feasible. */
  frontValues(): number[][] {
    const { goals } = this.definition;
    return answers(this.ledger, goals, this.context)
      .filter(({ outcome }) => outcome.violation === 0)
      .map(({ outcome }) => signed(goals, outcome.values));
  }

  result(): AnyResult {
    return resultOf(this);
  }

  /** Start points, and a noisy study's repeats. */
  private ownPicks(room: number): Pick[] | undefined {
    const { ledger, definition, search } = this;
    const points = definition.start.slice(ledger.started, ledger.started + room);
    ledger.started += points.length;
    const repeat = points.length === 0 && repeatDue(ledger, definition.goals, this.context);
    if (repeat) points.push(repeat);
    return points.length > 0 ? points.map((x) => search.hold(x)) : undefined;
  }

  private consider(id: number, pick: Pick, returned: unknown): void {
    const { ledger, outcome } = this;
    const improved = keep(this, id, pick, returned);
    if (ledger.tallies) {
      const draw = { id, x: this.numbersOf(pick), outcome, metrics: metricsOf(returned) };
      tally(ledger, draw, this.definition.goals);
    }
    if (improved || ledger.tallies) this.checkTarget();
  }

  private checkTarget(): void {
    const { ledger, definition } = this;
    if (ledger.target === undefined || !this.hasAnswer) return;
    const [{ outcome, estimate }] = answers(ledger, definition.goals, this.context);
    const reached =
      outcome.violation === 0 && outcome.values[0] <= definition.goals.signs[0] * ledger.target;
    if (reached && estimate?.samples !== 1) this.halted ??= 'target';
  }

  /** Closes a trial, and gives its outcome to the method. */
  private settle(ticket: Ticket, circumstances: Circumstances | undefined): void {
    const last = this.open.pop() as Ticket;
    if (last !== ticket) {
      last.place = ticket.place;
      this.open[last.place] = last;
    }
    if (circumstances?.retries) this.ledger.retries += circumstances.retries;
    this.search.observe(ticket, this.outcome);
  }
}
