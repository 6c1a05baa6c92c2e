import readWorkbook from 'read-excel-file/node';
import { exportResults, importResults, reportStudy } from 'thalweg/node';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { project } from './helpers.js';

const STUDY = `budget = 20
seed = 1
[variables]
x = { min = 10, max = 40 }
kind = { choices = ["a", "=b"] }
[objectives]
loss = "min"`;

function lab(study = STUDY) {
  const made = project({ 'study.toml': study });
  const take = (text, name = 'in.csv') => {
    made.write(name, text);
    return importResults(made.path('study.toml'), made.path(name));
  };
  async function rows() {
    await exportResults(made.path('study.toml'), made.path('rows.json'));
    return JSON.parse(made.read('rows.json'));
  }
  return { ...made, take, rows };
}

test('the loop by workbook: replicates, weighed amounts, corrections and abandoned rows', async () => {
  const { cli, json, path } = project();
  cli('init --kind lab');
  expect(cli('ask --count 4 --replicates 2 --out batch.xlsx').status).toBe(0);
  expect(cli('ask --out batch.xlsx')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/never overwritten/),
  });
  const [{ data }] = await readWorkbook(path('batch.xlsx'));
  const set = (row, name, value) => data[row].splice(data[0].indexOf(name), 1, value);
  const bringBack = async () => {
    await writeWorkbook([['Week 1'], [], ...data]).toFile(path('batch.xlsx'));
    return json('import study.toml batch.xlsx');
  };
  for (const row of [1, 2, 3]) set(row, 'volume', 800 + 10 * row);
  set(
    3,
    'water',
    data[3][data[0].indexOf('water')] === 85 ? 84.6 : data[3][data[0].indexOf('water')] + 0.4,
  );
  set(5, 'status', 'Abandoned');
  expect(await bringBack()).toMatchObject({ results: 2, replicates: 1, abandoned: 1, waiting: 4 });
  expect(await bringBack()).toMatchObject({ taken: 0, unchanged: 4 });
  set(1, 'volume', 900);
  expect(await bringBack()).toMatchObject({ taken: 1, corrections: 1 });

  const rows = json('export');
  expect(rows.map(({ status }) => status)).toEqual([
    'done',
    'done',
    'abandoned',
    'pending',
    'done',
  ]);
  expect(rows[0]).toMatchObject({
    metrics: { volume: 900 },
    earlier: [{ metrics: { volume: 810 } }],
  });
  expect(Number.isInteger(rows[1].x.water)).toBe(false);
  expect(json('status')).toMatchObject({
    value: 860,
    estimate: { samples: 2 },
    evaluations: 2,
    pending: 1,
  });

  const thirds =
    'flour.wheat=33.3 flour.rye=33.3 flour.spelt=33.3 water=70 leaven=yeast volume=5000';
  expect(json(`tell study.toml new ${thirds}`)).toMatchObject({ history: 1, remarks: [] });
  expect(json('status').x.flour).toEqual({ wheat: 33.3, rye: 33.3, spelt: 33.3 });
  expect(json('ask --count 99')).toHaveLength(29);
});

test('tell takes a result once, and replaces it only when told to', () => {
  const { cli, json } = lab();
  json('ask --count 2');
  expect(json('tell study.toml 1 -2.5')).toMatchObject({ results: 1 });
  expect(json('tell study.toml 1 loss=-2.5')).toMatchObject({ unchanged: 1 });
  expect(cli('tell study.toml 1 3')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--correct/),
  });
  expect(cli('tell study.toml 7 3')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no trial 7/),
  });
  expect(cli('tell study.toml 0 los=3').stderr).toMatch(/loss is missing.*Is "los" a slip/);
  for (const call of ['tell 0 loss=3', 'import in.csv'])
    expect(cli(call).stderr).toMatch('The study comes first');
  json('tell study.toml 1 3 --correct');
  json('tell study.toml 0 --failed burnt');
  expect(json('status')).toMatchObject({
    value: 3,
    evaluations: 2,
    failureLog: [{ id: 0, reason: 'burnt' }],
  });
});

test('a folder stands for its study, and a report never replaces the study file', () => {
  const { cli, json } = lab(`store = "kept.db"\n${STUDY}`);
  json('ask .');
  expect(cli('report . --out kept.db').stderr).toMatch(/that is the study itself/);
  expect(json('status .').pendingIds).toEqual([0]);
});

