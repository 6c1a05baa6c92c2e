/**
 * The 20 functions of the CEC'2010 competition on large-scale global optimisation (Tang, Li,
 * Suganthan, Yang and Weise). The official instance of function k is drawn from the seed k.
 */
import type { Base, Block } from '../blocks.js';
import type { ProblemEntry } from '../problem.js';
import { generatedStream, Stream } from './stream.js';
import { drawShift, positions, problemOf, tailOf } from './suite.js';

const SIZE = 1000;
const GROUP = 50;
const GROUPED: readonly Base[] = ['elliptic', 'rastrigin', 'ackley', 'schwefel', 'rosenbrock'];

/** f1 to f20. With no groups, the base function takes all the variables. */
const FUNCTIONS = [
  ...GROUPED.slice(0, 3).map((base) => ({ base, groups: 0 })),
  ...[1, 10, 20].flatMap((groups) => GROUPED.map((base) => ({ base, groups }))),
  ...GROUPED.slice(3).map((base) => ({ base, groups: 0 })),
];

/** Schwefel's and Rosenbrock's functions link their variables without a rotation. */
const isRotated = (base: Base) => tailOf(base) === base;

export function cec2010Blocks(id: number, seed?: number): Block[] {
  const { base, groups } = FUNCTIONS[id - 1];
  const stream = seed === undefined ? new Stream(BigInt(id)) : generatedStream(seed, id);
  const shift = drawShift(stream, SIZE, base);
  if (groups === 0) return [{ base, weight: 1, shift, transforms: [] }];

  const permutation = stream.permutation(SIZE);
  // This suite multiplies the vector from the left, so its matrix is the transpose of ours.
  const matrix = isRotated(base)
    ? stream
        .matrix(GROUP)
        .map((_, at, drawn) => drawn[(at % GROUP) * GROUP + Math.floor(at / GROUP)])
    : undefined;
  const blocks: Block[] = Array.from({ length: groups }, (_, group) => ({
    base,
    weight: groups === 1 ? 1e6 : 1,
    ...positions(permutation, shift, group * GROUP, GROUP),
    matrix,
    transforms: [],
  }));
  const rest = positions(permutation, shift, groups * GROUP, SIZE);
  if (rest.shift.length > 0)
    blocks.push({ base: tailOf(base), weight: 1, ...rest, transforms: [] });
  return blocks;
}

export const CEC2010: readonly ProblemEntry[] = FUNCTIONS.map(({ base, groups }, index) => {
  const name = `cec2010/f${index + 1}`;
  const kind = `${isRotated(base) ? 'rotated ' : ''}group${groups > 1 ? 's' : ''}`;
  return {
    name,
    suite: 'cec2010',
    variables: SIZE,
    objectives: 1,
    options: ['seed'],
    summary: groups === 0 ? base : `${base}, ${groups} ${kind} of ${GROUP}`,
    load: ({ seed }) => problemOf(name, SIZE, cec2010Blocks(index + 1, seed), seed),
  };
});
