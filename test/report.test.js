import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { pathToFileURL } from 'node:url';
import { box, choice, createStudy, minimize, optimize, real } from 'thalweg';
import { loadProblem, runExperiment } from 'thalweg/benchmarks';
import { reportStudy, studyFile } from 'thalweg/node';
import { report } from 'thalweg/report';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launch, serveFolder, visit } from './browser.js';
import { bowl, programFor, project, ROOT, until } from './helpers.js';

const NAME = '</script><b>';
const dataOf = (html) => JSON.parse(/id="data">(.*?)<\/script>/s.exec(html)[1]);

test('one function at two sizes gets a row and a panel for each', async () => {
  const problems = await Promise.all(
    [2, 5].map((variables) => loadProblem('bbob/f1', { variables })),
  );
  const { tables, panels } = dataOf(
    report(await runExperiment({ problems, algorithms: ['random'], budget: 20 })),
  );
  const names = ['bbob/f1', 'bbob/f1 (2)'];
  expect(tables[0].rows.map(([name]) => name)).toEqual(names);
  expect(panels.map(({ problem }) => problem)).toEqual(names);
});

async function studied(objective, options, run = minimize) {
  const { path } = project();
  const store = studyFile(path('s.db'), { onNotice() {} });
  const result = await run(objective, { seed: 1, algorithm: 'random', store, ...options }).catch(
    (error) => error.result,
  );
  return { result, html: await reportStudy(path('s.db')) };
}

test('a long run of many variables gives a small page that keeps the best, and finds what matters', async () => {
  const objective = (x) => 3 * x[700] + x[20] ** 2 + 0.01 * x[5];
  const { result, html } = await studied(objective, { space: box(1000, -1, 1), budget: 6000 });
  const page = dataOf(html);
  expect(html.length).toBeLessThan(5e6);
  expect(page.answers[0].whole).toEqual([...result.x]);
  expect(page.dots.map(({ id }) => id)).toContain(result.id);
  expect(page.importance[0].slice(0, 2).map(({ name }) => name)).toEqual(['x[700]', 'x[20]']);
  expect(page.importance[0][2].share).toBeLessThan(0.005);
  expect(page.notes.join()).toMatch(/of 6,000 results.*12 of 1,000 variables/);
});

test('a result alone shows its own directions, and the knee of its front', async () => {
  const objective = ({ a }) => ({ extra: 3, cost: a, gain: Math.min(4 * a, 0.75 + a / 4) });
  const result = await optimize(objective, {
    space: { a: real(0, 1) },
    objectives: { gain: 'max', cost: 'min' },
    budget: 3000,
    seed: 1,
    algorithm: 'random',
  });
  const page = dataOf(report(result));
  expect(page.objectives).toEqual([
    { name: 'gain', sign: -1 },
    { name: 'cost', sign: 1 },
  ]);
  expect(page.answers[page.suggested].metrics.cost).toBeCloseTo(0.2, 1);
  expect(() => report({})).toThrow(/must be a result/);
});

