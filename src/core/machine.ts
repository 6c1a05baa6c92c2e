import type { Refusal } from '../kernels/load.js';
import { MOST_BYTES } from '../kernels/memory.js';
import { ThalwegError } from './errors.js';

const gibibytes = (bytes: number) => `${(bytes / 2 ** 30).toFixed(1)} GiB`;

/** Words a failure to get kernel memory for `job`. `fix` says how to need less. */
export function memoryRefusal(job: string, fix: string): Refusal {
  return (bytes, cause) => {
    if (bytes === 0) {
      throw new ThalwegError(
        'address-space',
        `There is no address space left for ${job}: each WebAssembly memory reserves about 10 GiB of it. ` +
          'Under `ulimit -v`, start Node with --disable-wasm-trap-handler. Otherwise keep fewer than 10,000 studies alive at once.',
        { cause },
      );
    }
    const reason =
      bytes > MOST_BYTES ? `the limit is ${gibibytes(MOST_BYTES)}` : 'the machine refused it';
    const message = `${job} needs at least ${gibibytes(bytes)} of memory, but ${reason}. ${fix}`;
    throw new ThalwegError('limit', message, { value: bytes, cause });
  };
}
