// SHADE's generation (Tanabe and Fukunaga, CEC 2013): current-to-pbest/1/bin with an archive, and
// with F and CR drawn around a history of those that succeeded.
import type { Context } from '../core/context.js';
import { createOrder, type Order, ranked } from './order.js';
import {
  compareMembers,
  copyMember,
  createPopulation,
  createRows,
  objectiveOf,
  type Population,
  part,
  type Rows,
  row,
  violationOf,
} from './population.js';

/** In a slot of the history: CR is 0 from now on. */
const TERMINAL = -1;

export interface Shade {
  members: Population;
  readonly trials: Population;
  order: Order;
  /** Members that lost their places. */
  readonly archive: Rows;
  archived: number;
  archiveSize: number;
  readonly history: { scale: number; rate: number }[]; // M_F, M_CR
  nextSlot: number;
  /** Each trial's F and CR. */
  readonly scales: Float64Array;
  readonly rates: Float64Array;
}

export function createShade(
  size: number,
  archiveSize: number,
  slots: number,
  context: Context,
): Shade {
  return {
    members: createPopulation(size, context),
    trials: createPopulation(size, context),
    order: createOrder(size, context),
    archive: createRows(archiveSize, context),
    archived: 0,
    archiveSize,
    history: Array.from({ length: slots }, () => ({ scale: 0.5, rate: 0.5 })),
    nextSlot: 0,
    scales: new Float64Array(size),
    rates: new Float64Array(size),
  };
}

export function forgetHistory(shade: Shade): void {
  shade.history.fill({ scale: 0.5, rate: 0.5 });
  shade.archived = 0;
}

function drawParameters({ history, scales, rates }: Shade, i: number, { kernels }: Context): void {
  const { scale, rate } = history[kernels.below(history.length)];
  rates[i] = rate === TERMINAL ? 0 : Math.min(Math.max(rate + 0.1 * kernels.normal(), 0), 1);
  // The ratio of two normal numbers is a Cauchy number.
  do scales[i] = Math.min(scale + (0.1 * kernels.normal()) / kernels.normal(), 1);
  while (!(scales[i] > 0));
}

/** Makes a trial for each member. `greed` gives the share p of the best that its guide comes from. */
export function makeTrials(shade: Shade, greed: () => number, context: Context): Population {
  const { kernels, box } = context;
  const { members, trials, archive, scales, rates } = shade;
  const { size, points } = members;
  const order = ranked(shade.order, members, context);
  for (let i = 0; i < size; i++) {
    drawParameters(shade, i, context);
    const guide = order[kernels.below(Math.max(2, Math.round(greed() * size)))];
    const first = (i + 1 + kernels.below(size - 1)) % size;
    let second = i;
    while (second === i || second === first) second = kernels.below(size + shade.archived);
    const [trial, x] = [row(trials.points, i), row(points, i)];
    const last = second < size ? row(points, second) : row(archive, second - size);
    kernels.differential(
      trial,
      x,
      row(points, guide),
      x,
      row(points, first),
      last,
      scales[i],
      box.handle,
    );
    kernels.retreat(trial, x, box.handle);
    kernels.crossover(trial, x, rates[i], box.handle);
  }
  return part(trials, 0, size);
}

function gainOf({ members, trials }: Shade, i: number, context: Context): number {
  const eased = violationOf(members, i, context) - violationOf(trials, i, context);
  const gain = eased || objectiveOf(members, i, 0, context) - objectiveOf(trials, i, 0, context);
  return Math.min(gain, 1e300);
}

/** Keeps each trial that is no worse, and records the successes. L-SHADE takes CR's `lehmer` mean. */
export function selectTrials(shade: Shade, lehmer: boolean, context: Context): void {
  const { kernels, box } = context;
  const { members, trials, archive, scales, rates, history } = shade;
  const sums = { weight: 0, scale: 0, scaleSquared: 0, rate: 0, rateSquared: 0 };
  for (let i = 0; i < members.size; i++) {
    const order = compareMembers(trials, i, members, i, context);
    if (order < 0) {
      const weight = gainOf(shade, i, context);
      sums.weight += weight;
      sums.scale += weight * scales[i];
      sums.scaleSquared += weight * scales[i] * scales[i];
      sums.rate += weight * rates[i];
      sums.rateSquared += weight * rates[i] * rates[i];
      const place =
        shade.archived < shade.archiveSize ? shade.archived++ : kernels.below(shade.archiveSize);
      kernels.copy(row(archive, place), row(members.points, i), box.rowBytes);
    }
    if (order <= 0) copyMember(members, i, trials, i, context);
  }
  if (!(sums.scaleSquared > 0)) return;
  const isOver = history[shade.nextSlot].rate === TERMINAL || sums.rate === 0;
  const lehmerRate = isOver ? TERMINAL : sums.rateSquared / sums.rate;
  history[shade.nextSlot] = {
    scale: sums.scaleSquared / sums.scale,
    rate: lehmer ? lehmerRate : sums.rate / sums.weight,
  };
  shade.nextSlot = (shade.nextSlot + 1) % history.length;
}

/** Drops the worst members, and random ones of the archive. */
export function shrink(shade: Shade, size: number, archiveSize: number, context: Context): void {
  const { kernels, box } = context;
  const { members, archive } = shade;
  const order = ranked(shade.order, members, context);
  const gaps = [...order.subarray(size)].filter((i) => i < size);
  for (const i of order.subarray(0, size))
    if (i >= size) copyMember(members, gaps.pop() ?? 0, members, i, context);
  shade.members = part(members, 0, size);
  shade.order = { handle: shade.order.handle, size };
  kernels.identity(shade.order.handle, size);
  shade.archiveSize = archiveSize;
  while (shade.archived > archiveSize) {
    kernels.copy(
      row(archive, kernels.below(shade.archived)),
      row(archive, --shade.archived),
      box.rowBytes,
    );
  }
}
