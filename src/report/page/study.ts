import type { Axis, Dot, StudyPage } from '../data.js';
import { button, h, section, shown, table } from './dom.js';
import { parallel } from './parallel.js';
import { constraint, convergence, front, type Picking } from './scatters.js';
import { failures, importance, strategies, timeline } from './study-parts.js';

/** Kept while a live page redraws. */
let pickedId: number | undefined;

const limitText = ({ sign, bound }: StudyPage['limits'][number]) =>
  `${sign > 0 ? '≤' : '≥'} ${shown(bound)}`;

function headingOf(page: StudyPage, dot: Dot): string {
  const answer = page.answers.includes(dot);
  if (!answer) return `Trial ${dot.id}${dot.feasible ? '' : ', which is infeasible'}`;
  if (!dot.feasible) return `Nothing feasible was found. The nearest is trial ${dot.id}`;
  if (page.objectives.length === 1) return `The best: trial ${dot.id}`;
  return `${dot === page.answers[page.suggested] ? 'Suggested knee' : 'On the front'}: trial ${dot.id}`;
}

function settingRow(
  { name, lower, upper, log, choices }: Axis,
  value: number | null,
): (string | HTMLElement)[] {
  if (value === null || choices)
    return [name, h('b', value === null ? '–' : String(choices?.[value])), ''];
  const scale = log ? Math.log : Number;
  const mark = h('i');
  mark.style.left = `${(100 * (scale(value) - scale(lower))) / (scale(upper) - scale(lower))}%`;
  const range = Object.assign(h('span.range', mark), {
    title: `${shown(lower)} to ${shown(upper)}`,
  });
  return [
    name,
    Object.assign(h('b', shown(value)), { title: String(value) }),
    lower < upper ? range : '',
  ];
}

function card(page: StudyPage, dot: Dot, picking: Picking): HTMLElement[] {
  const { objectives, limits, variables, axes, answers } = page;
  const figures = objectives.map(({ name }) =>
    h('div', h('strong', shown(dot.metrics[name])), h('span.unit', name)),
  );
  const others = Object.entries(dot.metrics).flatMap(([name, value]) => {
    const own = limits.filter(({ metric }) => metric === name);
    const met = own.every(({ sign, bound }) => sign * (Number(value) - bound) <= 0);
    const verdict =
      own.length > 0 &&
      h(met ? 'span.good' : 'span.bad', `${met ? '✓' : '✗'} ${own.map(limitText).join(', ')}`);
    return own.length === 0 && objectives.some((objective) => objective.name === name)
      ? []
      : [[name, h('b', shown(value)), verdict]];
  });
  const settings =
    dot.whole?.map((value, j) => settingRow(variables[j], value)) ??
    axes.map((j, k) => settingRow(variables[j], dot.x[k]));
  const { samples, standardError } = dot.estimate ?? {};
  const error = standardError ? `, standard error ${shown(standardError, 2)}` : '';
  const at = answers.indexOf(dot);
  const step = (label: string, by: number) =>
    button(label, () => picking.pick(answers[(at + by + answers.length) % answers.length]));
  const home = answers[page.suggested];
  return [
    h('h2', headingOf(page, dot)),
    h('div.figures', figures),
    h(
      'p.about',
      samples !== undefined &&
        `An estimate from ${samples} measurement${samples === 1 ? '' : 's'}${error}.`,
    ),
    h('div.settings', table(undefined, [...settings, ...others])),
    h(
      'p.tools',
      answers.length > 1 && at >= 0 && [step('Previous', -1), step('Next', 1)],
      dot !== home &&
        home &&
        button(`Back to the ${answers.length > 1 ? 'knee' : 'best'}`, () => picking.pick(home)),
    ),
  ];
}

function constraints(page: StudyPage, picking: Picking): HTMLElement | undefined {
  if (page.limits.length === 0 || page.dots.length === 0) return undefined;
  const about = page.limits.map(
    (limit) =>
      `${limit.metric} ${limitText(limit)} held in ${shown(limit.met)} of ${shown(page.succeeded)} results.`,
  );
  const metrics = [...new Set(page.limits.map(({ metric }) => metric))].slice(0, 12);
  return section(
    'Constraints',
    about.join(' '),
    h(
      'div.grid',
      metrics.map((metric) => constraint(page, picking, metric)),
    ),
  );
}

export function studySections(page: StudyPage): (HTMLElement | undefined)[] {
  const facts = h(
    'dl',
    page.facts.map(([label, value]) => h('div', h('dt', label), h('dd', value))),
  );
  if (page.answers.length === 0) {
    const why =
      page.failures.length > 0
        ? 'Every evaluation so far has failed.'
        : 'Nothing has been evaluated.';
    return [facts, section('No result yet', why), failures(page), timeline(page)];
  }
  const listeners: (() => void)[] = [];
  const picking: Picking = {
    current: () =>
      [...page.answers, ...page.dots].find(({ id }) => id === pickedId) ??
      page.answers[page.suggested],
    follow: (listener) => listeners.push(listener),
    pick(dot) {
      pickedId = dot.id;
      for (const listener of listeners) listener();
    },
  };
  const answer = h('section.answer');
  answer.ariaLive = 'polite';
  picking.follow(() => answer.replaceChildren(...card(page, picking.current() as Dot, picking)));
  listeners[0]();
  const several = page.objectives.length > 1;
  const progress = () =>
    section(
      'Convergence',
      undefined,
      h(
        'div.grid',
        page.objectives.slice(0, 10).map((_, m) => convergence(page, picking, m)),
      ),
    );
  const lines = parallel(page, picking);
  return [
    facts,
    h(
      'div.lead',
      answer,
      several ? section('The best trade-offs', undefined, front(page, picking)) : progress(),
    ),
    lines && section('Settings and results', undefined, lines),
    several ? progress() : undefined,
    importance(page),
    constraints(page, picking),
    failures(page),
    timeline(page),
    strategies(page),
  ];
}
