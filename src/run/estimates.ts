// A noisy study spends a fifth of its budget measuring its best points again, and reports means.
// A draw that got a point chosen is likely a lucky one, so the first repeat replaces it.
import type { SearchMachine } from '../core/context.js';
import { compare, copyOutcome } from '../core/outcome.js';
import { nonDominatedRows } from '../parts/fronts.js';
import type { Goals } from './goals.js';
import { findings } from './kept.js';
import { type Finding, hashOf, type Ledger, spent } from './ledger.js';
import { readOutcome, valuesByName } from './reading.js';
import type { Estimate, Metrics } from './types.js';

/** A point with the means of its draws. */
interface Tally extends Finding {
  metrics: Metrics;
  samples: number;
  /** The sum of squared deviations of the first objective. */
  squares: number;
  /** Repeats that were handed out, and whether the only draw so far is to be replaced. */
  ordered: number;
  lucky: boolean;
}

/** Plain data. */
export interface Tallies {
  readonly points: Map<number, Tally>;
  /** The noise of the first objective, weighted towards recent repeats. */
  variance: number;
  degrees: number;
  /** Repeats handed out so far. */
  turn: number;
  /** With several objectives, the points that are measured again, chosen anew for a new budget. */
  panel?: { readonly budget: number; readonly keys: readonly number[] };
}

export type Estimated = Finding & { readonly estimate?: Estimate };

/** Small studies keep every point, so that replicates entered by hand are always pooled. */
const roomFor = ({ budget }: Ledger) => (budget <= 2000 ? 4000 : 128);
const isChecked = ({ ordered, lucky, samples }: Tally) => samples > 1 || (ordered > 0 && !lucky);

/** The tally whose first objective is least, once `margin` standard deviations are added. */
function leastBy(tallies: Tallies, margin: (tally: Tally) => number): Tally | undefined {
  const deviation = Math.sqrt(tallies.variance);
  let least: Tally | undefined;
  let bound = 0;
  for (const tally of tallies.points.values()) {
    const { violation, values } = tally.outcome;
    const value = values[0] + deviation * margin(tally);
    if (!least || compare(violation, value, least.outcome.violation, bound) < 0) {
      least = tally;
      bound = value;
    }
  }
  return least;
}

const leader = (tallies: Tallies) =>
  leastBy(tallies, (tally) => (isChecked(tally) ? 2 / Math.sqrt(tally.samples) : 6));

/** Drops the worse half of the points that have one draw, and then of the rest if need be. */
function thin(tallies: Tallies, room: number): void {
  const first = leader(tallies);
  const ranked = [...tallies.points].sort(([, a], [, b]) =>
    compare(a.outcome.violation, a.outcome.values[0], b.outcome.violation, b.outcome.values[0]),
  );
  for (const checked of [false, true]) {
    const group = ranked.filter(([, tally]) => isChecked(tally) === checked && tally !== first);
    for (const [key] of group.slice(room / 4)) tallies.points.delete(key);
  }
}

function pool(tallies: Tallies, tally: Tally, draw: Metrics, goals: Goals): void {
  const before = tally.outcome.values[0];
  const samples = tally.lucky ? 1 : tally.samples + 1;
  const means = Object.entries(draw).map(([name, value]) => {
    const mean = tally.metrics[name];
    if (samples === 1 || typeof value !== 'number' || typeof mean !== 'number')
      return [name, value];
    return [name, Number.isFinite(mean) ? mean + (value - mean) / samples : mean];
  });
  tally.metrics = Object.fromEntries(means);
  readOutcome(tally.metrics, goals, tally.outcome);
  const step = (tally.outcome.values[0] - before) * samples;
  const square = step * step * (samples === 1 ? 0.5 : (samples - 1) / samples);
  if (Number.isFinite(square)) {
    if (samples > 1) tally.squares += square;
    tallies.variance += (square - tallies.variance) / Math.min(++tallies.degrees, 30);
  }
  Object.assign(tally, { samples, lucky: false });
}

export function tally(ledger: Ledger, draw: Finding, goals: Goals): void {
  const { tallies } = ledger;
  if (!tallies) return;
  const metrics = draw.metrics ?? valuesByName(draw.outcome.values, goals);
  const key = hashOf(draw.x);
  const known = tallies.points.get(key);
  if (known) pool(tallies, known, metrics, goals);
  else if (goals.signs.length === 1 || tallies.points.size < roomFor(ledger)) {
    tallies.points.set(key, fresh(draw, goals));
    if (goals.signs.length === 1 && tallies.points.size > roomFor(ledger)) {
      thin(tallies, roomFor(ledger));
    }
  }
}

