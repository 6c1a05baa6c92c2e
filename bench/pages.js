// In Chromium: the search against Node, the example's frames, and a large report.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { box, minimize } from 'thalweg';
import { reportStudy, studyFile } from 'thalweg/node';
import which from 'which';
import { launch, serveFolder, visit } from '../test/browser.js';
import { printHeader, printMachine, printRow, ROOT, scratchFolder } from './timing.js';

async function microseconds(entry) {
  const library = await import(entry);
  const run = () =>
    library.minimize((x) => x[0] * x[1], {
      space: library.box(1000, 0, 1),
      budget: 2e5,
      seed: 1,
      algorithm: 'npso',
    });
  await run();
  const began = performance.now();
  await run();
  return (performance.now() - began) / 200;
}

async function frameGaps() {
  const times = [];
  while (times.length <= 330) times.push(await new Promise(requestAnimationFrame));
  return times.slice(31).map((time, i) => time - times[i + 30]);
}

if (which.sync('chromium', { nothrow: true })) {
  const [browser, server] = [await launch(), await serveFolder(ROOT)];
  printMachine();
  printHeader('In Chromium', 'Figure');
  for (const query of ['', '?worker']) {
    const { page } = await visit(browser, `${server.url}/examples/browser/index.html${query}`);
    printRow(
      `Frames dropped of 300, example${query}`,
      (await page.evaluate(frameGaps)).filter((gap) => gap > 25).length,
    );
    await page.close();
  }
  const { page: blank } = await visit(browser, `${server.url}/LICENSE`);
  printRow(
    "npso's cost at 1,000 variables, over Node's",
    (await blank.evaluate(microseconds, '/dist/index.js')) / (await microseconds('thalweg')),
  );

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
  const { page } = await visit(browser, pathToFileURL(join(folder, 's.html')).href);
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
  server.close();
}
