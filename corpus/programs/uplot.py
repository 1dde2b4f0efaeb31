"""A dashboard in uPlot, which draws the time series of Grafana. It has no pies."""

from corpus.program import Page, Program
from corpus.programs import _dashboard
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    return _dashboard.page(
        scene,
        "uplot.js",
        ["/npm/uplot/dist/uPlot.iife.min.js"],
        ["/npm/uplot/dist/uPlot.min.css"],
        kinds=("line", "line", "area", "bar"),
    )


PROGRAM = Program("uplot", "dashboard", "train", {"uplot": "1.6.32"}, build)