test('a report places an imported best before the first evaluation', async () => {
  const { take, path } = lab();
  await take('x,kind,loss\n11,a,2\n12,a,1\n');
  const page = JSON.parse(
    /id="data">(.*?)<\/script>/s.exec(await reportStudy(path('study.toml')))[1],
  );
  expect(page.answers).toMatchObject([{ id: 1, order: 0 }]);
});

describe('a table', () => {
  test.each([
    ['12.5', 1.234],
    ['12,5', 1234],
  ])('that has %s elsewhere reads 1.234 as %d', async (x, loss) => {
    const { take, rows } = lab();
    await take(`x;kind;loss\n11;a;1.234\n${x};a;0\n`);
    expect((await rows())[0].metrics).toEqual({ loss });
  });

  test.each([
    'x,kind,loss\n12.5,a,0.25\n',
    '\ufeffx;kind;loss\r\n12,5;a;0,25\r\n',
    'Results, May\n\nLOSS\t Kind \tX (mm)\t\n\n2.5E-01\tA\t 12.5\t\n\t\t\t\n',
    'sep=,\n"x", "kind", "loss"\n"12,5", "a", "0,25"',
    'id,x,kind,loss\n907,12.5,a,.25\n',
  ])('%j means the same as a clean one, and adds nothing twice', async (text) => {
    const { take, rows } = lab();
    expect(await take(text)).toMatchObject({ taken: 1 });
    expect(await take(text)).toMatchObject({ taken: 0, unchanged: 1 });
    expect(await rows()).toMatchObject([{ x: { x: 12.5, kind: 'a' }, metrics: { loss: 0.25 } }]);
  });

  test.each([
    ['x,kind,loss\n12,a,1\n13,a,1.2.3\n', /row 3, column loss, is "1.2.3"/],
    ['x;kind;loss\n12;a;1,234\n', /row 2, column loss.*could be 1234 or 1.234/],
    ['x,kind,loss\n12,a,0,25\n', /row 2 has 4 cells/],
    ['x,kind,loss\n12,a,1\n,a,1\n', /row 3 has no value for x/],
    ['x,kind,loss\n12,c,1\n', /column kind, is "c"/],
    ['x,kind,losses\n12,a,1\n', /no column for loss. Did you mean "losses"/],
    ['x,kind,loss,loss\n12,a,1,2\n', /two columns for loss/],
    ['x,kind,loss\n12,"a,1\n13,a,2\n', /quote that is not closed/],
  ])('%j is refused, with nothing written', async (text, message) => {
    const { take, rows } = lab();
    await expect(take(text)).rejects.toThrow(message);
    expect(await rows()).toEqual([]);
  });

  test('with an empty result and a point outside counts both, and offers neither as best', async () => {
    const { take, json } = lab();
    const tally = await take('x;kind;loss\n20;a;0,25\n30;a;\n80;a;0\n');
    expect(tally).toMatchObject({
      taken: 2,
      waiting: 1,
      remarks: [expect.stringMatching(/row 4, column x, is 80/)],
    });
    expect(json('status')).toMatchObject({ value: 0.25, x: { x: 20 } });
  });

  test("with ids of its own never overwrites the study's trials", async () => {
    const { take, json, rows } = lab();
    const table = 'id,x,kind,loss\n1,11,a,1\n2,12,a,2\n3,13,a,3\n';
    await take(table);
    expect(await take(`${table}0,14,a,4\n`)).toMatchObject({
      history: 1,
      unchanged: 3,
      corrections: 0,
    });
    const [{ id, x }] = json('ask');
    await expect(take(`id,x,kind,loss\n${id},${x.x < 25 ? 40 : 10},a,1\n`)).rejects.toThrow(
      /far from that trial/,
    );
    expect(await rows()).toHaveLength(5);
  });

  test.each(['csv', 'xlsx', 'json'])(
    'goes out and in as %s, and formulas stay text',
    async (format) => {
      const [first, second] = [lab(), lab()];
      await first.take(
        `x,kind,loss,note\n${10 + 0.1 + 0.2},=b,-1e-300,@sum(1)\n20,a,inf,"two\nlines"\n21,a,failed,\n`,
      );
      const out = first.path(`out.${format}`);
      await exportResults(first.path('study.toml'), out);
      if (format === 'csv') expect(first.read('out.csv')).toContain(`"'=b",-1e-300,"'@sum(1)"`);
      expect(await importResults(first.path('study.toml'), out)).toMatchObject({ taken: 0 });
      await importResults(second.path('study.toml'), out);
      expect(await second.rows()).toEqual(await first.rows());
    },
  );
});
