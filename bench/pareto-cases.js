// The problems on which methods for several objectives are compared: NAME, NAME/5m or NAME/1000v.
import { loadProblem } from 'thalweg/benchmarks';

const words = (text) => text.trim().split(/\s+/);

export const GROUPS = {
  standard: words(`zdt1 zdt2 zdt3 zdt4 zdt6 zdt1-shifted zdt4-shifted dtlz1 dtlz2 dtlz7 wfg4 wfg9
    re21 re24 re37`),
  added: words(`zdt1-rotated ellipsoids uf1 uf4 wfg8 cre22 osy c2-dtlz2 dtlz2/5m dtlz7/5m dtlz1/10m
    wfg4/10m zdt1-shifted/1000v`),
  // Kept out of the tuning of `auto`, but see docs/pareto.md.
  unseen:
    words(`zdt2-rotated zdt3-rotated ellipsoids/3m uf2 uf7 uf8 wfg6 cre23 tnk c3-dtlz4 dtlz1/5m
    wfg9/5m dtlz2/10m uf2/1000v`),
};

export function loadCase(label) {
  const [name, size] = label.split('/');
  const option = size?.endsWith('m') ? 'objectives' : 'variables';
  return loadProblem(name, size && { [option]: Number.parseInt(size, 10) });
}
