"""A phone screen in Framework7, in the styles of iOS and of Material You."""

from corpus.program import Page, Program, Selectors, Widget
from corpus.programs import _phone
from corpus.programs._markup import flag, pane, selected
from corpus.scene import Scene


def _row(row: _phone.Row, chevron: str) -> str:
    icon = flag(f'<div class="item-media">{row.icon}</div>', row.icon)
    title = f'<div class="item-title">{row.title}</div>'
    value = f'<div class="item-after">{row.value}</div>'
    state = f"{flag('checked', row.checked)} {flag('disabled', row.disabled)}"
    tag, classes, before, inner = "div", "", icon, title
    if row.kind == "link":
        tag, classes, inner = "a", "item-link no-chevron", title + value + chevron
    elif row.kind == "message":
        inner = f"""<div class="item-title-row">{title}{value}</div>
          <div class="item-subtitle">{row.note}</div>"""
    elif row.kind == "input":
        classes = "item-input"
        inner = f"""<div class="item-title item-label">{row.title}</div>
          <div class="item-input-wrap">
          <input type="text" value="{row.value}" placeholder="{row.note}"></div>"""
    elif row.kind == "toggle":
        inner += f"""<div class="item-after"><label class="toggle"><input type="checkbox" {state}>
          <span class="toggle-icon"></span></label></div>"""
    else:
        tag, classes = "label", f"item-{row.kind} item-{row.kind}-icon-start"
        before = f'<input type="{row.kind}" {state}><i class="icon icon-{row.kind}"></i>'
    return f"""<li data-label="{row.title}" class="{flag("disabled", row.disabled)}">
      <{tag} class="item-content {classes}">{before}<div class="item-inner">{inner}</div>
      </{tag}></li>"""


def build(scene: Scene) -> Page:
    screen = _phone.screen(scene)
    theme = scene.dice.choice(("ios", "md"))
    kind = scene.dice.choice(("inset list-strong", "list-outline list-strong", ""))
    # Its own chevron is a pseudo-element, which has no box to label.
    chevron = f'<span style="opacity: 0.4">{scene.icon("chevron-right", 16)}</span>'
    sections = "".join(
        f"""<div {pane("list", title)}><div class="block-title">{title}</div>
          <div class="list list-dividers {kind} {flag("media-list", rows[0].kind == "message")}">
          <ul>{"".join(_row(row, chevron) for row in rows)}</ul></div></div>"""
        for title, rows in screen.sections
    )
    segments = "".join(
        f'<button role="tab" class="button {flag("button-active", i == screen.active)}" '
        f"{selected(i == screen.active)}>{text}</button>"
        for i, text in enumerate(screen.segments)
    )
    segment = f'<div class="block"><div class="segmented" {pane("tabs")}>{segments}</div></div>'
    tabs = "".join(
        f'<a role="tab" class="tab-link {flag("tab-link-active", i == screen.active)}" '
        f'{selected(i == screen.active)}><i class="icon">{icon}</i>'
        f'<span class="tabbar-label">{text}</span></a>'
        for i, (icon, text) in enumerate(screen.tabs)
    )
    tab_bar = f"""<div class="toolbar tabbar tabbar-icons toolbar-bottom" {pane("tabs")}>
      <div class="toolbar-inner"><div class="toolbar-pane">{tabs}</div></div></div>"""
    back = scene.icon("chevron-left" if theme == "ios" else "arrow-left", 22)
    return Page(
        body=f"""{_phone.status_bar(scene)}<div id="app"><div class="view view-main">
          <div class="page"><div class="navbar" {pane("toolbar", screen.title)}>
          <div class="navbar-bg"></div><div class="navbar-inner">
          <div class="left"><a role="button" class="link icon-only">{back}</a></div>
          <div class="title">{screen.title}</div>
          <div class="right"><a role="button" class="link icon-only">{screen.action}</a></div>
          </div></div>{flag(tab_bar, tabs)}<div class="page-content">
          {flag(segment, segments)}{sections}<div class="block">
          <button class="button button-fill button-large">{screen.button}</button></div>
          </div></div></div></div>""",
        styles=["/npm/framework7/framework7-bundle.min.css"],
        scripts=["/npm/framework7/framework7-bundle.min.js"],
        # Text under its frosted bars would be neither legible nor gone.
        css=f"""{_phone.CSS} html:root {{ --f7-font-family: var(--font) }}
          #app .toolbar {{ background: var(--f7-page-bg-color) }}""",
        module="framework7.js",
        data={"theme": theme, "dark": scene.dark, "accent": scene.accent, "dialog": screen.dialog},
    )


PROGRAM = Program(
    name="framework7",
    category="phone",
    split="train",
    packages={"framework7": "9.2.0"},
    build=build,
    selectors=Selectors(
        panes={".dialog": "dialog"},
        widgets=[
            Widget("toggle", ".toggle", ".toggle-icon"),
            Widget("checkbox", ".item-checkbox", ".icon"),
            # On iOS nothing is drawn of a radio button that is off.
            Widget("link", ".ios .item-radio:not(:has(:checked))"),
            Widget("radio", ".item-radio", ".icon"),
            Widget("link", ".item-link"),
            Widget("button", ".dialog-button"),
        ],
    ),
)
