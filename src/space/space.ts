import type { Handle, Kernels, Region, SearchMachine } from '../core/context.js';
import { didYouMean, type ErrorCode, invalid, isRecord } from '../core/errors.js';
import { type Cell, type Codec, clamp, type Misfit } from './codecs/codec.js';
import { mixtureCodec } from './codecs/mixture.js';
import { choiceCodec, numberCodec } from './codecs/scalar.js';
import { vectorCodec } from './codecs/vector.js';
import { boundsOf, type Layout } from './layout.js';
import type { Variable } from './variables.js';

/** The name of the one variable of a space without names. */
export const UNNAMED = 'x';

/**
 * A point with more names than this starts as a hash table. V8 would otherwise copy its values at
 * every third key, which takes quadratic time.
 */
const MANY_NAMES = 64;

interface Field {
  readonly name: string;
  readonly codec: Codec;
  /** Where its numbers start. */
  readonly at: number;
  /** For each choice that it depends on: where that stands, and the indices that make it active. */
  readonly needs: readonly (readonly [number, readonly number[]])[];
}

/** One number of a point, under its name in tables: `gap`, `shape[3]`, `dough.flour`. */
export interface Column extends Cell {
  readonly name: string;
  readonly variable: string;
  /** Whether it is active only for some choices. */
  readonly conditional: boolean;
}

function codecOf(variable: Variable): Codec {
  if (variable.kind === 'box') return vectorCodec(boundsOf(variable));
  if (variable.kind === 'choice') return choiceCodec(variable);
  return variable.kind === 'mixture' ? mixtureCodec(variable) : numberCodec(variable);
}

function fieldsOf(layout: Layout): Field[] {
  if ('lower' in layout) return [{ name: UNNAMED, codec: vectorCodec(layout), at: 0, needs: [] }];
  const fields = new Map<string, Field>();
  let at = 0;
  for (const [name, variable] of layout.variables) {
    const needs = Object.entries(variable.when ?? {}).map(([owner, wanted]) => {
      const { at: place, codec } = fields.get(owner) as Field;
      const { choices = [] } = codec.cells()[0];
      return [place, [wanted].flat().map((value) => choices.indexOf(value))] as const;
    });
    const codec = codecOf(variable);
    fields.set(name, { name, codec, at, needs });
    at += codec.size;
  }
  return [...fields.values()];
}

const isActive = ({ needs }: Field, x: Float64Array) =>
  needs.every(([at, indices]) => indices.includes(x[at]));

/**
 * A point as the user sees it, and as it is stored: one Float64Array `x` of the user's numbers,
 * with a choice as its index and an inactive variable as NaN.
 */
export class Space {
  readonly named: boolean;
  readonly hasVectors: boolean;
  /** The length of `x`. */
  readonly size: number;
  /** At least as many as it has different points; infinite if a variable is continuous. */
  readonly levels: number;
  protected readonly fields: readonly Field[];
  protected readonly conditional: readonly Field[];

  constructor(readonly layout: Layout) {
    this.named = 'variables' in layout;
    this.hasVectors = 'lower' in layout || layout.variables.some(([, { kind }]) => kind === 'box');
    this.fields = fieldsOf(layout);
    this.conditional = this.fields.filter(({ needs }) => needs.length > 0);
    this.size = this.fields.reduce((sum, { codec }) => sum + codec.size, 0);
    this.levels = this.fields.reduce((product, { codec }) => product * codec.levels, 1);
  }

  /** What the objective gets. Its vectors are copies, or views of `x` if they may `share` it. */
  present(x: Float64Array, share = false): unknown {
    if (!this.named) return share ? x : x.slice();
    const many = this.fields.length > MANY_NAMES;
    const point: Record<string, unknown> = many ? Object.create(null) : {};
    for (const { name, codec, at } of this.fields) {
      if (!Number.isNaN(x[at])) point[name] = codec.present(x, at, share);
    }
    return many ? Object.setPrototypeOf(point, Object.prototype) : point;
  }

  /** The `x` of a point that the user gave as `option`, if it lies in the space. */
  check(option: string, point: unknown, code: ErrorCode, measured = false): Float64Array {
    const x = new Float64Array(this.size);
    const misfit = this.read(point, x) ?? this.misfit(x, measured);
    if (!misfit) return x;
    const path = this.named ? misfit.path && `.${misfit.path}` : misfit.path.slice(UNNAMED.length);
    throw invalid(option + path, misfit.value, misfit.problem, code);
  }

  /** What keeps `x` out of the space, if anything. Its path is a column's or a variable's name. */
  misfit(x: Float64Array, measured: boolean): Misfit | undefined {
    for (const field of this.fields) {
      if (!isActive(field, x)) continue;
      const { name, codec, at } = field;
      if (Number.isNaN(x[at]) && this.named) {
        return { path: name, value: undefined, problem: 'this point needs a value for it.' };
      }
      const misfit = codec.check(x, at, measured);
      if (misfit) return { ...misfit, path: name + misfit.path };
    }
    return undefined;
  }

