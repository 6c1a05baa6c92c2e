// The default for expensive evaluations, and its model.
import { box, choice, createStudy, int, minimize, real, restoreStudy } from 'thalweg';
import { listProblems, loadProblem, runExperiment, scoreFront } from 'thalweg/benchmarks';
import { expect, test } from 'vitest';
import { createMachine } from '../src/core/context.ts';
import { createBeliefs, createBlend, solveBlend } from '../src/parts/surrogates/blend.ts';
import { learnMetric } from '../src/parts/surrogates/curvature.ts';
import { Probe } from '../src/parts/surrogates/probe.ts';
import { bowl, objectiveFor, play } from './helpers.js';

test.each([12, 13])("the model's gradients match differences, with %i points", (count) => {
  const machine = createMachine(() => expect.unreachable());
  machine.kernels.seed(1);
  const draw = (length) => Float64Array.from({ length }, () => machine.kernels.uniform());
  const beliefs = createBeliefs(3);
  beliefs.metric.factor.set([2, 0, 0, 0.3, 1, 0, -0.7, 0.2, 0.5]);
  beliefs.amplitudes.set([0.3, 0.5, 0.7, 0.2, 0.1, 0.05, 1e-12, 1e-12, 1.7]);
  const inputs = Array.from({ length: count }, () => draw(3));
  const targets = draw(count - 2);
  const blend = createBlend(
    beliefs,
    { centre: inputs[0], inputs, known: count - 2, core: 5 },
    machine,
  );
  solveBlend(blend, targets, machine);
  const probe = new Probe(blend, machine);
  const at = (point) =>
    probe.visit(point) ?? 2 * probe.mean - 3 * probe.deviation + probe.locate(point);

  probe.visit(inputs[4]);
  expect([probe.mean, probe.deviation]).toEqual([targets[4], 0].map((v) => expect.closeTo(v, 4)));
  probe.visit(inputs.at(-1));
  expect(probe.deviation, 'at a pending point').toBeCloseTo(0, 4);
  const [point, gradient] = [draw(3), new Float64Array(3)];
  at(point);
  probe.addGradient(gradient, 2, -3);
  probe.addOutward(gradient, 1);
  for (const [j, u] of point.entries()) {
    expect(gradient[j]).toBeCloseTo(
      (at(point.with(j, u + 1e-6)) - at(point.with(j, u - 1e-6))) / 2e-6,
      5,
    );
  }
});

test('the metric follows a curvature that the Matérn term alone has found', () => {
  const machine = createMachine(() => expect.unreachable());
  machine.kernels.seed(1);
  const inputs = Array.from({ length: 30 }, () =>
    Float64Array.of(0, 0).map(() => machine.kernels.normal()),
  );
  const beliefs = createBeliefs(2);
  beliefs.amplitudes.set([1, 0, 0, 0, 0, 0, 1e-10, 0, 0.05]);
  const blend = createBlend(
    beliefs,
    { centre: new Float64Array(2), inputs, known: 30, core: 30 },
    machine,
  );
  solveBlend(
    blend,
    Float64Array.from(inputs, ([a, b]) => (a + b) ** 2),
    machine,
  );
  learnMetric(blend, 0, machine);
  const [a, , b, c] = beliefs.metric.factor;
  const [across, along] = [Math.hypot(a + b, c), Math.hypot(a - b, c)];
  expect(across / along).toBeGreaterThan(1.1);
});

const five = { space: box(5, -5, 5), seed: 1 };

/** A quadratic of condition 1e6 whose axes are not the variables'. */
const tilted = (x) =>
  x.reduce((sum, _, i) => sum + 10 ** (1.5 * i) * (x[i] - 1 + 0.6 * (x[(i + 1) % 5] + 2)) ** 2, 0);

test('learns a narrow, tilted valley', async () => {
  const { value, algorithm, details } = await minimize((x) => tilted(x) ** 0.75, {
    ...five,
    budget: 200,
  });
  expect([algorithm, value < 1e-4]).toEqual(['trust-kriging', true]);
  expect(details.moves.walk.proposals).toBe(11);
});

test('leaves a wide basin for a deeper one', async () => {
  const basins = ([a, b]) => Math.min(1 + (a * a + b * b) / 10, (a - 3.3) ** 2 + (b + 3) ** 2);
  expect(
    (await minimize(basins, { space: box(2, -5, 5), budget: 150, seed: 1 })).value,
  ).toBeLessThan(1e-6);
});

test.each(listProblems('design'))('$name has its optimum where it says', async ({ name }) => {
  const { evaluate, solution, optimum } = await loadProblem(name);
  const { cost, ...limited } = evaluate(solution);
  expect(cost / optimum).toBeCloseTo(1, 10);
  expect(Math.max(...Object.values(limited))).toBeLessThan(1e-10);
});

