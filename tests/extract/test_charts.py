"""Charts drawn from seeded random data are read back, through real OCR."""

import io
import random

import matplotlib.style
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

import foveal
from tests.drawing import SANS, draw_terminal, font

CITIES = ["Oslo", "Lima", "Cairo", "Tokyo", "Paris", "Delhi", "Quito", "Perth"]
PRODUCTS = ["Search", "Mail", "Video"]
STYLES = ["default", "dark_background", "ggplot", "seaborn-v0_8-whitegrid"]


def draw(paint, style="default", size=(5.2, 3.2)):
    with matplotlib.style.context(["default", style]):
        figure = Figure(size, layout="constrained")
        paint(figure.subplots())
        figure.savefig(buffer := io.BytesIO(), format="png", dpi=100)
    return Image.open(buffer).convert("RGB")


def read(image, mode="chart"):
    evidence = foveal.analyze(image, mode=mode)
    return [o for o in evidence.observations if o.kind == "chart"], " ".join(evidence.uncertainties)


def values(rng, count, low=10, high=100):
    return [round(rng.uniform(low, high), 1) for _ in range(count)]


def assert_measured(chart, categories, series):
    """Every value is there, within the tolerance that the chart states, and that is narrow."""
    names = chart.rows[0][1:] if len(series) > 1 else list(series)
    found = {
        (row[0], name): float(cell)
        for row in chart.rows[1:]
        for name, cell in zip(names, row[1:], strict=True)
    }
    wanted = {
        (category, name): value
        for name, column in series.items()
        for category, value in zip(categories, column, strict=True)
    }
    slack = {"rel" if chart.plot.logarithmic else "abs": chart.plot.tolerance}
    assert found == pytest.approx(wanted, **slack)
    assert chart.plot.tolerance < (0.1 if chart.plot.logarithmic else 0.03 * max(wanted.values()))
    assert {origin for row in chart.plot.origins[1:] for origin in row[1:]} == {"measured"}


@pytest.mark.parametrize("seed", range(4))
def test_grouped_and_stacked_bars_either_way_up(seed):
    rng, sideways, stacked = random.Random(seed), seed % 2, seed > 1
    cities = rng.sample(CITIES, 4)
    series = {name: values(rng, 4, 10 if stacked else -60) for name in PRODUCTS}

    def paint(axes):
        base = np.zeros(4)
        for index, (name, column) in enumerate(series.items()):
            shift, width = (0, 0.7) if stacked else (0.25 * (index - 1), 0.25)
            (axes.barh if sideways else axes.bar)(
                np.arange(4) + shift, column, width, base, label=name
            )
            base += np.array(column) * stacked
        (axes.set_yticks if sideways else axes.set_xticks)(range(4), cities)
        (axes.set_xlabel if sideways else axes.set_ylabel)("Latency (ms)")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
        axes.set_title("Latency by city")

    [chart], _ = read(draw(paint, STYLES[seed]), "auto")
    assert_measured(chart, cities, series)
    assert (chart.text, chart.plot.type, chart.plot.unit) == ("Latency by city", "bar", "ms")
    assert (chart.plot.value_axis, bool(chart.plot.stacked)) == ("Latency (ms)", stacked)


@pytest.mark.parametrize("seed", range(3))
def test_lines_that_cross_under_slanted_labels(seed):
    rng = random.Random(seed)
    cities = rng.sample(CITIES, 6)
    series = {name: values(rng, 6) for name in PRODUCTS[:2]}

    def paint(axes):
        for name, column in series.items():
            axes.plot(column, rng.choice(["-", "--", "o-"]), label=name)
        axes.set_xticks(range(6), cities, rotation=(30, 45, 90)[seed], ha="right")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    [chart], _ = read(draw(paint, STYLES[seed]), "auto")
    assert chart.plot.type == "line"
    assert_measured(chart, cities, series)


def test_lines_named_at_their_ends_on_a_log_axis():
    series = {"Search": [20, 300, 900, 40000], "Mail": [3, 8, 50, 200]}

    def paint(axes):
        for name, column in series.items():
            [line] = axes.plot(CITIES[:4], column)
            axes.text(3.05, column[-1], name, color=line.get_color(), va="center")
        axes.set(yscale="log", xlim=(-0.2, 3.6))

    [chart], _ = read(draw(paint))
    assert chart.plot.logarithmic
    assert_measured(chart, CITIES[:4], series)


@pytest.mark.parametrize("suffixed", [False, True])
def test_millions_are_multiplied_out(suffixed):
    column = values(random.Random(1), 4, 1e6, 9e6)

    def paint(axes):
        axes.bar(CITIES[:4], column)
        if suffixed:
            axes.yaxis.set_major_formatter(lambda value, _: f"€{value / 1e6:.0f}M")

    [chart], _ = read(draw(paint))
    assert_measured(chart, CITIES[:4], {"Value": column})
    assert chart.plot.unit == ("€" if suffixed else None)


