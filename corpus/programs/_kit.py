"""The components that a library must supply for an admin page."""

from abc import ABC, abstractmethod

from corpus.content.records import Field, Tone
from corpus.scene import Scene


class Kit(ABC):
    """Each method returns the library's markup for one component. Arguments may hold markup."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.compact = scene.dice.chance(0.5)

    @abstractmethod
    def button(self, text: str, icon: str, primary: bool, disabled: bool) -> str: ...

    @abstractmethod
    def input(self, field: Field) -> str: ...

    @abstractmethod
    def select(self, field: Field) -> str: ...

    @abstractmethod
    def checkbox(self, field: Field) -> str: ...

    @abstractmethod
    def radio(self, field: Field) -> str:
        """One radio button for each option."""

    def toggle(self, field: Field) -> str:
        """A checkbox, in a library that has no switch."""
        return self.checkbox(field)

    @abstractmethod
    def badge(self, text: str, tone: Tone) -> str: ...

    @abstractmethod
    def alert(self, text: str, tone: Tone) -> str: ...

    @abstractmethod
    def tabs(self, names: list[str], active: int) -> str: ...

    @abstractmethod
    def menu(self, entries: list[tuple[str, str]], active: int) -> str:
        """Entries are an icon and a text."""

    @abstractmethod
    def table(self, rows: list[list[str]]) -> str: ...

    @abstractmethod
    def card(self, title: str, body: str) -> str: ...

    @abstractmethod
    def dialog(self, title: str, body: str, buttons: str) -> str: ...
