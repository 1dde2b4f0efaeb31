// Draws a dashboard's charts with Chart.js.
export default function ({ charts, look, palette }) {
  const { Chart } = window;
  Object.assign(Chart.defaults, { color: look.muted, borderColor: look.rule });
  Object.assign(Chart.defaults.font, { family: look.font, size: look.size });
  document.querySelectorAll(".plot").forEach((plot, i) => {
    const chart = charts[i];
    const { type, datasets, options } = (chart.type === "pie" ? pie : cartesian)(chart, palette);
    new Chart(plot.appendChild(document.createElement("canvas")), {
      type,
      data: { labels: chart.categories, datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        plugins: { legend: { display: Boolean(chart.legend), position: chart.legend ?? "top" } },
        ...options,
      },
    });
  });
}

function pie({ series, hollow }, palette) {
  const datasets = [{ data: series[0].values, backgroundColor: palette }];
  return { type: hollow ? "doughnut" : "pie", datasets };
}

function cartesian(chart, palette) {
  const { stacked, horizontal, prefix, suffix } = chart;
  const isArea = chart.type === "area";
  const names = { stacked, ticks: { maxRotation: 0, autoSkipPadding: 16 } };
  const numbers = {
    stacked,
    beginAtZero: chart.type !== "line",
    ticks: {
      maxRotation: 0,
      maxTicksLimit: 7,
      callback: (value) => prefix + value.toLocaleString() + suffix,
    },
  };
  return {
    type: chart.type === "bar" ? "bar" : "line",
    datasets: chart.series.map(({ name, values }, i) => ({
      label: name,
      data: values,
      borderColor: palette[i],
      backgroundColor: palette[i] + (isArea ? "80" : ""),
      fill: isArea && (i ? "-1" : "origin"),
      pointRadius: chart.hollow ? 0 : 3,
    })),
    options: {
      indexAxis: horizontal ? "y" : "x",
      scales: horizontal ? { x: numbers, y: names } : { x: names, y: numbers },
    },
  };
}
