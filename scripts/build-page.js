// Bundles the report's script and style into a module, so that a report is one file.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { build } from 'rolldown';
import license from 'rollup-plugin-license';

const OUT = 'src/report/generated';
let notices = '';
const { output } = await build({
  input: 'src/report/page/main.ts',
  write: false,
  transform: { define: { 'process.env.NODE_ENV': '"production"' } },
  output: { format: 'iife', minify: true, comments: false },
  plugins: [
    license({
      thirdParty(packages) {
        notices = packages
          .map((each) => [each.name, each.noticeText, each.licenseText].filter(Boolean).join('\n'))
          .join('\n\n');
      },
    }),
  ],
});
// Neither may appear inside a script element.
const script = `/*\n${notices.replaceAll('*/', '')}\n*/\n${output[0].code}`.replace(
  /<(?=\/script|!--)/gi,
  '\\x3c',
);
const style = await readFile('src/report/page/style.css', 'utf8');
await mkdir(OUT, { recursive: true });
await writeFile(
  `${OUT}/page.ts`,
  `export const script: string = ${JSON.stringify(script)};\nexport const style: string = ${JSON.stringify(style)};\n`,
);
