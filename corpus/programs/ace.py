"""Ace, the editor of Cloud9."""

from corpus.content import code
from corpus.program import Page, Program, Selectors
from corpus.programs import _editing, _window
from corpus.scene import Scene

_DARK = ("one_dark", "tomorrow_night", "twilight", "cobalt", "github_dark", "solarized_dark")
_LIGHT = ("chrome", "textmate", "xcode", "tomorrow", "github_light_default", "solarized_light")


def build(scene: Scene) -> Page:
    dice = scene.dice
    source = code.source(dice)
    theme = dice.choice(_DARK if scene.dark else _LIGHT)
    mode = "golang" if source.language == "go" else source.language
    options = {
        "theme": f"ace/theme/{theme}",
        "mode": f"ace/mode/{mode}",
        "fontFamily": "var(--mono)",
        "fontSize": dice.integer(12, 16),
        "showPrintMargin": dice.chance(0.4),
        "showFoldWidgets": False,
        "useWorker": False,
    }
    files = ("ace", f"theme-{theme}", f"mode-{mode}")
    return Page(
        body=_window.workbench(scene, source.name),
        styles=[_window.STYLE],
        scripts=[f"/npm/ace-builds/src-min-noconflict/{name}.js" for name in files],
        css=_window.variables(scene)
        + ".squiggle { position: absolute; border-bottom: 2px dotted #e5484d }",
        module="ace.js",
        data=_editing.state(dice, source) | {"options": options},
    )


PROGRAM = Program(
    name="ace",
    category="editor",
    split="held-out",
    packages={"ace-builds": "1.45.2"},
    build=build,
    selectors=Selectors(
        rows=".ace_line",
        syntax=".ace_editor",
        marks={".squiggle": "squiggle", ".ace_selection": "selected"},
    ),
)
