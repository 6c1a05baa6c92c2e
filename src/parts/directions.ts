/** Das and Dennis's lattice: every way of sharing 1 among the objectives in multiples of 1/parts. */
function lattice(objectives: number, parts: number, left = parts): number[][] {
  if (objectives === 1) return [[left / parts]];
  return Array.from({ length: left + 1 }, (_, taken) =>
    lattice(objectives - 1, parts, left - taken).map((rest) => [taken / parts, ...rest]),
  ).flat();
}

/** The most parts whose lattice has at most `most` points. */
function finestParts(objectives: number, most: number): number {
  let parts = 0;
  for (let size = objectives; size <= most; size = (size * (objectives + parts)) / (parts + 1))
    parts++;
  return parts;
}

/**
 * Evenly spread weights that sum to 1: as many as fit in `most`, and at least one for each
 * objective. A lattice too coarse to have inner points gets a second one, shrunk by half.
 */
export function directions(objectives: number, most: number): number[][] {
  const parts = Math.max(1, finestParts(objectives, most));
  const outer = lattice(objectives, parts);
  const innerParts = parts < objectives ? finestParts(objectives, most - outer.length) : 0;
  if (innerParts === 0) return outer;
  const shrink = (weights: number[]) => weights.map((weight) => (weight + 1 / objectives) / 2);
  return [...outer, ...lattice(objectives, innerParts).map(shrink)];
}
