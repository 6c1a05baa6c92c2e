import { didYouMean, show, ThalwegError } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import type { Trial } from '../../run/types.js';
import type { Space } from '../../space/space.js';

const PLACEHOLDER = /\{\{[ \t]*([\p{L}_][^{}\n]*?)[ \t]*\}\}/gu;

export const hasPlaceholder = (text: string): boolean => text.search(PLACEHOLDER) >= 0;

/** Gives the text for a trial. An inactive variable is empty, and a whole vector or mixture is JSON. */
export type Filler = (trial: Trial) => string;

/** Compiles texts for a space. `option` and `file` say where a text stands, for errors. */
export function fillerFor(space: Space): (text: string, option: string, file?: string) => Filler {
  let fillers: Map<string, Filler> | undefined;
  function all(): Map<string, Filler> {
    const found = new Map<string, Filler>();
    for (const [at, { name, variable, choices }] of space.columns().entries()) {
      if (name !== variable) {
        found.set(variable, ({ x }) => {
          const point = space.present(x);
          return toJson(
            (space.named ? (point as Record<string, unknown>)[variable] : point) ?? null,
          );
        });
      }
      found.set(name, ({ x }) =>
        Number.isNaN(x[at]) ? '' : String(choices ? choices[x[at]] : x[at]),
      );
    }
    return found.has('id') ? found : found.set('id', ({ id }) => String(id));
  }
  return (text, option, file) => {
    const parts = text.split(PLACEHOLDER).map((part, i, pieces): Filler => {
      if (i % 2 === 0) return () => part;
      fillers ??= all();
      const filler = fillers.get(part);
      if (filler) return filler;
      const line = pieces.slice(0, i).join('').split('\n').length;
      const place = file ? `${file}, line ${line},` : `The argument ${show(text)}`;
      const names = [...fillers.keys()].slice(0, 2000);
      const hint = didYouMean(part, names) || ` There are ${names.slice(0, 12).join(', ')}.`;
      const message = `${place} has the placeholder {{${part}}}, but no variable has that name.${hint}`;
      throw new ThalwegError('invalid-option', message, { option, value: part });
    });
    return (trial) => parts.map((part) => part(trial)).join('');
  };
}
