"""Scores a page's candidates against all that a query says, and ranks them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foveal.geometry import covered, enclosing, grown, holds, intersection
from foveal.query.locate.candidates import Candidate, Index
from foveal.query.locate.icon_ranking import icons_first
from foveal.query.locate.query import Query
from foveal.query.locate.spatial import at_sides, in_reading_order, in_relation
from foveal.query.locate.text_similarity import SAME, fit, key_of
from foveal.query.locate.vocabulary import CHECKABLES, FIELDS
from foveal.schema.base import Box
from foveal.schema.elements import DetectedObject

TIE = 0.975
"""A score above this share of the best one is as good."""

_LEAST_SCORE = 0.3
_NAMELESS = 0.8
_ALIKE = 0.9
_MOST_ANCHORS, _MOST_RANKED = 12, 200
_PRESSED = ("button", "link", "tab", "icon")


def best_query(index: Index, queries: Sequence[Query]) -> tuple[Query, list[Candidate]]:
    """Return the query that the page bears out best, and its candidates, best first."""
    rankings = [(query, _rank(index, query)) for query in queries]
    return max(rankings, key=lambda one: one[1][0].score if one[1] else 0, default=(Query(), []))


def _rank(index: Index, query: Query) -> list[Candidate]:
    """Return the candidates for one query, best first."""
    found = list(_labelled(index, query) if query.label else _nameless(index, query))
    found = _scaled(found, [query.weight * _quality_fit(index, query, one) for one in found])
    if found and query.relation:
        found = _scaled(found, _nearness(index, found, query.relation, query.anchor))
    for hint in query.hints if found else ():
        nearness = _nearness(index, found, "within", [Query(hint, "within")])
        panes = [(one.control and one.control.pane) or "" for one in found]
        if any(in_pane := [fit(hint, pane, False).score > 0 for pane in panes]):
            nearness = [(near + inside) / 2 for near, inside in zip(nearness, in_pane, strict=True)]
        if any(nearness):
            found = _scaled(found, [0.75 + 0.25 * near for near in nearness])
        elif not query.label:
            return []
    found = [one for one in found if one.score >= _LEAST_SCORE]
    found = _distinct(sorted(found, key=lambda one: -one.score)[:_MOST_RANKED], query)
    return _nth(found, query) if query.rank and found else found


def _labelled(index: Index, query: Query) -> Iterator[Candidate]:
    """Yield what has the query's label, and the fields and checkables beside such a text."""
    named = index.matching(query)
    if query.wants_icon:
        yield from icons_first(index, query, named)
        return
    yield from (replace(one, score=one.score * _role_fit(query, one)) for one in named)
    if not set(query.roles) & {*FIELDS, *CHECKABLES}:
        return
    # The controls extractor may have tied a field to another text than the one that was named.
    controls = [element for element in index.controls if element.role in query.roles]
    for label in sorted(named, key=lambda one: -one.score)[:_MOST_ANCHORS]:
        affinities = {
            element: _label_affinity(element.box, label.box, index.line_height)
            for element in controls
        }
        if label.role not in query.roles and any(affinities.values()):
            control = max(affinities, key=lambda element: affinities[element])
            yield Candidate(control, label.similarity, label.score * 0.9)


def _nameless(index: Index, query: Query) -> Iterator[Candidate]:
    """Yield the candidates for a query that gives only a role or a place."""
    if not (query.roles or query.relation or query.sides):
        return
    # Without a label, a role alone says little, and must not outdo a label that fits.
    score = _NAMELESS if query.relation or query.sides or query.rank or query.colour else 0.5
    if not query.roles:
        yield from (Candidate(element, 1, score) for element in index.elements)
    for control in index.controls:
        if control.role in query.roles:
            yield Candidate(control, 1, score * (1 if control.role == query.roles[0] else 0.85))


def _role_fit(query: Query, one: Candidate) -> float:
    """Return a factor for how well the candidate's role suits the query."""
    role = one.role
    if not query.roles:
        # A bare label means the words themselves, and not the field or box that they stand by.
        return 1 if role in _PRESSED else 0.96 if role is None else 0.88
    if role in query.roles:
        return 1
    if query.roles[0] in _PRESSED:
        return 0.94 if role in _PRESSED else 0.88 if role is None else 0.7
    return 0.75 if role is None else 0.6


