// The binary that holds the test problems, apart from the search so that neither sees the other.
export { allocate, arenaStart, mark, release } from './arena';
export { evaluateBlocks } from './problems/blocks';
export { PANEL } from './problems/transforms';
export { pow } from './scalar';
