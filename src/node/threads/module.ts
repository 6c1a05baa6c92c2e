// Loads a user's .js or .ts file.
import { pathToFileURL } from 'node:url';
import { describe, invalid, ThalwegError } from '../../core/errors.js';

export async function loadModule(path: string): Promise<Record<string, unknown>> {
  try {
    if (/\.[cm]js$/.test(path)) return await import(pathToFileURL(path).href);
    const { createJiti } = await import('jiti');
    // Its default wraps the exports in a proxy, which slows every call.
    return await createJiti(import.meta.url, {
      interopDefault: false,
      nativeModules: ['thalweg'],
    }).import(path);
  } catch (cause) {
    throw new ThalwegError('invalid-option', `${path} cannot be loaded. ${describe(cause)}`, {
      option: 'module',
      cause,
    });
  }
}

export async function loadObjective(path: string): Promise<(x: never) => unknown> {
  const exports: unknown = await loadModule(path);
  const objective =
    typeof exports === 'function' ? exports : (exports as { default?: unknown }).default;
  if (typeof objective === 'function') return objective as (x: never) => unknown;
  throw invalid(
    'module',
    path,
    'it has no function as its default export. Write: export default (x) => …',
  );
}
