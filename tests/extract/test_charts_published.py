"""Charts as READMEs, papers and monitoring pages have them: crowded, labelled and side by side."""

import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foveal.extract.charts import extract_charts
from foveal.extract.charts.canvas import ChartLabel
from foveal.extract.charts.category_scale import fit_scale
from foveal.extract.charts.units import parse_together
from foveal.images.picture import Picture
from foveal.ocr import read_text
from foveal.page.scene import Scene
from foveal.schema.base import Box
from tests.drawing import SANS, font
from tests.extract.test_charts import CITIES, PRODUCTS, assert_measured, draw, read, values

SERIES = {name: values(random.Random(name), 4) for name in PRODUCTS}


def grouped_bars(axes, series=SERIES, names=CITIES[:4]):
    for index, (name, column) in enumerate(series.items()):
        axes.bar(np.arange(4) + 0.25 * (index - 1), column, 0.25, label=name)
    axes.set_xticks(range(4), names)


def read_without(image, is_missed):
    """Read the charts as if OCR had missed some lines."""
    picture = Picture(image)
    lines = [line for line in read_text(picture, "auto").lines if not is_missed(line.text)]
    return extract_charts(Scene(picture, lines), False).elements


def row_of(texts):
    return [ChartLabel(text, Box(0, 0, 40, 16), True) for text in texts], range(0, 600, 100)


def test_plots_side_by_side_share_a_legend_that_is_far_from_some():
    def paint(axes):
        figure = axes.figure
        axes.remove()
        for own in figure.subplots(1, 3):
            grouped_bars(own)
        figure.legend(*own.get_legend_handles_labels(), loc="outside upper center", ncols=3)

    charts, _ = read(draw(paint, size=(12, 3)), "auto")
    assert [chart.text for chart in charts] == [""] * 3
    for chart in charts:
        assert_measured(chart, CITIES[:4], SERIES)


def test_a_chart_takes_its_own_legend_and_not_that_of_the_chart_above():
    def paint(axes):
        figure = axes.figure
        axes.remove()
        above, below = figure.subplots(2)
        grouped_bars(above, dict(zip(["Free", "Team", "Pro"], SERIES.values(), strict=True)))
        above.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=3, frameon=False)
        grouped_bars(below)
        below.set_title("Latency")
        below.legend(loc="upper left", bbox_to_anchor=(1, 1))

    charts, _ = read(draw(paint, size=(6, 5.5)), "auto")
    assert [chart.rows[0][1:] for chart in charts] == [("Free", "Team", "Pro"), tuple(PRODUCTS)]


def test_swatches_may_follow_their_names():
    def paint(axes):
        grouped_bars(axes)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), markerfirst=False, frameon=False)

    [chart], _ = read(draw(paint), "auto")
    assert_measured(chart, CITIES[:4], SERIES)


def test_bars_on_a_heavy_axis_line_under_names_of_two_lines():
    names = [f"{city}\n({n} GPU, INT8)" for n, city in enumerate(CITIES[:4], 1)]

    def paint(axes):
        axes.bar(names, SERIES["Mail"])
        axes.spines["bottom"].set_linewidth(4)

    [chart], _ = read(draw(paint, size=(5.2, 3.2)), "auto")
    assert_measured(chart, [name.replace("\n", " ") for name in names], {"": SERIES["Mail"]})


@pytest.mark.parametrize("missed", [["0"], CITIES])
def test_a_missed_zero_or_row_of_names_is_read_again(missed):
    def paint(axes):
        sideways = missed == ["0"]
        (axes.barh if sideways else axes.bar)(CITIES[:4], SERIES["Mail"])
        (axes.set_xticks if sideways else axes.set_yticks)([0, 50, 100])

    [chart] = read_without(draw(paint, size=(7, 4)), missed.__contains__)
    assert_measured(chart, CITIES[:4], {"": SERIES["Mail"]})


def test_digits_beside_sideways_bars_are_read_again():
    def paint(axes):
        axes.barh(list("2345"), SERIES["Mail"])

    [chart] = read_without(draw(paint), lambda text: set(text) <= set("2345 -"))
    assert_measured(chart, list("2345"), {"": SERIES["Mail"]})


