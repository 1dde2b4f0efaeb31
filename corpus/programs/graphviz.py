"""Diagrams in Graphviz, compiled to WebAssembly."""

from corpus.program import Page, Program
from corpus.programs import _diagram
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    return _diagram.page(scene, "graphviz.js", ["/npm/@viz-js/viz/dist/viz-global.js"])


PROGRAM = Program("graphviz", "diagram", "train", {"@viz-js/viz": "3.31.0"}, build)
