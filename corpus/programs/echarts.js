// Draws a dashboard's charts with ECharts.
export default function ({ charts, look, palette }) {
  const text = { color: look.muted, fontFamily: look.font, fontSize: look.size };
  document.querySelectorAll(".plot").forEach((plot, i) => {
    const chart = charts[i];
    window.echarts.init(plot).setOption({
      animation: false,
      color: palette,
      textStyle: text,
      legend: legend(chart.legend, text),
      ...(chart.type === "pie" ? pie(chart, text) : cartesian(chart, text, look)),
    });
  });
}

function legend(side, textStyle) {
  const places = {
    top: { top: 0 },
    bottom: { bottom: 0 },
    right: { right: 0, top: "middle", orient: "vertical" },
  };
  return { show: Boolean(side), textStyle, ...places[side] };
}

function pie({ categories, series, hollow, printed, legend }, text) {
  return {
    series: {
      type: "pie",
      radius: [hollow ? "35%" : 0, "60%"],
      right: legend === "right" ? 90 : 0,
      percentPrecision: 1,
      label: { ...text, show: printed, formatter: "{d}%" },
      data: categories.map((name, i) => ({ name, value: series[0].values[i] })),
    },
  };
}

function cartesian(chart, text, look) {
  const names = {
    type: "category",
    data: chart.categories,
    boundaryGap: chart.type === "bar",
    inverse: chart.horizontal,
    axisLabel: text,
  };
  const numbers = {
    type: "value",
    axisLabel: { ...text, hideOverlap: true, formatter: `${chart.prefix}{value}${chart.suffix}` },
    splitLine: { lineStyle: { color: look.rule } },
  };
  const grid = { left: 4, top: 12, right: 20, bottom: 28 };
  if (chart.legend) grid[chart.legend] += chart.legend === "right" ? 90 : 26;
  return {
    grid,
    xAxis: chart.horizontal ? numbers : names,
    yAxis: chart.horizontal ? names : numbers,
    series: chart.series.map(({ name, values }) => ({
      name,
      data: values,
      type: chart.type === "bar" ? "bar" : "line",
      stack: chart.stacked ? "all" : undefined,
      areaStyle: chart.type === "area" ? {} : undefined,
      showSymbol: !chart.hollow,
      label: { ...text, show: chart.printed, position: chart.horizontal ? "right" : "top" },
    })),
  };
}
