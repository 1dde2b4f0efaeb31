"""Monaco's diff editor, side by side and inline."""

from corpus.content import code
from corpus.program import Page, Program
from corpus.programs import _monaco, _window
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    source = code.source(scene.dice, 45)
    after = "".join(f"{line}\n" for sign, line in code.edit(scene.dice, source) if sign != "-")
    data = {
        "before": source.text,
        "text": after,
        "language": source.language,
        "sideBySide": scene.dice.chance(0.6),
    }
    return _monaco.page(scene, _window.workbench(scene, source.name, "diff", sidebar=0.3), data)


PROGRAM = Program(
    name="monaco-diff",
    category="diff",
    split="train",
    packages=_monaco.PACKAGES,
    build=build,
    selectors=_monaco.SELECTORS,
    bundles=["codicon"],
)
