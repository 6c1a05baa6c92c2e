// Two tubes that meet at a loaded apex. The material figures are illustrative.
const LOAD = 100_000;
const HALF_SPAN = 750;
const ALLOYS = {
  steel: { modulus: 210_000, strength: 355, density: 7.85e-6 },
  aluminium: { modulus: 70_000, strength: 260, density: 2.7e-6 },
};

interface Truss {
  height: number;
  diameter: number;
  wall: number;
  alloy: keyof typeof ALLOYS;
}

export default function truss({ height, diameter, wall, alloy }: Truss) {
  const { modulus, strength, density } = ALLOYS[alloy];
  const length = Math.hypot(HALF_SPAN, height);
  const force = (LOAD * length) / (2 * height);
  const area = Math.PI * diameter * wall;
  const inertia = (area * (diameter ** 2 + wall ** 2)) / 8;
  return {
    mass: 2 * density * area * length,
    sag: (LOAD * length ** 3) / (2 * modulus * area * height ** 2),
    yielding: force / area / strength,
    buckling: (force * length ** 2) / (Math.PI ** 2 * modulus * inertia),
  };
}
