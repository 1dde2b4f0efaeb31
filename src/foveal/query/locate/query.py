"""One way to understand what is being looked for."""

from dataclasses import dataclass
from typing import Literal

from foveal.schema.base import Role


@dataclass(frozen=True)
class Query:
    label: str = ""
    """Empty where only a role or a place is given."""
    match: Literal["same", "within", "loose"] = "loose"
    """The label is a whole text, may be a part of one, or may only share words with one."""
    roles: tuple[Role, ...] = ()
    sides: tuple[str, ...] = ()
    """Of the picture: `top`, `bottom`, `left`, `right` or `centre`."""
    likely_sides: tuple[str, ...] = ()
    """Where the part of the screen that was named usually is."""
    in_dialog: bool = False
    relation: str = ""
    anchor: tuple["Query", ...] = ()
    """What `relation` refers to, in each way to understand it."""
    hints: tuple[str, ...] = ()
    """Texts that it stands with, such as its row or section. They need not be in the picture."""
    order: str = "reading"
    rank: int = 0
    """Its place in that order, from 1, or from -1 at the end. 0 if none is given."""
    colour: str = ""
    checked: bool | None = None
    weight: float = 1
    """How likely it is that this was meant."""

    @property
    def wants_icon(self) -> bool:
        return self.roles == ("icon",)
