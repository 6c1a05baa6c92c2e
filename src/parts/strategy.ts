/**
 * The sampling distribution of CMA-ES with active updates (Hansen, "The CMA Evolution Strategy: A
 * Tutorial", 2016), on some of the variables. A Cholesky factor stands in for the square root of C.
 * The separable form is Ros and Hansen's (2008), and the limited one is LM-MA-ES (Loshchilov,
 * Glasmachers and Beyer, 2019).
 */
import type { Context, Handle } from '../core/context.js';
import { type Rates, ratesOf } from './strategy-rates.js';
import { isReal, rowBytesOf, widthOf } from './tasks/frame.js';

export const FORMS = ['full', 'separable', 'limited'] as const;
export type Form = (typeof FORMS)[number];

/** The least deviation of a rounded variable, in its steps, so that its neighbours are still tried. */
const LEAST_DEVIATION = 0.2;

/** A point is mean + stepSize·scales·y, mirrored into the box. */
export interface Strategy {
  readonly form: Form;
  readonly variables: Int32Array;
  readonly indices: Handle;
  readonly mean: Handle; // m
  /** The variables' ranges at first. The separable form adapts them. */
  readonly scales: Handle;
  readonly stepPath: Handle; // p_σ
  readonly shapePath: Handle; // p_c
  readonly shift: Handle;
  /** Full: C and then its factor. Limited: the paths, and then their rates. */
  readonly shape: Handle;
  readonly paths: number;
  /** For `capacity` points: z, y, their scores and ranks, and a weight for each. */
  room: { capacity: number; z: Handle; y: Handle; scores: Handle; order: Handle; weights: Handle };
  rates: Rates;
  stepSize: number; // σ
  generation: number;
  /** The share of the step path's variance that it still lacks for having started at zero. */
  youth: number;
  /** The root mean square deviation of the real variables, as a share of their ranges. */
  spread: number;
  /** False once C has no factor. */
  sound: boolean;
}

/** No engine's last digit of the logarithm can change the whole part. */
export function usualPopulation(size: number): number {
  return 4 + Math.floor(3 * Math.log(size));
}

/** Restarts stop growing here, where a generation holds about a million numbers. */
export function largestPopulation(size: number): number {
  return Math.max(usualPopulation(size), Math.min(Math.floor(1e6 / size), 10_000));
}

function createRoom(capacity: number, bytes: number, { memory }: Context): Strategy['room'] {
  const each = (size: number) => memory.allocate((capacity + 1) * size);
  return {
    capacity,
    z: each(bytes),
    y: each(bytes),
    scores: each(16),
    order: each(4),
    weights: each(8),
  };
}

export function createStrategy(variables: Int32Array, form: Form, context: Context): Strategy {
  const { memory } = context;
  const size = variables.length;
  const rows = (count = 1) => memory.allocate(count * rowBytesOf(size));
  const indices = memory.allocate(4 * size);
  memory.i32.set(variables, indices >>> 2);
  const usual = usualPopulation(size);
  const paths = form === 'limited' ? usual : 0;
  return {
    form,
    variables,
    indices,
    mean: rows(),
    scales: rows(),
    stepPath: rows(),
    shapePath: rows(),
    shift: rows(),
    shape: memory.allocate((form === 'full' ? 2 * size : paths) * rowBytesOf(size) + 8 * paths),
    paths,
    room: createRoom(0, 0, context),
    rates: ratesOf(size, usual, form, context),
    stepSize: 0,
    generation: 0,
    youth: 1,
    spread: 0,
    sound: true,
  };
}

const bytesOf = ({ variables }: Strategy) => rowBytesOf(variables.length);
const factorOf = (strategy: Strategy) =>
  strategy.shape + strategy.variables.length * bytesOf(strategy);
const pathRatesOf = (strategy: Strategy) => strategy.shape + strategy.paths * bytesOf(strategy);

