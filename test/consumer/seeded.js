// Every method's answer from one seed, which must be the same in every engine.
import { box, choice, int, listAlgorithms, minimize, mixture, real } from 'thalweg';

const space = {
  a: real(0.1, 10, { log: true }),
  n: int(1, 9),
  kind: choice([0, 1]),
  m: mixture(['p', 'q', 'r']),
  v: box(3, -1, 1),
};
const cost = ({ a, n, kind, m, v }) =>
  (a - 2) * (a - 2) + Math.abs(n - 4) + kind + m.p + v[0] * v[1];

export async function answers() {
  const cases = listAlgorithms().map(({ name, objectives }) => [name, objectives[0], 130]);
  const all = [];
  for (const [algorithm, objectives, budget] of [...cases, ['auto', 1, 9000], ['auto', 2, 9000]]) {
    const objective = objectives === 1 ? cost : (x) => [cost(x), x.v[0]];
    const { x, front } = await minimize(objective, {
      space,
      objectives,
      algorithm,
      budget,
      seed: 1,
    });
    all.push([algorithm, front ?? x]);
  }
  return JSON.stringify(all);
}
