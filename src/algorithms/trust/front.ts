// The search for several objectives: each point is meant to add the most hypervolume. Random
// candidates show where the front has room, and the best of them then slide down the models into
// that room.
import type { Context } from '../../core/context.js';
import { nonDominatedRows } from '../../parts/fronts.js';
import { leastOf, snap } from '../../parts/surrogates/archive.js';
import { squaredDistance } from '../../parts/surrogates/matrices.js';
import { risk, shortfall, sumOf } from './criterion.js';
import { type History, inputOf, worked } from './history.js';
import { hop } from './moves.js';
import { look, type Scope, type View } from './scope.js';
import { Seeker } from './seeker.js';

const CANDIDATES = 60;
const SLIDES = 3;
/** Predictions are taken this many deviations on the hopeful side. */
const HOPE = 0.6;
const BOLDNESS = 1;
/** The reference point lies this far beyond the front, in units of its extent. */
const MARGIN = 0.15;
/** The chance that it lies at the worst values seen instead, so that the front's ends can grow. */
const STRETCH = 0.3;
/** With more objectives than this, a point is judged by how far it is from being dominated. */
const MOST_EXACT = 4;

/** The feasible points that no other dominates. */
export function frontOf({ outcomes }: History, context: Context): number[] {
  const usable = [...outcomes.keys()].filter(
    (a) => outcomes[a].violation === 0 && worked(outcomes[a]),
  );
  const scores = Float64Array.from(usable.flatMap((a) => [0, ...outcomes[a].values]));
  return Array.from(nonDominatedRows(scores, context.objectives, context), (k) => usable[k]);
}

/** The front, with what the pending points promise, and the room round it. Lower is better. */
class Room {
  private readonly members: Float64Array[];
  private readonly reference: Float64Array;
  private readonly extent: Float64Array;
  private readonly volume: number;

  constructor(
    front: Float64Array[],
    promised: Float64Array[],
    history: History,
    private readonly context: Context,
  ) {
    const all = history.outcomes.filter(worked).map(({ values }) => values);
    const extreme = (rows: Float64Array[], pick: (a: number, b: number) => number) =>
      rows.reduce((most, values) => most.map((value, m) => pick(value, values[m])));
    const [ideal, nadir, worst] = [
      extreme(front, Math.min),
      extreme(front, Math.max),
      extreme(all, Math.max),
    ];
    this.extent = ideal.map((least, m) => nadir[m] - least || worst[m] - least || 1);
    const base = context.kernels.uniform() < STRETCH ? worst : nadir;
    this.reference = base.map((value, m) => value + MARGIN * this.extent[m]);
    this.members = [...front, ...promised];
    this.volume = this.volumeWith([]);
  }

  /** The hypervolume that `values` would add, or else minus how far they are from adding any. */
  gain(values: Float64Array): number {
    const { reference, extent } = this;
    let lead = Number.POSITIVE_INFINITY;
    for (let m = 0; m < values.length; m++)
      lead = Math.min(lead, (reference[m] - values[m]) / extent[m]);
    for (const member of this.members) {
      let most = Number.NEGATIVE_INFINITY;
      for (let m = 0; m < values.length; m++)
        most = Math.max(most, (member[m] - values[m]) / extent[m]);
      lead = Math.min(lead, most);
    }
    if (!(lead > 0) || values.length > MOST_EXACT)
      return Number.isNaN(lead) ? Number.NEGATIVE_INFINITY : lead;
    return Math.max(this.volumeWith([values]) - this.volume, 0);
  }

  /** The far corner of a box round `values` in which nothing is dominated. */
  cornerBeyond(values: Float64Array): Float64Array {
    const { reference, extent, members, context } = this;
    const behind = Math.max(-this.gain(values), 0) + 1e-9;
    const corner = values.map((value, m) => value - behind * extent[m]);
    const first = context.kernels.below(corner.length);
    for (let turn = 0; turn < corner.length; turn++) {
      const m = (first + turn) % corner.length;
      const blockers = members.filter((member) =>
        member.every((value, k) => k === m || value < corner[k]),
      );
      corner[m] = blockers.reduce((least, member) => Math.min(least, member[m]), reference[m]);
    }
    return corner;
  }

