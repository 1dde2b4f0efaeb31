"""Flowcharts, state diagrams and sequence diagrams in Mermaid."""

from corpus.program import Page, Program
from corpus.programs import _diagram
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    return _diagram.page(
        scene,
        "mermaid.js",
        ["/npm/mermaid/dist/mermaid.min.js"],
        kinds=("flowchart", "sequence", "architecture", "state", "sequence"),
    )


PROGRAM = Program("mermaid", "diagram", "train", {"mermaid": "13.0.0"}, build)
