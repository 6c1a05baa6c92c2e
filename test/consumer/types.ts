// Compiled against the installed package. Each line holds what a TypeScript user should get.
import {
  box,
  choice,
  createStudy,
  int,
  maximize,
  minimize,
  mixture,
  optimize,
  real,
} from 'thalweg';
import { hypervolume } from 'thalweg/analysis';
import { loadProblem } from 'thalweg/benchmarks';
import { command, studyFile } from 'thalweg/node';
import { report } from 'thalweg/report';

const plain = await minimize((x) => x[0] + x.length, { space: box(3, -5, 5), budget: 9 });
plain.x satisfies Float64Array;
plain.value satisfies number;

const pair = await maximize((x) => [x[0], x[1]], {
  space: [
    [0, 1],
    [-5, 5],
  ],
  objectives: 2,
  budget: 9,
});
hypervolume(
  pair.front.map(({ values }) => values),
  [1, 1],
);

const space = {
  gap: real(1e-4, 1e-1, { log: true }),
  alloy: choice(['steel', 'ti']),
  ribs: int(2, 12, { when: { alloy: 'ti' } }),
  blend: mixture(['a', 'b']),
  shape: box(4, 0, 1),
};
const several = await optimize(
  async ({ gap, alloy, ribs, blend, shape }) => {
    alloy satisfies 'steel' | 'ti';
    // @ts-expect-error It may be inactive.
    ribs satisfies number;
    return { mass: gap + blend.a, stiffness: shape[0], stress: 1, note: alloy };
  },
  {
    space,
    objectives: { mass: 'min', stiffness: 'max' },
    constraints: { stress: { max: 250 } },
    where: ({ gap }) => gap > 0,
    budget: 9,
  },
);
several.front[0].values.stress satisfies number;
several.front[0].x.alloy satisfies 'steel' | 'ti';
report(several) satisfies string;

const one = await optimize(command(['sim']), {
  space,
  objectives: { mass: 'min' },
  budget: 9,
  store: studyFile('s.db'),
});
one.metrics.mass satisfies number;
one.x.gap satisfies number;

// @ts-expect-error A metric is missing.
await optimize(() => ({ weight: 1 }), { space, objectives: { mass: 'min' }, budget: 9 });
// @ts-expect-error There is no such variable.
await minimize(({ gpa }) => gpa, { space, budget: 9 });

await minimize((points) => points.map(({ gap }) => gap), { space, batch: true, budget: 9 });
const problem = await loadProblem('cec2010/f1');
await minimize(problem.evaluate, { space: problem.space, budget: 9 });

const study = createStudy({ space, budget: 9 });
for (let trial = study.ask(); trial; trial = study.ask()) study.tell(trial.id, trial.x.gap);
