// A function that is a weighted sum over blocks of variables, as all of CEC'2010 and CEC'2013 are.
// The host writes one record for each block; see benchmarks/blocks.ts.
import { both } from '../lanes';
import { ackley, rastrigin, rosenbrock, schwefel, sphere, weightedSphere } from './bases';
import { gathered, oscillate, rotate, shifted, skew, stretch } from './transforms';

/** Byte offsets in a block's record. An address of zero leaves that step out. */
enum Field {
  Base = 0,
  Size = 4,
  Addresses = 8,
  Shift = 12,
  Matrix = 16,
  Oscillates = 20,
  Slopes = 24,
  Factors = 28,
  Weights = 32,
  Weight = 40,
  End = 48,
}

enum Base {
  Sphere = 0,
  Elliptic = 1,
  Rastrigin = 2,
  Ackley = 3,
  Schwefel = 4,
  Rosenbrock = 5,
}

/** @inline */
function field(block: usize, offset: Field): usize {
  return load<u32>(block + offset);
}

function evaluateBlock(block: usize, x: usize, work: usize, workBytes: usize): f64 {
  const base = i32(field(block, Field.Base));
  const n = i32(field(block, Field.Size));
  const addresses = field(block, Field.Addresses);
  const shift = field(block, Field.Shift);
  const matrix = field(block, Field.Matrix);
  const oscillates = field(block, Field.Oscillates);
  if (base === Base.Schwefel && !matrix && !oscillates) return schwefel(x, addresses, shift, n);

  const v = work;
  const spare = v + workBytes;
  const waves = spare + workBytes;
  const zeros = waves + workBytes;
  const y = matrix ? spare : v;
  if (addresses) gathered(y, addresses, shift, n);
  else shifted(y, x, shift, n);
  if (matrix) rotate(v, y, matrix, n);
  v128.store(v + (usize(n) << 3), both(0));
  v128.store(v + (usize(n) << 3), both(0), 16);

  if (oscillates) oscillate(v, spare, waves, n);
  if (field(block, Field.Slopes)) skew(v, spare, field(block, Field.Slopes), n);
  if (field(block, Field.Factors)) stretch(v, field(block, Field.Factors), n);

  switch (base) {
    case Base.Sphere:
      return sphere(v, n);
    case Base.Elliptic:
      return weightedSphere(v, field(block, Field.Weights), n);
    case Base.Rastrigin:
      return rastrigin(v, n);
    case Base.Ackley:
      return ackley(v, n);
    case Base.Schwefel:
      return schwefel(v, 0, zeros, n);
    default:
      return rosenbrock(v, n);
  }
}

/** `work` holds four zeroed rows of `workBytes`, each with room for the largest block and a panel. */
export function evaluateBlocks(
  blocks: usize,
  count: i32,
  x: usize,
  work: usize,
  workBytes: usize,
): f64 {
  let sum: f64 = 0;
  for (let block = blocks; block < blocks + usize(count * Field.End); block += Field.End) {
    const value = evaluateBlock(block, x, work, workBytes);
    sum += load<f64>(block + Field.Weight) * value;
  }
  return sum;
}
