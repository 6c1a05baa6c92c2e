import { plan } from '../algorithms/plan.js';
import type { Algorithm, Proposal } from '../core/algorithm.js';
import { type Context, createBox, createMachine, type Handle } from '../core/context.js';
import { count, describe } from '../core/errors.js';
import { memoryRefusal } from '../core/machine.js';
import { failedOutcome, type Outcome } from '../core/outcome.js';
import { createRows, objectiveOf, violationOf } from '../parts/population.js';
import { createSlots, freeSlot, type Slots, takeSlot } from '../parts/slots.js';
import { Space } from '../space/space.js';
import { answerOf, type Best, bestValue, createBest, type Evaluation, improve } from './best.js';
import type { Definition } from './definition.js';
import { createFront, type Front, frontOf, offer } from './front.js';
import { markFailed, readOutcome } from './reading.js';
import type { Failure, PartialResult, StopReason } from './types.js';

/** This many failures in a row stop a run: the first figure while nothing has ever succeeded. */
const FAILURES_AT_FIRST = 100;
const FAILURES_LATER = 1000;

/** What has happened so far. Plain data that means the same to every method and release. */
export interface Ledger {
  budget: number;
  target: number | undefined;
  /** Trials handed out, which is also the next trial's id. */
  issued: number;
  evaluations: number;
  failures: number;
  failuresInARow: number;
  readonly failureLog: Failure[];
  readonly kept: Best | Front;
}

/** The method's side of a run. It means something only to the same revision of that method. */
export interface Checkpoint {
  readonly method: string;
  readonly revision: number;
  readonly state: unknown;
  readonly outside: Slots;
  readonly memory: ArrayBuffer;
}

/**
 * The state machine behind every interface: it hands out points, counts them against the budget,
 * reads what comes back, keeps the best and decides when to stop. It reads no clock.
 */
export class Run {
  readonly space: Space;
  readonly context: Context & { budget: number };
  /** The outcome that was last recorded. */
  readonly outcome: Outcome;
  /** Multiplies the user's values so that lower is better. */
  readonly sign: number;
  private readonly algorithm: Algorithm;
  private state: unknown;
  /** Rows for pending points that the method did not propose. Their ids are the slots, inverted. */
  private outside = createSlots();
  /** A row through which a point from elsewhere reaches the method. */
  private readonly doorway: Handle;
  private halted: StopReason | undefined;
  private firstError: unknown;

  constructor(
    readonly definition: Definition,
    readonly ledger: Ledger = {
      budget: definition.budget,
      target: definition.target,
      issued: 0,
      evaluations: 0,
      failures: 0,
      failuresInARow: 0,
      failureLog: [],
      kept:
        definition.objectives === 1
          ? createBest(definition.bounds.lower.length)
          : createFront(definition),
    },
  ) {
    this.space = new Space(definition.bounds);
    this.sign = definition.direction === 'min' ? 1 : -1;
    const { lower, upper } = this.space.searched;
    const { objectives, budget, batched } = definition;
    this.outcome = failedOutcome(objectives);
    const shape = {
      dimension: lower.length,
      discrete: 0,
      objectives,
      constraints: 0,
      budget,
      noisy: false,
      parallel: 1,
      batched,
    };
    const { algorithm, settings } = plan(definition.algorithm, shape);
    const { kernels, memory } = createMachine(
      memoryRefusal(
        `${algorithm.name} on ${count(lower.length, 'variable')}`,
        'Use a smaller populationSize or fewer variables, or the method "mts-ls1", which needs little.',
      ),
    );
    kernels.seed(definition.seed);
    const box = createBox({ lower, upper, kinds: new Uint8Array(lower.length) }, memory);
    this.context = { ...shape, budget: ledger.budget, kernels, memory, box };
    this.doorway = createRows(1, this.context).start;
    this.algorithm = algorithm;
    this.state = algorithm.start(settings, this.context);
    this.checkTarget();
  }

  /** Why no more points will be handed out, once that is so. */
  get stopReason(): StopReason | undefined {
    const { evaluations, budget } = this.ledger;
    if (this.halted) return this.halted;
    if (evaluations >= budget) return 'budget';
    return this.context.dimension === 0 && evaluations > 0 ? 'exhausted' : undefined;
  }

  /** Stops the run, unless it has stopped already. */
  halt(reason: StopReason): void {
    this.halted ??= this.stopReason ?? reason;
  }

  /** Up to `max` points to evaluate. They are the trials from `ledger.issued`, as it was, onwards. */
  take(max: number): Proposal[] {
    const { ledger, context, definition } = this;
    const room = Math.min(max, (context.dimension === 0 ? 1 : ledger.budget) - ledger.issued);
    if (room <= 0 || this.halted) return [];
    let proposals: Proposal[];
    if (ledger.issued < definition.start.length) {
      const points = definition.start.slice(ledger.issued, ledger.issued + room);
      proposals = points.map((x) => this.hold(x));
    } else if (context.dimension === 0) {
      proposals = [this.hold(definition.bounds.lower)];
    } else {
      proposals = this.algorithm.propose(this.state, room, context);
    }
    ledger.issued += proposals.length;
    return proposals;
  }

  /** Keeps a point that the method did not propose until its result comes. */
  hold(x: Float64Array): Proposal {
    const slot = takeSlot(this.outside, this.context);
    const point = this.outside.points[slot];
    this.space.encode(x, point, this.context.memory);
    return { id: ~slot, point };
  }

