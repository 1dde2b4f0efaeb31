"""A phone screen in Ionic, in the styles of iOS and of Android."""

from corpus.program import Page, Program, Selectors, Widget
from corpus.programs import _phone
from corpus.programs._markup import flag, pane, selected
from corpus.scene import Scene


def _row(row: _phone.Row) -> str:
    icon = row.icon.replace("<svg", '<svg slot="start" style="margin-right: 14px"')
    state = f"{flag('checked', row.checked)} {flag('disabled', row.disabled)}"
    value = f'<ion-note slot="end">{row.value}</ion-note>'
    content = {
        "link": f"<ion-label>{row.title}</ion-label>{value}",
        "message": f"<ion-label><h2>{row.title}</h2><p>{row.note}</p></ion-label>{value}",
        "input": f"""<ion-input label="{row.title}" label-placement="stacked" value="{row.value}"
          placeholder="{row.note}" {flag("disabled", row.disabled)}></ion-input>""",
        "toggle": f"<ion-toggle {state}>{row.title}</ion-toggle>",
        "checkbox": f"<ion-checkbox {state}>{row.title}</ion-checkbox>",
        "radio": f'<ion-radio value="{"on" if row.checked else "off"}">{row.title}</ion-radio>',
    }[row.kind]
    link = flag('href="#" detail', row.kind == "link")
    return f'<ion-item {link} data-label="{row.title}">{icon}{content}</ion-item>'


def _section(title: str, rows: list[_phone.Row], inset: bool) -> str:
    items = "".join(map(_row, rows))
    if rows[0].kind == "radio":
        items = f'<ion-radio-group value="on">{items}</ion-radio-group>'
    return f"""<ion-list {flag("inset", inset)} {pane("list", title)}>
      <ion-list-header><ion-label>{title}</ion-label></ion-list-header>{items}</ion-list>"""


def build(scene: Scene) -> Page:
    screen = _phone.screen(scene)
    inset, mode = scene.dice.chance(0.5), scene.dice.choice(("ios", "md"))
    segments = "".join(
        f'<ion-segment-button value="s{i}" {selected(i == screen.active)}>'
        f"<ion-label>{text}</ion-label></ion-segment-button>"
        for i, text in enumerate(screen.segments)
    )
    segment = f"""<ion-toolbar {pane("tabs")}>
      <ion-segment value="s{screen.active}">{segments}</ion-segment></ion-toolbar>"""
    tabs = "".join(
        f'<ion-tab-button tab="t{i}" {selected(i == screen.active)}>{icon}'
        f"<ion-label>{text}</ion-label></ion-tab-button>"
        for i, (icon, text) in enumerate(screen.tabs)
    )
    tab_bar = f'<ion-tab-bar selected-tab="t{screen.active}" {pane("tabs")}>{tabs}</ion-tab-bar>'
    back = scene.icon("chevron-left" if mode == "ios" else "arrow-left", 22)
    title, message = screen.dialog or ("", "")
    alert = f'<ion-alert header="{title}" message="{message}" data-title="{title}"></ion-alert>'
    return Page(
        body=f"""{_phone.status_bar(scene)}<ion-app id="app"><ion-header>
          <ion-toolbar {pane("toolbar", screen.title)}><ion-title>{screen.title}</ion-title>
          <ion-buttons slot="start"><ion-button>{back}</ion-button></ion-buttons>
          <ion-buttons slot="end"><ion-button>{screen.action}</ion-button></ion-buttons>
          </ion-toolbar>{flag(segment, segments)}</ion-header>
          <ion-content {flag('color="light"', inset and not scene.dark)}>
          {"".join(_section(title, rows, inset) for title, rows in screen.sections)}
          <ion-button expand="block" class="ion-margin">{screen.button}</ion-button></ion-content>
          {flag(tab_bar, tabs)}{flag(alert, title)}</ion-app>""",
        styles=[
            f"/npm/@ionic/core/css/{name}.css" for name in ("ionic.bundle", "palettes/dark.system")
        ],
        css=_phone.CSS + "html:root { --ion-font-family: var(--font) }",
        root=f'mode="{mode}"',
        module="ionic.js",
    )


PROGRAM = Program(
    name="ionic",
    category="phone",
    split="held-out",
    packages={"@ionic/core": "9.1.0"},
    build=build,
    selectors=Selectors(
        panes={".alert-wrapper": "dialog"},
        widgets=[
            Widget("toggle", "ion-toggle", ".toggle-icon"),
            Widget("checkbox", "ion-checkbox", ".checkbox-icon"),
            # On iOS nothing is drawn of a radio button that is off.
            Widget("link", "ion-radio.ios:not(.radio-checked)"),
            Widget("radio", "ion-radio", ".radio-icon"),
            Widget("tab", "ion-segment-button, ion-tab-button"),
        ],
        icons={".item-detail-icon": "chevron-right"},
    ),
    bundles=["ion"],
)
