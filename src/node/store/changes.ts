// How a study differs from the one that its file holds.
import { isDeepStrictEqual } from 'node:util';
import { diffLines } from 'diff';
import { count, show } from '../../core/errors.js';
import type { Definition } from '../../run/definition.js';
import { type Goals, objectiveNames } from '../../run/goals.js';
import type { Layout } from '../../space/layout.js';
import type { Variable } from '../../space/variables.js';

type Sources = Readonly<Record<string, string>>;

export interface Changes {
  /** These put the old results in doubt, and the user must say whether they hold. */
  readonly grave: string[];
  /** The old results hold, but the method starts afresh from them. */
  readonly mild: string[];
}

const MOST_LINES = 12;

function rangeOf(variable: Variable): string {
  const when = variable.when ? ` when ${JSON.stringify(variable.when)}` : '';
  if (variable.kind === 'choice') return JSON.stringify(variable.values) + when;
  if (variable.kind === 'mixture')
    return `${JSON.stringify(variable.parts)} of ${variable.total}${when}`;
  const { lower, upper } = variable;
  if (variable.kind === 'box') return `${lower} to ${upper}${when}`;
  const step = variable.step ? ` in steps of ${variable.step}` : '';
  return `${lower} to ${upper}${step}${variable.log ? ' (log)' : ''}${when}`;
}

function formOf(name: string, variable: Variable): string {
  if (variable.kind === 'box') return `${name}[${variable.size}]`;
  return variable.kind === 'mixture' ? `${name}{${Object.keys(variable.parts).sort()}}` : name;
}

function compareLayouts(old: Layout, now: Layout, { grave, mild }: Changes): void {
  if (isDeepStrictEqual(old, now)) return;
  const forms = (layout: Layout) =>
    new Map<string, Variable | undefined>(
      'lower' in layout
        ? [[`x[${layout.lower.length}]`, undefined]]
        : layout.variables.map(([name, variable]) => [formOf(name, variable), variable]),
    );
  const before = forms(old);
  const after = forms(now);
  for (const form of before.keys())
    if (!after.has(form)) grave.push(`The variable ${form} is gone.`);
  for (const [form, variable] of after) {
    const was = before.get(form);
    if (!before.has(form)) grave.push(`The variable ${form} is new.`);
    else if (was && variable && rangeOf(was) !== rangeOf(variable)) {
      mild.push(`${form} was ${rangeOf(was)}, and is now ${rangeOf(variable)}.`);
    }
  }
  if (grave.length + mild.length === 0)
    mild.push('The bounds or the order of the variables changed.');
}

function objectivesText(goals: Goals): string {
  const named = objectiveNames(goals).map(
    (name, m) => `${name} (${goals.signs[m] > 0 ? 'min' : 'max'})`,
  );
  return named.sort().join(', ');
}

function limitsText({ limits }: Goals): string {
  const each = limits.map(
    ({ metric, bound, sign }) => `${metric} ${sign > 0 ? '≤' : '≥'} ${bound}`,
  );
  return each.join(', ') || 'none';
}

function difference(name: string, old: string | undefined, now: string | undefined): string {
  if (old === undefined || now === undefined)
    return `${name} is ${old === undefined ? 'new' : 'gone'}.`;
  const parts = diffLines(old, now, { timeout: 1000 }) ?? [];
  const lines = parts.flatMap(({ added, removed, value }) =>
    added || removed
      ? value
          .trimEnd()
          .split('\n')
          .map((line) => `  ${added ? '+' : '-'} ${line.slice(0, 160)}`)
      : [],
  );
  const more =
    lines.length > MOST_LINES ? [`  and ${count(lines.length - MOST_LINES, 'more line')}`] : [];
  return [`${name} changed:`, ...lines.slice(0, MOST_LINES), ...more].join('\n');
}

export function changesBetween(
  old: Definition,
  now: Definition,
  oldSources: Sources,
  sources: Sources,
): Changes {
  const changes: Changes = { grave: [], mild: [] };
  const compare = (list: string[], what: string, text: (definition: Definition) => unknown) => {
    const before = text(old);
    const after = text(now);
    if (before !== after) list.push(`${what} changed from ${before} to ${after}.`);
  };
  compareLayouts(old.layout, now.layout, changes);
  compare(changes.grave, 'The objectives', ({ goals }) => objectivesText(goals));
  for (const name of new Set([...Object.keys(oldSources), ...Object.keys(sources)])) {
    if (oldSources[name] !== sources[name])
      changes.grave.push(difference(name, oldSources[name], sources[name]));
  }
  compare(changes.mild, 'The constraints', ({ goals }) => limitsText(goals));
  compare(changes.mild, 'The where rule', ({ where }) => (where ? show(where) : 'none'));
  compare(changes.mild, 'The algorithm', ({ algorithm }) => JSON.stringify(algorithm));
  for (const key of ['seed', 'noisy', 'frontSize', 'batched'] as const) {
    compare(changes.mild, key, (definition) => definition[key]);
  }
  const differs = (key: keyof Definition) => !isDeepStrictEqual(old[key], now[key]);
  if (changes.grave.length + changes.mild.length === 0) {
    const others = (['start', 'where', 'goals'] as const).filter(differs);
    changes.mild.push(...others.map((key) => `The study's ${key} changed.`));
  }
  return changes;
}
