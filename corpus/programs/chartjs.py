"""A dashboard in Chart.js."""

from corpus.program import Page, Program
from corpus.programs import _dashboard
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    return _dashboard.page(scene, "chartjs.js", ["/npm/chart.js/dist/chart.umd.min.js"])


PROGRAM = Program("chartjs", "dashboard", "train", {"chart.js": "4.6.4"}, build)
