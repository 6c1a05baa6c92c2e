// What the two large-scale suites share.
import { box } from '../../space/variables.js';
import { type Base, type Block, compileBlocks, solutionOf } from '../blocks.js';
import { instanceLabel, type Problem } from '../problem.js';
import type { Stream } from './stream.js';

function boundOf(base: Base): number {
  return base === 'rastrigin' ? 5 : base === 'ackley' ? 32 : 100;
}

/** The function for the variables that are in no group. */
export function tailOf(base: Base): Base {
  return base === 'schwefel' || base === 'rosenbrock' ? 'sphere' : base;
}

/** Rosenbrock's minimum lies 1 above the shift, and must stay in the box. */
export function drawShift(stream: Stream, count: number, base: Base): Float64Array {
  return stream.shift(count, -boundOf(base), boundOf(base) - (base === 'rosenbrock' ? 1 : 0));
}

/** The variables at `size` positions of a permutation, with their shifts. */
export function positions(
  permutation: Int32Array,
  shift: Float64Array,
  start: number,
  size: number,
): Pick<Block, 'variables' | 'shift'> {
  const variables = permutation.slice(start, start + size);
  return { variables, shift: Float64Array.from(variables, (i) => shift[i]) };
}

export function problemOf(
  name: string,
  size: number,
  blocks: readonly Block[],
  seed: number | undefined,
): Problem {
  const bound = boundOf(blocks[0].base);
  const solution = solutionOf(blocks, size);
  return {
    name,
    space: box(size, -bound, bound),
    objectives: 1,
    evaluate: compileBlocks(name, size, blocks),
    optimum: solution ? 0 : undefined,
    solution,
    instance: instanceLabel(seed),
  };
}
