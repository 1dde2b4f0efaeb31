"""A phone screen in Vant."""

from corpus.program import Page, Program, Selectors, Widget
from corpus.programs import _phone, _vue
from corpus.programs._markup import flag, pane, selected
from corpus.programs._vue import bind
from corpus.scene import Scene

_CSS = """
html:root { --van-base-font: var(--font); --van-primary-color: var(--accent) }
#app { color: var(--van-text-color); background: var(--van-background) }
.van-cell > svg { margin-right: 10px }
"""


def _row(row: _phone.Row) -> str:
    icon = flag(f"<template #icon>{row.icon}</template>", row.icon)
    if row.kind == "link":
        return (
            f"<van-cell {bind(title=row.title, value=row.value)} is-link center>{icon}</van-cell>"
        )
    if row.kind == "message":
        text = bind(title=row.title, value=row.value, label=row.note)
        return f'<van-cell {text} title-style="flex: 3" />'
    state = bind(model_value=row.checked, disabled=row.disabled)
    if row.kind == "input":
        state = bind(label=row.title, model_value=row.value, disabled=row.disabled)
        return f'<van-field {state} placeholder="{row.note}" data-label="{row.title}" />'
    control = {
        "toggle": f'<van-switch {state} size="22px" />',
        "checkbox": f'<van-checkbox {state} shape="square" />',
        "radio": f'<van-radio-group {state}><van-radio :name="true" /></van-radio-group>',
    }[row.kind]
    return f"""<van-cell title="{row.title}" data-label="{row.title}" center>{icon}
      <template #right-icon>{control}</template></van-cell>"""


def build(scene: Scene) -> Page:
    screen = _phone.screen(scene)
    inset = scene.dice.chance(0.5)
    active = bind(active=screen.active)
    segments = "".join(f'<van-tab title="{text}" />' for text in screen.segments)
    sections = "".join(
        f"<div {pane('list', title)}><van-cell-group {bind(title=title, inset=inset)}>"
        f"{''.join(map(_row, rows))}</van-cell-group></div>"
        for title, rows in screen.sections
    )
    tabs = "".join(
        f"<van-tabbar-item {selected(i == screen.active)}><template #icon>{icon}</template>{text}"
        "</van-tabbar-item>"
        for i, (icon, text) in enumerate(screen.tabs)
    )
    template = f"""<van-nav-bar title="{screen.title}" left-arrow {pane("toolbar", screen.title)}>
      <template #right>{screen.action}</template></van-nav-bar>
      {flag(f"<van-tabs {active} {pane('tabs')}>{segments}</van-tabs>", segments)}{sections}
      <div style="margin: 16px"><van-button type="primary" block {bind(round=inset)}>
      {screen.button}</van-button></div>"""
    if tabs:
        state = bind(model_value=screen.active)
        template += f"<van-tabbar {state} {pane('tabs')}>{tabs}</van-tabbar>"
    if screen.dialog:
        title, message = screen.dialog
        state = bind(show=True, title=title, message=message)
        template += f"""<van-dialog {state} show-cancel-button
          cancel-button-text="Cancel" confirm-button-text="OK" {pane("dialog", title)} />"""
    return Page(
        body=_phone.status_bar(scene) + _vue.BODY,
        styles=["/npm/vant/lib/index.css"],
        scripts=[_vue.SCRIPT, "/npm/vant/lib/vant.min.js"],
        css=_phone.CSS + _CSS,
        root=f'class="van-theme-{scene.theme}"',
        module="_vue.js",
        data={"library": "vant", "template": template},
    )


PROGRAM = Program(
    name="vant",
    category="phone",
    split="train",
    packages={"vant": "4.10.2", **_vue.PACKAGES},
    build=build,
    selectors=Selectors(
        widgets=[
            Widget("checkbox", ".van-checkbox", ".van-icon"),
            Widget("radio", ".van-radio", ".van-icon"),
            Widget("link", ".van-cell--clickable"),
        ],
        icons={".van-icon-arrow": "chevron-right", ".van-icon-arrow-left": "chevron-left"},
        marks={".van-tab--active": "selected"},
    ),
)
