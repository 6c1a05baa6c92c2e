// Evaluates one of our problems for a peer, so that both sides meet the very same function.
// After a line of JSON, all is doubles. A count n and n points get each one's values and violations.
// A count −n, a reference point and n lists of values get their hypervolume contributions.
import { readSync, writeSync } from 'node:fs';
import { hypervolumeContributions } from 'thalweg/analysis';
import { loadCase } from '../pareto-cases.js';

const { space, objectives, evaluate, violations } = await loadCase(process.argv[2]);
const constraints = violations?.(space.map(([, upper]) => upper)).length ?? 0;
writeSync(1, `${JSON.stringify({ space, objectives, constraints })}\n`);

function readRows(count, length) {
  const numbers = new Float64Array(count * length);
  for (let at = 0, got; at < numbers.byteLength; at += got) {
    got = readSync(0, numbers, at, numbers.byteLength - at);
    if (got === 0) process.exit();
  }
  return Array.from({ length: count }, (_, i) => numbers.subarray(i * length, (i + 1) * length));
}

function answer(count) {
  if (count > 0) {
    return readRows(count, space.length).flatMap((x) => evaluate(x).concat(violations?.(x) ?? []));
  }
  const [reference, ...points] = readRows(1 - count, objectives);
  return hypervolumeContributions(points, reference);
}

for (;;) writeSync(1, Float64Array.from(answer(readRows(1, 1)[0][0])));
