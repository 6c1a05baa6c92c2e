// Brings users' points into kernel memory, checked.
import { createMachine, type Handle, type SearchMachine } from '../core/context.js';
import { count, grouped, invalid, isList } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { memoryRefusal } from '../core/machine.js';

/** Lists of objective values, all of one length. Lower is better. */
export type Points = readonly ArrayLike<number>[];

let shared: SearchMachine | undefined;

/** Runs `work` on the machine that all analysis shares, and frees what it allocated. */
export function analyse<T>(work: (machine: SearchMachine) => T): T {
  shared ??= createMachine(memoryRefusal('This analysis', 'Use fewer points.'));
  const machine = shared;
  return machine.memory.briefly(() => work(machine));
}

/** How many objectives `points` has; undefined if it is empty. */
export function objectivesOf(option: string, points: Points): number | undefined {
  if (
    !Array.isArray(points) ||
    (points.length > 0 && !(isList(points[0]) && points[0].length > 0))
  ) {
    const problem =
      'it must be a list of lists of numbers. For a result, use front.map((point) => point.values).';
    throw invalid(option, points, problem, 'invalid-call');
  }
  if (points.length > LIMITS.points) {
    throw invalid(
      option,
      points,
      `the limit is ${grouped(LIMITS.points)} points. Analyse a part at a time.`,
      'limit',
    );
  }
  return points[0]?.length;
}

/** Stores `points` as rows of scores with no violation. `infinite` allows ±∞, which only ranks can use. */
export function storeScores(
  option: string,
  points: Points,
  objectives: number,
  { memory }: SearchMachine,
  infinite = false,
): Handle {
  const scores = memory.allocate(points.length * (objectives + 1) * 8);
  const { f64 } = memory;
  for (let i = 0, at = scores >>> 3; i < points.length; i++, at += objectives + 1) {
    const point = points[i];
    if (point?.length !== objectives) {
      throw invalid(
        `${option}[${i}]`,
        point,
        `every point here must have ${count(objectives, 'value')}.`,
        'invalid-call',
      );
    }
    for (let m = 0; m < objectives; m++) {
      const value = point[m];
      if (!Number.isFinite(value) && !(infinite && Math.abs(value) === Number.POSITIVE_INFINITY)) {
        throw invalid(
          `${option}[${i}][${m}]`,
          value,
          'it must be a finite number. Leave that point out.',
          'invalid-call',
        );
      }
      f64[at + 1 + m] = value;
    }
  }
  return scores;
}

/** `length` numbers from `source`, starting at `at`, as a plain array. */
export function toList(source: ArrayLike<number>, at: number, length: number): number[] {
  const list = new Array<number>(length);
  for (let i = 0; i < length; i++) list[i] = source[at + i];
  return list;
}
