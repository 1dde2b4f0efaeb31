"""UML-style diagrams in nomnoml."""

from corpus.program import Page, Program
from corpus.programs import _diagram
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    scripts = ["/npm/graphre/dist/graphre.js", "/npm/nomnoml/dist/nomnoml.js"]
    return _diagram.page(scene, "nomnoml.js", scripts)


PROGRAM = Program("nomnoml", "diagram", "held-out", {"nomnoml": "1.7.0", "graphre": "0.1.3"}, build)