/** Starts again from a sphere. `stepSize` is a share of the ranges. */
export function restart(
  strategy: Strategy,
  mean: Float64Array,
  stepSize: number,
  populationSize: number,
  context: Context,
): void {
  const { kernels, memory } = context;
  const { variables, shape, paths, form } = strategy;
  const size = variables.length;
  const bytes = bytesOf(strategy);
  if (populationSize > strategy.room.capacity)
    strategy.room = createRoom(populationSize, bytes, context);
  const rates = ratesOf(size, populationSize, form, context);
  Object.assign(strategy, {
    rates,
    stepSize,
    spread: stepSize,
    generation: 0,
    youth: 1,
    sound: true,
  });
  memory.f64.set(mean, strategy.mean >>> 3);
  memory.f64.set(
    Float64Array.from(variables, (j) => widthOf(j, context)),
    strategy.scales >>> 3,
  );
  memory.numbers(strategy.stepPath, size).fill(0);
  memory.numbers(strategy.shapePath, size).fill(0);
  memory.numbers(shape, ((form === 'full' ? size : paths) * bytes) / 8).fill(0);
  for (let j = 0; j < paths; j++) {
    memory.f64[(pathRatesOf(strategy) >>> 3) + j] = 1 / (kernels.pow(1.5, j) * Math.max(size, 2));
  }
  if (form === 'full') {
    for (let i = 0; i < size; i++) memory.f64[((shape + i * bytes) >>> 3) + i] = 1;
    kernels.factorise(factorOf(strategy), shape, size);
  }
  limitSpread(strategy, context);
}

const stepsOf = ({ form, room }: Strategy) => (form === 'separable' ? room.z : room.y);

/** Draws a generation, and gives its size. */
export function sample(strategy: Strategy, { kernels }: Context): number {
  const { form, room, variables, shape, paths, generation } = strategy;
  const count = strategy.rates.weights.length;
  kernels.fillNormal(room.z, count * bytesOf(strategy));
  if (form === 'full')
    kernels.applyFactor(room.y, room.z, count, factorOf(strategy), variables.length);
  if (form === 'limited') {
    const used = Math.min(generation, paths);
    kernels.stretchAlong(
      room.y,
      room.z,
      count,
      shape,
      pathRatesOf(strategy),
      used,
      variables.length,
    );
  }
  return count;
}

export function place(
  strategy: Strategy,
  k: number,
  point: Handle,
  { kernels, box }: Context,
): void {
  const { indices, mean, scales, stepSize, variables } = strategy;
  const y = stepsOf(strategy) + k * bytesOf(strategy);
  kernels.placeMirrored(point, indices, mean, scales, y, stepSize, variables.length, box.handle);
}

/** The number of the point of rank `rank`, after `adapt`. */
export function ranked({ room }: Strategy, rank: number, { memory }: Context): number {
  return memory.i32[(room.order >>> 2) + rank];
}

/** Sets each point's weight from its rank's, with the worse half's times `negative`. */
function weigh(strategy: Strategy, negative: number, context: Context): void {
  const { weights } = strategy.rates;
  for (let rank = 0; rank < weights.length; rank++) {
    const weight = weights[rank] > 0 ? weights[rank] : negative * weights[rank];
    context.memory.f64[(strategy.room.weights >>> 3) + ranked(strategy, rank, context)] = weight;
  }
}

/** path ← (1 − rate)·path + √(rate·(2 − rate)·μ_eff)·pull·shift */
function extend(
  strategy: Strategy,
  path: Handle,
  rate: number,
  pull: number,
  { kernels }: Context,
) {
  const { shift, variables, rates } = strategy;
  kernels.scaleRow(path, path, 1 - rate, bytesOf(strategy));
  kernels.addScaled(
    path,
    shift,
    pull * Math.sqrt(rate * (2 - rate) * rates.mass),
    variables.length,
  );
}

function adaptMatrix(strategy: Strategy, decay: number, context: Context): void {
  const { kernels, memory } = context;
  const { shape, room, rates } = strategy;
  const { weights, parents } = rates;
  const size = strategy.variables.length;
  const bytes = bytesOf(strategy);
  const rows = memory.allocate((weights.length + 1) * bytes);
  kernels.scaleRow(rows, strategy.shapePath, Math.sqrt(rates.rankOne), bytes);
  for (let rank = 0; rank < weights.length; rank++) {
    const at = ranked(strategy, rank, context) * bytes;
    const weight =
      rank < parents
        ? weights[rank]
        : (-weights[rank] * size) / kernels.dot(room.z + at, room.z + at, size);
    kernels.scaleRow(
      rows + (rank + 1) * bytes,
      room.y + at,
      Math.sqrt(rates.rankMany * weight),
      bytes,
    );
  }
  kernels.scaleRow(shape, shape, decay, size * bytes);
  kernels.addGram(shape, bytes, rows, 8, bytes, size, parents + 1, 1);
  kernels.addGram(
    shape,
    bytes,
    rows + (parents + 1) * bytes,
    8,
    bytes,
    size,
    weights.length - parents,
    -1,
  );
  if (strategy.generation % rates.refreshEvery === 0) {
    strategy.sound = Boolean(kernels.factorise(factorOf(strategy), shape, size));
  }
}