@pytest.mark.parametrize("with_axis", [True, False])
def test_printed_values_win_unless_the_bar_says_otherwise(with_axis):
    names = ["North\nAmerica", "Asia", "Middle\nEast", "Europe", "Africa"]

    def paint(axes):
        bars = axes.bar(names, [41234, 78901, 25678, 60012, 33000])
        axes.bar_label(bars, ["41,234", "78,901", "25,678", "60,012", "93,000"], padding=3)
        axes.margins(y=0.15)
        axes.yaxis.set_visible(with_axis)

    [chart], notes = read(draw(paint), "auto")
    assert chart.rows[1:5] == (
        ("North America", "41234"),
        ("Asia", "78901"),
        ("Middle East", "25678"),
        ("Europe", "60012"),
    )
    assert [row[1] for row in chart.plot.origins] == ["", *["printed"] * 4, "measured"]
    assert float(chart.rows[5][1]) == pytest.approx(33000, abs=chart.plot.tolerance)
    assert "93,000" in notes


@pytest.mark.parametrize("seed", range(2))
def test_pies_and_doughnuts(seed):
    rng = random.Random(seed)
    cities, weights = rng.sample(CITIES, 5), values(rng, 5, 20)

    def paint(axes):
        wedges = {"width": 0.4 if seed else 1, "edgecolor": "white"}
        axes.pie(weights, labels=None if seed else cities, startangle=70, wedgeprops=wedges)
        if seed:
            axes.legend(cities, loc="center left", bbox_to_anchor=(1, 0.5))

    [chart], _ = read(draw(paint, STYLES[seed]), "auto")
    assert (chart.plot.type, chart.plot.unit) == ("pie", "%")
    assert_measured(chart, cities, {"Percent": [100 * w / sum(weights) for w in weights]})


def test_scatter_gives_x_as_the_category():
    rng = random.Random(5)
    xs, ys = [10 * n + rng.uniform(0, 5) for n in range(1, 10)], values(rng, 9)
    [chart], _ = read(draw(lambda axes: axes.scatter(xs, ys)), "auto")
    assert chart.plot.type == "scatter"
    assert [float(x) for x, _ in chart.rows[1:]] == pytest.approx(xs, abs=0.5)
    assert [float(y) for _, y in chart.rows[1:]] == pytest.approx(ys, abs=chart.plot.tolerance)


def test_stacked_areas():
    rng = random.Random(2)
    series = {name: values(rng, 5, 40) for name in PRODUCTS[:2]}

    def paint(axes):
        axes.stackplot(CITIES[:5], series.values(), labels=series)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    [chart], notes = read(draw(paint, size=(5.2, 4.4)))
    assert_measured(chart, CITIES[:5], series)
    assert chart.plot.stacked and "stacked" in notes


def test_two_charts_in_a_page():
    bars, line = [30, 80, 55], [20, 45, 35, 70]
    page = Image.new("RGB", (1100, 520), "#eef1f5")
    ImageDraw.Draw(page).text((20, 16), "Weekly report", font=font(SANS, 26), fill="black")
    for left, title, paint in (
        (30, "Orders", lambda axes: axes.bar(CITIES[:3], bars)),
        (570, "Returns", lambda axes: axes.plot(CITIES[:4], line)),
    ):
        card = draw(lambda axes, t=title, p=paint: (p(axes), axes.set_title(t)), size=(5, 3.2))
        page.paste(card, (left, 170))

    (first, second), _ = read(page, "auto")
    assert (first.text, second.text) == ("Orders", "Returns")
    assert first.pixel_box[2] < 560 < second.pixel_box[0]
    assert_measured(first, CITIES[:3], {"Value": bars})
    assert_measured(second, CITIES[:4], {"Value": line})


@pytest.mark.parametrize(
    ("paint", "reason"),
    [
        (lambda a: (a.bar(CITIES[:4], [3, 8, 5, 6]), a.set_yticks([])), "no axis could be fitted"),
        (lambda a: (a.plot(CITIES[:4], [3, 8, 5, 6]), a.set_yticks([])), "no axis could be fitted"),
        (lambda a: (a.plot(CITIES[:3], [30, 80, 50]), a.twinx().plot([9, 1, 4], "r")), "two value"),
        (lambda a: a.plot(CITIES[:3], [30, 80, 50], "k-", [70, 20, 60], "k--"), "same colour"),
    ],
)
def test_no_numbers_where_they_would_be_guesses(paint, reason):
    [chart], notes = read(draw(paint))
    assert (chart.rows, chart.confidence) == ((), "low")
    assert reason in notes


def test_numbers_in_even_steps_are_no_chart():
    table = draw_terminal(
        "\n".join(f"{50 - 10 * n:>3}  {CITIES[n]:<8}{7 * n:>4}" for n in range(6))
    )
    assert read(table, "auto")[0] == []
    charts, notes = read(table)
    assert charts == [] and "No bar, line, scatter or pie chart" in notes


@pytest.mark.parametrize("size", [(1, 1), (3, 400), (400, 2)])
def test_slivers_hold_no_chart(size):
    assert read(Image.new("RGB", size, "teal"))[0] == []


def test_the_colours_of_series_and_of_slices_are_given():
    def bars(axes):
        axes.bar(CITIES[:4], [30, 55, 42, 71], color="#1f77b4")

    def pie(axes):
        axes.pie([50, 30, 20], labels=CITIES[:3], colors=["#d62728", "#2ca02c", "#1f77b4"])

    assert read(draw(bars))[0][0].plot.colors == ("#1f77b4",)
    (chart,), _ = read(draw(pie))
    colours = dict(zip((row[0] for row in chart.rows[1:]), chart.plot.category_colors, strict=True))
    assert colours == {"Oslo": "#d62728", "Lima": "#2ca02c", "Cairo": "#1f77b4"}
