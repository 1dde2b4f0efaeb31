"""Weighing a picture's candidates against all that a wish says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foveal.evidence import Box
from foveal.geometry import covered, enclosing, grown, holds, intersection
from foveal.readers.pixels.locate.candidates import Candidate, Index, is_address
from foveal.readers.pixels.locate.hues import has_colour
from foveal.readers.pixels.locate.placement import at_sides, in_reading_order, in_relation
from foveal.readers.pixels.locate.vocabulary import FIELDS, MARKS
from foveal.readers.pixels.locate.wish import Wish
from foveal.readers.pixels.locate.wording import SAME, fit, key_of
from foveal.readers.pixels.scene import box_of

TIE = 0.975
"""A score above this share of the best one is as good."""

_LEAST_SCORE = 0.3
_NAMELESS = 0.8
_ALIKE = 0.9
_MOST_ANCHORS, _MOST_RANKED = 12, 200
_PRESSED = ("button", "link", "tab", "icon")


def best_reading(index: Index, wishes: Sequence[Wish]) -> tuple[Wish, list[Candidate]]:
    """The wish that the picture bears out best, and its candidates, best first."""
    readings = [(wish, _rank(index, wish)) for wish in wishes]
    return max(readings, key=lambda one: one[1][0].score if one[1] else 0, default=(Wish(), []))


def _rank(index: Index, wish: Wish) -> list[Candidate]:
    found = list(_labelled(index, wish) if wish.label else _nameless(index, wish))
    found = _scaled(found, [wish.weight * _suits(index, wish, one) for one in found])
    if found and wish.relation:
        found = _scaled(found, _nearness(index, found, wish.relation, wish.anchor))
    for hint in wish.hints if found else ():
        nearness = _nearness(index, found, "within", [Wish(hint, "within")])
        if any(in_pane := [fit(hint, one.seen.pane or "", False).score > 0 for one in found]):
            nearness = [(near + inside) / 2 for near, inside in zip(nearness, in_pane, strict=True)]
        if any(nearness):
            found = _scaled(found, [0.75 + 0.25 * near for near in nearness])
        elif not wish.label:
            return []
    found = [one for one in found if one.score >= _LEAST_SCORE]
    found = _distinct(sorted(found, key=lambda one: -one.score)[:_MOST_RANKED], wish)
    return _counted(found, wish) if wish.rank and found else found


def _labelled(index: Index, wish: Wish) -> Iterator[Candidate]:
    named = index.answering_to(wish)
    yield from (replace(one, score=one.score * _role_fit(wish, one)) for one in named)
    if not set(wish.roles) & {*FIELDS, *MARKS}:
        return
    # The reader of controls may have tied a field to another text than the one that was named.
    controls = [seen for seen in index.controls if seen.role in wish.roles]
    for label in sorted(named, key=lambda one: -one.score)[:_MOST_ANCHORS]:
        ties = {seen: _tie(box_of(seen), label.box, index.scene.text_height) for seen in controls}
        if label.seen.role not in wish.roles and any(ties.values()):
            control = max(ties, key=lambda seen: ties[seen])
            yield Candidate(control, label.wording, label.score * 0.9)
    if key_of(wish.label) in ("search", "搜索"):  # Such a field often shows only a suggestion.
        fields = [seen for seen in controls if seen.role == "input" and not is_address(seen)]
        for seen in fields:
            width = box_of(seen).width / max(box_of(other).width for other in fields)
            yield Candidate(seen, 0.5, 0.45 + 0.15 * width)


def _nameless(index: Index, wish: Wish) -> Iterator[Candidate]:
    if not (wish.roles or wish.relation or wish.sides):
        return
    # Without a label, a role alone says little, and must not outdo a label that fits.
    score = _NAMELESS if wish.relation or wish.sides or wish.rank or wish.colour else 0.5
    for seen in index.things:
        if not wish.roles or seen.role in wish.roles:
            is_second_best = wish.roles and seen.role != wish.roles[0]
            yield Candidate(seen, 1, score * (0.85 if is_second_best else 1))


def _role_fit(wish: Wish, one: Candidate) -> float:
    role = one.seen.role
    if not wish.roles:
        # A bare label means the words themselves, and not the field or box that they stand by.
        return 1 if role in _PRESSED else 0.96 if role is None else 0.88
    if role in wish.roles:
        is_browser = is_address(one.seen) and key_of(wish.label) == "search"
        return 0.8 if is_browser else 1
    if wish.roles[0] in _PRESSED:
        return 0.94 if role in _PRESSED else 0.88 if role is None else 0.7
    return 0.75 if role is None else 0.6


def _suits(index: Index, wish: Wish, one: Candidate) -> float:
    if wish.checked is not None and one.seen.checked is (not wish.checked):
        return 0
    frame, factor = Box(0, 0, *index.scene.picture.image.size), 0.95 if one.seen.disabled else 1
    if wish.in_dialog:
        dialog = [box_of(seen) for seen in index.controls if "dialog" in (seen.pane or "")]
        if dialog:
            frame = grown(enclosing(dialog), 2 * index.scene.text_height)
        # The controls at the very edge belong to the window around it.
        inner = frame if dialog else grown(frame, -2 * index.scene.text_height)
        factor *= 1 if covered(one.box, inner) > 0.5 else 0.6 if dialog else 0.9
    if wish.sides:
        there = at_sides(one.box, wish.sides, frame)
        factor *= 0.5 + 0.5 * there if wish.label else there * (there > 0.5)
    elif wish.likely_sides:
        factor *= 0.85 + 0.15 * at_sides(one.box, wish.likely_sides, frame)
    if one.seen.role == "icon":  # The smallest show a status more often than they take a click.
        factor *= 0.99 + 0.01 * min(one.box.height / index.scene.text_height, 1)
    if wish.colour and not has_colour(index.scene.pixels, one.box, wish.colour):
        factor *= 0.7 if wish.label else 0
    return factor


def _nearness(
    index: Index, found: Sequence[Candidate], relation: str, anchor: Sequence[Wish]
) -> list[float]:
    """For each candidate, as a share of the nearest one's."""
    anchors = best_reading(index, anchor)[1][:_MOST_ANCHORS]
    boxes = [one.box for one in anchors if one.score >= _ALIKE * anchors[0].score]
    unit = index.scene.text_height
    nearness = [
        max((in_relation(one.box, relation, box, unit) for box in boxes), default=0)
        for one in found
    ]
    nearest = max(nearness)
    return [near / nearest if nearest > 0.05 else 0 for near in nearness]


