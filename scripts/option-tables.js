// Writes each method's options, from their declarations, under its marker in the docs.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { listAlgorithms } from 'thalweg';

export function withOptionTables(page) {
  return page.replace(/(<!-- options: (\S+) -->\n)(\n(\|.*\n)+)?/g, (_, marker, name) => {
    const { options } = listAlgorithms().find((algorithm) => algorithm.name === name);
    const rows = options.map(
      (option) => `| \`${option.name}\` | ${option.about} | ${option.default} |\n`,
    );
    return `${marker}\n| Option | Meaning | Default |\n| --- | --- | --- |\n${rows.join('')}`;
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const file of readdirSync('docs').filter((name) => name.endsWith('.md'))) {
    writeFileSync(`docs/${file}`, withOptionTables(readFileSync(`docs/${file}`, 'utf8')));
  }
}
