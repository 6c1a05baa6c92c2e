/** The sizes past which thalweg refuses. docs/limits.md explains each. */
export const LIMITS = {
  variables: 1_000_000,
  /** Far enough under the largest double that a product of two coordinates stays finite. */
  bound: 1e150,
  populationSize: 1_000_000,
  objectives: 30,
  frontSize: 10_000,
  parallel: 10_000,
  pending: 1_000_000,
  /** A command's last line, and how much of the end of an output is searched. */
  answerBytes: 2 ** 20,
  outputBytes: 128 * 2 ** 20,
  tableBytes: 256 * 2 ** 20,
  tableRows: 1_000_000,
  /** In one call of an analysis function. */
  points: 1_000_000,
  /** For the surrogate methods. Past that many points, they model those nearest the best. */
  modelVariables: 500,
  modelPoints: 600,
  /** That the default for expensive evaluations remembers. */
  historyPoints: 2000,
  /** In a surrogate of the user's own data. */
  surrogatePoints: 5000,
  /** As base64, this stays under the longest string that V8 can make. */
  snapshotBytes: 256 * 2 ** 20,
} as const;
