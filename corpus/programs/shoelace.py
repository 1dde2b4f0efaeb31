"""An admin page in Shoelace, whose web components draw inside shadow trees."""

from corpus.content.records import Field, Tone
from corpus.program import Page, Program, Selectors, Widget
from corpus.programs import _admin, _markup
from corpus.programs._kit import Kit
from corpus.programs._markup import flag, pane, selected
from corpus.scene import Scene

# It has no table and no navigation list, so those are styled here with its colours.
_CSS = """
html:root { --sl-font-sans: var(--font); --sl-input-font-family: var(--font) }
body { font-size: 15px; color: var(--sl-color-neutral-900); background: var(--sl-color-neutral-0) }
a { color: var(--sl-color-primary-600); text-decoration: none }
aside a { padding: 9px 12px; border-radius: 6px; color: inherit }
aside a[data-mark] { background: var(--sl-color-primary-100) }
table { width: 100%; border-collapse: collapse; text-align: left }
th, td { padding: 8px; border-bottom: 1px solid var(--rule) }
th { font-size: 12px; text-transform: uppercase; color: var(--sl-color-neutral-500) }
sl-card { display: block }
sl-radio { margin-top: 4px }
"""


class Shoelace(Kit):
    def button(self, text: str, icon: str, primary: bool, disabled: bool) -> str:
        icon = icon.replace("<svg", '<svg slot="prefix"') if text else icon
        variant = "primary" if primary else "default"
        return f'<sl-button variant="{variant}" {self._state(disabled)}>{icon}{text}</sl-button>'

    def input(self, field: Field) -> str:
        return f"""<sl-input label="{field.label}" value="{field.value}"
          placeholder="{field.placeholder}" {self._state(field.disabled)}></sl-input>"""

    def select(self, field: Field) -> str:
        return f"""<sl-select label="{field.label}" value="a" {self._state(field.disabled)}>
          <sl-option value="a">{field.value}</sl-option></sl-select>"""

    def checkbox(self, field: Field) -> str:
        state = f"{self._state(field.disabled)} {flag('checked', field.checked)}"
        return f"<sl-checkbox {state}>{field.label}</sl-checkbox>"

    def radio(self, field: Field) -> str:
        radios = "".join(
            f'<sl-radio value="{text}" {self._state(field.disabled)}>{text}</sl-radio>'
            for text in field.options
        )
        return (
            f'<sl-radio-group label="{field.label}" value="{field.value}">{radios}</sl-radio-group>'
        )

    def toggle(self, field: Field) -> str:
        state = f"{self._state(field.disabled)} {flag('checked', field.checked)}"
        return f"<sl-switch {state}>{field.label}</sl-switch>"

    def badge(self, text: str, tone: Tone) -> str:
        tag = "sl-badge" if self.compact else "sl-tag"
        return f'<{tag} size="small" variant="{tone.replace("info", "primary")}">{text}</{tag}>'

    def alert(self, text: str, tone: Tone) -> str:
        return f'<sl-alert open variant="{tone.replace("info", "primary")}">{text}</sl-alert>'

    def tabs(self, names: list[str], active: int) -> str:
        tabs = "".join(
            f'<sl-tab slot="nav" {flag("active", i == active)} {selected(i == active)}>'
            f"{name}</sl-tab>"
            for i, name in enumerate(names)
        )
        return f"<sl-tab-group>{tabs}</sl-tab-group>"

    def menu(self, entries: list[tuple[str, str]], active: int) -> str:
        return "".join(
            f'<a href="#" class="admin-row" {selected(i == active)}>{icon}{text}</a>'
            for i, (icon, text) in enumerate(entries)
        )

    def table(self, rows: list[list[str]]) -> str:
        return f"<table>{_markup.table(rows)}</table>"

    def card(self, title: str, body: str) -> str:
        return f'<sl-card {pane("card", title)}><b slot="header">{title}</b>{body}</sl-card>'

    def dialog(self, title: str, body: str, buttons: str) -> str:
        return f"""<sl-dialog open label="{title}" data-title="{title}">{body}
          <div slot="footer">{buttons}</div></sl-dialog>"""

    def _state(self, disabled: bool) -> str:
        return f'size="{"small" if self.compact else "medium"}" {flag("disabled", disabled)}'


def build(scene: Scene) -> Page:
    return Page(
        body=_admin.screen(Shoelace(scene)),
        styles=[f"/npm/@shoelace-style/shoelace/cdn/themes/{scene.theme}.css", _admin.STYLE],
        css=_CSS,
        root=f'class="sl-theme-{scene.theme}"',
        module="shoelace.js",
    )


PROGRAM = Program(
    name="shoelace",
    category="admin",
    split="train",
    packages={"@shoelace-style/shoelace": "2.20.1"},
    build=build,
    selectors=Selectors(
        panes={".dialog__panel": "dialog"},
        widgets=[
            Widget("input", "sl-input", ".input"),
            Widget("select", "sl-select", ".select__combobox"),
            Widget("checkbox", "sl-checkbox", ".checkbox__control"),
            Widget("radio", "sl-radio", ".radio__control"),
            Widget("toggle", "sl-switch", ".switch__control"),
        ],
        icons={"sl-icon[name=chevron-down]": "chevron-down", "sl-icon[name=x-lg]": "close"},
    ),
    bundles=["bi"],
)
