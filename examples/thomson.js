// Thomson's problem: 12 equal charges on a sphere. Their least energy is at an icosahedron's corners.
//
//   node examples/thomson.js
import { box, minimize } from 'thalweg';

const CHARGES = 12;

/** Each charge has three variables: a direction from the centre. */
function energy(x) {
  const points = Array.from({ length: CHARGES }, (_, i) => {
    const direction = x.slice(3 * i, 3 * i + 3);
    const length = Math.hypot(...direction);
    return direction.map((value) => value / length);
  });
  let total = 0;
  for (const [i, a] of points.entries()) {
    for (const b of points.slice(0, i))
      total += 1 / Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  }
  return total;
}

// An icosahedron has 30 edges, 30 longer chords and 6 diameters.
const edge = Math.sqrt(2 - 2 / Math.sqrt(5));
const icosahedron = 30 / edge + 30 / Math.sqrt(4 - edge ** 2) + 6 / 2;

const { value } = await minimize(energy, {
  space: box(3 * CHARGES, -1, 1),
  budget: 16_000,
  seed: 1,
});
console.log(`found ${value.toFixed(8)}; the icosahedron has ${icosahedron.toFixed(8)}`);
