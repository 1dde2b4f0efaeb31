"""Monaco, the editor of VS Code."""

from corpus.content import code
from corpus.program import Page, Program
from corpus.programs import _editing, _monaco, _window
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    source = code.source(scene.dice)
    body = _window.workbench(scene, source.name)
    return _monaco.page(scene, body, _editing.state(scene.dice, source))


PROGRAM = Program(
    name="monaco",
    category="editor",
    split="train",
    packages=_monaco.PACKAGES,
    build=build,
    selectors=_monaco.SELECTORS,
    bundles=["codicon"],
)
