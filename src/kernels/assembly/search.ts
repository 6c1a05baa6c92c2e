// The binary that a study runs.
export { allocate, arenaStart, mark, release } from './arena';
export { sampleUniform } from './box';
export {
  appendRow,
  cholesky,
  invert,
  logDiagonal,
  solveLower,
  solveRows,
  solveUpper,
} from './dense/cholesky';
export { diagonalise } from './dense/eigen';
export { addGram, addProduct, mirror } from './dense/product';
export { addScaled, dot, dotRows } from './dense/vectors';
export { crossover, differential, quasiOpposite, retreat, triangle } from './differential';
export { breed, mutate } from './genetic';
export { identity, shuffle, sortRows } from './order';
export { improveCover } from './pareto/cover';
export { meanDistance } from './pareto/distance';
export { keepNonDominated, sortFronts } from './pareto/dominance';
export { contributions, hypervolume } from './pareto/hypervolume';
export { associate, crowd, nicheCounts, spread } from './pareto/spacing';
export { mostVolume } from './pareto/volume-subset';
export { below, gap, normal, seed, uniform } from './random';
export { copy, totalDistance, weightedSum } from './rows';
export { exp, log, pow } from './scalar';
export {
  applyFactor,
  factorise,
  fillNormal,
  placeMirrored,
  scaleRow,
  stretchAlong,
  weightedSquares,
} from './strategy';
export { blendRow, scaleBySlopes, weighTerms } from './surrogate/blend';
export { drawSteps, scoreSteps, takeLeast, weighSteps } from './surrogate/candidates';
export { logImprovement } from './surrogate/improvement';
export { balanceRows, multiplyEntries, standardise } from './surrogate/pairs';
export { correlate } from './surrogate/profiles';
export { fly, learn, mixRows, sampleNormal } from './swarm';
export { drawWalks, walkAround } from './walks';