test.each(['design/pressure-vessel', 'design/speed-reducer'])('solves %s', async (name) => {
  const problem = await loadProblem(name);
  const { results } = await runExperiment({
    problems: [problem],
    algorithms: ['auto'],
    budget: 200,
    runs: 4,
  });
  expect(Math.max(...results[0].scores[0].values) / problem.optimum).toBeCloseTo(1, 3);
});

test('finds the best of unordered choices, each with its own best setting', async () => {
  const kinds = { a: [3, 0.2], b: [1, 0.9], c: [4, 0.5], d: [0, 0.3], e: [2, 0.7] };
  const f = ({ kind, x, n }) => kinds[kind][0] + 5 * (x - kinds[kind][1]) ** 2 + (n - 17) ** 2 / 50;
  const space = { kind: choice(Object.keys(kinds)), x: real(0, 1), n: int(0, 40) };
  const { x } = await minimize(f, { space, budget: 70, seed: 1 });
  expect(x).toEqual({ kind: 'd', x: expect.closeTo(0.3, 2), n: 17 });
});

test('closes in on the edge of a region that fails, and keeps out of one that is of no use', async () => {
  const run = (fails) =>
    minimize((x) => (fails(x) ? Number.NaN : bowl(x)), {
      space: box(3, -5, 5),
      budget: 100,
      seed: 1,
    });
  expect((await run((x) => x[0] + x[1] > 1)).value).toBeCloseTo(0.405, 1);
  const { value, failures } = await run((x) => x[0] < 0);
  expect(value).toBeLessThan(1e-8);
  expect(failures).toBeLessThan(20);
});

test('sees through noise', async () => {
  const { kernels } = createMachine(() => expect.unreachable());
  kernels.seed(1);
  const { x } = await minimize((point) => bowl(point) + kernels.normal(), {
    ...five,
    budget: 150,
    noisy: true,
  });
  expect(bowl(x)).toBeLessThan(0.6);
});

test.each([30, 2500])('starts from %i imported results, with no walk', (budget) => {
  const earlier = play(createStudy({ ...five, budget, algorithm: 'random' }), bowl);
  const study = createStudy({ ...five, budget: 8 });
  for (const x of earlier) study.add(x, bowl(x));
  play(study, bowl);
  expect(study.result().value).toBeLessThan(1e-3);
  expect(Object.keys(study.result().details.moves)).not.toContain('walk');
});

test('keeps any number of pending points apart', () => {
  const study = createStudy({ ...five, budget: 200 });
  const ask = (count) => Array.from({ length: count }, () => study.ask());
  for (const { id, x } of ask(40)) study.tell(id, bowl(x) + Math.sin(3 * x[0]));
  const points = ask(80).map(({ x }) => x);
  const gaps = points.flatMap((a, i) =>
    points.slice(0, i).map((b) => Math.hypot(...a.map((v, j) => v - b[j]))),
  );
  expect(Math.min(...gaps)).toBeGreaterThan(1e-4);
});

test('covers a front in 100 evaluations', async () => {
  const { evaluate, space, front } = await loadProblem('re21');
  const result = await minimize(evaluate, { space, objectives: 2, budget: 100, seed: 1 });
  const { hv } = scoreFront(
    result.front.map(({ values }) => values),
    front,
  );
  expect(scoreFront(front, front).hv - hv).toBeLessThan(0.012);
});

test.each([
  [1, 260, 'trust-kriging+portfolio'],
  [2, 340, 'trust-kriging+adaptive-front'],
  [1, 3200, 'portfolio'],
  [2, 4800, 'adaptive-front'],
])(
  'with %i objectives and a budget of %i, %s never waits, and resumes exactly',
  (objectives, budget, name) => {
    const objective = objectiveFor(objectives);
    const follow = (saves) => {
      let study = createStudy({ space: box(2, -5, 5), objectives, budget, seed: 1 });
      const open = [];
      for (let turn = 0; turn < budget || open.length > 0; turn++) {
        if (turn < budget) open.push(study.ask());
        if (saves && turn % Math.floor(budget / 5) === 0) study = restoreStudy(study.snapshot());
        if (open.length < 7 && turn < budget) continue;
        const [{ id, x }] = open.splice(turn % open.length, 1);
        study.tell(id, objective(x));
      }
      return study.result();
    };
    const result = follow(false);
    expect(result).toMatchObject({ algorithm: name, evaluations: budget });
    expect(follow(true)).toEqual(result);
  },
);