  private volumeWith(extra: Float64Array[]): number {
    const { reference, extent } = this;
    const { kernels, memory, objectives } = this.context;
    if (objectives > MOST_EXACT) return 0;
    return memory.briefly(() => {
      const most = this.members.length + extra.length;
      const [rows, order, origin] = [8 * objectives * most, 4 * most, 8 * objectives].map((bytes) =>
        memory.allocate(bytes),
      );
      let count = 0;
      for (const values of [...this.members, ...extra]) {
        let inside = true;
        for (let m = 0; m < objectives; m++) {
          const scaled = (values[m] - reference[m]) / extent[m];
          memory.f64[(rows >>> 3) + count * objectives + m] = scaled;
          inside &&= scaled < 0 && scaled > -1e30;
        }
        count += Number(inside);
      }
      kernels.identity(order, count);
      return kernels.hypervolume(order, count, rows, 8 * objectives, origin, objectives);
    });
  }
}

/** A point near a random member of the front: between it and another, a hop away, or round it. */
function candidate(points: readonly Float64Array[], context: Context): Float64Array {
  const { kernels } = context;
  const draw = () => points[kernels.below(points.length)];
  const from = draw();
  const kind = kernels.uniform();
  if (kind < 0.3) return hop(from, context);
  const others = [draw(), draw(), draw(), draw()].filter((other) => other !== from);
  const other =
    others[
      leastOf(
        others.map((point) => squaredDistance(point, from)),
        1,
      )[0]
    ];
  if (other && kind < 0.7) {
    const share = 1.5 * kernels.uniform() - 0.75;
    return snap(
      from.map((u, j) => u + share * (other[j] - u)),
      context,
    );
  }
  const reach = 0.3 * kernels.exp(-3 * kernels.uniform());
  return snap(
    from.map((u) => u + reach * kernels.normal()),
    context,
  );
}

function bestAddition(
  view: View,
  front: readonly number[],
  span: number,
  history: History,
  context: Context,
): Float64Array {
  const danger = risk(view, context);
  const predict = (input: Float64Array, hope: number) =>
    Float64Array.from(view.objectives, ({ probe, warped }) => {
      probe.visit(input);
      return warped.valueAt(probe.mean - hope * probe.deviation);
    });
  const promised = view.pending
    .filter((input) => danger(input) < 0.7)
    .map((input) => predict(input, 0));
  const room = new Room(
    front.map((a) => history.outcomes[a].values),
    promised,
    history,
    context,
  );
  const judge = (point: Float64Array) => {
    const input = inputOf(history, point, context);
    const values = predict(input, HOPE);
    const [gain, doubt] = [room.gain(values), danger(input)];
    return { point, values, loss: gain > 0 ? -gain * context.kernels.exp(-doubt) : doubt - gain };
  };

  const members = front.map((a) => history.points[a]);
  const candidates = Array.from({ length: CANDIDATES }, () => judge(candidate(members, context)));
  // One start is taken blindly, as a point far behind the front may have the most room below it.
  const starts = [
    ...new Set([
      0,
      ...leastOf(
        candidates.map(({ loss }) => loss),
        SLIDES - 1,
      ),
    ]),
  ];
  for (const { point, values } of starts.map((k) => candidates[k])) {
    const corner = room.cornerBeyond(values);
    const shortfalls = view.objectives.map(({ probe, warped }, m) =>
      shortfall(probe, warped.targetOf(corner[m]), BOLDNESS, context),
    );
    const seeker = new Seeker(
      sumOf([...shortfalls, danger]),
      view.objectives[0].probe,
      history,
      context,
    );
    candidates.push(
      judge(
        seeker.settle(
          seeker.slide(point.slice(), { reach: span / 5, relaxed: true, span, plain: true }),
          span / 20,
        ),
      ),
    );
  }
  return candidates[
    leastOf(
      candidates.map(({ loss }) => loss),
      1,
    )[0]
  ].point;
}

export function chooseAddition(
  scope: Scope,
  front: readonly number[],
  history: History,
  context: Context,
): Float64Array {
  const { kernels } = context;
  const centre = history.points[front[kernels.below(front.length)]];
  const span = 0.6 * kernels.exp(-2 * kernels.uniform());
  return look(scope, centre, history, context, (view) =>
    bestAddition(view, front, span, history, context),
  );
}
