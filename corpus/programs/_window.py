"""The windows around terminals and editors: title bar, file tree, tabs and status bar."""

from corpus.content.words import fill, several
from corpus.programs._markup import flag, pane, selected
from corpus.scene import Scene

STYLE = "/programs/_window.css"


def variables(scene: Scene) -> str:
    """The CSS that sets a window's colours and the size of its text."""
    dice = scene.dice
    tint = f"{dice.integer(190, 280)} {dice.integer(0, 22)}%"
    base = dice.integer(9, 19) if scene.dark else dice.integer(93, 98)
    step = 1 if scene.dark else -1
    shades = {"chrome": 0, "raised": 8, "rule": 13, "faint": 52, "ink": 72}
    colours = [f"--{name}: hsl({tint} {base + step * by}%)" for name, by in shades.items()]
    return f":root {{ {'; '.join(colours)}; --size: {dice.integer(12, 14)}px }}"


def terminal_window(scene: Scene, background: str) -> str:
    """A window with an empty `#terminal`."""
    dice = scene.dice
    titles = several(dice, 2, 4, "@{given}@@{host}: ~", "zsh", "bash", "~/@{slug}", "ssh @{host}")
    bar = dice.choice(("", _title_bar(scene, titles[0]), _tabs(scene, titles, "terminal")))
    return f"""<div class="window">{bar}<div class="fill" {pane("terminal")}
      style="background: {background}; padding: {dice.integer(2, 14)}px">
      <div id="terminal" style="height: 100%"></div></div></div>"""


def workbench(scene: Scene, name: str, role: str = "editor", sidebar: float = 0.7) -> str:
    """An IDE with an empty `#editor`, in which the file `name` is open."""
    dice = scene.dice
    names = dice.sample([name, *several(dice, 1, 3, "@{file}")], 4)
    title = _title_bar(scene, fill(dice, f"{name} - @{{slug}}"))
    meanings = dice.some(scene.icon_set.meanings(), 4, 7)
    buttons = "".join(_icon_button(scene, meaning, 22) for meaning in meanings)
    side = flag(f'<div class="rail" {pane("toolbar")}>{buttons}</div>', dice.chance(0.6))
    side += _file_tree(scene, name)
    place = fill(dice, "Ln @{small}, Col @{digit}", "@{small}:@{digit}")
    status = f"""<div class="bar status {flag("accent", dice.chance(0.4))}" {pane("statusbar")}>
      {scene.icon("git-branch", 14)}<span>{fill(dice, "@{branch}")}</span>
      {scene.icon("warning", 14)}<span class="fill">{dice.integer(0, 12)}</span>
      <span>{place}</span><span>Spaces: {dice.choice((2, 4))}</span><span>UTF-8</span></div>"""
    return f"""<div class="window">{flag(title, dice.chance(0.5))}<div class="fill across">
      {flag(side, dice.chance(sidebar))}<div class="fill down">
      {_tabs(scene, names, "file", names.index(name))}
      <div class="fill" {pane(role)}><div id="editor" style="height: 100%"></div></div></div></div>
      {flag(status, dice.chance(0.75))}</div>"""


def _icon_button(scene: Scene, meaning: str, size: int) -> str:
    icon = scene.icon(meaning, size)
    return flag(f"<button>{icon}</button>", icon)


def _title_bar(scene: Scene, title: str) -> str:
    lights = "".join(f'<i style="background: {c}"></i>' for c in ("#f2605a", "#f5bd3a", "#35c648"))
    buttons = _icon_button(scene, "minus", 14) + _icon_button(scene, "close", 14)
    left, right = scene.dice.choice(((lights, ""), ("", buttons)))
    return f"""<div class="bar title" {pane("titlebar")}>{left}
      <span class="fill">{title}</span>{right}</div>"""


def _tabs(scene: Scene, names: list[str], meaning: str, active: int = 0) -> str:
    icon = flag(scene.icon(meaning, 14), scene.dice.chance(0.6))
    tabs = "".join(
        f'<div role="tab" {selected(i == active)}>{icon}<span>{name}</span>'
        f"{flag(scene.icon('close', 13), i == active)}</div>"
        for i, name in enumerate(names)
    )
    return f"""<div class="tabs" {pane("tabs")}>{tabs}<span class="fill"></span>
      {_icon_button(scene, "plus", 15)}{_icon_button(scene, "more-horizontal", 15)}</div>"""


def _file_tree(scene: Scene, current: str) -> str:
    dice = scene.dice
    entries = []
    for i, folder in enumerate(several(dice, 4, 8, "@{folder}", "@{noun}s")):
        files = several(dice, 1, 5, "@{file}") if i == 0 or dice.chance(0.5) else []
        entries.append((0, "chevron-down" if files else "chevron-right", folder))
        entries += [(1, "file", file) for file in [*files, *[current] * (i == 0)]]
    rows = "".join(
        f'<div class="entry" style="padding-left: {8 + 14 * depth}px" {selected(name == current)}>'
        f"{scene.icon(meaning, 14)}<span>{name}</span></div>"
        for depth, meaning, name in entries
    )
    title = dice.choice(("EXPLORER", "Project", "Files"))
    return f"""<div class="tree" style="width: {dice.integer(160, 260)}px" {pane("sidebar", title)}>
      <div class="bar">{title}</div>{rows}</div>"""