def _quality_fit(index: Index, query: Query, one: Candidate) -> float:
    """Return a factor for how well the candidate's state, place and colour suit the query."""
    if query.checked is not None and one.control and one.control.checked is (not query.checked):
        return 0
    frame, factor = index.frame, 0.95 if one.control and one.control.disabled else 1
    if query.in_dialog:
        dialog = [element.box for element in index.controls if "dialog" in (element.pane or "")]
        if dialog:
            frame = grown(enclosing(dialog), 2 * index.line_height)
        # The controls at the very edge belong to the window around it.
        inner = frame if dialog else grown(frame, -2 * index.line_height)
        factor *= 1 if covered(one.box, inner) > 0.5 else 0.6 if dialog else 0.9
    if query.sides:
        there = at_sides(one.box, query.sides, frame)
        factor *= 0.5 + 0.5 * there if query.label else there * (there > 0.5)
    elif query.likely_sides:
        factor *= 0.85 + 0.15 * at_sides(one.box, query.likely_sides, frame)
    if one.role == "icon":  # The smallest show a status more often than they take a click.
        factor *= 0.99 + 0.01 * min(one.box.height / index.line_height, 1)
    if query.colour and query.colour not in one.element.colours:
        factor *= 0.7 if query.label else 0
    return factor


def _nearness(
    index: Index, found: Sequence[Candidate], relation: str, anchor: Sequence[Query]
) -> list[float]:
    """Return how well each candidate stands in `relation` to the anchor, the best being 1."""
    anchors = best_query(index, anchor)[1][:_MOST_ANCHORS]
    boxes = [one.box for one in anchors if one.score >= _ALIKE * anchors[0].score]
    unit = index.line_height
    nearness = [
        max((in_relation(one.box, relation, box, unit) for box in boxes), default=0)
        for one in found
    ]
    nearest = max(nearness)
    return [near / nearest if nearest > 0.05 else 0 for near in nearness]


def _label_affinity(control: Box, label: Box, unit: float) -> float:
    """Return how likely a text is the control's label, from 0 to 1."""
    if covered(label, control) > 0.5:
        return 1
    beside = in_relation(control, "row", label, unit)
    under = in_relation(control, "below", label, unit)
    is_checkable = control.width < 3 * unit
    return max(beside * (is_checkable or beside > 0.93), under * (under > 0.8 and not is_checkable))


def _scaled(found: Sequence[Candidate], factors: Sequence[float]) -> list[Candidate]:
    pairs = zip(found, factors, strict=True)
    return [replace(one, score=one.score * factor) for one, factor in pairs if factor]


def _distinct(ranked: Sequence[Candidate], query: Query) -> list[Candidate]:
    """Drop duplicates: a button and the text on it are one thing, as are a field and its label."""
    kept: list[Candidate] = []
    for one in ranked:
        twin = next((n for n, other in enumerate(kept) if _is_one_thing(one, other)), None)
        if twin is None:
            kept.append(one)
        elif query.label and not query.roles and _is_off_centre(one, kept[twin]):
            kept[twin] = replace(one, score=kept[twin].score)
    return kept


def _is_one_thing(a: Candidate, b: Candidate) -> bool:
    if isinstance(a.element, DetectedObject) or isinstance(b.element, DetectedObject):
        return a.element == b.element
    if max(covered(a.box, b.box), covered(b.box, a.box)) > 0.6:
        return True
    control, label = (a, b) if a.role else (b, a)
    names_it = not label.role and key_of(label.element.text) == key_of(control.element.text)
    is_in_row = label.box.y1 < control.box.y2 and control.box.y1 < label.box.y2
    is_near = is_in_row or intersection(grown(label.box, label.box.height), control.box).area > 0
    return control.role in (*FIELDS, *CHECKABLES) and names_it and is_near


def _is_off_centre(words: Candidate, control: Candidate) -> bool:
    """Return whether a control's middle is off its label, which is then the surer click."""
    is_on_words = holds(words.box, *control.box.centre)
    is_label = not words.role and words.similarity >= SAME
    return is_label and control.role in ("button", "link", "tab") and not is_on_words


def _nth(ranked: Sequence[Candidate], query: Query) -> list[Candidate]:
    """Return the candidate at the query's rank among those that match about equally."""
    alike = [one for one in ranked if one.score >= _ALIKE * ranked[0].score]
    boxes = [one.box for one in alike]
    measures = {
        "across": [box.centre[0] for box in boxes],
        "down": [box.centre[1] for box in boxes],
        "size": [box.area for box in boxes],
    }.get(query.order)
    order = sorted(range(len(boxes)), key=measures.__getitem__) if measures else None
    order = order or in_reading_order(boxes)
    if query.rank > len(order):
        return []
    return [replace(alike[order[query.rank - (query.rank > 0)]], score=ranked[0].score)]
