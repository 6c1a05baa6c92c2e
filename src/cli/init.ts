import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { oneOf } from '../core/checks.js';
import { invalid } from '../core/errors.js';
import { withFiles } from '../node/files.js';
import { print, quoted } from './text.js';

/** Each kind of study starts as a copy of the example that shows it. */
const EXAMPLES = {
  command: 'spring',
  module: 'truss',
  python: 'reactor',
  template: 'filter',
  lab: 'bread',
};

export function init(folder: string, { kind }: { kind: string }): void {
  const example = EXAMPLES[oneOf('kind', kind, Object.keys(EXAMPLES) as (keyof typeof EXAMPLES)[])];
  const source = fileURLToPath(new URL(`../examples/${example}`, import.meta.url));
  const files = readdirSync(source).filter((file) => /\.(toml|mjs|ts|py|cir)$/.test(file));
  const taken = files.find((file) => existsSync(join(folder, file)));
  if (taken)
    throw invalid(
      'The folder',
      folder,
      `it has a ${taken}, which is never overwritten. Name another folder.`,
    );
  withFiles(`write to ${folder}`, () => {
    mkdirSync(folder, { recursive: true });
    for (const file of files) copyFileSync(join(source, file), join(folder, file));
  });
  const study = quoted(join(folder, 'study.toml'));
  const byHand = !/^(command|module) =/m.test(readFileSync(join(folder, 'study.toml'), 'utf8'));
  const next = byHand ? `thalweg ask ${study} --count 8 --out batch.xlsx` : `thalweg run ${study}`;
  print(
    `Wrote ${files.map((file) => join(folder, file)).join(' and ')}. Make them your own, or try them as they are:\n  ${next}`,
  );
}
