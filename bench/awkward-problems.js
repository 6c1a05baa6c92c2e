// Problems on [−5, 5] that upset gradients and interaction tests. Each has its least `error`, 0, off
// the centre. bench/peers/scipy_local.py has the same ones.
const fraction = (value) => value - Math.floor(value);

function seededNormal() {
  let state = 1;
  const uniform = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** Six kinds, each with separate variables and with every variable `linked` to two others. */
export function awkwardProblems(size) {
  const each = (rule) => Float64Array.from({ length: size }, (_, i) => rule(i));
  const shift = each((i) => 8 * fraction((i + 1) * 0.6180339887) - 4);
  const weights = each((i) => 100 ** fraction((i + 1) * 0.7548776662));
  // A third of the variables end on a bound, and a slope presses them to it.
  const bounded = shift.map((value, i) => (i % 3 ? value : 5 * Math.sign(value)));
  const slopes = shift.map((value, i) => (i % 3 ? 0 : -10 * Math.sign(value)));
  const [y, z] = [new Float64Array(size + 37), new Float64Array(size)];

  return [false, true].flatMap((linked) => {
    const place = (x, centre = shift) => {
      for (let i = 0; i < size; i++) y[i] = x[i] - centre[i];
      if (!linked) return y;
      for (let i = 0; i < size; i++) z[i] = y[i] + 0.6 * y[i + 1] + 0.3 * y[i + 37];
      return z;
    };
    const bowl = (x, centre) => {
      const v = place(x, centre);
      let sum = 0;
      for (let i = 0; i < size; i++) sum += weights[i] * v[i] * v[i];
      return sum;
    };
    const kinks = (x) => {
      const v = place(x);
      let sum = 0;
      for (let i = 0; i < size; i++) sum += weights[i] * Math.abs(v[i]);
      return sum;
    };
    const plateaus = (x) => {
      const v = place(x);
      let sum = 0;
      for (let i = 0; i < size; i++) sum += weights[i] * Math.floor(4 * v[i] + 0.5) ** 2;
      return sum;
    };
    const pressed = (x) => {
      let sum = bowl(x, bounded);
      for (let i = 0; i < size; i += 3) sum += slopes[i] * y[i];
      return sum;
    };
    const exact = (error) => ({ error, objective: () => error });
    const noisy = (normal) => (x) => bowl(x) * (1 + 0.01 * normal());
    const kinds = {
      kinks: exact(kinks),
      plateaus: exact(plateaus),
      '1% noise': { error: bowl, objective: () => noisy(seededNormal()) },
      'six digits': { error: bowl, objective: () => (x) => Number((1 + bowl(x)).toPrecision(6)) },
      'active bounds': exact(pressed),
      'fourth root': {
        error: bowl,
        target: (floor) => floor ** 0.25,
        objective: () => (x) => Math.sqrt(Math.sqrt(bowl(x))),
      },
    };
    return Object.entries(kinds).map(([kind, problem]) => ({
      name: linked ? `${kind}, linked` : kind,
      target: (floor) => floor,
      ...problem,
    }));
  });
}
