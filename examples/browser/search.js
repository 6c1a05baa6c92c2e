// Two searches, advanced one generation for each frame. The same code runs on the page or in a worker.
import { box, createStudy } from '../../dist/index.js';

const FRAMES = 240;

export function hollows([x, y]) {
  const ripples = (v) => v * v + 6 * (1 - Math.cos(2.5 * v));
  return ripples(x - 1.7) + ripples(y + 2.1);
}

function pieces(x) {
  const g = 1 + x.subarray(1).reduce((sum, v) => sum + Math.abs(v - 0.35), 0) / 4;
  return [x[0], g - Math.sqrt(g * x[0]) - x[0] * Math.sin(10 * Math.PI * x[0])];
}

function generation(study, objective, size) {
  return Array.from({ length: size }, () => {
    const { id, x } = study.ask();
    const value = objective(x);
    study.tell(id, value);
    return { x, value };
  });
}

export function* frames() {
  const swarm = { name: 'pso', populationSize: 60, speedLimit: 0.01 };
  const population = { name: 'nsga2', populationSize: 80 };
  for (let seed = 1; ; seed++) {
    const one = createStudy({ space: box(2, -5, 5), budget: 60 * FRAMES, seed, algorithm: swarm });
    const two = createStudy({
      space: box(30, 0, 1),
      objectives: 2,
      budget: 80 * FRAMES,
      seed,
      algorithm: population,
    });
    for (let frame = 0; frame < FRAMES; frame++) {
      yield {
        swarm: generation(one, hollows, 60).map(({ x }) => x),
        front: generation(two, pieces, 80).map(({ value }) => value),
        best: one.result().value,
        evaluations: 140 * (frame + 1),
      };
    }
  }
}
