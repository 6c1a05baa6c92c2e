import type { Axis, Dot, StudyPage } from '../data.js';
import { colour, plot, scaleOf } from './charts.js';
import { shown } from './dom.js';
import { numberOf, type Picking } from './scatters.js';

const MOST_LINES = 400;

function parallelAxis(
  { name, lower, upper, log, choices }: Axis,
  dim: number,
  all: readonly Axis[],
): object {
  const maxWidth = Math.min(
    Math.max(Math.min(innerWidth, 1200) / all.length - 16, 84),
    dim === 0 ? 116 : 200,
  );
  const label = {
    color: colour('dim'),
    fontSize: 11,
    hideOverlap: true,
    width: 70,
    overflow: 'truncate',
    textBorderColor: colour('card'),
    textBorderWidth: 3,
  };
  const common = {
    dim,
    name,
    nameTruncate: { maxWidth },
    nameTextStyle: { color: colour('ink') },
    axisLine: { lineStyle: { color: colour('dim') } },
  };
  if (choices) return { ...common, type: 'category', data: choices.map(String), axisLabel: label };
  return {
    ...common,
    type: log ? 'log' : 'value',
    min: lower,
    max: upper,
    axisLabel: { ...label, formatter: (value: number) => shown(value, 3) },
  };
}

export function parallel(page: StudyPage, picking: Picking): HTMLElement | undefined {
  const free = [...page.axes.keys()].filter(
    (k) => page.variables[page.axes[k]].lower < page.variables[page.axes[k]].upper,
  );
  const [{ name, sign }] = page.objectives;
  const thin = (dots: readonly Dot[]) =>
    dots.filter((_, i) => i % Math.ceil(dots.length / MOST_LINES) === 0);
  const placed = page.dots.filter(({ x }) => x.some((value) => value !== null));
  const ranked = placed
    .filter((dot) => dot.feasible)
    .sort((a, b) => sign * (numberOf(name)(a) - numberOf(name)(b)));
  const groups = [
    thin(placed),
    thin(
      page.objectives.length > 1 ? page.answers : ranked.slice(0, Math.ceil(ranked.length / 10)),
    ),
  ];
  if (free.length === 0 || groups.flat().length < 2) return undefined;
  const outputs = page.objectives
    .slice(0, 10)
    .map(({ name: metric }) => {
      const scale = scaleOf(groups.flat().map(numberOf(metric)), groups[1].map(numberOf(metric)));
      const values = groups.flat().map(numberOf(metric)).filter(scale.holds);
      return {
        name: metric,
        log: scale.log,
        lower: Math.min(...values, Number.MAX_VALUE),
        upper: Math.max(...values, -Number.MAX_VALUE),
      };
    })
    .filter(({ lower, upper }) => lower <= upper);
  const lineOf = (dot: Dot) =>
    [
      ...free.map((k) => dot.x[k]),
      ...outputs.map((own) => Math.min(Math.max(numberOf(own.name)(dot), own.lower), own.upper)),
    ] as number[];
  const picked = () => ({ id: 'picked', data: [picking.current() ?? []].flat().map(lineOf) });
  const axes = [...free.map((k) => page.variables[page.axes[k]]), ...outputs];
  const series = (dots: readonly Dot[], color: string, opacity: number, width = 1) => ({
    type: 'parallel' as const,
    progressive: 0,
    data: dots.map(lineOf),
    lineStyle: { color: colour(color), opacity, width },
    inactiveOpacity: 0.02,
  });
  const caption = `In colour: ${page.objectives.length > 1 ? 'the front' : 'the best tenth'}. Drag along an axis to filter.`;
  const made = plot(
    {
      name: 'parallel coordinates',
      caption,
      height: 340,
      leastWidth: 88 * axes.length,
      onPick: (at, index) => groups[at] && picking.pick(groups[at][index]),
    },
    () => ({
      parallel: { left: 60, right: 70, top: 40, bottom: 16 },
      parallelAxis: axes.map(parallelAxis),
      series: [
        series(groups[0], 'dot', 0.25),
        series(groups[1], 'accent', 0.55),
        { ...series([], 'ink', 1, 2.5), silent: true, ...picked() },
      ],
    }),
  );
  picking.follow(() => made.update({ series: [picked()] }));
  return made.element;
}
