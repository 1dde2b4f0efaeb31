"""An admin page in Vuetify, after Material Design."""

from corpus.content.records import Field, Tone
from corpus.icons import ICON_SETS
from corpus.program import Page, Program, Selectors, Widget
from corpus.programs import _admin, _markup, _vue
from corpus.programs._kit import Kit
from corpus.programs._markup import pane, selected
from corpus.programs._vue import bind
from corpus.scene import Scene

(_MATERIAL,) = (each for each in ICON_SETS if each.name == "material-symbols")
_CHECKS = {
    "checkboxOn": "check-box",
    "checkboxOff": "check-box-outline-blank",
    "radioOn": "radio-button-checked",
    "radioOff": "radio-button-unchecked",
}


class Vuetify(Kit):
    def button(self, text: str, icon: str, primary: bool, disabled: bool) -> str:
        plain = ("outlined" if self.compact else "tonal") if text else "text"
        state = bind(
            color="primary" if primary else None,
            variant="elevated" if primary else plain,
            disabled=disabled,
        )
        return f'<v-btn {state}><span class="admin-row">{icon}{text}</span></v-btn>'

    def input(self, field: Field) -> str:
        return f'<v-text-field {_state(field, field.value)} placeholder="{field.placeholder}" />'

    def select(self, field: Field) -> str:
        return f"<v-select {_state(field, field.value)} />"

    def checkbox(self, field: Field) -> str:
        return f'<v-checkbox {_state(field, field.checked)} color="primary" />'

    def radio(self, field: Field) -> str:
        radios = "".join(f'<v-radio label="{text}" value="{text}" />' for text in field.options)
        state = _state(field, field.value)
        return f'<v-radio-group {state} inline color="primary">{radios}</v-radio-group>'

    def toggle(self, field: Field) -> str:
        state = f"{_state(field, field.checked)} {bind(inset=self.compact)}"
        return f'<v-switch {state} color="primary" />'

    def badge(self, text: str, tone: Tone) -> str:
        return f'<v-chip size="small" color="{tone.replace("danger", "error")}">{text}</v-chip>'

    def alert(self, text: str, tone: Tone) -> str:
        return (
            f'<v-alert variant="tonal" color="{tone.replace("danger", "error")}">{text}</v-alert>'
        )

    def tabs(self, names: list[str], active: int) -> str:
        tabs = "".join(f"<v-tab {selected(name == names[active])}>{name}</v-tab>" for name in names)
        return f'<v-tabs {bind(model_value=active)} color="primary">{tabs}</v-tabs>'

    def menu(self, entries: list[tuple[str, str]], active: int) -> str:
        items = "".join(
            f'<v-list-item href="#" {bind(active=i == active)} {selected(i == active)}>'
            f'<span class="admin-row">{icon}{text}</span></v-list-item>'
            for i, (icon, text) in enumerate(entries)
        )
        return f'<v-list nav bg-color="transparent">{items}</v-list>'

    def table(self, rows: list[list[str]]) -> str:
        return f"<v-table>{_markup.table(rows)}</v-table>"

    def card(self, title: str, body: str) -> str:
        return f"""<v-card title="{title}" {bind(border=self.compact)} {pane("card", title)}>
          <v-card-text>{body}</v-card-text></v-card>"""

    def dialog(self, title: str, body: str, buttons: str) -> str:
        return f"""<v-dialog {bind(model_value=True)} width="480">
          <v-card title="{title}" {pane("dialog", title)}><v-card-text>{body}</v-card-text>
          <v-card-actions><v-spacer />{buttons}</v-card-actions></v-card></v-dialog>"""


def _state(field: Field, value: object) -> str:
    return bind(label=field.label, model_value=value, disabled=field.disabled)


def build(scene: Scene) -> Page:
    dice = scene.dice
    variant = dice.choice(("outlined", "filled", "underlined", "solo"))
    defaults = {
        "global": {"hideDetails": True},
        **{name: {"variant": variant, "density": "compact"} for name in ("VTextField", "VSelect")},
        **{
            name: {"density": dice.choice(("compact", "comfortable"))}
            for name in ("VTable", "VList", "VCheckbox", "VSwitch")
        },
    }
    checks = {alias: _MATERIAL.drawing(name, 24) for alias, name in _CHECKS.items()}
    return Page(
        body=_vue.BODY,
        styles=["/npm/vuetify/dist/vuetify.min.css", _admin.STYLE],
        scripts=[_vue.SCRIPT, "/npm/vuetify/dist/vuetify.min.js"],
        css="body * { font-family: var(--font) !important } td a { color: inherit }",
        module="vuetify.js",
        data={
            "template": f"<v-app>{_admin.screen(Vuetify(scene))}</v-app>",
            "theme": scene.theme,
            "accent": scene.accent,
            "icons": checks | {"dropdown": scene.icon("chevron-down", 18)},
            "defaults": defaults,
        },
    )


PROGRAM = Program(
    name="vuetify",
    category="admin",
    split="train",
    packages={"vuetify": "4.4.0", **_vue.PACKAGES},
    build=build,
    selectors=Selectors(
        widgets=[
            Widget("select", ".v-select", ".v-field"),
            Widget("input", ".v-text-field", ".v-field"),
            Widget("checkbox", ".v-checkbox", ".v-icon"),
            Widget("radio", ".v-radio", ".v-icon"),
            Widget("toggle", ".v-switch", ".v-switch__track"),
        ],
    ),
    bundles=[_MATERIAL.name],
)