def _tie(control: Box, label: Box, unit: float) -> float:
    """Whether a text may be the control's label, and how likely."""
    if covered(label, control) > 0.5:
        return 1
    beside = in_relation(control, "row", label, unit)
    under = in_relation(control, "below", label, unit)
    is_mark = control.width < 3 * unit
    return max(beside * (is_mark or beside > 0.93), under * (under > 0.8 and not is_mark))


def _scaled(found: Sequence[Candidate], factors: Sequence[float]) -> list[Candidate]:
    pairs = zip(found, factors, strict=True)
    return [replace(one, score=one.score * factor) for one, factor in pairs if factor]


def _distinct(ranked: Sequence[Candidate], wish: Wish) -> list[Candidate]:
    """A button and the text on it are one thing, as are a field and its label."""
    kept: list[Candidate] = []
    for one in ranked:
        twin = next((n for n, other in enumerate(kept) if _is_one_thing(one, other)), None)
        if twin is None:
            kept.append(one)
        elif wish.label and not wish.roles and _is_off_centre(one, kept[twin]):
            kept[twin] = replace(one, score=kept[twin].score)
    return kept


def _is_one_thing(a: Candidate, b: Candidate) -> bool:
    if "detector" in (a.seen.source, b.seen.source):
        return a.seen == b.seen
    if max(covered(a.box, b.box), covered(b.box, a.box)) > 0.6:
        return True
    control, label = (a, b) if a.seen.role else (b, a)
    names_it = not label.seen.role and key_of(label.seen.text) == key_of(control.seen.text)
    is_in_row = label.box.y1 < control.box.y2 and control.box.y1 < label.box.y2
    is_near = is_in_row or intersection(grown(label.box, label.box.height), control.box).area > 0
    return control.seen.role in (*FIELDS, *MARKS) and names_it and is_near


def _is_off_centre(words: Candidate, control: Candidate) -> bool:
    """The middle of a wide row may hold something else, while its words are a sure place."""
    is_on_words = holds(words.box, *control.box.centre)
    is_label = not words.seen.role and words.wording >= SAME
    return is_label and control.seen.role in ("button", "link", "tab") and not is_on_words


def _counted(ranked: Sequence[Candidate], wish: Wish) -> list[Candidate]:
    alike = [one for one in ranked if one.score >= _ALIKE * ranked[0].score]
    boxes = [one.box for one in alike]
    measures = {
        "across": [box.centre[0] for box in boxes],
        "down": [box.centre[1] for box in boxes],
        "size": [box.area for box in boxes],
    }.get(wish.order)
    order = sorted(range(len(boxes)), key=measures.__getitem__) if measures else None
    order = order or in_reading_order(boxes)
    if wish.rank > len(order):
        return []
    return [replace(alike[order[wish.rank - (wish.rank > 0)]], score=ranked[0].score)]