function fresh({ id, x, outcome, metrics }: Finding, goals: Goals): Tally {
  return {
    id,
    x,
    outcome: copyOutcome(outcome),
    metrics: metrics ?? valuesByName(outcome.values, goals),
    samples: 1,
    squares: 0,
    ordered: 0,
    lucky: false,
  };
}

/** In turn, evenly spaced points of the front as it was when the repeats began. */
function panelMember(
  ledger: Ledger,
  tallies: Tallies,
  goals: Goals,
  machine: SearchMachine,
): Tally | undefined {
  const { budget } = ledger;
  if (tallies.panel?.budget !== budget) {
    const front = findings(ledger.kept, machine);
    if (front.length === 0) return undefined;
    // As many places as repeats of each: a denser front would again be a choice of lucky means.
    const places = Math.min(front.length, Math.max(2, Math.floor(Math.sqrt(budget / 5))));
    const keys = Array.from({ length: places }, (_, place) => {
      const finding = front[Math.round((place * (front.length - 1)) / Math.max(places - 1, 1))];
      const key = hashOf(finding.x);
      if (!tallies.points.has(key)) tallies.points.set(key, fresh(finding, goals));
      return key;
    });
    tallies.panel = { budget, keys };
  }
  const { keys } = tallies.panel;
  return tallies.points.get(keys[tallies.turn % keys.length]);
}

/** The point to measure again, if it is time for a repeat. */
export function repeatDue(
  ledger: Ledger,
  goals: Goals,
  machine: SearchMachine,
): Float64Array | undefined {
  const { tallies, budget } = ledger;
  if (!tallies) return undefined;
  const several = goals.signs.length > 1;
  const next = spent(ledger) + 1;
  // A twentieth as it goes, so that a run that is stopped early has an estimate too; the rest at the end.
  const steady = several ? 0 : next / 20;
  const due = Math.max(steady, Math.floor(budget / 5) - (budget - next));
  if (tallies.turn + 1 > due) return undefined;
  // By turns the most hopeful point, and the one that would be reported; at the last only that.
  const hope = ({ samples, ordered }: Tally) => -2 / Math.sqrt(Math.max(samples, ordered + 1));
  const chosen = several
    ? panelMember(ledger, tallies, goals, machine)
    : tallies.turn % 2 === 0 && next < 0.95 * budget
      ? leastBy(tallies, hope)
      : leader(tallies);
  if (!chosen) return undefined;
  tallies.turn++;
  chosen.lucky ||= chosen.ordered === 0 && chosen.samples === 1;
  chosen.ordered++;
  return chosen.x;
}

function withEstimate(tally: Tally): Estimated {
  const { samples, squares } = tally;
  const standardError = samples > 1 ? Math.sqrt(squares / (samples - 1) / samples) : undefined;
  return { ...tally, estimate: { samples, standardError } };
}

/** What a run reports: its findings, or for a noisy one the best means. */
export function answers(ledger: Ledger, goals: Goals, machine: SearchMachine): Estimated[] {
  const { tallies, kept } = ledger;
  if (!tallies) return findings(kept, machine, true);
  const objectives = goals.signs.length;
  if (objectives === 1) {
    const best = leader(tallies);
    return best ? [withEstimate(best)] : [];
  }
  const { panel } = tallies;
  const members =
    panel?.keys.flatMap((key) => tallies.points.get(key) ?? []).filter(isChecked) ?? [];
  const pooled = () => [...tallies.points.values()].filter(isChecked);
  const drawn = () =>
    findings(kept, machine).map(
      (finding) => tallies.points.get(hashOf(finding.x)) ?? fresh(finding, goals),
    );
  // Once the panel is measured it stands alone, since any other point may owe its place to luck.
  const measured = panel?.budget === ledger.budget && 2 * members.length >= panel.keys.length;
  const all = measured ? members : [...new Set([...pooled(), ...drawn()])];
  const scores = all.flatMap(({ outcome }) => [outcome.violation, ...outcome.values]);
  return Array.from(nonDominatedRows(Float64Array.from(scores), objectives, machine), (i) => all[i])
    .sort((a, b) => a.outcome.values[0] - b.outcome.values[0])
    .map(withEstimate);
}
