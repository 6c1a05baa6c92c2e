import type { Algorithm } from '../core/algorithm.js';
import { alo } from './ant-lion/alo.js';
import { deqomalo, moalo } from './ant-lion/deqomalo.js';
import { lBfgsB } from './direct/l-bfgs-b.js';
import { mtsLs1 } from './direct/mts-ls1.js';
import { random } from './direct/random.js';
import { ccCmaEs } from './evolution/cc-cma-es.js';
import { cmaEs } from './evolution/cma-es.js';
import { de } from './evolution/de.js';
import { gpbo } from './evolution/gpbo.js';
import { joa } from './evolution/joa.js';
import { lShade } from './evolution/l-shade.js';
import { shadeIls } from './evolution/shade-ils.js';
import { adaptiveFront } from './pareto/adaptive/adaptive-front.js';
import { moead } from './pareto/moead.js';
import { nsga2 } from './pareto/nsga2.js';
import { nsga3 } from './pareto/nsga3.js';
import { smsEmoa } from './pareto/sms-emoa.js';
import { portfolio } from './portfolio/portfolio.js';
import { calSapso } from './surrogate/cal-sapso.js';
import { qlSaea } from './surrogate/ql-saea.js';
import { sslpso } from './surrogate/sslpso.js';
import { dycors, lmsrbf } from './surrogate/stochastic-rbf.js';
import { aco } from './swarm/aco.js';
import { cso } from './swarm/cso.js';
import { npso } from './swarm/npso.js';
import { pso } from './swarm/pso.js';
import { rblso } from './swarm/rblso.js';
import { slPso } from './swarm/sl-pso.js';
import { trustKriging } from './trust/trust-kriging.js';

/** Every method that users can name. The conformance suite and `thalweg list` read this. */
export const ALGORITHMS: readonly Algorithm[] = [
  npso,
  cso,
  rblso,
  pso,
  aco,
  joa,
  gpbo,
  de,
  alo,
  mtsLs1,
  portfolio,
  cmaEs,
  lShade,
  lBfgsB,
  shadeIls,
  ccCmaEs,
  deqomalo,
  moalo,
  nsga2,
  nsga3,
  smsEmoa,
  moead,
  adaptiveFront,
  trustKriging,
  qlSaea,
  calSapso,
  lmsrbf,
  dycors,
  sslpso,
  slPso,
  random,
];
