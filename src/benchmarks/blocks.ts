// Functions that are weighted sums over blocks of variables, and how their kernel is set up.
import type { Handle } from '../kernels/memory.js';
import { checkLength, createProblemMachine, type ProblemMachine } from './problem.js';

/** In the order of `Base` in kernels/assembly/problems/blocks.ts. */
const BASES = ['sphere', 'elliptic', 'rastrigin', 'ackley', 'schwefel', 'rosenbrock'] as const;
export type Base = (typeof BASES)[number];
export type Transform = 'oscillate' | 'skew' | 'stretch';

/** weight · base(transforms(matrix · (x[variables] − shift))) */
export interface Block {
  readonly base: Base;
  readonly weight: number;
  /** Left out, all of them in order. */
  readonly variables?: Int32Array;
  readonly shift: Float64Array;
  /** Row-major. Blocks that share one share its memory. */
  readonly matrix?: Float64Array;
  /** Applied in the order oscillate, skew, stretch. `skew` needs `oscillate` before it. */
  readonly transforms: readonly Transform[];
}

const RECORD_BYTES = 64;
/** Kernels read and write up to a panel past the end of a block. */
export const SPARE = 16;

/** The point at which every block is least, if no two disagree on a variable that they share. */
export function solutionOf(blocks: readonly Block[], size: number): Float64Array | undefined {
  const x = new Float64Array(size).fill(Number.NaN);
  for (const { base, variables, shift } of blocks) {
    for (let j = 0; j < shift.length; j++) {
      const i = variables?.[j] ?? j;
      const best = shift[j] + (base === 'rosenbrock' ? 1 : 0);
      if (!Number.isNaN(x[i]) && x[i] !== best) return undefined;
      x[i] = best;
    }
  }
  return x;
}

/** Lays a matrix out as `rotate` reads it. */
export function storePanels(matrix: Float64Array, { kernels, memory }: ProblemMachine): Handle {
  const n = Math.sqrt(matrix.length);
  const height = kernels.PANEL.value;
  const panels = new Float64Array(Math.ceil(n / height) * height * n);
  for (let i = 0; i < n; i++) {
    const start = (i - (i % height)) * n + (i % height);
    for (let j = 0; j < n; j++) panels[start + j * height] = matrix[i * n + j];
  }
  return memory.store(panels);
}

function storeBlocks(blocks: readonly Block[], x: Handle, machine: ProblemMachine): Handle {
  const { kernels, memory } = machine;
  const shared = new Map<unknown, Handle>();
  const once = (key: unknown, store: () => Handle) => {
    const handle = shared.get(key) ?? store();
    shared.set(key, handle);
    return handle;
  };
  /** A number for each position t = i/(n − 1) in a block. */
  const ramp = (name: string, n: number, at: (t: number) => number) =>
    once(`${name} ${n}`, () =>
      memory.store(
        Float64Array.from({ length: n }, (_, i) => at(i / (n - 1))),
        SPARE,
      ),
    );
  const addressesOf = (variables: Int32Array) => {
    const handle = memory.allocate((variables.length + SPARE) * 4);
    memory.i32.set(
      variables.map((i) => x + 8 * i),
      handle >>> 2,
    );
    return handle;
  };

  const records = memory.allocate(blocks.length * RECORD_BYTES);
  for (const [index, { base, weight, variables, shift, matrix, transforms }] of blocks.entries()) {
    const n = shift.length;
    const fields = [
      BASES.indexOf(base),
      n,
      variables ? addressesOf(variables) : 0,
      memory.store(shift, SPARE),
      matrix ? once(matrix, () => storePanels(matrix, machine)) : 0,
      Number(transforms.includes('oscillate')),
      transforms.includes('skew') ? ramp('slopes', n, (t) => 0.2 * t) : 0,
      transforms.includes('stretch') ? ramp('factors', n, (t) => kernels.pow(10, t / 2)) : 0,
      base === 'elliptic' ? ramp('weights', n, (t) => kernels.pow(10, 6 * t)) : 0,
      memory.allocate((n + SPARE) * 8),
      memory.allocate((n + SPARE) * 8),
    ];
    const record = records + index * RECORD_BYTES;
    memory.i32.set(fields, record >>> 2);
    memory.f64[(record + RECORD_BYTES - 16) >>> 3] = weight;
  }
  return records;
}

/** Where each variable stands, as `evaluateChanges` reads it. None is in more than two blocks. */
function storePlaces(
  blocks: readonly Block[],
  records: Handle,
  size: number,
  { memory }: ProblemMachine,
): Handle {
  const handle = memory.allocate(16 * size);
  const places = memory.integers(handle, 4 * size);
  for (const [index, { variables, shift }] of blocks.entries()) {
    for (let j = 0; j < shift.length; j++) {
      const first = 4 * (variables?.[j] ?? j);
      places.set([records + index * RECORD_BYTES, j], places[first] ? first + 2 : first);
    }
  }
  return handle;
}

/** Whether a block costs more to evaluate than it does to find out what has changed. */
const isCostly = ({ base, matrix, transforms }: Block) =>
  matrix !== undefined || transforms.length > 0 || base === 'rastrigin' || base === 'ackley';

/** The sum of `blocks` as a function of `size` variables. */
export function compileBlocks(
  name: string,
  size: number,
  blocks: readonly Block[],
): (x: ArrayLike<number>) => number {
  const machine = createProblemMachine(name);
  const { kernels, memory } = machine;
  const input = memory.allocate((size + SPARE) * 8);
  const records = storeBlocks(blocks, input, machine);
  const workBytes = Math.ceil(size / 2) * 16 + SPARE * 8;
  const work = memory.allocate(3 * workBytes);
  const places = storePlaces(blocks, records, size, machine);
  const remembers = blocks.some(isCostly);
  const next = remembers ? memory.allocate((size + SPARE) * 8) : input;
  // Nothing is allocated from here on, so the view stays valid.
  const point = memory.numbers(next, size);
  const { length } = blocks;
  kernels.evaluateBlocks(records, length, input, work, workBytes);
  return (x) => {
    checkLength(name, x, size);
    point.set(x);
    return remembers
      ? kernels.evaluateChanges(records, length, input, work, workBytes, next, size, places)
      : kernels.evaluateBlocks(records, length, input, work, workBytes);
  };
}
