// In Chromium: the example's frames, and a large report.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { box, minimize } from 'thalweg';
import { reportStudy, studyFile } from 'thalweg/node';
import { openBrowser } from './browser.js';
import { printHeader, printMachine, printRow, scratchFolder } from './timing.js';

async function frameGaps() {
  const times = [];
  while (times.length <= 330) times.push(await new Promise(requestAnimationFrame));
  return times.slice(31).map((time, i) => time - times[i + 30]);
}

const browser = await openBrowser();
if (browser) {
  printMachine();
  printHeader('In Chromium', 'Figure');
  for (const query of ['', '?worker']) {
    const page = await browser.visit(`examples/browser/index.html${query}`);
    printRow(
      `Frames dropped of 300, example${query}`,
      (await page.evaluate(frameGaps)).filter((gap) => gap > 25).length,
    );
    await page.close();
  }

  const folder = scratchFolder();
  const objective = (x) => [x[0] + x[5] ** 2, 1 - Math.sqrt(x[0]) + x[9] ** 2];
  await minimize(objective, {
    space: box(1000, 0, 1),
    objectives: 2,
    budget: 20_000,
    algorithm: 'nsga2',
    store: studyFile(join(folder, 's.db')),
  });
  const html = await reportStudy(join(folder, 's.db'));
  writeFileSync(join(folder, 's.html'), html);
  printRow('A report of a front in 1,000 variables: MB', html.length / 1e6);
  const page = await browser.visit(pathToFileURL(join(folder, 's.html')).href);
  await page.locator('.plot svg').first().waitFor();
  printRow('Its opening, ms', await page.evaluate(() => performance.now()));
  const pick = (button) => {
    const began = performance.now();
    button.click();
    return new Promise((done) =>
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - began))),
    );
  };
  printRow(
    'Picking a point, ms until its settings show',
    await page.getByText('Next').evaluate(pick),
  );
  await browser.close();
}
