"""Lays out an admin page from a library's components."""

from dataclasses import replace

from corpus.content import records
from corpus.content.words import fill, several
from corpus.programs._kit import Kit
from corpus.programs._markup import flag, pane

STYLE = "/programs/_admin.css"


def screen(kit: Kit) -> str:
    """A sidebar, a toolbar and a list, a form or both; at times under a dialog."""
    dice = kit.scene.dice
    title = fill(dice, "@{title}")
    tabs = several(dice, 3, 5, "@{Adjective}", "@{Noun}s")
    tab_bar = f"<div {pane('tabs')}>{kit.tabs(tabs, dice.integer(0, len(tabs) - 1))}</div>"
    alert = kit.alert(fill(dice, "@{sentence}"), dice.choice(list(records.STATUSES.values())))
    actions = _buttons(kit, dice.integer(1, 3))
    sections = dice.sample((_listing, _settings, _overview), dice.choice((1, 2, 2)))
    content = "".join(section(kit) for section in sections)
    return f"""<div class="admin" style="--gap: {dice.integer(12, 22)}px">
      {flag(_sidebar(kit), dice.chance(0.75))}<div class="admin-body">
      {flag(_toolbar(kit), dice.chance(0.8))}<main {pane("main", title)}>
      <div class="admin-row"><h1 style="font-size: {dice.integer(18, 28)}px">{title}</h1>{actions}
      </div>{flag(alert, dice.chance(0.25))}{flag(tab_bar, dice.chance(0.5))}{content}</main></div>
      </div>{flag(_dialog(kit), dice.chance(0.2))}"""


def _sidebar(kit: Kit) -> str:
    scene, dice = kit.scene, kit.scene.dice
    size = dice.integer(16, 20)
    entries = [(scene.icon(size=size), name) for name in several(dice, 5, 11, "@{Noun}s")]
    return f"""<aside {pane("sidebar")} style="width: {dice.integer(180, 250)}px">
      <div class="admin-brand">{fill(dice, "@{brand}")}</div>
      {kit.menu(entries, dice.integer(0, len(entries) - 1))}</aside>"""


def _toolbar(kit: Kit) -> str:
    scene, dice = kit.scene, kit.scene.dice
    search = replace(records.field(dice, "input"), label="", value="", disabled=False)
    search = replace(search, placeholder=fill(dice, "Search", "Search @{noun}s..."))
    meanings = dice.some(("bell", "settings", "help-circle", "mail", "moon", "user"), 1, 3)
    icons = filter(None, (scene.icon(meaning, 18) for meaning in meanings))
    return f"""<header class="admin-row" {pane("toolbar")}>{scene.icon("menu", 20)}
      <div style="width: 240px; margin-right: auto">{kit.input(search)}</div>
      {"".join(kit.button("", icon, False, False) for icon in icons)}
      <span>{fill(dice, "@{name}", "@{email}")}</span></header>"""


def _buttons(kit: Kit, count: int) -> str:
    dice = kit.scene.dice
    texts = several(dice, count, count, "@{action}")
    return "".join(
        kit.button(
            text, flag(kit.scene.icon(), dice.chance(0.4)), text == texts[-1], dice.chance(0.12)
        )
        for text in texts
    )


def _table(kit: Kit, columns: int) -> str:
    scene, dice = kit.scene, kit.scene.dice
    headings, *rows = records.table(dice, columns, dice.integer(4, 12))
    linked = dice.chance(0.3)
    icons = "".join(map(scene.icon, dice.some(("edit", "trash", "eye", "more-vertical"), 0, 2)))
    for row in rows:
        if "Status" in headings:
            status = row[headings.index("Status")]
            row[headings.index("Status")] = kit.badge(status, records.STATUSES[status])
        if linked:
            row[0] = f'<a href="#">{row[0]}</a>'
        if icons:
            row.append(f'<span class="admin-row">{icons}</span>')
    count = f"Showing 1–{len(rows)} of {dice.integer(len(rows), 900)}"
    pager = "".join(
        kit.button("", scene.icon(f"chevron-{side}"), False, side == "left")
        for side in ("left", "right")
    )
    return f"""<div class="admin-table">{kit.table([headings + ["Actions"] * bool(icons), *rows])}
      </div><div class="admin-row"><small>{count}</small>{pager}</div>"""


def _form(kit: Kit, low: int, high: int) -> str:
    dice = kit.scene.dice
    groups = []
    for _ in range(dice.integer(low, high)):
        field = records.field(dice)
        hint = flag(f"<small>{fill(dice, '@{sentence}')}</small>", dice.chance(0.2))
        groups.append(
            f'<div data-label="{field.label}">{getattr(kit, field.kind)(field)}{hint}</div>'
        )
    return f'<div class="admin-form">{"".join(groups)}</div>'


def _form_card(kit: Kit) -> str:
    body = f'{_form(kit, 3, 6)}<div class="admin-row">{_buttons(kit, 2)}</div>'
    return kit.card(fill(kit.scene.dice, "@{Noun} settings", "@{action}"), body)


def _listing(kit: Kit) -> str:
    dice = kit.scene.dice
    figures = "".join(
        kit.card(title, f'<div class="admin-figure">{fill(dice, "@{count}", "@{money}")}</div>')
        for title in several(dice, 3, 4, "@{title}")
    )
    table = kit.card(fill(dice, "@{title}"), _table(kit, dice.integer(4, 6)))
    return flag(f'<div class="admin-columns">{figures}</div>', dice.chance(0.4)) + table


def _settings(kit: Kit) -> str:
    return f'<div class="admin-columns">{_form_card(kit)}{_form_card(kit)}</div>'


def _overview(kit: Kit) -> str:
    table = kit.card(fill(kit.scene.dice, "@{title}"), _table(kit, 3))
    return f'<div class="admin-columns uneven">{table}{_form_card(kit)}</div>'


def _dialog(kit: Kit) -> str:
    dice = kit.scene.dice
    body = f"<p>{fill(dice, '@{sentence}')}</p>{_form(kit, 0, 3)}"
    buttons = kit.button("Cancel", "", False, False) + _buttons(kit, 1)
    title = fill(dice, "@{Verb} @{noun}?", "New @{noun}")
    return kit.dialog(title, body, f'<div class="admin-row">{buttons}</div>')
