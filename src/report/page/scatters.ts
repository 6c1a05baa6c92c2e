// The scatter plots, in which a trial can be picked.
import type { EChartsOption, ScatterSeriesOption } from 'echarts';
import type { Dot, StudyPage } from '../data.js';
import { axis, colour, legend, type Plot, plot, type Scale, scaleOf, tooltip } from './charts.js';
import { select, shown } from './dom.js';

/** The picked trial, and what follows it. */
export interface Picking {
  current(): Dot | undefined;
  pick(dot: Dot): void;
  follow(listener: () => void): void;
}

export const numberOf = (name: string) => (dot: Dot) => Number(dot.metrics[name]);
const labelOf = ({ name, sign }: StudyPage['objectives'][number]) =>
  `${name} (${sign > 0 ? 'lower' : 'higher'} is better)`;

interface Cloud {
  readonly name: string;
  readonly dots: readonly Dot[];
  readonly style: ScatterSeriesOption;
}

function background(page: StudyPage): Cloud[] {
  const symbolSize = page.dots.length > 600 ? 4 : 7;
  const look = (name: string, opacity: number) => ({
    symbolSize,
    itemStyle: { color: colour(name), opacity },
  });
  return [
    {
      name: page.limits.length > 0 ? 'feasible' : 'trials',
      dots: page.dots.filter((dot) => dot.feasible),
      style: look('dot', 0.7),
    },
    {
      name: 'infeasible',
      dots: page.dots.filter((dot) => !dot.feasible),
      style: { ...look('bad', 0.35), symbol: 'diamond' },
    },
  ];
}

interface ScatterOptions {
  readonly name: string;
  readonly caption?: string | HTMLElement[];
  readonly height?: number;
  clouds(): Cloud[];
  frame(): {
    x(dot: Dot): number;
    y(dot: Dot): number;
    scales: [Scale, Scale];
    names: [string, string];
    extra?: EChartsOption['series'];
  };
}

function scatter(page: StudyPage, picking: Picking, options: ScatterOptions): Plot {
  let drawn: Cloud[] = [];
  let marker = (): ScatterSeriesOption => ({});
  const made = plot(
    {
      ...options,
      onPick: (series, index) => drawn[series] && picking.pick(drawn[series].dots[index]),
    },
    () => {
      const { x, y, scales, names, extra = [] } = options.frame();
      const fits = (dot: Dot) => scales[0].holds(x(dot)) && scales[1].holds(y(dot));
      const all = options.clouds();
      drawn = all.map((cloud) => ({ ...cloud, dots: cloud.dots.filter(fits) }));
      const off = all.reduce((sum, { dots }, i) => sum + dots.length - drawn[i].dots.length, 0);
      marker = () => ({
        id: 'picked',
        data: [picking.current() ?? []]
          .flat()
          .filter(fits)
          .map((dot) => [x(dot), y(dot)]),
      });
      const ring = {
        type: 'scatter',
        silent: true,
        z: 9,
        symbolSize: 17,
        itemStyle: { color: 'transparent', borderColor: colour('ink'), borderWidth: 2, opacity: 1 },
      } as const;
      const describe = (dot: Dot) => [
        `trial ${dot.id}`,
        ...page.objectives.map(({ name }) => `${name}: ${shown(dot.metrics[name])}`),
      ];
      return {
        ...legend([
          ...drawn.flatMap(({ name, dots }) => (dots.length > 0 ? [name] : [])),
          ...[extra].flat().flatMap(({ name }) => (name ? [String(name)] : [])),
        ]),
        xAxis: axis(names[0] + (off > 0 ? ` · ${off} off the scale` : ''), scales[0].log, {
          minInterval: scales[0].step,
        }),
        yAxis: axis(names[1], scales[1].log) as object,
        tooltip: tooltip((series, index) =>
          drawn[series] ? describe(drawn[series].dots[index]) : [],
        ),
        series: [
          ...drawn.map(({ name, dots, style }) => ({
            type: 'scatter' as const,
            name,
            progressive: 0,
            data: dots.map((dot) => [x(dot), y(dot)]),
            ...style,
          })),
          ...[extra].flat(),
          { ...ring, ...marker() },
        ],
      };
    },
  );
  picking.follow(() => made.update({ series: [marker()] }));
  return made;
}

const COUNTS: Scale = { log: false, step: 1, holds: () => true };

