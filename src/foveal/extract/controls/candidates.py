"""The working types that the steps of control detection hand to each other."""

from dataclasses import dataclass
from typing import Final

from foveal.schema.base import Box, Role

CHECKABLE_ROLES: Final = ("checkbox", "radio", "toggle")


@dataclass(eq=False)
class InkBlob:
    """Foreground that hangs together: a word or an icon."""

    box: Box


@dataclass(eq=False)
class ScreenPhrase:
    """A run of words without the icons and wide gaps that OCR reads across."""

    box: Box
    text: str
    confident: bool
    monospaced: bool = False
    pane: int | None = None
    """The index of its pane in the scene."""


@dataclass(eq=False)
class ControlCandidate:
    """A control in the screen's pixels, whose role and label later steps may change."""

    box: Box
    role: Role
    text: str = ""
    checked: bool | None = None
    value: str | None = None
    disabled: bool | None = None
    label: ScreenPhrase | None = None
    guesses: tuple[tuple[str, float], ...] = ()
    certain: bool = True
    """There is little doubt about its role."""
