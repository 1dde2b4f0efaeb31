"""xterm.js, the terminal of VS Code."""

from corpus.program import Page, Program, Selectors
from corpus.scene import Scene


def build(scene: Scene) -> Page:
    lines = [f"\x1b[3{i % 7 + 1}m$\x1b[0m echo   {scene.dice.integer(1, 9999)}" for i in range(20)]
    return Page(
        body='<div id="terminal" data-pane="terminal"></div>',
        styles=["/npm/@xterm/xterm/css/xterm.css"],
        scripts=["/npm/@xterm/xterm/lib/xterm.js"],
        module="xterm.js",
        data={"text": "\r\n".join(lines), "options": {"fontFamily": f'"{scene.mono.name}"'}},
    )


PROGRAM = Program(
    "xterm",
    "terminal",
    "train",
    {"@xterm/xterm": "6.0.0"},
    build,
    Selectors(rows=".xterm-rows > div"),
)