describe.skipIf(!programFor('pages', 'chromium'))('in a browser', () => {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  }, 60_000);
  afterAll(() => browser.close());

  async function open(html, options = { viewport: { width: 1280, height: 2600 } }) {
    const { path } = project({ 'page.html': html });
    const { page, errors, requests } = await visit(
      browser,
      pathToFileURL(path('page.html')).href,
      options,
    );
    onTestFinished(() => page.close());
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100))),
    );
    return {
      page,
      text: () => page.locator('main').innerText(),
      faults: () => [...errors, ...requests],
    };
  }

  test('a point of the front can be picked, names stay text, and a plot saves as SVG', async () => {
    const space = {
      [NAME]: real(1e-3, 1, { log: true }),
      kind: choice([NAME, 'q']),
      b: real(0, 1, { when: { kind: 'q' } }),
    };
    function objective(x) {
      if (x.b > 0.8) throw new Error(`<img src=x> at ${x.b}`);
      return { 'a<b': x[NAME], risk: 1 - Math.sqrt(x[NAME]) + (x.b ?? 0.1), load: x[NAME] };
    }
    const options = {
      space,
      objectives: { 'a<b': 'min', risk: 'min' },
      constraints: { load: { max: 0.9 } },
      budget: 300,
      frontSize: 8,
    };
    const { result, html } = await studied(objective, options, optimize);
    const { page, text, faults } = await open(html);
    const marks = await page.locator('[aria-label=front] path[fill="#0b72b9"]').all();
    const boxes = await Promise.all(marks.map((mark) => mark.boundingBox()));
    const [{ x, y }] = boxes.sort((a, b) => b.x - a.x);
    await page.mouse.click(x + 4, y + 4);
    expect(await page.locator('.answer').innerText()).toMatch(
      `On the front: trial ${result.front[7].id}`,
    );
    expect(await page.locator('.answer td').first().innerText()).toBe(NAME);
    expect(
      await page.locator('[aria-label="parallel coordinates"] text').allTextContents(),
    ).toContain(NAME);
    expect(await text()).toMatch(/Error: <img src=x>/);
    expect(await page.locator('img').count()).toBe(0);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByText('Save SVG').first().click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/^<svg.*a&lt;b/s);
    expect(faults()).toEqual([]);
  });

  const wild = [1 / 0, 1e6];
  test.each([
    [
      'empty',
      /Nothing has been evaluated/,
      bowl,
      { budget: 5 },
      async (_, options) => createStudy(options).close(),
    ],
    [
      'all failed',
      /Every evaluation so far has failed.*returned NaN/s,
      () => Number.NaN,
      { budget: 5 },
    ],
    ['one evaluation', /The best: trial 0/, bowl, { budget: 1 }],
    ['infinite', /∞/, () => 1 / 0, { budget: 3 }],
    ['flat', /The best/, () => 0, { budget: 30 }],
    ['wild', /2 off the scale/, (x) => wild.pop() ?? 0.5 + x[0] / 20, { budget: 60 }],
    [
      'infeasible',
      /Nothing feasible/,
      (x) => ({ value: x[0], g: 9 + x[1] }),
      { budget: 30, constraints: { g: { max: 0 } } },
    ],
    ['by QL-SAEA', /strategies.*rbf-sl-pso/s, bowl, { budget: 30, algorithm: 'ql-saea' }],
  ])('a study that is %s gives a sensible page', async (_, expected, objective, options, run) => {
    const { html } = await studied(objective, { space: box(2, -5, 5), ...options }, run);
    const { page, text, faults } = await open(html, {
      viewport: { width: 390, height: 2600 },
      colorScheme: 'dark',
    });
    expect(await text()).toMatch(expected);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    expect(faults()).toEqual([]);
  });

  test('an experiment shows tables, targets, bands and fronts', async () => {
    const problems = await Promise.all(['bbob/f1', 'zdt1'].map((name) => loadProblem(name)));
    const { page, text, faults } = await open(
      report(await runExperiment({ problems, algorithms: ['random'], budget: 500, runs: 3 })),
    );
    expect(await text()).toMatch(/igd\+ after 500.*Targets reached.*Convergence.*true front/s);
    expect(await page.locator('.plot svg').count()).toBe(3);
    expect(faults()).toEqual([]);
  });

  test.each([
    ['decades', (step) => 2e12 / step ** 1.5, ['1e7', '1e11']],
    ['a narrow range', (step) => 40 + 100 / step, ['39', '53']],
    ['the curves left showing', (step) => 2e12 / step ** 1.5, ['1e7', '1e11'], 1e-9],
  ])('a convergence axis fits %s, whatever the first value', async (_, errorAt, ends, hidden) => {
    const problems = [await loadProblem('bbob/f1')];
    const experiment = await runExperiment({ problems, algorithms: ['random'], budget: 1000 });
    const entry = (algorithm, at) => ({
      ...experiment.results[0],
      algorithm,
      optimum: 0,
      curves: [experiment.steps.map((step) => (step === 1 ? 1e20 : at(step)))],
    });
    const results = [entry('kept', errorAt), ...(hidden ? [entry('hidden', () => hidden)] : [])];
    const { page, faults } = await open(report({ ...experiment, results }));
    const plot = page.locator('.plot').last();
    await plot.scrollIntoViewIfNeeded();
    if (hidden) await plot.getByText('hidden').click({ force: true });
    const labels = () => plot.locator('text[text-anchor=end]').allTextContents();
    await expect
      .poll(() => labels().then((all) => [all[0], all.at(-1)]), { timeout: 10_000 })
      .toEqual(ends);
    expect(faults()).toEqual([]);
  });

  test('the live page follows a run to its end, for this machine alone', async () => {
    const { start, write } = project({
      'study.toml':
        'command = ["sh", "./sim.sh", "{{id}}"]\nbudget = 6\nalgorithm = "random"\nvariables = { a = { min = 0, max = 1 } }',
      'sim.sh': 'while [ $1 = 3 ] && [ ! -e "$(dirname "$0")/go" ]; do sleep 0.05; done; echo -$1',
    });
    const { output, ended } = start('run --watch');
    await until(() => /http\S+/.test(output.stderr));
    const [url] = /http:\/\/127.0.0.1:\d+\//.exec(output.stderr);
    const { page, errors } = await visit(browser, url);
    await page.getByText('The best: trial 2').waitFor();
    const [foreign] = await once(get(url, { headers: { host: 'example.test' } }), 'response');
    expect([foreign.resume().statusCode, (await fetch(url, { method: 'POST' })).status]).toEqual([
      403, 405,
    ]);
    write('go', '');
    await page.getByText('the run has ended').waitFor();
    expect(await page.locator('.answer').innerText()).toMatch(/trial 5/);
    expect([(await ended).status, errors]).toEqual([0, []]);
  });

  test.each(['', '?worker'])('the example page%s optimises and draws', async (query) => {
    const server = await serveFolder(ROOT);
    onTestFinished(server.close);
    const { page, errors } = await visit(
      browser,
      `${server.url}/examples/browser/index.html${query}`,
    );
    await page.getByText(/best is \d\.\d\de-[3-9]/).waitFor({ timeout: 60_000 });
    await page.close();
    expect(errors).toEqual([]);
  });
});