function adaptScales(strategy: Strategy, decay: number, context: Context): void {
  const { kernels, memory } = context;
  const { shift, scales, shapePath, room, rates } = strategy;
  weigh(strategy, 1, context);
  kernels.weightedSquares(shift, room.z, room.weights, rates.weights.length, bytesOf(strategy));
  const { f64 } = memory;
  for (let i = 0; i < strategy.variables.length; i++) {
    const path = f64[(shapePath >>> 3) + i];
    const variance = decay + rates.rankOne * path * path + rates.rankMany * f64[(shift >>> 3) + i];
    const factor = Math.sqrt(Math.max(variance, 0.25));
    f64[(scales >>> 3) + i] *= factor;
    f64[(shapePath >>> 3) + i] /= factor;
  }
}

/** `stride` is the mean square of the step path. */
function adaptShape(strategy: Strategy, stride: number, context: Context): void {
  const { rates, variables, form } = strategy;
  strategy.youth *= (1 - rates.stepPath) * (1 - rates.stepPath);
  // While σ is growing fast, the shape waits for it.
  const steady = stride / (1 - strategy.youth) < 2 + 4 / (variables.length + 1); // h_σ
  extend(strategy, strategy.shapePath, rates.shapePath, Number(steady), context);
  const lost = steady ? 0 : rates.shapePath * (2 - rates.shapePath);
  const decay = 1 - rates.rankOne * (1 - lost) - rates.rankMany * rates.weightSum;
  if (form === 'full') context.memory.briefly(() => adaptMatrix(strategy, decay, context));
  else adaptScales(strategy, decay, context);
}

/** Keeps each deviation under half its range, and a rounded variable's from vanishing. */
function limitSpread(strategy: Strategy, context: Context): void {
  const { variables, form, shape, scales, stepSize } = strategy;
  const { f64 } = context.memory;
  const stride = bytesOf(strategy) / 8 + 1;
  let sum = 0;
  for (let i = 0; i < variables.length; i++) {
    const j = variables[i];
    const at = (scales >>> 3) + i;
    const deviation =
      stepSize * f64[at] * (form === 'full' ? Math.sqrt(f64[(shape >>> 3) + i * stride]) : 1);
    const share = deviation / widthOf(j, context);
    if (share > 0.5) f64[at] *= 0.5 / share;
    if (isReal(j, context)) sum += share * share;
    else if (deviation < LEAST_DEVIATION) f64[at] *= LEAST_DEVIATION / deviation;
  }
  strategy.spread = Math.sqrt(sum / variables.length);
}

function rank(strategy: Strategy, excesses: Float64Array, values: Float64Array, context: Context) {
  const { kernels, memory } = context;
  const { scores, order } = strategy.room;
  const count = strategy.rates.weights.length;
  for (let k = 0; k < count; k++) {
    memory.f64[(scores >>> 3) + 2 * k] = excesses[k];
    memory.f64[(scores >>> 3) + 2 * k + 1] = values[k];
  }
  kernels.identity(order, count);
  kernels.sortRows(order, count, scores, 16, 2);
}

/** Learns from the generation's violations and values. */
export function adapt(
  strategy: Strategy,
  excesses: Float64Array,
  values: Float64Array,
  context: Context,
): void {
  const { kernels, memory } = context;
  const { rates, room, shift, stepPath, form, mean, scales } = strategy;
  const size = strategy.variables.length;
  const bytes = bytesOf(strategy);
  const count = rates.weights.length;
  rank(strategy, excesses, values, context);
  weigh(strategy, 0, context);
  kernels.weightedSum(shift, room.z, room.weights, count, bytes);
  extend(strategy, stepPath, rates.stepPath, 1, context);
  for (let j = 0, rate = count / size; j < strategy.paths; j++, rate /= 4) {
    extend(strategy, strategy.shape + j * bytes, Math.min(rate, 1), 1, context);
  }
  if (form !== 'separable') kernels.weightedSum(shift, room.y, room.weights, count, bytes);
  const { f64 } = memory;
  for (let i = 0; i < size; i++) {
    f64[(mean >>> 3) + i] += strategy.stepSize * f64[(scales >>> 3) + i] * f64[(shift >>> 3) + i];
  }
  strategy.generation++;
  const stride = kernels.dot(stepPath, stepPath, size) / size;
  const expected = 1 - 1 / (4 * size) + 1 / (21 * size * size);
  const growth =
    form === 'limited'
      ? (rates.stepPath / 2) * (stride - 1)
      : rates.stepRate * (Math.sqrt(stride) / expected - 1);
  if (form !== 'limited') adaptShape(strategy, stride, context);
  strategy.stepSize *= kernels.exp(Math.min(growth, 1));
  limitSpread(strategy, context);
}
