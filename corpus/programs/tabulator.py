"""Tabulator, a dense data grid like a spreadsheet or a database client."""

from corpus.content import records
from corpus.content.words import fill
from corpus.program import Page, Program, Selectors
from corpus.programs import _window
from corpus.programs._markup import pane
from corpus.scene import Scene

_THEMES = {"light": ("", "_simple", "_modern"), "dark": ("_midnight", "_site_dark")}


def build(scene: Scene) -> Page:
    dice = scene.dice
    theme = dice.choice(_THEMES[scene.theme])
    title = fill(dice, "@{snake}.csv", "@{title}")
    icons = dice.some(scene.icon_set.meanings(), 3, 7)
    buttons = "".join(f"<button>{scene.icon(meaning, 18)}</button>" for meaning in icons)
    options = {
        "layout": dice.choice(("fitColumns", "fitDataStretch")),
        "pagination": dice.chance(0.5),
        "paginationSize": 30,
        "columnDefaults": {"headerSort": dice.chance(0.5)},
    }
    return Page(
        body=f"""<div class="window"><div class="bar" {pane("toolbar", title)}>
          <b class="fill">{title}</b>{buttons}</div>
          <div class="fill" {pane("main")}><div id="grid"></div></div></div>""",
        styles=[f"/npm/tabulator-tables/dist/css/tabulator{theme}.min.css", _window.STYLE],
        scripts=["/npm/tabulator-tables/dist/js/tabulator.min.js"],
        css=_window.variables(scene)
        + f"#grid {{ font-size: {dice.integer(12, 15)}px; color: var(--ink) }}",
        module="tabulator.js",
        data={
            "rows": records.table(dice, dice.integer(6, 10), dice.integer(20, 90)),
            "options": options,
            "chosen": dice.some(range(12), 0, 2),
        },
    )


PROGRAM = Program(
    name="tabulator",
    category="admin",
    split="held-out",
    packages={"tabulator-tables": "6.7.1"},
    build=build,
    selectors=Selectors(
        icons={".tabulator-arrow": "chevron-up"},
        marks={".tabulator-selected, .tabulator-page.active": "selected"},
        table=".tabulator",
        table_row=".tabulator-headers, .tabulator-row",
        table_cell=".tabulator-col, .tabulator-cell",
    ),
)
