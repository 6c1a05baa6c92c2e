import { parse } from 'devalue';
import type { Definition } from '../../run/definition.js';
import type { Row } from '../../run/rows.js';
import { Space } from '../../space/space.js';
import { type Database, numbersIn } from './database.js';
import { type Entry, entriesOf, lastSeq, type Note, STEP } from './entries.js';

/** The study as it was defined for a while. */
export interface Era {
  readonly id: number;
  readonly definition: Definition;
  readonly sources: Readonly<Record<string, string>>;
  readonly space: Space;
}

type Place = Pick<Row, 'x' | 'space'>;

/** What a study file holds at one moment, however a run goes on writing to it. */
export class Contents {
  readonly eras = new Map<number, Era>();
  readonly last: number;
  /** The points that a long run kept. */
  readonly points = new Map<number, Place>();
  /** Each revised trial's revisions, with the length of the log when they were made. */
  private readonly revisions = new Map<number, { seq: number; row: Row }[]>();
  /** Counted while the rows are read. */
  reruns = 0;

  constructor(private readonly database: Database) {
    type Stored<Fields> = { id: number; seq: number; definition: number } & Fields;
    this.last = database.transaction(() => {
      for (const era of database.all<{ id: number; definition: string; sources: string }>(
        'SELECT * FROM definitions',
      )) {
        const definition: Definition = parse(era.definition);
        const space = new Space(definition.layout);
        this.eras.set(era.id, { id: era.id, definition, sources: JSON.parse(era.sources), space });
      }
      for (const { id, definition, x } of database.all<Stored<{ x: Uint8Array }>>(
        'SELECT * FROM points',
      )) {
        this.points.set(id, { x: numbersIn(x), space: this.spaceOf(definition) });
      }
      for (const { seq, definition, row: text } of database.all<Stored<{ row: string }>>(
        'SELECT * FROM revisions',
      )) {
        const row: Row = { ...parse(text), space: this.spaceOf(definition) };
        this.revisions.set(row.id, [...(this.revisions.get(row.id) ?? []), { seq, row }]);
      }
      return lastSeq(database);
    });
  }

  get latest(): Era {
    return this.eras.get(Math.max(...this.eras.keys())) as Era;
  }

  /** The number of the era that a row's point belongs to. */
  readonly eraOf = ({ space }: Row): number =>
    ([...this.eras.values()].find((era) => era.space === space) ?? this.latest).id;

  /** Every trial once, in the order in which they ended. Revised and pending ones come last. */
  *rows(): Generator<Row> {
    const waiting = new Map<number, Place>();
    const versions = new Map([...this.revisions].map(([id, list]) => [id, [...list]]));
    this.reruns = 0;
    for (const entry of entriesOf(this.database, 0, this.last)) {
      for (const row of this.ended(entry, waiting)) {
        const revisions = versions.get(row.id);
        // Just before a revision with the same seq, which was made after it.
        if (revisions) revisions.push({ seq: entry.seq - 0.5, row });
        else yield row;
      }
    }
    for (const [id, list] of versions) {
      const [row, ...older] = list
        .sort((a, b) => a.seq - b.seq)
        .map((version) => version.row)
        .reverse();
      const place = [row, ...older, waiting.get(id)].find((version) => version?.x) ?? row;
      const earlier = older.filter(({ status }) => status !== 'pending').reverse();
      waiting.delete(id);
      yield { ...row, x: place.x, space: place.space, earlier };
    }
    for (const [id, place] of waiting) yield { id, status: 'pending', ...place };
  }

  private spaceOf(era: number): Space {
    return (this.eras.get(era) as Era).space;
  }

  private *ended(entry: Entry, waiting: Map<number, Place>): Generator<Row> {
    const { steps } = entry;
    const space = this.spaceOf(entry.definition);
    const placeOf = (id: number): Place => {
      const x = entry.nextPoint(space.size);
      return (x ? undefined : this.points.get(id)) ?? { x, space };
    };
    for (let at = 0; at < steps.length; at += 4) {
      const kind = steps[at];
      for (let id = steps[at + 1]; id < steps[at + 1] + steps[at + 2]; id++) {
        if (kind === STEP.rerun) this.reruns++;
        else if (kind === STEP.ask) waiting.set(id, placeOf(id));
        else if (kind !== STEP.tell)
          yield rowOf(id, placeOf(id), entry.nextResult(), kind === STEP.add);
        else {
          yield rowOf(id, waiting.get(id) ?? { x: undefined, space }, entry.nextResult(), false);
          waiting.delete(id);
        }
      }
    }
  }
}

function rowOf(id: number, { x, space }: Place, note: Note, added: boolean): Row {
  const status = note.reason === undefined ? 'done' : 'failed';
  return Object.assign({ id, status, x, space, added } as const, note);
}
