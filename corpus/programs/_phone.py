"""The content of a phone's screen, for a library to draw, and the status bar above it."""

from dataclasses import dataclass

from corpus.content import records
from corpus.content.words import fill, several
from corpus.programs._markup import pane
from corpus.scene import Scene

# The library's page goes in `#app`, below the status bar.
CSS = """
body { position: fixed; inset: 0; overflow: hidden }
#status { display: flex; gap: 6px; align-items: center; height: 36px; padding: 0 22px;
  font: 600 14px var(--font); color: light-dark(#111, #fff); background: light-dark(#fff, #111) }
#app { position: absolute; inset: 36px 0 0; height: auto; overflow: hidden; contain: paint }
"""


@dataclass(frozen=True)
class Row:
    kind: str
    """link, message, input, toggle, checkbox or radio."""
    title: str
    icon: str = ""
    value: str = ""
    note: str = ""
    """A second line, or an input's placeholder."""
    checked: bool = False
    disabled: bool = False


@dataclass(frozen=True)
class Screen:
    title: str
    action: str
    """An icon at the right of the title."""
    segments: list[str]
    sections: list[tuple[str, list[Row]]]
    button: str
    tabs: list[tuple[str, str]]
    """An icon and a text each."""
    active: int
    """Of the segments, and of the tabs."""
    dialog: tuple[str, str] | None
    """A title and a message."""


def status_bar(scene: Scene) -> str:
    icons = scene.icon("wifi", 16) + scene.icon("battery", 20)
    return f"""<div id="status" {pane("statusbar")}>
      <span style="flex: 1">{fill(scene.dice, "@{clock}")}</span>{icons}</div>"""


def screen(scene: Scene) -> Screen:
    dice = scene.dice
    tabs = [(scene.icon(size=24), text) for text in several(dice, 3, 5, "@{Noun}s")]
    dialog = fill(dice, "@{Verb} @{noun}?"), fill(dice, "@{sentence}")
    return Screen(
        title=fill(dice, "@{title}"),
        action=scene.icon(dice.choice(("search", "plus", "more-horizontal", "settings")), 22),
        segments=several(dice, 3, 3, "@{Adjective}") if dice.chance(0.4) else [],
        sections=[(title, _rows(scene)) for title in several(dice, 2, 4, "@{title}")],
        button=fill(dice, "@{action}"),
        tabs=tabs if dice.chance(0.65) else [],
        active=dice.integer(0, 2),
        dialog=dialog if dice.chance(0.15) else None,
    )


def _rows(scene: Scene) -> list[Row]:
    dice = scene.dice
    kind = dice.choice(
        ("link", "link", "message", "input", "toggle", "toggle", "checkbox", "radio")
    )
    if kind == "radio":
        field = records.field(dice, kind)
        return [Row(kind, text, checked=text == field.value) for text in field.options]
    with_icons = dice.chance(0.6)

    def row() -> Row:
        icon = scene.icon(size=22) if with_icons else ""
        if kind == "link":
            value = fill(dice, "@{Adjective}", "@{size}", "@{money}", "")
            return Row(kind, fill(dice, "@{Noun}s"), icon, value)
        if kind == "message":
            name, when = fill(dice, "@{name}"), fill(dice, "@{clock}", "@{ago}")
            return Row(kind, name, value=when, note=fill(dice, "@{sentence}"))
        field = records.field(dice, kind)
        return Row(
            kind, field.label, icon, field.value, field.placeholder, field.checked, field.disabled
        )

    return [row() for _ in range(dice.integer(2, 4))]
