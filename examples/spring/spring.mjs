// Stands in for a simulator: a coil spring under 200 N. The material figures are illustrative.
import { json } from 'node:stream/consumers';

const LOAD = 200;
const ALLOYS = {
  steel: { modulus: 79_000, strength: 850, density: 7.85e-3 },
  stainless: { modulus: 69_000, strength: 650, density: 7.9e-3 },
  titanium: { modulus: 40_000, strength: 600, density: 4.8e-3 },
};

const { wire, coil, turns, alloy } = await json(process.stdin);
const { modulus, strength, density } = ALLOYS[alloy];
const index = coil / wire;
const curvature = (4 * index + 2) / (4 * index - 3);
const stress = (curvature * 8 * LOAD * coil) / (Math.PI * wire ** 3);
const travel = (8 * LOAD * coil ** 3 * turns) / (modulus * wire ** 4);
const mass = (density * Math.PI ** 2 * wire ** 2 * coil * (turns + 2)) / 4;

console.log(JSON.stringify({ mass, safety: strength / stress, travel }));
