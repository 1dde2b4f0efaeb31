"""CodeMirror 5, the editor of Jupyter Notebook and of many web consoles."""

from corpus.content import code
from corpus.program import Page, Program, Selectors
from corpus.programs import _editing, _window
from corpus.scene import Scene

_DARK = ("dracula", "darcula", "material-darker", "monokai", "gruvbox-dark", "nord", "ayu-mirage")
_LIGHT = ("eclipse", "idea", "neo", "xq-light", "mdn-like", "neat")
_ROOT = "/npm/codemirror"


def build(scene: Scene) -> Page:
    dice = scene.dice
    source = code.source(dice)
    theme = dice.choice(_DARK if scene.dark else _LIGHT)
    mode = f"mode/{source.language}/{source.language}"
    return Page(
        body=_window.workbench(scene, source.name),
        styles=[f"{_ROOT}/lib/codemirror.css", f"{_ROOT}/theme/{theme}.css", _window.STYLE],
        scripts=[f"{_ROOT}/{name}.js" for name in ("lib/codemirror", "addon/mode/simple", mode)],
        css=f"""{_window.variables(scene)}
          #editor .CodeMirror {{ height: 100%; background-image: none;
            font: {dice.integer(12, 16)}px/{dice.uniform(1.25, 1.6):.2f} var(--mono) }}
          .squiggle {{ text-decoration: underline wavy #e5484d 1px }}""",
        module="codemirror.js",
        data=_editing.state(dice, source) | {"theme": theme, "numbers": dice.chance(0.85)},
    )


PROGRAM = Program(
    name="codemirror",
    category="editor",
    split="train",
    packages={"codemirror": "5.65.21"},
    build=build,
    selectors=Selectors(
        rows=".CodeMirror-line",
        syntax=".CodeMirror",
        marks={".squiggle": "squiggle", ".CodeMirror-selected": "selected"},
    ),
)
