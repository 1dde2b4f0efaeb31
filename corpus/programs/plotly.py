"""A dashboard in Plotly."""

from corpus.program import Page, Program
from corpus.programs import _dashboard
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    script = "/npm/plotly.js-basic-dist-min/plotly-basic.min.js"
    return _dashboard.page(scene, "plotly.js", [script])


PROGRAM = Program("plotly", "dashboard", "held-out", {"plotly.js-basic-dist-min": "4.2.0"}, build)
