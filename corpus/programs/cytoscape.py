"""Graphs in Cytoscape.js, laid out by dagre."""

from corpus.program import Page, Program
from corpus.programs import _diagram
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    scripts = [
        "/npm/cytoscape/dist/cytoscape.min.js",
        "/npm/cytoscape-dagre/dist/cytoscape-dagre.js",
    ]
    return _diagram.page(scene, "cytoscape.js", scripts)


PROGRAM = Program(
    "cytoscape", "diagram", "held-out", {"cytoscape": "3.35.1", "cytoscape-dagre": "4.0.1"}, build
)
