"""jQuery Terminal, with its own ANSI colours."""

from corpus.content import shell
from corpus.program import Page, Program, Selectors
from corpus.programs import _window
from corpus.scene import Scene

_DARK = (("#000000", "#bbbbbb"), ("#16181d", "#e2e2e2"), ("#0b1f2a", "#c3d3d6"))
_LIGHT = (("#ffffff", "#111111"), ("#faf6ea", "#3d4448"))


def build(scene: Scene) -> Page:
    dice = scene.dice
    background, colour = dice.choice(_DARK if scene.dark else _LIGHT)
    *lines, prompt = shell.session(dice, dice.integer(12, 45))
    return Page(
        body=_window.terminal_window(scene, background),
        styles=["/npm/jquery.terminal/css/jquery.terminal.min.css", _window.STYLE],
        scripts=[
            "/npm/jquery/dist/jquery.min.js",
            "/npm/jquery.terminal/js/jquery.terminal.min.js",
            "/npm/jquery.terminal/js/unix_formatting.js",
        ],
        css=f"""{_window.variables(scene)} #terminal {{ --font: var(--mono); --padding: 0;
          --background: {background}; --color: {colour}; --size: {dice.integer(12, 17) / 12} }}""",
        module="jquery_terminal.js",
        data={"lines": lines, "prompt": prompt, "dark": scene.dark},
    )


PROGRAM = Program(
    name="jquery-terminal",
    category="terminal",
    split="held-out",
    packages={"jquery.terminal": "2.46.0", "jquery": "4.1.0"},
    build=build,
    selectors=Selectors(rows=".terminal-output > div > div, .cmd-wrapper"),
)
