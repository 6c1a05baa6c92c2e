// Test functions of any size for comparing methods. Each has its minimum, 0, off the centre.
const SHAPES = {
  ellipsoid: (z) => z.reduce((sum, v, i) => sum + (1 + (1e3 * i) / z.length) * v * v, 0),
  ridge(z) {
    let running = 0;
    return z.reduce((sum, v) => {
      running += v;
      return sum + running * running;
    }, 0);
  },
  rosenbrock: (z) =>
    z.reduce(
      (sum, v, i) => (i ? sum + 100 * (v + 1 - (z[i - 1] + 1) ** 2) ** 2 + z[i - 1] ** 2 : 0),
      0,
    ),
  rastrigin: (z) => z.reduce((sum, v) => sum + v * v + 20 * Math.sin(Math.PI * v) ** 2, 0),
  kinks: (z) => z.reduce((sum, v) => sum + Math.abs(v), 0),
};

/** Turns pairs of variables at doubling distances, which links them all in n log n steps. */
function mix(z) {
  for (let gap = 1; gap < z.length; gap *= 2) {
    for (let i = 0; i + gap < z.length; i++) {
      if (i & gap) continue;
      const first = z[i];
      z[i] = 0.8 * first + 0.6 * z[i + gap];
      z[i + gap] = 0.8 * z[i + gap] - 0.6 * first;
    }
  }
  return z;
}

/** Ten problems on [−5, 5]: five shapes, each shifted, and shifted and rotated. */
export function landscapes(size) {
  const shift = Float64Array.from(
    { length: size },
    (_, i) => 8 * (((i + 1) * 0.6180339887) % 1) - 4,
  );
  const z = new Float64Array(size);
  const moved = (x) => {
    for (let i = 0; i < size; i++) z[i] = x[i] - shift[i];
    return z;
  };
  return Object.entries(SHAPES).flatMap(([name, shape]) => [
    { name, evaluate: (x) => shape(moved(x)) },
    { name: `rotated ${name}`, evaluate: (x) => shape(mix(moved(x))) },
  ]);
}
