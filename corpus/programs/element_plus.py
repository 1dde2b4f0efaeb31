"""An admin page in Element Plus."""

from corpus.content.records import Field, Tone
from corpus.program import Page, Program, Selectors, Widget
from corpus.programs import _admin, _vue
from corpus.programs._kit import Kit
from corpus.programs._markup import flag, pane
from corpus.programs._vue import bind
from corpus.scene import Scene


class ElementPlus(Kit):
    def button(self, text: str, icon: str, primary: bool, disabled: bool) -> str:
        state = bind(type=flag("primary", primary), disabled=disabled, round=self.compact)
        return f'<el-button {state}><span class="admin-row">{icon}{text}</span></el-button>'

    def input(self, field: Field) -> str:
        state = bind(
            model_value=field.value, placeholder=field.placeholder, disabled=field.disabled
        )
        return self._item(field, f"<el-input {state} />")

    def select(self, field: Field) -> str:
        state = bind(model_value=field.value, disabled=field.disabled)
        return self._item(
            field, f'<el-select {state}><el-option value="{field.value}" /></el-select>'
        )

    def checkbox(self, field: Field) -> str:
        state = bind(model_value=field.checked, disabled=field.disabled)
        return f"<el-checkbox {state}>{field.label}</el-checkbox>"

    def radio(self, field: Field) -> str:
        radios = "".join(f'<el-radio value="{text}">{text}</el-radio>' for text in field.options)
        state = bind(model_value=field.value, disabled=field.disabled)
        return self._item(field, f"<el-radio-group {state}>{radios}</el-radio-group>")

    def toggle(self, field: Field) -> str:
        state = bind(model_value=field.checked, disabled=field.disabled)
        return f'<div class="admin-row"><el-switch {state} />{field.label}</div>'

    def badge(self, text: str, tone: Tone) -> str:
        return (
            f'<el-tag type="{tone}" effect="{"dark" if self.compact else "light"}">{text}</el-tag>'
        )

    def alert(self, text: str, tone: Tone) -> str:
        return f"<el-alert {bind(title=text, type=tone.replace('danger', 'error'))} />"

    def tabs(self, names: list[str], active: int) -> str:
        panes = "".join(f'<el-tab-pane label="{name}" name="{name}" />' for name in names)
        state = bind(model_value=names[active], type=flag("card", self.compact))
        return f"<el-tabs {state}>{panes}</el-tabs>"

    def menu(self, entries: list[tuple[str, str]], active: int) -> str:
        items = "".join(
            f'<el-menu-item index="{i}" class="admin-row">{icon}{text}</el-menu-item>'
            for i, (icon, text) in enumerate(entries)
        )
        return f'<el-menu default-active="{active}" style="border: 0">{items}</el-menu>'

    def table(self, rows: list[list[str]]) -> str:
        columns = "".join(
            f'<el-table-column label="{heading}" v-slot="{{ row }}">'
            + "".join(
                f'<template v-if="row.n === {n}">{row[i]}</template>'
                for n, row in enumerate(rows[1:])
            )
            + "</el-table-column>"
            for i, heading in enumerate(rows[0])
        )
        dice = self.scene.dice
        data = [{"n": n} for n in range(len(rows) - 1)]
        state = bind(data=data, stripe=dice.chance(0.4), border=dice.chance(0.4))
        return f'<el-table {state} table-layout="auto">{columns}</el-table>'

    def card(self, title: str, body: str) -> str:
        shadow = "never" if self.compact else "always"
        return f'<el-card header="{title}" shadow="{shadow}" {pane("card", title)}>{body}</el-card>'

    def dialog(self, title: str, body: str, buttons: str) -> str:
        return f"""<el-dialog {bind(model_value=True, title=title)} {pane("dialog", title)}>
          {body}<template #footer>{buttons}</template></el-dialog>"""

    def _item(self, field: Field, control: str) -> str:
        place = bind(label=field.label, label_position="left" if self.compact else "top")
        return f'<el-form-item {place} style="margin: 0">{control}</el-form-item>'


def build(scene: Scene) -> Page:
    root = "/npm/element-plus"
    return Page(
        body=_vue.BODY,
        styles=[f"{root}/dist/index.css", f"{root}/theme-chalk/dark/css-vars.css", _admin.STYLE],
        scripts=[_vue.SCRIPT, f"{root}/dist/index.full.min.js"],
        css=f"""body {{ font-size: 14px; color: var(--el-text-color-primary);
            background: var(--el-bg-color); --el-menu-item-height: {scene.dice.integer(36, 56)}px }}
          .el-table .cell {{ white-space: nowrap }}""",
        root=f'class="{scene.theme}"',
        module="_vue.js",
        data={"library": "ElementPlus", "template": _admin.screen(ElementPlus(scene))},
    )


PROGRAM = Program(
    name="element-plus",
    category="admin",
    split="train",
    packages={"element-plus": "2.14.9", **_vue.PACKAGES},
    build=build,
    selectors=Selectors(
        widgets=[
            Widget("input", ".el-input", ".el-input__wrapper"),
            Widget("select", ".el-select", ".el-select__wrapper"),
            Widget("checkbox", ".el-checkbox", ".el-checkbox__inner"),
            Widget("radio", ".el-radio", ".el-radio__inner"),
            Widget("toggle", ".el-switch", ".el-switch__core"),
            Widget("link", ".el-menu-item"),
        ],
        icons={
            ".el-select__caret": "chevron-down",
            ".el-dialog__close, .el-alert__close-btn": "close",
        },
        marks={".el-menu-item.is-active, .el-tabs__item.is-active": "selected"},
    ),
)
