"""Dashboards, dense series, two axes and decorated bars are read back, or named as not read."""

import csv
import io
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.extract.charts.summaries import summarise
from foveal.schema.base import SeriesPoint
from tests.drawing import SANS, font
from tests.extract.test_charts import CITIES, PRODUCTS, assert_measured, draw, read, values

BESIDE = {"loc": "upper left", "bbox_to_anchor": (1, 1)}


def spiky_day(axes):
    """A load that rises from 20 to 40 between 09:00 and 11:00, with two spikes."""
    load = np.linspace(20, 40, 61)
    load[[13, 41]] = 75, 92
    axes.plot(np.arange(61) * 2, load)
    axes.set_xticks(range(0, 121, 30), ["09:00", "09:30", "10:00", "10:30", "11:00"])
    axes.set_ylim(0, 100)
    axes.yaxis.set_major_formatter("{x:.0f} ms")


def test_a_dashboard_is_told_panel_by_panel_and_its_points_are_in_the_csv():
    page = Image.new("RGB", (760, 760), "#2b2f38")
    pen = ImageDraw.Draw(page)
    for left, title, value in ((20, "Uptime", "12 days"), (390, "Disk used", "65%")):
        pen.rectangle((left, 20, left + 350, 330), "black")
        pen.text((left + 175, 45), title, "white", font(SANS, 16), "mm")
        pen.text((left + 175, 215), value, "white", font(SANS, 30), "mm")
    pen.arc((465, 110, 665, 310), 150, 390, "#444444", 22)
    pen.arc((465, 110, 665, 310), 150, 306, "orange", 22)
    pen.rectangle((20, 350, 740, 740), "black")
    pen.text((380, 375), "Latency", "white", font(SANS, 16), "mm")
    page.paste(draw(spiky_day, "dark_background", (6.8, 3.2)), (40, 400))

    result = foveal.analyze(page)
    [chart] = [seen for seen in result.observations if seen.kind == "chart"]
    [summary] = chart.plot.summaries
    assert (chart.text, chart.plot.unit, summary.trend) == ("Latency", "ms", "rising")
    points = summary.first, summary.last, *summary.peaks
    assert [point.at for point in points] == ["09:00", "11:00", "09:26", "10:22"]
    found = [float(point.value) for point in points]
    assert found == pytest.approx([20, 40, 75, 92], abs=chart.plot.tolerance)
    context = result.to_context()
    assert f"highest ~{summary.highest.value} at 10:22; 2 peaks" in context
    told = [context.index(words) for words in ("Uptime", "12 days", "Disk used", "65%", "Latency")]
    assert told == sorted(told)
    assert len(list(csv.reader(io.StringIO(result.to_csv())))) == len(chart.rows) > 55


def test_a_fine_histogram_keeps_both_its_peaks():
    bins = np.arange(200) / 2
    counts = 150 * np.exp(-(((bins - 25) / 6) ** 2)) + 230 * np.exp(-(((bins - 60) / 8) ** 2))
    [chart], _ = read(draw(lambda axes: axes.bar(bins, counts + 3, 0.5), size=(7, 3.6)), "auto")
    peaks = chart.plot.summaries[0].peaks
    assert [float(peak.at) for peak in peaks] == pytest.approx([25, 60], abs=1.5)
    assert [float(p.value) for p in peaks] == pytest.approx([153, 233], abs=chart.plot.tolerance)


def test_a_heat_map_is_read_off_its_colour_bar():
    rng = random.Random(4)
    series = {name: values(rng, 4) for name in PRODUCTS}

    def paint(axes):
        axes.figure.colorbar(axes.imshow(np.transpose([*series.values()]), aspect="auto"))
        axes.set_xticks(range(3), PRODUCTS)
        axes.set_yticks(range(4), CITIES[:4])

    [chart], _ = read(draw(paint), "auto")
    assert chart.plot.type == "heatmap"
    assert_measured(chart, CITIES[:4], series)


@pytest.mark.parametrize("mark", ["plot", "bar"])
def test_each_of_two_axes_gives_a_chart(mark):
    orders, delays = [30, 80, 55, 65], [4.5, 1.2, 3.1, 2.4]

    def paint(axes):
        getattr(axes, mark)(CITIES[:4], orders, color="#6baed6", label="Orders")
        axes.twinx().plot(CITIES[:4], delays, color="#d62728", label="Delay (right)")
        axes.figure.legend(loc="outside upper center", ncol=2)

    (left, right), _ = read(draw(paint), "auto")
    assert (left.rows[0], right.rows[0]) == (("", "Orders"), ("", "Delay (right)"))
    assert_measured(left, CITIES[:4], {"Orders": orders})
    assert_measured(right, CITIES[:4], {"Delay": delays})


def test_hatched_bars():
    rng = random.Random(7)
    series = {name: values(rng, 3) for name in PRODUCTS[:2]}

    def paint(axes):
        for shift, hatch, name in zip((-0.2, 0.2), ("//", "xx"), series, strict=True):
            axes.bar(np.arange(3) + shift, series[name], 0.4, label=name, hatch=hatch, ec="black")
        axes.set_xticks(range(3), CITIES[:3])
        axes.legend(**BESIDE)

    [chart], _ = read(draw(paint), "auto")
    assert_measured(chart, CITIES[:3], series)


