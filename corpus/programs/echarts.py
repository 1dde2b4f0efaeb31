"""A dashboard in Apache ECharts."""

from corpus.program import Page, Program
from corpus.programs import _dashboard
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    return _dashboard.page(scene, "echarts.js", ["/npm/echarts/dist/echarts.min.js"])


PROGRAM = Program("echarts", "dashboard", "held-out", {"echarts": "6.1.0"}, build)
