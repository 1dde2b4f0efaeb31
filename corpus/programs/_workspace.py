"""The page around a dashboard or a diagram: its colours, top bar and sidebar."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpus.scene import Scene


@dataclass(frozen=True)
class Look:
    """What a library needs to draw in the page's theme."""

    dark: bool
    font: str
    size: int
    ground: str
    paper: str
    ink: str
    muted: str
    rule: str
    accent: str


# Ground, paper, ink, muted ink and rules.
_LIGHT = (
    ("#f4f5f7", "#ffffff", "#1f2430", "#5d6675", "#dfe2e8"),
    ("#ffffff", "#ffffff", "#111111", "#666666", "#e2e2e2"),
    ("#f6f3ee", "#fffdfa", "#2d2a26", "#6f675c", "#e5dfd5"),
)
_DARK = (
    ("#111217", "#181b1f", "#d8d9e0", "#9a9ca8", "#2f3239"),
    ("#0f172a", "#1e293b", "#e2e8f0", "#94a3b8", "#334155"),
    ("#1b1b1b", "#262626", "#eeeeee", "#aaaaaa", "#3d3d3d"),
)


def choose_look(scene: Scene) -> Look:
    colours = scene.dice.choice(_DARK if scene.dark else _LIGHT)
    font, size = f'"{scene.font.name}"', scene.dice.integer(11, 13)
    return Look(scene.dark, font, size, *colours, scene.accent)


def frame(scene: Scene, title: str, tools: str, entries: Sequence[str], content: str) -> str:
    """A top bar with `tools`, a sidebar of `entries` if there are any, and the content."""
    current = scene.dice.integer(0, max(len(entries) - 1, 0))
    links = "".join(
        f'<a href="#"{" data-mark=selected" * (index == current)}>{scene.icon()}{entry}</a>'
        for index, entry in enumerate(entries)
    )
    sidebar = f'<nav data-pane="sidebar">{links}</nav>' if entries else ""
    return f"""<header data-pane="toolbar" data-title="{title}"><h1>{title}</h1>{tools}</header>
    <div class="below">{sidebar}<main data-pane="main">{content}</main></div>"""


def button(scene: Scene, label: str, icon: str, primary: bool = False) -> str:
    drawn = scene.icon(icon) if scene.dice.chance(0.6) else ""
    return f"<button{' class=primary' * primary}>{drawn}{label}</button>"


def stylesheet(scene: Scene, look: Look) -> str:
    radius, gap = scene.dice.choice((2, 4, 6, 10)), scene.dice.choice((8, 12, 16))
    return f"""
    :root {{ --paper: {look.paper}; --muted: {look.muted}; --rule: 1px solid {look.rule};
      --radius: {radius}px; --gap: {gap}px }}
    body {{ height: 100vh; display: flex; flex-direction: column; overflow: hidden;
      background: {look.ground}; color: {look.ink}; font-size: {look.size + 2}px }}
    header {{ display: flex; align-items: center; gap: 10px; padding: 8px 16px;
      background: var(--paper); border-bottom: var(--rule) }}
    h1 {{ margin: 0 auto 0 0; font-size: 1.25em; font-weight: 600 }}
    header button, header select {{ display: flex; align-items: center; gap: 6px; height: 32px;
      padding: 0 12px; font-size: inherit; color: inherit; background: var(--paper);
      border: 1px solid {look.muted}88; border-radius: var(--radius) }}
    header .primary {{ color: #fff; background: var(--accent); border-color: var(--accent) }}
    .below {{ flex: 1; display: flex; min-height: 0 }}
    nav {{ width: 170px; padding: 8px; background: var(--paper); border-right: var(--rule) }}
    nav a {{ display: flex; align-items: center; gap: 10px; padding: 8px; color: inherit;
      text-decoration: none; border-radius: var(--radius) }}
    nav a[data-mark] {{ background: {look.accent}33; font-weight: 600 }}
    main {{ flex: 1; display: flex; flex-direction: column; gap: var(--gap); min-width: 0;
      padding: var(--gap) }}
    .card {{ display: flex; flex-direction: column; min-width: 0; min-height: 0; padding: 10px 12px;
      background: var(--paper); border: var(--rule); border-radius: var(--radius) }}
    h2 {{ display: flex; justify-content: space-between; margin: 0 0 6px; font-size: 1em;
      font-weight: 600 }}
    """
