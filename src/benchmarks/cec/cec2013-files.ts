// Reads and verifies the official CEC'2013 instance, which is under the GPL and so is not shipped.
import { describe, ThalwegError } from '../../core/errors.js';
import type { Host } from '../problem.js';
import { CHECKSUMS } from './cec2013-checksums.js';

export const MATRIX_SIZES = [25, 50, 100];

export interface Instance {
  readonly shift: Float64Array;
  readonly groups?: {
    readonly permutation: Int32Array;
    readonly weights: Float64Array;
    /** One for all the groups of each size. */
    readonly matrices: ReadonlyMap<number, Float64Array>;
  };
}

const FIX =
  'Get the official files with `git clone https://github.com/dmolina/cec2013lsgo`, and point ' +
  'dataDir, --data or THALWEG_CEC2013_DATA at cec2013lsgo/cec2013lsgo/cdatafiles.';

async function checksum(numbers: Float64Array<ArrayBuffer>): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', numbers);
  return new DataView(digest).getBigUint64(0).toString(16).padStart(16, '0');
}

async function readNumbers(name: string, folder: string, host: Host): Promise<Float64Array> {
  const file = `${name}.txt`;
  const refuse = (problem: string, cause?: unknown) =>
    new ThalwegError(
      'bad-data',
      `The data folder is ${JSON.stringify(folder)}, but its file ${file} ${problem} ${FIX}`,
      {
        option: 'dataDir',
        value: folder,
        cause,
      },
    );
  const text = await host.readText(folder, file).catch((cause) => {
    throw refuse(`cannot be read (${describe(cause)}).`, cause);
  });
  const numbers = Float64Array.from(text.match(/[^\s,;]+/g) ?? [], Number);
  if ((await checksum(numbers)) !== CHECKSUMS[name]) {
    throw refuse('is damaged or of another edition: the checksum of its numbers does not match.');
  }
  return numbers;
}

export async function readInstance(
  id: number,
  grouped: boolean,
  folder: string,
  host: Host,
): Promise<Instance> {
  const read = (part: string) => readNumbers(`F${id}-${part}`, folder, host);
  const shift = await read('xopt');
  if (!grouped) return { shift };
  const matrices = new Map<number, Float64Array>();
  for (const n of MATRIX_SIZES) matrices.set(n, await read(`R${n}`));
  // The files count variables from 1.
  const permutation = Int32Array.from(await read('p'), (i) => i - 1);
  return { shift, groups: { permutation, matrices, weights: await read('w') } };
}
