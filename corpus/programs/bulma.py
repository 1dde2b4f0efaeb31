"""An admin page in Bulma, which leaves checkboxes and radio buttons to the browser."""

from corpus.content.records import Field, Tone
from corpus.program import Page, Program, Selectors
from corpus.programs import _admin, _markup
from corpus.programs._kit import Kit
from corpus.programs._markup import flag, pane, selected
from corpus.scene import Scene


class Bulma(Kit):
    def button(self, text: str, icon: str, primary: bool, disabled: bool) -> str:
        icon = flag(f'<span class="icon">{icon}</span>', icon)
        text = flag(f"<span>{text}</span>", text)
        kind = f"{flag('is-link', primary)} {flag('is-small', self.compact)}"
        return f'<button class="button {kind}" {flag("disabled", disabled)}>{icon}{text}</button>'

    def input(self, field: Field) -> str:
        return f"""{_label(field)}<input class="input" value="{field.value}"
          placeholder="{field.placeholder}" {flag("disabled", field.disabled)}>"""

    def select(self, field: Field) -> str:
        return f"""{_label(field)}<div class="select {flag("is-fullwidth", self.compact)}">
          <select {flag("disabled", field.disabled)}><option>{field.value}</select></div>"""

    def checkbox(self, field: Field) -> str:
        return _check("checkbox", field.label, field.checked, field.disabled)

    def radio(self, field: Field) -> str:
        radios = (
            _check("radio", text, text == field.value, field.disabled) for text in field.options
        )
        return f'{_label(field)}<div class="radios">{"".join(radios)}</div>'

    def badge(self, text: str, tone: Tone) -> str:
        return f'<span class="tag is-{tone} {flag("is-light", self.compact)}">{text}</span>'

    def alert(self, text: str, tone: Tone) -> str:
        return f'<div class="notification is-{tone} m-0 py-3">{text}</div>'

    def tabs(self, names: list[str], active: int) -> str:
        items = "".join(
            f'<li class="{flag("is-active", i == active)}">'
            f'<a role="tab" {selected(i == active)}>{name}</a></li>'
            for i, name in enumerate(names)
        )
        kind = self.scene.dice.choice(("", "is-boxed", "is-toggle"))
        return f'<div class="tabs {kind}"><ul>{items}</ul></div>'

    def menu(self, entries: list[tuple[str, str]], active: int) -> str:
        links = (
            f'<a href="#" class="{flag("is-active", i == active)}" {selected(i == active)}>'
            f'<span class="admin-row">{icon}{text}</span></a>'
            for i, (icon, text) in enumerate(entries)
        )
        return f'<div class="menu"><ul class="menu-list">{_markup.each("li", links)}</ul></div>'

    def table(self, rows: list[list[str]]) -> str:
        kind = self.scene.dice.choice(("", "is-striped", "is-bordered", "is-narrow"))
        return f'<table class="table is-fullwidth {kind}">{_markup.table(rows)}</table>'

    def card(self, title: str, body: str) -> str:
        return f"""<div class="card m-0" {pane("card", title)}><header class="card-header">
          <p class="card-header-title">{title}</p></header>
          <div class="card-content p-4">{body}</div></div>"""

    def dialog(self, title: str, body: str, buttons: str) -> str:
        return f"""<div class="modal is-active"><div class="modal-background"></div>
          <div class="modal-card" {pane("dialog", title)}><header class="modal-card-head">
          <p class="modal-card-title">{title}</p><button class="delete"></button></header>
          <section class="modal-card-body">{body}</section>
          <footer class="modal-card-foot">{buttons}</footer></div></div>"""


def _label(field: Field) -> str:
    return flag(f'<div class="label mb-1">{field.label}</div>', field.label)


def _check(kind: str, text: str, checked: bool, disabled: bool) -> str:
    off = flag("disabled", disabled)
    return f"""<label class="{kind}" data-label="{text}" {off}>
      <input type="{kind}" {flag("checked", checked)} {off}> {text}</label>"""


def build(scene: Scene) -> Page:
    return Page(
        body=_admin.screen(Bulma(scene)),
        styles=["/npm/bulma/css/bulma.min.css", _admin.STYLE],
        # Its own backdrop leaves the page on the edge of legibility, where no label is right.
        css=f"""html {{ font-size: {scene.dice.integer(14, 16)}px }}
          .modal-background {{ background: rgb(0 0 0 / 55%) }}""",
        root=f'data-theme="{scene.theme}"',
    )


PROGRAM = Program(
    name="bulma",
    category="admin",
    split="held-out",
    packages={"bulma": "1.0.4"},
    build=build,
    selectors=Selectors(icons={".delete": "close"}),
)
