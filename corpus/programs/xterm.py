"""xterm.js, the terminal of VS Code."""

import colorsys

from corpus.content import shell
from corpus.program import Page, Program, Selectors
from corpus.programs import _window
from corpus.scene import Scene

_HUES = {"red": 0, "green": 120, "yellow": 50, "blue": 215, "magenta": 300, "cyan": 182}


def _palette(scene: Scene) -> dict[str, str]:
    dice = scene.dice

    def colour(hue: float, lightness: float, saturation: float) -> str:
        channels = colorsys.hls_to_rgb(hue / 360 % 1, lightness, saturation)
        return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)

    paper, ink, vivid = (0.08, 0.85, 0.62) if scene.dark else (0.96, 0.15, 0.34)
    tint, strength = dice.integer(0, 359), dice.uniform(0.5, 0.95)
    palette = {
        "background": colour(tint, paper + dice.uniform(-0.08, 0.04), dice.uniform(0, 0.4)),
        "foreground": colour(tint, ink + dice.uniform(-0.12, 0.12), 0.08),
        "brightBlack": colour(tint, 0.5, 0.05),
    }
    for name, hue in _HUES.items():
        shade = colour(hue + dice.integer(-6, 6), vivid, strength)
        palette[name] = palette[f"bright{name.title()}"] = shade
    return palette | {"cursor": palette["foreground"]}


def build(scene: Scene) -> Page:
    dice, palette = scene.dice, _palette(scene)
    options = {
        "fontFamily": f'"{scene.mono.name}", monospace',
        "fontSize": dice.integer(11, 17),
        "lineHeight": dice.choice((1, 1, 1.1, 1.25)),
        "cursorInactiveStyle": dice.choice(("block", "outline", "bar", "underline")),
        "theme": palette,
    }
    return Page(
        body=_window.terminal_window(scene, palette["background"]),
        styles=["/npm/@xterm/xterm/css/xterm.css", _window.STYLE],
        scripts=["/npm/@xterm/xterm/lib/xterm.js", "/npm/@xterm/addon-fit/lib/addon-fit.js"],
        # The scrollbar fades on a timer, so it would be there on fast machines only.
        css=f"""{_window.variables(scene)} .xterm .xterm-viewport {{ background: none }}
          .xterm .scrollbar {{ display: none }}""",
        module="xterm.js",
        data={"text": "\r\n".join(shell.session(dice, dice.integer(12, 45))), "options": options},
    )


PROGRAM = Program(
    name="xterm",
    category="terminal",
    split="train",
    packages={"@xterm/xterm": "6.0.0", "@xterm/addon-fit": "0.11.0"},
    build=build,
    selectors=Selectors(rows=".xterm-rows > div"),
)
