// The curve down which a bead slides fastest, as 1,000 straight segments. The answer is a cycloid.
//
//   node examples/brachistochrone.js
import { box, minimize } from 'thalweg';

const SEGMENTS = 1000;
const GRAVITY = 9.81;
// From (0, 0) to a point π metres along and 2 metres down. The curve is steep at first, so the
// joints are closer together there.
const along = Float64Array.from({ length: SEGMENTS + 1 }, (_, i) => Math.PI * (i / SEGMENTS) ** 2);
const DROP = 2;

function seconds(depths) {
  let total = 0;
  let depth = 0;
  let speed = 0;
  for (let i = 0; i < SEGMENTS; i++) {
    const nextDepth = i < depths.length ? depths[i] : DROP;
    const nextSpeed = Math.sqrt(2 * GRAVITY * nextDepth);
    const length = Math.sqrt((along[i + 1] - along[i]) ** 2 + (nextDepth - depth) ** 2);
    total += (2 * length) / (speed + nextSpeed);
    [depth, speed] = [nextDepth, nextSpeed];
  }
  return total;
}

const { value } = await minimize(seconds, {
  space: box(SEGMENTS - 1, 0, 3),
  start: [along.slice(1, -1).map((x) => (DROP * x) / Math.PI)], // a straight ramp
  budget: 120_000,
  seed: 1,
});
console.log(
  `found ${value.toFixed(5)} s; the cycloid takes ${(Math.PI / Math.sqrt(GRAVITY)).toFixed(5)} s`,
);
