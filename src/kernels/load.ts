import { type ArenaExports, Memory } from './memory.js';

/** One instance of a binary: its kernels, and the memory that they work in. */
export interface Machine<Kernels> {
  readonly kernels: Kernels;
  readonly memory: Memory;
}

/** Throws the caller's own error when `bytes` of memory cannot be had. */
export type Refusal = (bytes: number, cause?: unknown) => never;

/** Gives a maker of instances of a base64 binary, which is compiled at first use. */
export function loader<Kernels extends ArenaExports>(
  binary: string,
): (refuse: Refusal) => Machine<Kernels> {
  let module: WebAssembly.Module | undefined;
  return (refuse) => {
    module ??= new WebAssembly.Module(Uint8Array.from(atob(binary), (c) => c.charCodeAt(0)));
    let kernels: Kernels;
    try {
      const imports = { arena: { grow: (bytes: number) => memory.grow(bytes) } };
      kernels = new WebAssembly.Instance(module, imports).exports as unknown as Kernels;
    } catch (cause) {
      if (cause instanceof RangeError) refuse(0, cause);
      throw cause;
    }
    const memory = new Memory(kernels, refuse);
    return { kernels, memory };
  };
}
