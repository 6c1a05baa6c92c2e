type Child = Node | string | false | undefined;

/** An element. Strings become text, never markup. */
export function h(spec: string, ...children: readonly (Child | readonly Child[])[]): HTMLElement {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.className = classes.join(' ');
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

export function button(label: string, onclick: () => void): HTMLElement {
  return Object.assign(h('button', label), { onclick });
}

export function select(
  label: string,
  names: readonly string[],
  chosen: number,
  onChange: (index: number) => void,
): HTMLElement {
  const list = h(
    'select',
    names.map((name) => h('option', name)),
  ) as HTMLSelectElement;
  list.selectedIndex = chosen;
  list.onchange = () => onChange(list.selectedIndex);
  return h('label', `${label} `, list);
}

export function table(
  titles: readonly string[] | undefined,
  rows: readonly (readonly Child[])[],
): HTMLElement {
  const head =
    titles &&
    h(
      'thead',
      h(
        'tr',
        titles.map((title) => h('th', title)),
      ),
    );
  return h(
    'div.scroll',
    h(
      'table',
      head,
      h(
        'tbody',
        rows.map((row) =>
          h(
            'tr',
            row.map((cell) => h('td', cell)),
          ),
        ),
      ),
    ),
  );
}

export function section(
  title: string,
  about: string | undefined,
  ...content: readonly (Child | readonly Child[])[]
): HTMLElement {
  return h('section', h('h2', title), about && h('p.about', about), ...content);
}

/** A number to a few digits, or any other value as text. */
export function shown(value: unknown, digits = 6): string {
  if (typeof value !== 'number') return String(value ?? '–');
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '−∞';
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  if (size !== 0 && (size < 1e-3 || size >= 1e7)) return rounded.toExponential().replace('e+', 'e');
  return Number.isInteger(value) ? value.toLocaleString('en') : String(rounded);
}