export function convergence(page: StudyPage, picking: Picking, m: number): HTMLElement {
  const objective = page.objectives[m];
  const y = numberOf(objective.name);
  const end = Math.max(page.dots.at(-1)?.order ?? 0, page.trace.at(-1)?.[0] ?? 0);
  // Until a trial is feasible, the best is only the nearest.
  const from =
    page.limits.length > 0
      ? (page.dots.find((dot) => dot.feasible)?.order ?? Number.POSITIVE_INFINITY)
      : 0;
  const steps = page.trace
    .filter(
      ([evaluations], i) =>
        evaluations >= from || (i === page.trace.length - 1 && Number.isFinite(from)),
    )
    .map((row) => [row[0], row[m + 1]]);
  const last = steps.slice(-1).map(([, value]) => value);
  const scale = scaleOf(
    [...page.dots.map(y), ...steps.map(([, value]) => value)],
    last.filter((value) => value !== 0),
  );
  const data = [...steps, ...last.map((value) => [end, value])].filter(([, value]) =>
    scale.holds(value),
  );
  const line = () =>
    ({
      type: 'line',
      name: 'best so far',
      step: 'end',
      silent: true,
      showSymbol: data.length < 3,
      data,
      color: colour('accent'),
      lineStyle: { width: 2.5 },
      z: 5,
    }) as const;
  return scatter(page, picking, {
    name: `convergence ${objective.name}`,
    clouds: () => background(page),
    frame: () => ({
      x: (dot) => dot.order,
      y,
      scales: [COUNTS, scale],
      names: ['evaluations', labelOf(objective)],
      extra: [line()],
    }),
  }).element;
}

export function front(page: StudyPage, picking: Picking): HTMLElement {
  const chosen = [0, 1];
  const names = page.objectives.map(({ name }) => name);
  const chooser = (label: string, side: number) =>
    select(label, names, chosen[side], (index) => {
      chosen[side] = index;
      made.update();
    });
  // The front fills the plot, with some of what lies behind it.
  function scaleFor(value: (dot: Dot) => number): Scale {
    const values = page.answers.map(value).filter(Number.isFinite);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const log = low > 0 && high > 100 * low;
    const margin = (high - low) / 4 || Math.abs(high) || 1;
    return {
      log,
      holds: (v) =>
        Math.abs(v) < 1e300 && v >= (log ? low / 3 : low - margin) && v <= high + margin,
    };
  }
  const made: Plot = scatter(page, picking, {
    name: 'front',
    height: 400,
    caption:
      names.length > 2
        ? [chooser('across', 0), chooser('up', 1)]
        : 'Pick a point to see its settings.',
    clouds: () => [
      ...background(page).map((cloud) => ({ ...cloud, style: { ...cloud.style, silent: true } })),
      {
        name: 'front',
        dots: page.answers,
        style: { z: 4, symbolSize: 9, itemStyle: { color: colour('accent'), opacity: 1 } },
      },
      {
        name: 'suggested knee',
        dots: [page.answers[page.suggested]],
        style: { z: 6, symbolSize: 12, itemStyle: { color: colour('knee'), opacity: 1 } },
      },
    ],
    frame() {
      const [x, y] = chosen.map((m) => numberOf(names[m]));
      return {
        x,
        y,
        scales: [scaleFor(x), scaleFor(y)],
        names: [labelOf(page.objectives[chosen[0]]), labelOf(page.objectives[chosen[1]])],
      };
    },
  });
  return made.element;
}

export function constraint(page: StudyPage, picking: Picking, metric: string): HTMLElement {
  const bounds = page.limits.filter((limit) => limit.metric === metric).map(({ bound }) => bound);
  const y = numberOf(metric);
  const end = page.dots.at(-1)?.order ?? 1;
  const line = (bound: number) =>
    ({
      type: 'line',
      name: 'limit',
      silent: true,
      showSymbol: false,
      data: [
        [0, bound],
        [end, bound],
      ],
      color: colour('ink'),
      lineStyle: { type: 'dashed', width: 1.5 },
    }) as const;
  return scatter(page, picking, {
    name: `constraint ${metric}`,
    height: 230,
    clouds: () => background(page),
    frame: () => ({
      x: (dot) => dot.order,
      y,
      scales: [COUNTS, scaleOf(page.dots.map(y), bounds)],
      names: ['evaluations', metric],
      extra: bounds.map(line) as EChartsOption['series'],
    }),
  }).element;
}
