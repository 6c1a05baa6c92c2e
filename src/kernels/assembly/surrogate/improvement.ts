// Expected improvement in logarithms, where it never underflows. For the standard normal,
// H(w) = pdf(w) + w·cdf(w) is the expected improvement at w deviations of promised gain.
import { set } from '../lanes';

const LOG_ROOT_TAU: f64 = 0.9189385332046728;

/** T in Laplace's continued fraction cdf(−x) = pdf(x)/(x + 1/T), for x ≥ 3. */
function fraction(x: f64): f64 {
  let t = x;
  for (let k = x < 6 ? 50 : 16; k >= 2; k--) t = x + f64(k) / t;
  return t;
}

function cdf(w: f64, density: f64): f64 {
  if (w >= 3) return 1 - density / (w + 1 / fraction(w));
  let sum = w;
  for (let term = w, k: f64 = 3; abs(term) > 1e-17; k += 2) {
    term *= (w * w) / k;
    sum += term;
  }
  return 0.5 + density * sum;
}

/** Writes ln H(w) and its slope, then ln cdf(w) and its slope. */
export function logImprovement(out: usize, w: f64): void {
  const logDensity = -0.5 * w * w - LOG_ROOT_TAU;
  if (w <= -3) {
    const t = fraction(-w);
    set<f64>(out, 0, logDensity - Math.log(1 - w * t));
    set<f64>(out, 1, t);
    set<f64>(out, 2, logDensity - Math.log(1 / t - w));
    set<f64>(out, 3, 1 / t - w);
    return;
  }
  const density = Math.exp(logDensity);
  const chance = cdf(w, density);
  set<f64>(out, 0, Math.log(density + w * chance));
  set<f64>(out, 1, chance / (density + w * chance));
  set<f64>(out, 2, Math.log(chance));
  set<f64>(out, 3, density / chance);
}
