"""Reads charts into tables of their values."""

from foveal.extract.charts.canvas import Canvas
from foveal.extract.charts.chart_data import ChartData
from foveal.extract.charts.data_labels import SPACED_OUT
from foveal.extract.charts.detection import find_charts
from foveal.page.scene import Scene
from foveal.schema.elements import Extraction

_MAX_NAMED = 3
_NONE_FOUND = (
    "No bar, line, scatter or pie chart could be measured, so no values are given. If there is"
    " one, ask for a region around it with its axes, or send a sharper image."
)


def extract_charts(scene: Scene, asked: bool) -> Extraction:
    """Return the charts in the scene, each with its table of values."""
    if not asked and len(scene.lines) < 2:
        return Extraction()
    canvas = Canvas.of(scene, asked)
    charts = find_charts(canvas)
    for chart in (one for one in charts if one.rows):
        chart.strays += [n.box for n in canvas.within(chart.box) if SPACED_OUT.fullmatch(n.text)]
    notes = _uncertainties(charts)
    if asked and not charts:
        notes.append(_NONE_FOUND)
    return Extraction(
        elements=[chart.to_element(canvas) for chart in charts],
        uncertainties=notes,
    )


def _uncertainties(charts: list[ChartData]) -> list[str]:
    """Return each reason for missing values and each remark once, with the charts that have it."""
    sentences = []
    for reason in dict.fromkeys(chart.unread for chart in charts if chart.unread):
        own = [chart for chart in charts if chart.unread == reason]
        sentences.append(f"Values not read in {_named(own)}: {reason}.")
    for remark in dict.fromkeys(remark for chart in charts for remark in chart.remarks):
        own = [chart for chart in charts if remark in chart.remarks]
        sentences.append(f"In {_named(own)}, {remark}.")
    return sentences


def _named(charts: list[ChartData]) -> str:
    titles = ", ".join(dict.fromkeys(f'"{chart.title}"' for chart in charts))
    if len(charts) == 1:
        return f"the chart {titles}" if charts[0].title else f"the {charts[0].type} chart"
    is_listed = len(charts) <= _MAX_NAMED and all(chart.title for chart in charts)
    return f"the charts {titles}" if is_listed else f"{len(charts)} charts"
