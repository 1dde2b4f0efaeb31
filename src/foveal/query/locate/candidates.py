"""Finds the elements of a page whose text matches a label, wherever they stand."""

from collections.abc import Iterator
from dataclasses import dataclass

from foveal.page.model import Page, line_height
from foveal.query.locate.glossary import other_names
from foveal.query.locate.icons import icon_fit, icons_called, is_named_icon
from foveal.query.locate.query import Query
from foveal.query.locate.spans import part_of, runs_of_lines
from foveal.query.locate.text_similarity import SAME, fit, key_of
from foveal.query.locate.vocabulary import CHECKABLES
from foveal.schema.base import Box, Checkpoint, Role
from foveal.schema.elements import BoxedElement, Chart, Code, Control, Diagram, Table, TextLine

_SYNONYM, _STANDS_APART = 0.92, 0.985
# An icon scores between these, by how well it fits. A text that is the label comes first.
_DOUBTFUL_ICON, _SURE_ICON = 0.55, 0.93
# A weak likeness counts only where an icon was asked for.
_LEAST_FIT, _LEAST_FIT_OF_AN_ICON = 0.4, 0.05
_MOST_PARTS = 60
_FIGURE_NAMES: dict[type, list[str]] = {
    Table: ["table"],
    Chart: ["chart", "graph", "plot"],
    Diagram: ["diagram"],
}


@dataclass(frozen=True)
class Candidate:
    element: BoxedElement
    similarity: float
    """How well its text matches the label."""
    score: float

    @property
    def box(self) -> Box:
        return self.element.box

    @property
    def control(self) -> Control | None:
        return self.element if isinstance(self.element, Control) else None

    @property
    def role(self) -> Role | None:
        return self.control.role if self.control else None


class Index:
    """A page's boxed elements, looked up by label."""

    def __init__(self, page: Page, checkpoint: Checkpoint) -> None:
        self._lines, self._checkpoint = page.lines, checkpoint
        self.frame = Box(0, 0, *page.frame.picture_size)
        self.line_height = line_height(page.lines)
        self.elements = [e for e in (*page.lines, *page.elements) if isinstance(e, BoxedElement)]
        self.controls = [element for element in self.elements if isinstance(element, Control)]
        self.keys = {key_of(element.text) for element in self.elements}
        self._labels = {key_of(one.text) for one in self.controls if one.role in CHECKABLES}
        self._found: dict[tuple[str, bool], list[tuple[BoxedElement, float]]] = {}
        self._icons: dict[str, dict[BoxedElement, float]] = {}

    def matching(self, query: Query) -> list[Candidate]:
        """Return what matches the query's label, a synonym of it, or an icon of that name."""
        synonyms = other_names(query.label)
        best: dict[BoxedElement, float] = {}
        for label, weight in [(query.label, 1.0), *((name, _SYNONYM) for name in synonyms)]:
            self._checkpoint()
            # A synonym is already one step away, so it may not also be a loose match.
            loosely = query.match == "loose" and label == query.label
            if (label, loosely) not in self._found:
                self._found[label, loosely] = list(self._by_text(label, loosely))
            for element, score in self._found[label, loosely]:
                if query.match != "same" or score >= SAME:
                    best[element] = max(best.get(element, 0), score * weight)
        least = _LEAST_FIT_OF_AN_ICON if query.wants_icon else _LEAST_FIT
        for element, likeness in self.icons_like(query.label).items():
            if likeness >= least:
                score = _DOUBTFUL_ICON + (_SURE_ICON - _DOUBTFUL_ICON) * likeness
                best[element] = max(best.get(element, 0), score)
        return [Candidate(element, score, score) for element, score in best.items()]

    def icons_like(self, label: str) -> dict[BoxedElement, float]:
        """Return the icons that the label may mean, each with how well it fits, from 0 to 1."""
        if label not in self._icons:
            called = icons_called(label)
            fits = ((element, icon_fit(element, called)) for element in self.elements if called)
            self._icons[label] = {element: likeness for element, likeness in fits if likeness}
        return self._icons[label]

    def _by_text(self, label: str, loosely: bool) -> Iterator[tuple[BoxedElement, float]]:
        """Yield the elements, parts of lines and runs of lines that match, with their scores."""
        parts = []
        for element in self.elements:
            for name in _names(element):
                score, span = fit(label, name, loosely)
                if span and isinstance(element, TextLine):
                    parts.append((score, span, element))
                elif score:
                    yield element, score
        for score, span, line in sorted(parts, key=lambda part: -part[0])[:_MOST_PARTS]:
            part, is_apart = part_of(line, span)
            is_label = part is not line and key_of(part.text) in self._labels
            yield part, _STANDS_APART if is_apart or is_label else score
        yield from runs_of_lines(self._lines, label)


def _names(element: BoxedElement) -> list[str]:
    """Return the texts by which someone might refer to an element."""
    if is_named_icon(element):
        return []  # Its name is not printed, so it must not vie with the words that are.
    names = [element.text, *_FIGURE_NAMES.get(type(element), [])]
    if isinstance(element, Control):
        names.append(element.value or "")
    elif isinstance(element, Code):
        names += ["code", "qr code" if "QR" in element.symbology else "barcode", element.symbology]
    return [name for name in names if name]
