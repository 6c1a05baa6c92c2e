import type { EChartsOption, LineSeriesOption } from 'echarts';
import type { Cell } from '../../benchmarks/tables.js';
import type { Band, ExperimentPage, Panel } from '../data.js';
import { axis, colour, legend, plot, seriesColour } from './charts.js';
import { h, section, shown, table } from './dom.js';

/** Errors under this are drawn at it. */
const FLOOR = 1e-30;
/** An error of zero is drawn here, or at the least other one. */
const ZERO = 1e-16;
/** Values from before this share of the budget would flatten the rest, and may leave the plot at the top. */
const OPENING = 0.01;

function cellOf(cell: Cell): HTMLElement | string {
  if (typeof cell !== 'object' || cell === null)
    return typeof cell === 'string' && cell.length > 40 ? h('div.prose', cell) : shown(cell, 4);
  return h(cell.bold ? 'b' : 'span', cell.text);
}

/** A logarithmic axis of the whole decades that the bands span, or a linear one if they span less than one. */
function fittedAxis(measure: string, bands: readonly Band[], held: (value: number) => number) {
  const rows = bands.flatMap((band) => band.rows.filter((row) => row.every(Number.isFinite)));
  const budget = Math.max(...rows.map(([step]) => step));
  const late = rows.filter(([step]) => step >= OPENING * budget);
  const low = Math.min(...late.map((row) => held(row[1])));
  const high = Math.max(...late.map((row) => held(row[3])));
  if (!(high > low)) return axis(measure, true);
  // Two digits of a value 5% higher are never below the value itself.
  if (high < 10 * low) return axis(measure, false, { max: Number((1.05 * high).toPrecision(2)) });
  const decade = (round: (power: number) => number, value: number) =>
    Number(`1e${round(Math.log10(value))}`);
  // As functions, these follow the bands that the legend leaves showing.
  return axis(measure, true, {
    min: ({ min }: { min: number }) => decade(Math.floor, min),
    max: ({ max }: { max: number }) => decade(Math.ceil, Math.min(max, high)),
  });
}

function bandsOption(
  bands: readonly Band[],
  measure: string,
  colourOf: (name: string) => string,
  linear = false,
): EChartsOption {
  const values = bands
    .flatMap(({ rows }) => rows.flatMap((row) => row.slice(1)))
    .filter(Number.isFinite);
  const log = !linear && (measure !== 'best value' || values.every((value) => value > 0));
  const least = Math.max(
    values.reduce((low, value) => (value > 0 ? Math.min(low, value) : low), Number.MAX_VALUE),
    FLOOR,
  );
  const held = (value: number) => (log && value < least ? Math.min(least, ZERO) : value);
  const series = bands.flatMap(({ name, rows: all }): NonNullable<EChartsOption['series']>[] => {
    const rows = all.filter((row) => row.every(Number.isFinite));
    const color = colourOf(name);
    const outline = [
      ...rows.map((row) => [row[0], held(row[1])]),
      ...rows.toReversed().map((row) => [row[0], held(row[3])]),
    ];
    const line: LineSeriesOption = {
      type: 'line',
      name,
      color,
      showSymbol: rows.length < 4,
      lineStyle: { width: 2 },
      data: rows.map((row) => [row[0], held(row[2])]),
    };
    return [
      line,
      {
        type: 'custom',
        name,
        silent: true,
        clip: true,
        data: outline,
        renderItem: ({ dataIndexInside }, api) =>
          dataIndexInside === 0
            ? {
                type: 'polygon',
                shape: { points: outline.map((point) => api.coord(point)) },
                style: { fill: color, opacity: 0.15 },
              }
            : undefined,
      },
    ];
  });
  return {
    ...legend(bands.map(({ name }) => name)),
    xAxis: axis('evaluations', linear),
    yAxis: (log ? fittedAxis(measure, bands, held) : axis(measure)) as object,
    series: series.flat(),
  };
}

function frontsOption(
  { reference = [], fronts }: Panel,
  colourOf: (name: string) => string,
): EChartsOption {
  const dots = (name: string, points: readonly number[][], color: string, symbolSize: number) => ({
    type: 'scatter' as const,
    name,
    color,
    symbolSize,
    silent: true,
    data: points.map(([a, b]) => [a, b]),
  });
  return {
    ...legend(['true front', ...fronts.map(({ name }) => name)]),
    xAxis: axis('f1'),
    yAxis: axis('f2') as object,
    series: [
      dots('true front', reference, colour('dim'), 3),
      ...fronts.map(({ name, points }) => dots(name, points, colourOf(name), 5)),
    ],
  };
}

export function experimentSections({
  summary,
  tables,
  panels,
  reached,
  algorithms,
}: ExperimentPage): (HTMLElement | undefined)[] {
  const colourOf = (name: string) => seriesColour(algorithms.indexOf(name));
  const gallery = (title: string, about: string, plots: HTMLElement[]) =>
    plots.length > 0 ? section(title, about, h('div.grid', plots)) : undefined;
  const figure = (name: string, caption: string, option: () => EChartsOption) =>
    plot({ name: `${caption} ${name}`, caption }, option).element;
  return [
    h('p.about', summary),
    ...tables.map(({ caption, titles, rows }) =>
      section(
        caption,
        undefined,
        table(
          titles,
          rows.map((row) => row.map(cellOf)),
        ),
      ),
    ),
    gallery(
      'Targets reached',
      'The share of 51 errors, from 100 down to 1e-8, that runs had reached.',
      reached.map(({ title, curves }) =>
        figure('targets', title, () => bandsOption(curves, 'share of targets', colourOf, true)),
      ),
    ),
    gallery(
      'Convergence',
      'The median run, in a band from the lower to the upper quartile. An error of zero is drawn at the bottom.',
      panels
        .filter(({ bands }) => bands[0].rows.length > 1)
        .map(({ problem, bands, measure }) =>
          figure('convergence', problem, () => bandsOption(bands, measure, colourOf)),
        ),
    ),
    gallery(
      'Fronts',
      "Each algorithm's median run, in the first two objectives. Click a name to hide it.",
      panels
        .filter(({ fronts }) => fronts.length > 0)
        .map((panel) => figure('front', panel.problem, () => frontsOption(panel, colourOf))),
    ),
  ];
}