  /** Blanks the variables that the choices in `x` leave inactive. */
  deactivate(x: Float64Array): Float64Array {
    for (const field of this.conditional) {
      if (!isActive(field, x)) x.fill(Number.NaN, field.at, field.at + field.codec.size);
    }
    return x;
  }

  /** Whether the choices in `x` leave its `j`th number active. */
  isActiveAt(x: Float64Array, j: number): boolean {
    return this.conditional.every(
      (field) => j < field.at || j >= field.at + field.codec.size || isActive(field, x),
    );
  }

  columns(): Column[] {
    return this.fields.flatMap(({ name, codec, needs }) =>
      codec.cells().map((cell) => ({
        ...cell,
        name: name + cell.path,
        variable: name,
        conditional: needs.length > 0,
      })),
    );
  }

  private read(point: unknown, x: Float64Array): Misfit | undefined {
    const given = this.named ? point : { [UNNAMED]: point };
    const names = this.fields.map(({ name }) => name);
    if (!isRecord(given)) {
      const problem = `a point here is a record { ${names.slice(0, 4).join(', ')}, … }.`;
      return { path: '', value: point, problem };
    }
    const known = new Set(names);
    const stray = Object.keys(given).find((name) => !known.has(name));
    if (stray !== undefined) {
      const problem = `the space has no such variable.${didYouMean(stray, names)}`;
      return { path: stray, value: given[stray], problem };
    }
    for (const field of this.fields) {
      const { name, codec, at } = field;
      x.fill(Number.NaN, at, at + codec.size);
      const misfit = isActive(field, x) && codec.read(given[name], x, at);
      if (misfit) return { ...misfit, path: name + misfit.path };
    }
    return undefined;
  }
}

/** A space with its third form: the coordinates that methods search, in kernel memory. */
export class SearchSpace extends Space {
  readonly region: Region;
  /** Where each field's coordinates start, and where the last one's end. */
  private readonly starts = [0];
  /** The plain reals, as pairs of a coordinate and its place in `x`, and the other fields' indices. */
  private readonly plain: number[] = [];
  private readonly coded: number[] = [];
  private readonly kernels: Kernels;

  constructor(
    layout: Layout,
    private readonly machine: SearchMachine,
  ) {
    super(layout);
    this.kernels = machine.kernels;
    const ranges = this.fields.map(({ codec }) => codec.range(this.kernels));
    for (const [i, [lower]] of ranges.entries()) this.starts.push(this.starts[i] + lower.length);
    const dimension = this.starts[ranges.length];
    const lower = new Float64Array(dimension);
    const upper = new Float64Array(dimension);
    const kinds = new Uint8Array(dimension);
    for (const [i, range] of ranges.entries()) {
      lower.set(range[0], this.starts[i]);
      upper.set(range[1], this.starts[i]);
      const { codec, at } = this.fields[i];
      kinds.fill(codec.kind, this.starts[i], this.starts[i + 1]);
      if (codec.plain) this.plain.push(this.starts[i], at);
      else this.coded.push(i);
    }
    this.region = { lower, upper, kinds };
  }

  /** Writes the numbers for the coordinates at `point` into `x`, from index `to`. */
  decode(point: Handle, x: Float64Array = new Float64Array(this.size), to = 0): Float64Array {
    const { fields, starts, plain, coded, kernels } = this;
    const { f64 } = this.machine.memory;
    const from = point >>> 3;
    for (let k = 0; k < plain.length; k += 2) x[to + plain[k + 1]] = f64[from + plain[k]];
    for (let k = 0; k < coded.length; k++) {
      const { codec, at } = fields[coded[k]];
      codec.decode(f64, from + starts[coded[k]], x, to + at, kernels);
    }
    if (this.conditional.length > 0) this.deactivate(x.subarray(to));
    return x;
  }

  encode(x: Float64Array, point: Handle): void {
    const { lower, upper } = this.region;
    const coordinates = this.machine.memory.numbers(point, lower.length);
    for (const [i, { codec, at }] of this.fields.entries()) {
      codec.encode(x, at, coordinates, this.starts[i], this.kernels);
    }
    if (!this.named) return;
    for (const [j, value] of coordinates.entries()) {
      // An inactive variable could be anywhere.
      const middle = (lower[j] + upper[j]) / 2;
      coordinates[j] = Number.isNaN(value) ? middle : clamp(value, lower[j], upper[j]);
    }
  }

  /** The `index`th point of a space with finite `levels`. */
  nth(index: number): Float64Array {
    const x = new Float64Array(this.size);
    let rest = index;
    for (const { codec, at } of this.fields) {
      if (codec.nth) x[at] = codec.nth(rest % codec.levels);
      else codec.decode(x, 0, x, at, this.kernels);
      rest = Math.floor(rest / codec.levels);
    }
    return this.deactivate(x);
  }

  /** The columns that each coordinate bears on. A mixture's bear on all its parts. */
  coordinateNames(): string[] {
    return this.fields.flatMap(({ name, codec }, i) => {
      const count = this.starts[i + 1] - this.starts[i];
      const free = codec.cells().filter(({ lower, upper }) => lower < upper);
      return free.length === count ? free.map(({ path }) => name + path) : Array(count).fill(name);
    });
  }
}
