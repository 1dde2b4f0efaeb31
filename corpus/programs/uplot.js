// Draws a dashboard's charts with uPlot, always upright and with the legend below.
const LEGEND_HEIGHT = 30;

export default function ({ charts, look, palette }) {
  const font = `${look.size}px ${look.font}`;
  const rule = { stroke: look.rule, width: 1 };
  const axis = { font, stroke: look.muted, grid: rule, ticks: rule };
  document.querySelectorAll(".plot").forEach((plot, i) => {
    const chart = charts[i];
    const { categories, prefix, suffix } = chart;
    const layers = layersOf(chart, palette);
    const margin = chart.type === "bar" ? 0.5 : 0;
    const options = {
      width: plot.clientWidth,
      height: plot.clientHeight - (chart.legend ? LEGEND_HEIGHT : 0),
      cursor: { show: false },
      legend: { show: Boolean(chart.legend), live: false },
      scales: {
        x: { time: false, range: [-margin, categories.length - 1 + margin] },
        y: chart.type === "line" ? {} : { range: (_plot, _least, most) => [0, most * 1.1] },
      },
      axes: [
        { ...axis, size: 30, incrs: [1, 2, 3, 6, 12], values: named((at) => categories[at]) },
        { ...axis, size: 64, values: named((value) => prefix + value + suffix) },
      ],
      series: [{}, ...layers.map((layer) => layer.series)],
      // A stacked series is filled down to the one before it.
      bands: chart.stacked ? layers.slice(1).map((_, n) => ({ series: [n + 2, n + 1] })) : [],
    };
    const data = [[...categories.keys()], ...layers.map((layer) => layer.tops)];
    new window.uPlot(options, data, plot);
    plot.querySelector(".u-legend")?.style.setProperty("font", font);
  });
}

const named = (name) => (_plot, ticks) => ticks.map(name);

// uPlot neither stacks nor groups, so it is given running totals and the place of each bar.
function layersOf({ type, series, stacked, hollow, categories }, palette) {
  let floor = categories.map(() => 0);
  return series.map(({ name, values }, i) => {
    const tops = values.map((value, at) => value + floor[at]);
    if (stacked) floor = tops;
    const width = stacked ? 0.7 : 0.7 / series.length;
    const lefts = values.map((_, at) => at - 0.35 + (stacked ? 0 : i * width));
    const disp = { x0: { unit: 1, values: () => lefts }, size: { unit: 1, values: () => [width] } };
    const looks = {
      line: { width: 2 },
      area: { width: 1, fill: `${palette[i]}55` },
      bar: { width: 0, fill: palette[i], paths: window.uPlot.paths.bars({ disp }) },
    };
    const points = { show: !hollow && type !== "bar" };
    return { tops, series: { label: name, stroke: palette[i], points, ...looks[type] } };
  });
}
