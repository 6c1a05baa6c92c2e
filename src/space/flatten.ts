import { isList, isRecord } from '../core/errors.js';
import { UNNAMED } from './space.js';

/**
 * The values of a point or a record, under their names in tables: `gap`, `shape[3]`, `flour.rye`.
 * `shorten` gives what stands for a list: part of it, or one value.
 */
export function flatten(
  point: unknown,
  shorten: (list: ArrayLike<unknown>) => unknown = (list) => list,
): Map<string, unknown> {
  const cells = new Map<string, unknown>();
  function add(name: string, given: unknown): void {
    const value = isList(given) ? shorten(given) : given;
    if (isList(value)) for (let i = 0; i < value.length; i++) add(`${name}[${i}]`, value[i]);
    else if (isRecord(value))
      for (const key of Object.keys(value)) add(`${name}.${key}`, value[key]);
    else cells.set(name, value);
  }
  if (isRecord(point)) for (const name of Object.keys(point)) add(name, point[name]);
  else add(UNNAMED, point);
  return cells;
}