def test_areas_end_before_a_legend_that_is_close_by():
    def paint(axes):
        axes.stackplot(range(2020, 2024), SERIES.values(), labels=PRODUCTS)
        axes.set(xticks=range(2020, 2024), xlim=(2020, 2024.3), ylim=(0, 300))
        axes.legend(loc="upper right", frameon=False)

    [chart], _ = read(draw(paint, size=(6, 5)), "auto")
    assert_measured(chart, ["2020", "2021", "2022", "2023"], SERIES)


def test_a_value_that_ocr_missed_is_read_where_the_others_stand():
    def paint(axes):
        axes.bar_label(axes.bar(CITIES[:4], [41.7, 88.3, 63.9, 27.4]), padding=3)
        axes.set_ylim(0, 100)

    [chart] = read_without(draw(paint), "63.9".__eq__)
    assert [row[1] for row in chart.rows[1:]] == ["41.7", "88.3", "63.9", "27.4"]
    assert chart.plot.tolerance is None


def test_the_day_of_a_date_is_not_the_value_of_a_low_point():
    days, low = [f"Aug {day}" for day in range(10, 16)], [60, 40, 70, 30, 50, 40]

    def paint(axes):
        axes.plot(days, [9000, 7000, 8000, 5000, 6000, 9500], label="Done")
        axes.plot(days, low, label="Failed")
        axes.set_ylim(-60, 10000)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    [chart], _ = read(draw(paint, size=(7, 3.2)), "auto")
    assert "printed" not in {origin for row in chart.plot.origins for origin in row}


def test_labels_across_a_narrow_ring_are_no_slices():
    def paint(axes):
        ring = {"wedgeprops": {"width": 0.36}, "pctdistance": 0.82, "startangle": 90}
        axes.pie([50, 30, 20], autopct="%.1f%%", textprops={"weight": "bold"}, **ring)
        axes.legend(PRODUCTS, loc="upper left", bbox_to_anchor=(1, 1))

    [chart], _ = read(draw(paint, size=(5.2, 3.6)), "auto")
    assert {name: float(share) for name, share in chart.rows[1:]} == pytest.approx(
        dict(zip(PRODUCTS, [50, 30, 20], strict=True)), abs=0.6
    )


def test_a_table_whose_ids_count_down_is_no_chart():
    page = Image.new("RGB", (1000, 420), "white")
    pen = ImageDraw.Draw(page)
    for row, city in enumerate(CITIES[:7]):
        y = 40 + 50 * row
        for x, text in ((30, str(17 - row)), (110, city), (300, "nightly"), (500, "stopped")):
            pen.text((x, y), text, "black", font(SANS, 15), "lm")
        pen.rounded_rectangle((850, y - 8, 930, y + 8), 3, "steelblue")
        pen.line((20, y + 25, 980, y + 25), "#dddddd")
    assert read(page, "auto")[0] == []


def test_a_clock_that_says_pm_only_on_the_hour_is_a_scale():
    scale = fit_scale(*row_of(["12:45", "12:50", "12:55", "1 PM", "1:05", "1:10"]))
    assert [scale.name_near(x, 20) for x in (40, 440)] == ["12:47", "1:07"]


@pytest.mark.parametrize(("text", "tick"), [("002:00", "02:00"), ("Jan 5", "")])
def test_a_garbled_time_is_named_by_the_others(text, tick):
    labels, xs = row_of([text, "03:00", "04:00", "05:00", "06:00", "07:00"])
    assert fit_scale(labels, xs).misread_tick(labels[0], 0) == tick


def test_a_comma_that_was_read_as_a_point_still_marks_thousands():
    ticks = parse_together(["600", "800", "1.000", "1,200"])
    assert [tick.value for tick in ticks] == [600, 800, 1000, 1200]


def test_a_right_axis_measures_lines_that_span_little_of_it():
    def paint(axes):
        axes.plot([20, 25, 30, 35, 40], [12, 31, 18, 26, 9])
        axes.set_xticks(
            range(0, 61, 10), ["12:30", "12:40", "12:50", "1 PM", "1:10", "1:20", "1:30"]
        )
        axes.yaxis.tick_right()
        axes.grid(axis="y")

    [chart], _ = read(draw(paint, size=(7, 3.2)), "auto")
    found = [float(dict(chart.rows)[at]) for at in ("12:50", "12:55", "1 PM", "1:05", "1:10")]
    assert found == pytest.approx([12, 31, 18, 26, 9], abs=chart.plot.tolerance)
