"""Reads charts into tables of their values."""

from foveal.evidence import Reading
from foveal.readers.pixels.charts.canvas import Canvas
from foveal.readers.pixels.charts.search import find_charts
from foveal.readers.pixels.scene import Scene

_NOTHING = (
    "No bar, line, scatter or pie chart could be measured, so no values are given. If there is"
    " one, ask for a region around it with its axes, or send a sharper image."
)


def read_charts(scene: Scene, asked: bool) -> Reading:
    if not asked and len(scene.texts) < 2:
        return Reading()
    canvas = Canvas.of(scene, asked)
    charts = find_charts(canvas)
    notes = [note for chart in charts for note in chart.uncertainties]
    if asked and not charts:
        notes.append(_NOTHING)
    return Reading([chart.observe(canvas) for chart in charts], list(dict.fromkeys(notes)))
