"""A dashboard of stat tiles and titled panels, into which a library draws the charts."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from html import escape

from corpus.program import Page
from corpus.programs import _charts, _workspace
from corpus.programs._charts import Chart, Kind
from corpus.scene import Scene

_TITLES = ("Overview", "Service health", "Sales report", "Traffic", "Production", "Weekly review")
_SECTIONS = ("Home", "Dashboards", "Explore", "Alerts", "Reports", "Customers", "Data sources")
_RANGES = ("Last 6 hours", "Last 7 days", "Last 30 days", "This year")
_STATS = (
    ("Active users", "{:,}", 800, 90000), ("Uptime", "99.{}%", 10, 99),
    ("Monthly revenue", "${:,}", 2000, 400000), ("p95 response", "{} ms", 40, 900),
    ("Failed jobs", "{}", 0, 60), ("Storage used", "{} GB", 20, 950),
)  # fmt: skip
_PALETTES = (
    ("#5470c6", "#91cc75", "#fac858", "#ee6666", "#73c0de", "#9a60b4"),
    ("#73bf69", "#f2cc0c", "#5794f2", "#ff780a", "#f2495c", "#b877d9"),
    ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b"),
    ("#36a2eb", "#ff6384", "#4bc0c0", "#ff9f40", "#9966ff", "#ffcd56"),
)
_CSS = """
.tiles { display: flex; gap: var(--gap) }
.tiles .card { flex: 1; gap: 2px }
.tiles span { color: var(--muted) }
.tiles b { font-size: 1.7em; font-weight: 600 }
.panels { flex: 1; display: grid; gap: var(--gap); grid-auto-rows: minmax(0, 1fr); min-height: 0 }
.plot { flex: 1; position: relative; min-height: 0 }
"""


def page(
    scene: Scene,
    module: str,
    scripts: Sequence[str],
    styles: Sequence[str] = (),
    kinds: Sequence[Kind] = ("bar", "bar", "line", "area", "pie"),
) -> Page:
    """`module` gets `charts`, `look` and `palette`, and draws chart N in the Nth `.plot`."""
    dice, look = scene.dice, _workspace.choose_look(scene)
    sections = dice.some(_SECTIONS, 4, 7) if dice.chance(0.5) else []
    columns = 3 if scene.width > 1300 and not sections else 2
    rows = 2 if scene.height > 700 else 1
    charts = _charts.invent(dice, kinds, columns * rows)
    tiles = "".join(_tile(scene, *stat) for stat in dice.some(_STATS, 3, 5))
    has_menus = dice.chance(0.5)
    panels = "".join(_panel(scene, chart, has_menus) for chart in charts)
    content = f"""<div class="tiles">{tiles}</div><div class="panels"
        style="grid-template-columns: repeat({columns}, minmax(0, 1fr))">{panels}</div>"""
    tools = (
        f"<select><option>{dice.choice(_RANGES)}</select>"
        + _workspace.button(scene, "Refresh", "refresh")
        + _workspace.button(scene, dice.choice(("Add panel", "New report")), "plus", primary=True)
    )
    return Page(
        body=_workspace.frame(scene, dice.choice(_TITLES), tools, sections, content),
        styles=styles,
        scripts=scripts,
        css=_workspace.stylesheet(scene, look) + _CSS,
        module=module,
        data={
            "charts": [asdict(chart) for chart in charts],
            "look": asdict(look),
            "palette": dice.choice(_PALETTES),
        },
    )


def _tile(scene: Scene, name: str, pattern: str, low: int, high: int) -> str:
    value, change = pattern.format(scene.dice.integer(low, high)), scene.dice.uniform(-9, 15)
    green, red = ("#4ade80", "#f87171") if scene.dark else ("#15803d", "#dc2626")
    return f"""<div class="card" data-pane="card" data-title="{name}"><span>{name}</span>
        <b>{value}</b><small style="color: {red if change < 0 else green}">{change:+.1f}%</small>
        </div>"""


def _panel(scene: Scene, chart: Chart, has_menu: bool) -> str:
    fields = asdict(chart)
    label = json.dumps({name: fields[name] for name in ("type", "title", "categories", "series")})
    menu = scene.icon("more-vertical") if has_menu else ""
    return f"""<section class="card" data-pane="card" data-title="{chart.title}">
        <h2>{chart.title}{menu}</h2><div class="plot" data-chart="{escape(label)}"></div>
        </section>"""
