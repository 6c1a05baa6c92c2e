// The binary that a study runs.
export { allocate, arenaStart, mark, release } from './arena';
export { sampleUniform } from './box';
export { identity, shuffle, sortRows } from './order';
export { below, gap, normal, seed, uniform } from './random';
export { copy, totalDistance, weightedSum } from './rows';
export { exp } from './scalar';
export { fly, learn, sampleNormal } from './swarm';
