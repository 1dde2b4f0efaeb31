"""Reads charts into tables of their values."""

from foveal.extract.charts.canvas import Canvas
from foveal.extract.charts.chart_data import ChartData
from foveal.extract.charts.detection import find_charts
from foveal.page.scene import Scene
from foveal.schema.elements import Extraction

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
    notes = [*_unread(charts), *(note for chart in charts for note in chart.uncertainties)]
    if asked and not charts:
        notes.append(_NONE_FOUND)
    return Extraction(
        elements=[chart.to_element(canvas) for chart in charts],
        uncertainties=list(dict.fromkeys(notes)),
    )


def _unread(charts: list[ChartData]) -> list[str]:
    """Return a sentence for each reason why charts have no values."""
    sentences = []
    for reason in dict.fromkeys(chart.unread for chart in charts if chart.unread):
        own = [chart for chart in charts if chart.unread == reason]
        where = own[0].name if len(own) == 1 else f"{len(own)} charts"
        sentences.append(f"Values not read in {where}: {reason}.")
    return sentences