def test_a_gradient_is_no_stack_and_two_ticks_are_enough():
    column = [35, 80, 55, 95, 20]

    def paint(axes):
        for x, top in enumerate(column):
            shades, extent = np.linspace(0.5, 0.9, 64)[:, None], (x - 0.3, x + 0.3, 0, top)
            axes.imshow(shades, "Blues", vmin=0, vmax=1, extent=extent, aspect="auto")
        axes.set(xlim=(-0.6, 4.6), ylim=(0, 105), yticks=[0, 100])
        axes.set_xticks(range(5), CITIES[:5])

    [chart], _ = read(draw(paint), "auto")
    assert not chart.plot.stacked
    assert_measured(chart, CITIES[:5], {"Value": column})


def test_areas_are_named_by_hollow_markers():
    rng = random.Random(2)
    series = {name: values(rng, 5, 40) for name in PRODUCTS[:2]}

    def paint(axes):
        axes.stackplot(CITIES[:5], series.values(), colors=["#5470c6", "#e0a030"], alpha=0.7)
        for name, colour in zip(series, ("#5470c6", "#e0a030"), strict=True):
            axes.plot([], color=colour, marker="o", ms=10, mfc="white", label=name)
        axes.legend(**BESIDE, frameon=False)

    [chart], _ = read(draw(paint, "dark_background", (5.2, 4.4)), "auto")
    assert_measured(chart, CITIES[:5], series)


@pytest.mark.parametrize(
    ("lengths", "printed", "wanted"),
    [
        ([8, 21, 13, 27], ["78.1", "91.2", "83.0", "97.4"], [78.1, 91.2, 83, 97.4]),
        ([0.85, 2.3, 5.8, 9.2], ["850 ms", "2.3 s", "5.8 s", "9.2 s"], [0.85, 2.3, 5.8, 9.2]),
        ([10, 24, 113], ["1x", "2.4x", "11.3x"], [1, 2.4, 11.3]),
    ],
    ids=["cut off", "mixed units", "far apart"],
)
def test_bars_without_an_axis_give_their_printed_values(lengths, printed, wanted):
    def paint(axes):
        axes.bar_label(axes.barh(CITIES[: len(lengths)], lengths, 0.6), printed, padding=4)
        axes.margins(x=0.2)
        axes.xaxis.set_visible(False)

    [chart], _ = read(draw(paint), "auto")
    found = {city: float(cell) for city, cell in chart.rows[1:]}
    assert found == dict(zip(CITIES, wanted, strict=False))


def test_names_that_stand_over_their_bars():
    column = [35, 80, 55, 95]

    def paint(axes):
        axes.barh(range(4), column, 0.35)
        axes.set(yticks=[], ylim=(-0.4, 3.7))
        for y, city in enumerate(CITIES[:4]):
            axes.text(1, y + 0.27, city)

    [chart], _ = read(draw(paint), "auto")
    assert_measured(chart, CITIES[:4], {"Value": column})


def test_a_line_that_its_legend_contradicts_gives_no_values():
    def paint(axes):
        axes.plot(CITIES[:4], [600, 680, 640, 660], label="Search Max: 44")
        axes.legend(**BESIDE)

    [chart], notes = read(draw(paint, size=(6, 3.2)), "auto")
    assert chart.rows == () and "disagrees with the legend" in notes


def cloud(axes):
    rng = np.random.default_rng(0)
    axes.scatter(*rng.uniform(0, 100, (2, 1500)), 12, rng.choice(["r", "g", "b"], 1500))


def tangle(axes):
    axes.plot(np.random.default_rng(0).normal(size=(300, 10)).cumsum(0), linewidth=1)


def bare_curve(axes):
    axes.plot(CITIES[:6], [3, 8, 2, 7, 4, 6])
    axes.set_yticks([])


@pytest.mark.parametrize("paint", [cloud, tangle, bare_curve])
def test_what_cannot_be_read_is_boxed_and_gives_no_rows_or_scraps(paint):
    result = foveal.analyze(draw(paint))
    [chart] = [seen for seen in result.observations if seen.kind == "chart"]
    assert chart.rows == () and chart.pixel_box[2] - chart.pixel_box[0] > 400
    assert "values not read" in result.to_context()
    words = [seen.text for seen in result.observations if seen.kind == "text"]
    assert [word for word in words if not (word in CITIES or word.lstrip("-−—").isdigit())] == []


@pytest.mark.parametrize(("first", "trend"), [(9, "none"), (1, "rising")])
def test_a_series_that_ends_below_its_start_is_not_rising(first, trend):
    series = [first, 2, 2, 3, 4, 6, 8, 8, 5]
    points = [SeriesPoint(at=str(at), value=str(value)) for at, value in enumerate(series)]
    assert summarise("Load", points, 0.1).trend == trend


def test_a_curve_without_a_scale_still_has_its_highest_label():
    def paint(axes):
        axes.plot(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat"], [3, 6, 2, 9, 4, 5], linewidth=3)
        axes.set_yticks([])
        axes.set_frame_on(False)

    [chart], notes = read(draw(paint), "auto")
    assert not chart.rows and "the curve is highest near Thu" in notes
