// JSON that keeps what optimisation needs: infinities, −0 and vectors.
import { describe } from './errors.js';

const MARK = `number-${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');

function plain(value: unknown): unknown {
  if (value instanceof Float64Array) return Array.from(value);
  if (value instanceof Error) return describe(value);
  if (typeof value !== 'number' || Number.isNaN(value)) return value;
  if (Object.is(value, -0)) return `${MARK}-0.0`;
  return Number.isFinite(value) ? value : `${MARK}${value < 0 ? '-' : ''}1e999`;
}

/** An infinity is written as 1e999, which is valid JSON and reads back as one. */
export function toJson(value: unknown, indent?: number, absent?: null): string {
  return JSON.stringify(
    value,
    (_key, item) => (item === undefined ? absent : plain(item)),
    indent,
  ).replace(MARKED, '$1');
}

/** Also reads the bare NaN and Infinity that Python writes. */
export function fromJson(text: string): unknown {
  if (!/NaN|Infinity/.test(text)) return JSON.parse(text);
  const valid = text.replace(/"(?:[^"\\]|\\.)*"|NaN|Infinity/g, (token) =>
    token === 'NaN' ? `"${MARK}"` : token === 'Infinity' ? '1e999' : token,
  );
  return JSON.parse(valid, (_key, value) => (value === MARK ? Number.NaN : value));
}

/** A number as programs print it, Fortran's 1.5D+03 included. */
export const NUMBER = String.raw`[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?|[iI]nf(?:inity)?|INF|nan|NaN|NAN)`;
const WHOLE = new RegExp(`^${NUMBER}$`);

export function parseNumber(text: string): number | undefined {
  if (!WHOLE.test(text)) return undefined;
  return Number(text.replace(/inf.*/i, 'Infinity').replace(/d/i, 'e'));
}
