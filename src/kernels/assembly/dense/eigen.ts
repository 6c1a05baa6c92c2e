// The eigenvectors of a symmetric matrix by Jacobi's rotations, which keep the digits of the small
// eigenvalues. Rows are padded.
import { both, get, mul, mulAdd, rowBytes, set, sub } from '../lanes';

const MOST_SWEEPS = 30;
/** An entry this small, beside the geometric mean of its two diagonal ones, counts as zero. */
const NEGLIGIBLE: f64 = 1e-13;

function turnRows(p: usize, q: usize, cosine: f64, sine: f64, bytes: usize): void {
  let at: usize = 0;
  do {
    const first = v128.load(p + at);
    const second = v128.load(q + at);
    v128.store(p + at, sub(mul(both(cosine), first), mul(both(sine), second)));
    v128.store(q + at, mulAdd(both(sine), first, mul(both(cosine), second)));
    at += 16;
  } while (at < bytes);
}

/** Zeroes entry (p, q). False if it was negligible already. */
function annul(a: usize, vectors: usize, p: i32, q: i32, size: i32): bool {
  const bytes = rowBytes(size);
  const rowP = a + usize(p) * bytes;
  const rowQ = a + usize(q) * bytes;
  const pp = get<f64>(rowP, p);
  const qq = get<f64>(rowQ, q);
  const pq = get<f64>(rowP, q);
  if (!(Math.abs(pq) > NEGLIGIBLE * Math.sqrt(Math.abs(pp)) * Math.sqrt(Math.abs(qq))))
    return false;
  const theta = (qq - pp) / (2 * pq);
  const tangent = copysign(1 / (Math.abs(theta) + Math.sqrt(theta * theta + 1)), theta);
  const cosine = 1 / Math.sqrt(tangent * tangent + 1);
  turnRows(rowP, rowQ, cosine, cosine * tangent, bytes);
  turnRows(vectors + usize(p) * bytes, vectors + usize(q) * bytes, cosine, cosine * tangent, bytes);
  set<f64>(rowP, p, pp - tangent * pq);
  set<f64>(rowQ, q, qq + tangent * pq);
  set<f64>(rowP, q, 0);
  set<f64>(rowQ, p, 0);
  for (let i = 0; i < size; i++, a += bytes) {
    set<f64>(a, p, get<f64>(rowP, i));
    set<f64>(a, q, get<f64>(rowQ, i));
  }
  return true;
}

/**
 * Turns the symmetric A until it is diagonal, and the rows of `vectors` with it. If they begin as
 * the identity, row k ends as the eigenvector of A_kk.
 */
export function diagonalise(a: usize, vectors: usize, size: i32): void {
  for (let sweep = 0, turned = true; sweep < MOST_SWEEPS && turned; sweep++) {
    turned = false;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) turned = annul(a, vectors, p, q, size) || turned;
    }
  }
}