  /** The user's point for a pending proposal, in `x` or in an array of its own. */
  decode({ point }: Proposal, x?: Float64Array): Float64Array {
    return this.space.decode(point, this.context.memory, x);
  }

  /** Records what the objective returned for a trial. */
  record(trial: number, proposal: Proposal, returned: unknown): void {
    const reason = readOutcome(returned, this.sign, this.outcome);
    if (reason !== undefined) {
      this.fail(trial, proposal, reason);
      return;
    }
    const { ledger } = this;
    ledger.evaluations++;
    ledger.failuresInARow = 0;
    this.consider(proposal.point);
    this.pass(proposal);
  }

  /** Records that a trial has no result. `error` is what was thrown, or a reason. */
  fail(trial: number, proposal: Proposal, error: unknown): void {
    const { ledger, space } = this;
    ledger.evaluations++;
    ledger.failures++;
    if (ledger.failuresInARow++ === 0) this.firstError = error;
    // Between 10 and 1,000 entries, so that their points take about 8 MB at most.
    if (ledger.failureLog.length < Math.min(Math.max(1e6 / space.size, 10), 1000)) {
      ledger.failureLog.push({ id: trial, x: this.decode(proposal), reason: describe(error) });
    }
    if (ledger.failuresInARow >= (this.hasAnswer ? FAILURES_LATER : FAILURES_AT_FIRST)) {
      this.halted ??= 'failures';
    }
    markFailed(this.outcome);
    this.pass(proposal);
  }

  /** Takes in an evaluation from elsewhere, free of budget. */
  add({ x, outcome }: Evaluation): void {
    this.space.encode(x, this.doorway, this.context.memory);
    this.outcome.violation = outcome.violation;
    this.outcome.values.set(outcome.values);
    this.consider(this.doorway);
    this.algorithm.adopt(this.state, this.doorway, this.outcome, this.context);
  }

  get hasAnswer(): boolean {
    return this.ledger.kept.trace.entries.length > 0;
  }

  get value(): number | undefined {
    const { kept } = this.ledger;
    return 'outcome' in kept ? bestValue(kept, this.sign) : undefined;
  }

  /** What was thrown, or the reason given, at the start of the latest string of failures. */
  get cause(): unknown {
    return this.firstError ?? this.ledger.failureLog[0]?.reason;
  }

  /** The values of the method's own population or archive, where it has one: feasible members only. */
  ownValues(): number[][] | undefined {
    const { context, outcome } = this;
    const members = this.algorithm.population?.(this.state);
    if (!members) return undefined;
    return Array.from({ length: members.size }, (_, i) => i)
      .filter((i) => violationOf(members, i, context) === 0)
      .map((i) =>
        Array.from(outcome.values, (_, m) => this.sign * objectiveOf(members, i, m, context)),
      );
  }

  /** The values of the result's front, if it is feasible. */
  frontValues(): number[][] {
    const { kept } = this.ledger;
    if ('outcome' in kept || kept.ideal.violation > 0) return [];
    return frontOf(kept, this.sign, this.context).front.map(({ values }) => values);
  }

  result(): PartialResult<number> {
    const { ledger, stopReason, sign } = this;
    const { kept } = ledger;
    const details = this.algorithm.details?.(this.state, this.context);
    return {
      ...('outcome' in kept ? answerOf(kept, sign) : frontOf(kept, sign, this.context)),
      evaluations: ledger.evaluations,
      failures: ledger.failures,
      failureLog: ledger.failureLog.map((failure) => ({ ...failure, x: failure.x.slice() })),
      pending: ledger.issued - ledger.evaluations,
      stopReason,
      ...(stopReason === 'failures' && { cause: this.cause }),
      algorithm: this.algorithm.name,
      seed: this.definition.seed,
      ...(details && { details }),
    };
  }

  checkpoint(): Checkpoint {
    const { name: method, revision } = this.algorithm;
    const { state, outside } = this;
    return { method, revision, state, outside, memory: this.context.memory.save() };
  }

  /** Continues from a checkpoint. False, with nothing changed, if another method wrote it. */
  resume({ method, revision, state, outside, memory }: Checkpoint): boolean {
    if (method !== this.algorithm.name || revision !== this.algorithm.revision) return false;
    this.context.memory.load(memory);
    this.state = state;
    this.outside = outside;
    return true;
  }

  private consider(point: Handle): void {
    const { kept, evaluations } = this.ledger;
    const { memory } = this.context;
    if (!('outcome' in kept)) {
      const at = offer(kept, this.outcome, evaluations, this.context);
      if (at >= 0) this.space.decode(point, memory, kept.points, at);
    } else if (improve(kept, this.outcome, evaluations)) {
      this.space.decode(point, memory, kept.x);
      this.checkTarget();
    }
  }

  private checkTarget(): void {
    const { target, kept } = this.ledger;
    if (target === undefined || !('outcome' in kept)) return;
    const { violation, values } = kept.outcome;
    if (violation === 0 && values[0] <= this.sign * target) this.halted ??= 'target';
  }

  /** Gives the last outcome to the method. */
  private pass({ id, point }: Proposal): void {
    if (id >= 0) {
      this.algorithm.observe(this.state, id, this.outcome, this.context);
    } else {
      this.algorithm.adopt(this.state, point, this.outcome, this.context);
      freeSlot(this.outside, ~id);
    }
  }
}
