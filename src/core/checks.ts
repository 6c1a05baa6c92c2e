import { didYouMean, grouped, invalid, isRecord, show, ThalwegError } from './errors.js';

export function wholeNumber(
  option: string,
  value: unknown,
  min: number,
  max: number = Number.MAX_SAFE_INTEGER,
): number {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < min) {
    throw invalid(option, value, `it must be a whole number of at least ${grouped(min)}.`);
  }
  if (value > max) {
    throw invalid(option, value, `the limit is ${grouped(max)}. Use that or less.`, 'limit');
  }
  return value;
}

export function oneOf<Name extends string>(
  option: string,
  value: unknown,
  names: readonly Name[],
): Name {
  const found = names.find((name) => name === value);
  if (found !== undefined) return found;
  throw invalid(option, value, `it must be one of ${names.join(', ')}.${didYouMean(value, names)}`);
}

export function flag(option: string, value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  throw invalid(option, value, 'it must be true or false.');
}

/** Refuses anything but a record whose keys are all `known`. */
export function knownKeys(owner: string, given: unknown, known: readonly string[]): void {
  if (!isRecord(given)) {
    const example = `{ ${known.slice(0, 2).join(', ')} }`;
    throw invalid(`The options argument of ${owner}`, given, `it must be a record: ${example}.`);
  }
  for (const [option, value] of Object.entries(given)) {
    if (known.includes(option) || value === undefined) continue;
    const choices = known.length > 0 ? `Its options are ${known.join(', ')}.` : 'It takes none.';
    throw new ThalwegError(
      'invalid-option',
      `${owner} has no option ${show(option)} (given as ${show(value)}).${didYouMean(option, known)} ${choices}`,
      { option, value },
    );
  }
}
