// Compiles each AssemblyScript entry into a TypeScript module that holds the binary and its types.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';
import { poolVectorConstants } from './vector-constants.js';

const ENTRIES = ['search', 'benchmarks'];
const OUT = 'src/kernels/generated';
const FLAGS = '-O3 --enable simd --runtime stub --noAssert --use abort= --bindings raw';
const OUTPUTS = '--outFile out.wasm --textFile out.wat';

// TypeScript has no decorators on functions. The sources put them in the doc comment, so
// that the linter and editors can parse them, and it becomes the decorator here.
async function readSource(name, base) {
  const text = await readFile(resolve(base, name), 'utf8').catch(() => null);
  return text?.replace(/(@inline|@unmanaged)\s*\*\//g, '*/ $1') ?? null;
}

async function compile(entry) {
  const files = new Map();
  const { error } = await asc.main(
    [`src/kernels/assembly/${entry}.ts`, ...`${FLAGS} ${OUTPUTS}`.split(' ')],
    { stderr: process.stderr, readFile: readSource, writeFile: (n, data) => files.set(n, data) },
  );
  if (error) throw error;
  const [namespace] = files.get('out.d.ts').match(/declare namespace[\s\S]*?\n}/);
  const module = binaryen.parseText(poolVectorConstants(files.get('out.wat')));
  // Binaryen would otherwise be free to use encodings that are newer than Node 20.
  module.setFeatures(binaryen.Features.SIMD128);
  const binary = Buffer.from(module.emitBinary()).toString('base64');
  await writeFile(
    `${OUT}/${entry}.ts`,
    `export ${namespace}\nexport type Exports = typeof __AdaptedExports;\nexport const binary: string = '${binary}';\n`,
  );
}

await mkdir(OUT, { recursive: true });
for (const entry of ENTRIES) await compile(entry);
