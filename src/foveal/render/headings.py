"""Writes the lines of a context that open a pane."""

from collections.abc import Iterator, Sequence

from foveal.render.colour_words import hue_word
from foveal.render.quoting import quote_field
from foveal.schema.evidence import Observation, Pane

_NO_PANE = "[outside the panes]"


class Headings:
    """The heading of each pane. It names the roles from the outermost pane inwards."""

    def __init__(self, panes: Sequence[Pane], observations: Sequence[Observation]) -> None:
        self._panes = {pane.id: pane for pane in panes}
        texts = [seen for seen in observations if seen.kind == "text"]
        self._first_words = {seen.pane_id: seen.text for seen in reversed(texts)}

    def entering(self, pane_id: str | None, opened: set[str]) -> Iterator[str]:
        """Yield the headings that lead into a pane, and add those panes to `opened`."""
        path = self._path(pane_id)
        if not path:
            yield _NO_PANE
        elif path[-1].id in opened:
            yield f"[{_roles(path)}, continued]"
        for depth, pane in enumerate(path, 1):
            if pane.id not in opened:
                opened.add(pane.id)
                yield self._heading(path[:depth])

    def _path(self, pane_id: str | None) -> list[Pane]:
        path: list[Pane] = []
        while (pane := self._panes.get(pane_id or "")) and pane not in path:
            path.insert(0, pane)
            pane_id = pane.parent
        return path

    def _heading(self, path: Sequence[Pane]) -> str:
        pane = path[-1]
        fields = {
            "title": None if pane.title == self._first_words.get(pane.id) else pane.title,
            "fill": hue_word(pane.fill),
            "box": str(list(pane.box)),
        }
        given = (f"{name}: {quote_field(value)}" for name, value in fields.items() if value)
        return f"[{' | '.join([_roles(path), *given])}]"


def _roles(path: Sequence[Pane]) -> str:
    return " > ".join(pane.role for pane in path)
