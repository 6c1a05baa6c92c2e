// What a run needs of a place that keeps its results.
import type { Definition, Hooks } from './definition.js';
import type { Run, Ticket } from './run.js';

/** How an evaluation went, beyond its result. */
export interface Circumstances {
  /** Where it ran: a slot, a thread or a machine. */
  readonly worker?: string;
  readonly retries?: number;
  readonly exitCode?: number;
  /** The last lines. */
  readonly stderr?: string;
  /** It must be committed at once, however quick it was. */
  readonly precious?: boolean;
}

/** An evaluation that takes longer is committed on its own, as is a result entered by hand. */
export const PRECIOUS_MS = 10;
export const BY_HAND: Circumstances = { precious: true };

/** Hears of everything that changes a run, before the method does. */
export interface Journal {
  asked(max: number, tickets: readonly Ticket[]): void;
  /** The trials start now, later than they were asked for, or `again`. */
  began(tickets: readonly Ticket[], again?: boolean): void;
  told(ticket: Ticket, returned: unknown, circumstances: Circumstances | undefined): void;
  failed(ticket: Ticket, reason: string, circumstances: Circumstances | undefined): void;
  added(id: number, x: Float64Array, returned: unknown): void;
  commit(): void;
  /** Commits what is left, and lets go of the store. The run's state is saved too if it is `whole`. */
  close(whole: boolean): void;
}

export interface Opening {
  readonly definition: Definition;
  readonly hooks: Hooks;
  /** If false, the definition's seed was drawn, and a stored one takes its place. */
  readonly seeded: boolean;
  /** What the results depend on outside the definition, such as a script's text, by name. */
  readonly sources: Readonly<Record<string, string>> | undefined;
}

/** Made by `studyFile` of `thalweg/node`. */
export interface Store {
  /** The folder for whatever else a study keeps. */
  readonly folder: string;
  /** @internal Gives the run where it left off, with its journal. */
  open(opening: Opening): Run;
}
