/**
 * The 15 functions of the CEC'2013 competition on large-scale global optimisation (Li, Tang,
 * Omidvar, Yang and Qin). Where its report and its C++ code differ, this follows the code.
 */
import type { Base, Block, Transform } from '../blocks.js';
import type { ProblemEntry } from '../problem.js';
import { type Instance, MATRIX_SIZES, readInstance } from './cec2013-files.js';
import { generatedStream } from './stream.js';
import { drawShift, positions, problemOf, tailOf } from './suite.js';

const SEVEN = [50, 25, 25, 100, 50, 25, 25];
const TWENTY = [
  50, 50, 25, 25, 100, 100, 25, 25, 50, 25, 100, 25, 100, 50, 25, 25, 25, 100, 50, 25,
];
const GROUPED: readonly Base[] = ['elliptic', 'rastrigin', 'ackley', 'schwefel'];
/** The instance that stands in when the official files are not at hand. */
const DEFAULT_SEED = 1;

interface Design {
  readonly base: Base;
  /** With none, the base function takes all the variables. */
  readonly groups: readonly number[];
  /** Whether neighbouring groups, which then share five variables, want the same values for them. */
  readonly overlap?: 'conforming' | 'conflicting';
}

const FUNCTIONS: readonly Design[] = [
  ...GROUPED.slice(0, 3).map((base) => ({ base, groups: [] })),
  ...[SEVEN, TWENTY].flatMap((groups) => GROUPED.map((base) => ({ base, groups }))),
  { base: 'rosenbrock', groups: [] },
  { base: 'schwefel', groups: TWENTY, overlap: 'conforming' },
  { base: 'schwefel', groups: TWENTY, overlap: 'conflicting' },
  { base: 'schwefel', groups: [] },
];

const TRANSFORMS: Record<Base, readonly Transform[]> = {
  elliptic: ['oscillate'],
  rastrigin: ['oscillate', 'skew', 'stretch'],
  ackley: ['oscillate', 'skew', 'stretch'],
  schwefel: ['oscillate', 'skew'],
  sphere: [],
  rosenbrock: [],
};

const sizeOf = ({ overlap }: Design) => (overlap ? 905 : 1000);

function generateInstance(id: number, seed: number): Instance {
  const design = FUNCTIONS[id - 1];
  const stream = generatedStream(seed, id);
  const shift = drawShift(stream, design.overlap === 'conforming' ? 905 : 1000, design.base);
  if (design.groups.length === 0) return { shift };
  const permutation = stream.permutation(sizeOf(design));
  const matrices = new Map(MATRIX_SIZES.map((n) => [n, stream.matrix(n)]));
  // Twelve digits, so that the engine's own last digit of a power does not reach the instance.
  const weights = Float64Array.from(design.groups, () =>
    Number((10 ** (3 * stream.normal())).toPrecision(12)),
  );
  return { shift, groups: { permutation, matrices, weights } };
}

function blocksOf(design: Design, { shift, groups }: Instance): Block[] {
  const { base, overlap } = design;
  if (!groups) return [{ base, weight: 1, shift, transforms: TRANSFORMS[base] }];

  const { permutation, matrices, weights } = groups;
  let covered = 0;
  const blocks = design.groups.map((size, group): Block => {
    const block = {
      base,
      weight: weights[group],
      ...positions(permutation, shift, covered - (overlap ? 5 * group : 0), size),
      ...(overlap === 'conflicting' && { shift: shift.slice(covered, covered + size) }),
      matrix: matrices.get(size),
      transforms: TRANSFORMS[base],
    };
    covered += size;
    return block;
  });
  if (covered < permutation.length) {
    const rest = positions(permutation, shift, covered, permutation.length);
    blocks.push({ base: tailOf(base), weight: 1, ...rest, transforms: TRANSFORMS[tailOf(base)] });
  }
  return blocks;
}

export const CEC2013: readonly ProblemEntry[] = FUNCTIONS.map((design, index) => {
  const id = index + 1;
  const name = `cec2013/f${id}`;
  const { base, groups, overlap } = design;
  const grouping = groups.length > 0 ? `, ${groups.length} rotated groups` : '';
  return {
    name,
    suite: 'cec2013',
    variables: sizeOf(design),
    objectives: 1,
    options: ['seed', 'dataDir'],
    summary: `${base}${grouping}${overlap ? `, ${overlap} overlaps` : ''}`,
    async load(options, host) {
      const folder =
        options.seed === undefined ? (options.dataDir ?? host.defaultDataDir) : undefined;
      if (folder === undefined) {
        const seed = options.seed ?? DEFAULT_SEED;
        return problemOf(name, sizeOf(design), blocksOf(design, generateInstance(id, seed)), seed);
      }
      const instance = await readInstance(id, groups.length > 0, folder, host);
      return problemOf(name, sizeOf(design), blocksOf(design, instance), undefined);
    },
  };
});
