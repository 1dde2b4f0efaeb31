"""An admin page in Bootstrap."""

from corpus.content.records import Field, Tone
from corpus.program import Page, Program, Selectors
from corpus.programs import _admin, _markup
from corpus.programs._kit import Kit
from corpus.programs._markup import flag, pane, selected
from corpus.scene import Scene


class Bootstrap(Kit):
    def button(self, text: str, icon: str, primary: bool, disabled: bool) -> str:
        kind = "btn-primary" if primary else "btn-outline-secondary"
        return f"""<button class="btn {kind} {flag("btn-sm", self.compact)}"
          {flag("disabled", disabled)}>{icon} {text}</button>"""

    def input(self, field: Field) -> str:
        size = flag("form-control-sm", self.compact)
        return f"""{_label(field)}<input class="form-control {size}"
          value="{field.value}" placeholder="{field.placeholder}"
          {flag("disabled", field.disabled)}>"""

    def select(self, field: Field) -> str:
        return f"""{_label(field)}<select class="form-select {flag("form-select-sm", self.compact)}"
          {flag("disabled", field.disabled)}><option>{field.value}</select>"""

    def checkbox(self, field: Field) -> str:
        return _check("", 'type="checkbox"', field.label, field.checked, field.disabled)

    def radio(self, field: Field) -> str:
        return _label(field) + "".join(
            _check("form-check-inline", 'type="radio"', text, text == field.value, field.disabled)
            for text in field.options
        )

    def toggle(self, field: Field) -> str:
        kind = 'type="checkbox" role="switch"'
        return _check("form-switch", kind, field.label, field.checked, field.disabled)

    def badge(self, text: str, tone: Tone) -> str:
        return (
            f'<span class="badge text-bg-{tone} {flag("rounded-pill", self.compact)}">{text}</span>'
        )

    def alert(self, text: str, tone: Tone) -> str:
        return f'<div class="alert alert-{tone} m-0">{self.scene.icon("info-circle")} {text}</div>'

    def tabs(self, names: list[str], active: int) -> str:
        links = "".join(
            f'<a role="tab" class="nav-link {flag("active", i == active)}" {selected(i == active)}>'
            f"{name}</a>"
            for i, name in enumerate(names)
        )
        kind = self.scene.dice.choice(("tabs", "pills", "underline"))
        return f'<nav class="nav nav-{kind}">{links}</nav>'

    def menu(self, entries: list[tuple[str, str]], active: int) -> str:
        links = "".join(
            f'<a href="#" class="nav-link admin-row {"active" if i == active else "text-body"}" '
            f"{selected(i == active)}>{icon}{text}</a>"
            for i, (icon, text) in enumerate(entries)
        )
        return f'<nav class="nav nav-pills flex-column">{links}</nav>'

    def table(self, rows: list[list[str]]) -> str:
        kind = self.scene.dice.choice(("", "table-striped", "table-bordered", "table-sm"))
        return f'<table class="table m-0 {kind}">{_markup.table(rows)}</table>'

    def card(self, title: str, body: str) -> str:
        return f"""<div class="card" {pane("card", title)}><div class="card-header">{title}</div>
          <div class="card-body">{body}</div></div>"""

    def dialog(self, title: str, body: str, buttons: str) -> str:
        return f"""<div class="modal-backdrop show"></div><div class="modal d-block">
          <div class="modal-dialog modal-dialog-centered">
          <div class="modal-content" {pane("dialog", title)}><div class="modal-header">
          <h5 class="modal-title">{title}</h5><button class="btn-close"></button></div>
          <div class="modal-body">{body}</div><div class="modal-footer">{buttons}</div>
          </div></div></div>"""


def _label(field: Field) -> str:
    return flag(f'<div class="form-label">{field.label}</div>', field.label)


def _check(style: str, kind: str, text: str, checked: bool, disabled: bool) -> str:
    return f"""<div class="form-check {style}" data-label="{text}"><input class="form-check-input"
      {kind} {flag("checked", checked)} {flag("disabled", disabled)}>
      <label class="form-check-label">{text}</label></div>"""


def build(scene: Scene) -> Page:
    return Page(
        body=_admin.screen(Bootstrap(scene)),
        styles=["/npm/bootstrap/dist/css/bootstrap.min.css", _admin.STYLE],
        css=f"""html {{ font-size: {scene.dice.integer(13, 16)}px }}
          .btn-primary {{ --bs-btn-bg: var(--accent); --bs-btn-border-color: var(--accent) }}
          .nav-pills {{ --bs-nav-pills-link-active-bg: var(--accent) }}""",
        root=f'data-bs-theme="{scene.theme}"',
    )


PROGRAM = Program(
    name="bootstrap",
    category="admin",
    split="train",
    packages={"bootstrap": "5.3.9"},
    build=build,
    selectors=Selectors(icons={".btn-close": "close"}),
    bundles=["bi"],
)
