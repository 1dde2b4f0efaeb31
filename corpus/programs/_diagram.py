"""A page that shows one diagram: bare, in an article, or in a drawing tool."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from html import escape

from corpus.program import Page
from corpus.programs import _graphs, _workspace
from corpus.programs._graphs import Kind
from corpus.scene import Scene

_TITLES = {
    "flowchart": ("Order handling", "Release process", "Request flow"),
    "architecture": ("System overview", "Deployment", "Service map"),
    "state": ("Job lifecycle", "Session states"),
    "sequence": ("Signing in", "Call sequence"),
}
_PAGES = ("Introduction", "Concepts", "Architecture", "Operations", "Security", "Glossary")
_PROSE = (
    "The figure below shows the main path. Retries and timeouts are left out for brevity.",
    "Each arrow is described in the next section, together with the errors that it can return.",
    "This page was last reviewed in March. Ask the platform team before you change it.",
)
_FILLS = {
    False: ("#dbeafe", "#fef3c7", "#dcfce7", "#f1f1f1", "#ffffff"),
    True: ("#1e3a5f", "#3b2f5c", "#14452f", "#33363d"),
}
_CSS = """
main, .card { background: var(--paper) }
main p { margin: 0 }
.card { flex: 1 }
#diagram { flex: 1; position: relative; min-height: 0 }
#diagram > svg { position: absolute; inset: 0; margin: auto }
"""


def page(
    scene: Scene,
    module: str,
    scripts: Sequence[str],
    kinds: Sequence[Kind] = ("flowchart", "architecture", "state", "flowchart", "architecture"),
) -> Page:
    """`module` gets `graph`, `look`, `fill` and a `variant` from 0 to 5, and draws in #diagram."""
    dice, look = scene.dice, _workspace.choose_look(scene)
    # Kinds take turns. Five of them stay out of step with the scene's themes and encodings.
    graph = _graphs.invent(dice, kinds[scene.index % len(kinds)])
    label = json.dumps({"type": graph.type, "nodes": list(graph.nodes), "edges": graph.edges})
    figure = f'<div id="diagram" data-diagram="{escape(label)}"></div>'
    return Page(
        body=_surround(scene, figure, dice.choice(_TITLES[graph.type])),
        scripts=scripts,
        css=_workspace.stylesheet(scene, look) + _CSS,
        module=module,
        data={
            "graph": asdict(graph),
            "look": asdict(look),
            "fill": dice.choice(_FILLS[scene.dark]),
            "variant": dice.integer(0, 5),
        },
    )


def _surround(scene: Scene, figure: str, title: str) -> str:
    dice = scene.dice
    setting = dice.choice(("bare", "article", "tool"))
    if setting == "bare":
        return f'<main data-pane="main">{figure}</main>'
    if setting == "article":
        content = f"<h2>{title}</h2><p>{dice.choice(_PROSE)}</p>{figure}"
        tools = _workspace.button(scene, "Edit page", "edit")
        return _workspace.frame(scene, "Handbook", tools, dice.some(_PAGES, 4, 6), content)
    tools = _workspace.button(scene, "Export", "download")
    tools += _workspace.button(scene, "Share", "share", primary=True)
    card = f'<div class="card" data-pane="card">{figure}</div>'
    return _workspace.frame(scene, title, tools, [], card)
