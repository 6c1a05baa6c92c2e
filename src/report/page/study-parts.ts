// The sections of a study's page that follow no picked trial.
import type { CustomSeriesRenderItem } from 'echarts';
import type { StudyPage } from '../data.js';
import { axis, categories, colour, plot, seriesColour, tooltip } from './charts.js';
import { h, section, shown, table } from './dom.js';

const percent = (share: number) => `${Math.round(100 * share)}%`;

export function importance({
  importance: all,
  objectives,
  details,
}: StudyPage): HTMLElement | undefined {
  const plots = all.flatMap((leading, m) => {
    if (!leading.some(({ share }) => share > 0)) return [];
    const { name } = objectives[m];
    return plot(
      { name: `importance ${name}`, caption: `For ${name}`, height: 30 + 26 * leading.length },
      () => ({
        grid: { left: 8, right: 48, top: 8, bottom: 8, outerBoundsMode: 'same' },
        xAxis: { show: false },
        yAxis: categories(leading.map((each) => each.name)),
        series: [
          {
            type: 'bar',
            silent: true,
            barWidth: 14,
            color: colour('accent'),
            data: leading.map(({ share }) => share),
            label: {
              show: true,
              position: 'right',
              color: colour('dim'),
              formatter: ({ value }) => percent(Number(value)),
            },
          },
        ],
      }),
    ).element;
  });
  const groups = ((details?.groups ?? []) as unknown[][]).filter((group) => group.length > 1);
  if (plots.length + groups.length === 0) return undefined;
  const listed = (group: unknown[]) =>
    group.slice(0, 30).join(', ') + (group.length > 30 ? ', …' : '');
  return section(
    'Which variables matter',
    plots.length > 0
      ? 'The share of the variation among these trials that each variable explains on its own. The rest is interaction or noise.'
      : undefined,
    h('div.grid', plots),
    groups.length > 0 &&
      table(
        ['size', 'variables that were found to interact'],
        groups.slice(0, 50).map((group) => [shown(group.length), listed(group)]),
      ),
  );
}

export function failures(page: StudyPage): HTMLElement | undefined {
  if (page.failures.length === 0) return undefined;
  const rows = page.failures.map(({ count, reason, stderr, ids }) => [
    shown(count),
    h('div.prose', reason, stderr && h('details', h('summary', 'stderr'), h('pre', stderr))),
    h('div.prose', ids.join(', ') + (count > ids.length ? ', …' : '')),
  ]);
  return section('Failures', undefined, table(['count', 'reason', 'trials'], rows));
}

export function timeline({ spans }: StudyPage): HTMLElement | undefined {
  if (spans.length < 2) return undefined;
  const workers = [...new Set(spans.map(({ worker }) => worker))].sort((a, b) =>
    a.localeCompare(b, 'en', { numeric: true }),
  );
  const start = Math.min(...spans.map(({ began }) => began));
  const length = Math.max(...spans.map(({ began, seconds }) => (began - start) / 1000 + seconds));
  const [unit, size] =
    length > 20_000
      ? (['hours', 3600] as const)
      : length > 300
        ? (['minutes', 60] as const)
        : (['seconds', 1] as const);
  const height = Math.min(70 + 24 * workers.length, 520);
  const thickness = Math.max((0.7 * (height - 70)) / workers.length, 1);
  const renderItem: CustomSeriesRenderItem = ({ dataIndex }, api) => {
    const [[x, y], [end]] = [0, 1].map((side) => api.coord([api.value(side), api.value(2)]));
    const shape = { x, y: y - thickness / 2, width: Math.max(end - x - 0.5, 1), height: thickness };
    return {
      type: 'rect',
      shape,
      style: { fill: colour(spans[dataIndex].failed ? 'bad' : 'accent') },
    };
  };
  const data = spans.map(({ began, seconds, worker }) => [
    (began - start) / 1000 / size,
    ((began - start) / 1000 + seconds) / size,
    workers.indexOf(worker),
  ]);
  const made = plot(
    {
      name: 'timeline',
      height,
      caption: `From ${new Date(start).toLocaleString()}. Failures are red.`,
    },
    () => ({
      grid: {
        left: 8,
        right: 20,
        top: 8,
        bottom: 8,
        outerBoundsMode: 'same',
        outerBoundsContain: 'all',
      },
      xAxis: axis(unit, false, { min: 0 }),
      yAxis: categories(workers),
      tooltip: tooltip((_, index) => [
        `trial ${spans[index].id}`,
        `${shown(spans[index].seconds, 3)} s`,
      ]),
      series: [{ type: 'custom', renderItem, progressive: 0, encode: { x: [0, 1], y: 2 }, data }],
    }),
  );
  return section('Timeline', undefined, made.element);
}

interface Learning {
  readonly strategies?: string[];
  readonly steps?: { proposal: number; strategy: string }[];
  readonly qTable?: number[][];
}

export function strategies({ details }: StudyPage): HTMLElement | undefined {
  const { strategies: names, steps, qTable }: Learning = details ?? {};
  if (!names || !steps?.length || !qTable) return undefined;
  const made = plot({ name: 'strategies', height: 190 }, () => ({
    xAxis: axis('evaluations'),
    yAxis: categories(names),
    series: names.map((name, row) => ({
      type: 'scatter',
      silent: true,
      symbol: 'rect',
      symbolSize: [3, 16],
      color: seriesColour(row),
      data: steps
        .filter(({ strategy }) => strategy === name)
        .map(({ proposal }) => [proposal + 1, row]),
    })),
  }));
  const rows = qTable.map((values, state) => [
    String(state),
    ...values.map((value) => shown(value, 3)),
  ]);
  return section(
    "QL-SAEA's strategies",
    'Which ran when, and the Q-table as it ended.',
    made.element,
    table(['state', ...names], rows),
  );
}
