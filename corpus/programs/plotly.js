// Draws a dashboard's charts with Plotly.
const LEGENDS = {
  top: { orientation: "h", y: 1.02, yanchor: "bottom" },
  bottom: { orientation: "h", y: 0, yref: "container", yanchor: "bottom" },
  right: {},
};

export default async function ({ charts, look, palette }) {
  for (const [i, plot] of document.querySelectorAll(".plot").entries()) {
    const chart = charts[i];
    const axis = {
      automargin: true,
      gridcolor: look.rule,
      zerolinecolor: look.rule,
      tickangle: 0,
      ticklabelstandoff: 6,
    };
    const names = { ...axis, type: "category", nticks: chart.categories.length > 12 ? 5 : 9 };
    const numbers = { ...axis, tickprefix: chart.prefix, ticksuffix: chart.suffix, nticks: 6 };
    const layout = {
      width: plot.clientWidth,
      height: plot.clientHeight,
      margin: { l: 20, r: 20, t: 16, b: chart.legend === "bottom" ? 52 : 20 },
      paper_bgcolor: look.paper,
      plot_bgcolor: look.paper,
      font: { family: look.font, size: look.size, color: look.muted },
      colorway: palette,
      barmode: chart.stacked ? "stack" : "group",
      showlegend: Boolean(chart.legend),
      legend: { ...LEGENDS[chart.legend] },
      xaxis: chart.horizontal ? numbers : names,
      yaxis: chart.horizontal ? names : numbers,
    };
    const traces = chart.series.map((series) => trace(chart, series));
    await window.Plotly.newPlot(plot, traces, layout, { staticPlot: true });
  }
}

function trace({ type, categories, horizontal, printed, hollow }, { name, values }) {
  if (type === "pie") {
    const textinfo = printed ? "percent" : "none";
    return { type, labels: categories, values, hole: hollow ? 0.5 : 0, textinfo };
  }
  const points = horizontal ? { x: values, y: categories } : { x: categories, y: values };
  if (type === "bar") {
    const text = printed ? values.map(String) : undefined;
    return { type, name, ...points, orientation: horizontal ? "h" : "v", text };
  }
  const stackgroup = type === "area" ? "all" : undefined;
  return { type: "scatter", name, ...points, mode: hollow ? "lines" : "lines+markers", stackgroup };
}
