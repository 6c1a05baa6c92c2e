// The binary that holds the test problems, apart from the search so that neither sees the other.
export { allocate, arenaStart, mark, release } from './arena';
export { rastrigin, ripples, rosenbrock, sphere, weightedSphere } from './problems/bases';
export { evaluateBlocks, evaluateChanges } from './problems/blocks';
export {
  logarithms,
  oscillate,
  PANEL,
  rotate,
  shifted,
  skew,
  stretch,
} from './problems/transforms';
export { pow } from './scalar';
