// Compiles each AssemblyScript entry into a TypeScript module that holds the binary and its types.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import asc from 'assemblyscript/asc';

const ENTRIES = ['search', 'benchmarks'];
const OUT = 'src/kernels/generated';
const FLAGS = '-O3 --enable simd --runtime stub --noAssert --use abort= --bindings raw';

// TypeScript has no decorators on functions. The sources put them in the doc comment, so
// that the linter and editors can parse them, and it becomes the decorator here.
async function readSource(name, base) {
  const text = await readFile(resolve(base, name), 'utf8').catch(() => null);
  return text?.replace(/(@inline|@unmanaged)\s*\*\//g, '*/ $1') ?? null;
}

async function compile(entry) {
  const files = new Map();
  const { error } = await asc.main(
    [`src/kernels/assembly/${entry}.ts`, '--outFile', 'out.wasm', ...FLAGS.split(' ')],
    { stderr: process.stderr, readFile: readSource, writeFile: (n, data) => files.set(n, data) },
  );
  if (error) throw error;
  const [namespace] = files.get('out.d.ts').match(/declare namespace[\s\S]*?\n}/);
  const binary = Buffer.from(files.get('out.wasm')).toString('base64');
  await writeFile(
    `${OUT}/${entry}.ts`,
    `export ${namespace}\nexport type Exports = typeof __AdaptedExports;\nexport const binary: string = '${binary}';\n`,
  );
}

await mkdir(OUT, { recursive: true });
for (const entry of ENTRIES) await compile(entry);
