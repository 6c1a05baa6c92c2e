import type { Algorithm } from '../core/algorithm.js';
import { mtsLs1 } from './direct/mts-ls1.js';
import { random } from './direct/random.js';
import { gpbo } from './evolution/gpbo.js';
import { joa } from './evolution/joa.js';
import { aco } from './swarm/aco.js';
import { cso } from './swarm/cso.js';
import { npso } from './swarm/npso.js';
import { pso } from './swarm/pso.js';
import { rblso } from './swarm/rblso.js';

/** Every method that users can name. The conformance suite and `thalweg list` read this. */
export const ALGORITHMS: readonly Algorithm[] = [
  npso,
  cso,
  rblso,
  pso,
  aco,
  joa,
  gpbo,
  mtsLs1,
  random,
];
