// The files that an objective's results depend on, as text that can be compared later.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { dirname, extname, join, relative, resolve, sep } from 'node:path';
import { invalid } from '../core/errors.js';
import { readBytes } from './files.js';

/** A larger file is known by its hash alone. */
const MOST_TEXT = 200_000;

/** A path that reads the same on every system, since workers on a queue compare theirs. */
const portable = (path: string) => path.replaceAll(sep, '/');

export const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
};

export function checkModule(path: string): void {
  if (!isFile(path)) throw invalid('module', path, 'there is no such file. Correct the path.');
}

function hashOfFile(path: string): string {
  const hash = createHash('sha256');
  const block = Buffer.alloc(2 ** 20);
  const file = openSync(path, 'r');
  for (let size = readSync(file, block); size > 0; size = readSync(file, block)) {
    hash.update(block.subarray(0, size));
  }
  closeSync(file);
  return `sha256 ${hash.digest('hex')}`;
}

/** A file's text whatever its line ends, or its hash; for a folder, the hash of each file in it. */
export function contentOf(path: string): string {
  if (!isFile(path)) {
    const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).map(portable).sort();
    const files = names.filter((name) => isFile(join(path, name)) && !name.includes('__pycache__'));
    return files.map((name) => `${name} ${hashOfFile(join(path, name))}`).join('\n');
  }
  const text = statSync(path).size <= MOST_TEXT ? readBytes(path).toString() : '\0';
  return /[\0\ufffd]/.test(text) ? hashOfFile(path) : text.replace(/\r\n/g, '\n');
}

/** The files beside a JavaScript, TypeScript or Python script that it may import. */
function importsOf(path: string, text: string): string[] {
  const found = (pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1]);
  const candidates =
    extname(path) === '.py'
      ? found(/^[ \t]*(?:from|import)[ \t]+([\w.]+)/gm).map(
          (name) => `${name.replaceAll('.', '/')}.py`,
        )
      : found(/\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g).flatMap((name) => [
          name,
          name.replace(/js$/, 'ts'),
          `${name}.ts`,
          `${name}.js`,
        ]);
  return candidates.map((name) => join(dirname(path), name)).filter(isFile);
}

/** Scripts and their own imports, each under its path from `folder`. */
export function scriptSources(folder: string, scripts: readonly string[]): Record<string, string> {
  const sources: Record<string, string> = {};
  const paths = new Set(scripts.map((script) => resolve(folder, script)));
  for (const path of paths) {
    const text = contentOf(path);
    sources[portable(relative(folder, path))] = text;
    for (const imported of importsOf(path, text)) paths.add(imported);
  }
  return sources;
}
