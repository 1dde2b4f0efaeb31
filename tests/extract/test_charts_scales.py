"""Numbers and axes, without OCR."""

import random

import pytest
from PIL import Image

from foveal.extract.charts.axes import find_axes
from foveal.extract.charts.canvas import Canvas, ChartLabel
from foveal.extract.charts.category_scale import fit_scale
from foveal.extract.charts.numbers import parse_number, rounded
from foveal.extract.charts.summaries import find_peaks
from foveal.images.picture import Picture
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine


@pytest.mark.parametrize(
    ("text", "plain", "unit"),
    [
        ("−12.5%", "-12.5", "%"),
        ("-$1,200", "-1200", "$"),
        ("115 347", "115347", ""),
        ("1.250.000", "1250000", ""),
        ("3,5 €", "3.5", "€"),
        ("2.5k", "2500", ""),
        ("1.31 million", "1310000", ""),
        ("250 mill.", "250000000", ""),
        ("16 tonnes", "16", "tonnes"),
        ("40 MB", "40", "MB"),
        ("5 m", "5", "m"),
        ("55.7% (1998)", "55.7", "%"),
    ],
)
def test_printed_numbers(text, plain, unit):
    number = parse_number(text)
    assert (number.plain, number.unit) == (plain, unit)


@pytest.mark.parametrize("text", ["", "Q3", "25 to 34", "16-24 years", "9.", "12:30", "1.2.3"])
def test_other_text_is_no_number(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [(12345.6, 130, "12300"), (0.12345, 0.004, "0.123"), (-0.01, 0.5, "0.0"), (41.26, 2, "41")],
)
def test_digits_stop_at_the_error(value, error, text):
    assert rounded(value, error) == text


def axes_of(ticks):
    texts = [
        TextLine(text=text, confidence="high", source="ocr", box=(9, y - 9, 60, y + 9))
        for text, y in ticks
    ]
    return find_axes(Canvas.of(Scene(Picture(Image.new("RGB", (600, 900))), texts), True))


@pytest.mark.parametrize("seed", range(40))
def test_an_axis_survives_a_misread_tick_and_a_lost_minus(seed):
    rng = random.Random(seed)
    step, pitch = rng.choice([0.25, 2, 50, 20000]), rng.randint(30, 80)
    counts = range(-rng.randint(0, 2), rng.randint(6, 8))
    texts = {n: f"{n * step:,}" for n in counts}
    texts[rng.randint(3, 4)] = "7777"
    texts[counts[0]] = texts[counts[0]].lstrip("-")

    axis = axes_of([(text, 700 - n * pitch + rng.randint(-1, 1)) for n, text in texts.items()])[0]
    assert axis.is_regular and not axis.logarithmic
    for n in counts:
        assert axis.position(n * step) == pytest.approx(700 - n * pitch, abs=2)


def test_equal_ratios_are_a_log_axis():
    [axis] = axes_of([("1", 500), ("10", 400), ("100", 300), ("1K", 200), ("10K", 100)])
    assert axis.logarithmic
    assert axis.value(250) == pytest.approx(316.2, rel=0.001)


def test_line_numbers_are_no_axis():
    assert axes_of([(str(n), 20 * n) for n in range(1, 30)]) == []


@pytest.mark.parametrize("seed", range(20))
def test_a_peak_stands_out_from_its_neighbours_and_the_ends(seed):
    rng = random.Random(seed)
    heights = [rng.uniform(0, 3) for _ in range(60)]
    spikes = sorted(rng.sample(range(2, 58, 3), 4))
    for at in (0, *spikes):
        heights[at] = rng.uniform(8, 20)
    assert find_peaks(heights, 4) == spikes


@pytest.mark.parametrize(
    ("texts", "between"),
    [
        (["23:00", "23:30", "00:00", "00:30"], "23:45"),
        (["11:00 a.m.", "12:00 p.m.", "1:00 p.m.", "2:00 p.m."], "12:30 p.m."),
        (["Jan 28", "Feb 01", "Feb 05", "Feb 09"], "Feb 03"),
    ],
)
def test_a_place_between_labels_is_named_as_they_are(texts, between):
    scale = fit_scale([ChartLabel(text, Box(0, 0, 1, 1)) for text in texts], [0, 100, 200, 300])
    assert scale.name_near(150, 50) == between
