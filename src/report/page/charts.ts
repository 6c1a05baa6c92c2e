import type { EChartsOption, XAXisComponentOption } from 'echarts';
import { BarChart, CustomChart, LineChart, ParallelChart, ScatterChart } from 'echarts/charts';
import {
  GridComponent,
  LegendScrollComponent,
  MarkLineComponent,
  ParallelComponent,
  TooltipComponent,
} from 'echarts/components';
import { type ECharts, init, use } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { button, h, shown } from './dom.js';

use([BarChart, CustomChart, LineChart, ParallelChart, ScatterChart, SVGRenderer]);
use([GridComponent, LegendScrollComponent, MarkLineComponent, ParallelComponent, TooltipComponent]);

export const colour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Okabe and Ito's, which colour-blind readers can tell apart, and a few more. */
const PALETTE = [
  '#1f83c4',
  '#d55e00',
  '#009e73',
  '#cc79a7',
  '#e69f00',
  '#56b4e9',
  '#8c6bd6',
  '#8a8f98',
  '#a6761d',
  '#6aa121',
];
export const seriesColour = (index: number): string => PALETTE[index % PALETTE.length];

interface Entry {
  draw(): void;
  chart?: ECharts;
  changes?: EChartsOption;
}

/** Each plot on the page, by its element. One is drawn when it first comes near the screen. */
const plots = new Map<Element, Entry>();
/** Redrawing is slow, so a change waits until its plot is on the screen. */
const showing = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const entry = plots.get(target);
    if (!isIntersecting || !entry?.changes) continue;
    entry.chart?.setOption(entry.changes);
    entry.changes = undefined;
    showing.unobserve(target);
  }
});
const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const chart = plots.get(target)?.chart;
    if (chart && Math.abs(chart.getWidth() - contentRect.width) > 1) chart.resize();
  }
});
const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries)
      if (isIntersecting && !plots.get(target)?.chart) plots.get(target)?.draw();
  },
  { rootMargin: '1500px' },
);
addEventListener('beforeprint', () => {
  for (const { draw, chart } of plots.values()) if (!chart) draw();
});

export function clearPlots(): void {
  for (const { chart } of plots.values()) chart?.dispose();
  plots.clear();
  sizes.disconnect();
  nearing.disconnect();
  showing.disconnect();
}

function save(area: HTMLElement, name: string): void {
  const svg = new XMLSerializer().serializeToString(area.querySelector('svg') as Node);
  const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  Object.assign(document.createElement('a'), {
    href,
    download: `${name.replace(/[^\w.-]+/g, '-')}.svg`,
  }).click();
}

export interface Plot {
  readonly element: HTMLElement;
  /** Draws it afresh, or with `changes` only changes it. */
  update(changes?: EChartsOption): void;
}

export interface PlotOptions {
  readonly name: string;
  readonly caption?: string | HTMLElement[];
  readonly height?: number;
  /** Narrower screens scroll. */
  readonly leastWidth?: number;
  readonly onPick?: (series: number, index: number) => void;
}

export function plot(
  { name, caption, height = 300, leastWidth = 0, onPick }: PlotOptions,
  option: () => EChartsOption,
): Plot {
  const area = h('div.plot');
  Object.assign(area.style, { height: `${height}px`, minWidth: `${leastWidth}px` });
  Object.assign(area, { role: 'img', ariaLabel: name });
  const entry: Entry = {
    draw() {
      entry.chart ??= init(area, undefined, { renderer: 'svg' }).on(
        'click',
        ({ seriesIndex = 0, dataIndex }) => onPick?.(seriesIndex, dataIndex),
      ) as ECharts;
      const base = {
        animation: false,
        backgroundColor: colour('card'),
        textStyle: { color: colour('dim'), fontFamily: 'system-ui, sans-serif' },
        grid: {
          left: 8,
          right: 20,
          top: 30,
          bottom: 8,
          outerBoundsMode: 'same',
          outerBoundsContain: 'all',
        },
      };
      entry.chart.setOption({ ...base, ...option() }, true);
    },
  };
  plots.set(area, entry);
  sizes.observe(area);
  nearing.observe(area);
  const tools = h(
    'figcaption',
    h('span', caption),
    button('Save SVG', () => save(area, name)),
  );
  return {
    element: h('figure', tools, h('div.scroll', area)),
    update(changes) {
      entry.changes = changes;
      if (changes) showing.observe(area);
      else if (entry.chart) entry.draw();
    },
  };
}

/** Tooltips are made of elements, so that names stay text. */
export function tooltip(
  lines: (series: number, index: number) => readonly string[],
): EChartsOption['tooltip'] {
  return {
    confine: true,
    backgroundColor: colour('card'),
    borderColor: colour('line'),
    textStyle: { color: colour('ink') },
    formatter(params) {
      const { seriesIndex = 0, dataIndex } = [params].flat()[0];
      return h(
        'div',
        lines(seriesIndex, dataIndex).map((line) => h('div', line)),
      );
    },
  };
}

export function legend(data: string[]): Pick<EChartsOption, 'legend'> {
  const text = { color: colour('dim') };
  return {
    legend: {
      type: 'scroll',
      data,
      top: 0,
      itemWidth: 14,
      itemHeight: 8,
      textStyle: text,
      pageTextStyle: text,
    },
  };
}

export interface Scale {
  readonly log: boolean;
  /** The least distance between ticks. */
  readonly step?: number;
  /** Whether a value can be drawn. Infinite and wild ones cannot. */
  holds(value: number): boolean;
}

/** Logarithmic where values span decades. A few that are far beyond the rest are left off, but never those to `keep`. */
export function scaleOf(values: readonly number[], keep: readonly number[] = []): Scale {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);
  const at = (share: number) => sorted[Math.round(share * (sorted.length - 1))];
  const positive = sorted.find((value) => value > 0) ?? 0;
  const log =
    sorted[0] >= 0 && positive > 0 && at(0.9) > 20 * positive && keep.every((value) => value > 0);
  const reach =
    log || sorted.length < 10 ? Number.MAX_VALUE : 5 * (at(0.9) - at(0.1)) || Number.MAX_VALUE;
  const finite = keep.filter(Number.isFinite);
  const [low, high] = [Math.min(at(0.1) - reach, ...finite), Math.max(at(0.9) + reach, ...finite)];
  return {
    log,
    holds: (value) =>
      Math.abs(value) < 1e300 && !(value < low || value > high) && (!log || value > 0),
  };
}

export function axis(name: string, log = false, more: object = {}): XAXisComponentOption & object {
  return {
    type: log ? 'log' : 'value',
    scale: true,
    name,
    nameLocation: 'middle',
    nameGap: 28,
    nameTruncate: { maxWidth: 240 },
    axisLabel: {
      color: colour('dim'),
      hideOverlap: true,
      formatter: (value: number) => shown(value, 4),
    },
    axisLine: { onZero: false, lineStyle: { color: colour('line') } },
    axisTick: { show: false },
    nameTextStyle: { color: colour('dim') },
    splitLine: { lineStyle: { color: colour('grid') } },
    ...more,
  } as XAXisComponentOption;
}

export function categories(data: readonly string[], more: object = {}): object {
  const axisLabel = { color: colour('ink'), width: 150, overflow: 'truncate' };
  return {
    type: 'category',
    data,
    inverse: true,
    axisLabel,
    axisTick: { show: false },
    axisLine: { show: false },
    ...more,
  };
}
