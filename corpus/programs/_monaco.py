"""What Monaco's editor and its diff editor have in common."""

from corpus.program import Page, Selectors
from corpus.programs import _window
from corpus.scene import Scene

PACKAGES = {"monaco-editor": "0.58.0"}
SELECTORS = Selectors(
    rows=".view-line",
    syntax=".monaco-editor",
    icons={".codicon-diff-insert": "plus", ".codicon-diff-remove": "minus"},
    marks={
        ".squiggly-error, .squiggly-warning": "squiggle",
        ".selected-text": "selected",
        ".view-overlays .line-insert": "added",
        ".view-overlays .line-delete, .view-zones .line-delete": "removed",
    },
)


def page(scene: Scene, body: str, data: dict[str, object]) -> Page:
    dice = scene.dice
    options = {
        "theme": "vs-dark" if scene.dark else "vs",
        "fontFamily": f'"{scene.mono.name}", monospace',
        "fontSize": dice.integer(12, 16),
        "lineHeight": dice.choice((1.35, 1.5, 1.6)),
        "minimap": {"enabled": dice.chance(0.4)},
        # These arrive after a delay, and would make a page depend on the machine's speed.
        "stickyScroll": {"enabled": False},
        "occurrencesHighlight": "off",
        "selectionHighlight": False,
        "matchBrackets": "never",
        "links": False,
        "colorDecorators": False,
        "folding": False,
        "lineDecorationsWidth": 20,
        "scrollbar": {"vertical": "hidden", "horizontal": "hidden"},
    }
    return Page(
        body=body,
        styles=[_window.STYLE],
        scripts=["/npm/monaco-editor/min/vs/loader.js"],
        css=_window.variables(scene),
        module="_monaco.js",
        data=data | {"options": options},
    )
