"""The contents of tables and forms."""

from dataclasses import dataclass
from typing import Literal

from corpus.content.words import fill, several
from corpus.dice import Dice

Tone = Literal["success", "warning", "danger", "info"]
STATUSES: dict[str, Tone] = {
    **dict.fromkeys(("Active", "Paid", "Healthy", "Done", "OK", "Delivered"), "success"),
    **dict.fromkeys(("Pending", "On hold", "Degraded", "In review"), "warning"),
    **dict.fromkeys(("Failed", "Overdue", "Blocked", "ERROR"), "danger"),
    **dict.fromkeys(("Draft", "Queued", "New", "Beta"), "info"),
}
# A heading, and what stands under it.
COLUMNS = {
    "Name": "@{name}",
    "Owner": "@{login}",
    "Email": "@{email}",
    "ID": "@{id}",
    "City": "@{city}",
    "Company": "@{brand}",
    "Created": "@{date}",
    "Last seen": "@{ago}",
    "Amount": "@{money}",
    "Total": "@{count}",
    "Qty": "@{byte}",
    "Change": "@{percent}",
    "Size": "@{size}",
    "Duration": "@{duration}",
    "IP address": "@{ip}",
    "Host": "@{host}",
    "Version": "v@{version}",
    "File": "@{file}",
    "Phone": "@{phone}",
    "Type": "@{Adjective}",
}
_KINDS = ("input", "input", "input", "select", "select", "checkbox", "radio", "toggle")


@dataclass(frozen=True)
class Field:
    kind: str
    label: str
    value: str
    """Empty in an input that shows its placeholder."""
    placeholder: str
    options: list[str]
    checked: bool
    disabled: bool


def table(dice: Dice, columns: int, rows: int) -> list[list[str]]:
    """The headings, then the rows. One column may be "Status", with words from `STATUSES`."""
    headings = dice.sample(list(COLUMNS), columns)
    if dice.chance(0.75):
        headings[dice.integer(1, columns - 1)] = "Status"
    statuses = dice.sample(list(STATUSES), 4)

    def cell(heading: str) -> str:
        return dice.choice(statuses) if heading == "Status" else fill(dice, COLUMNS[heading])

    return [headings, *([cell(heading) for heading in headings] for _ in range(rows))]


def field(dice: Dice, kind: str | None = None) -> Field:
    kind = kind or dice.choice(_KINDS)
    options = several(dice, 2, 3, "@{Adjective}")
    if kind == "input":
        label = dice.choice(list(COLUMNS))
        value = fill(dice, COLUMNS[label]) if dice.chance(0.7) else ""
    elif kind in ("select", "radio"):
        label, value = fill(dice, "@{Noun}", "@{Noun} type"), dice.choice(options)
    else:
        label, value = fill(dice, "@{option}"), ""
    placeholder = fill(dice, f"Enter {label.lower()}", "Optional", "@{Verb}...", "")
    return Field(kind, label, value, placeholder, options, dice.chance(0.5), dice.chance(0.12))
