"""Why something slid: it was scrolled, pushed by another change, or moved."""

from collections.abc import Sequence
from dataclasses import replace

from foveal.geometry import are_level, covered, enclosing, gap, grown, intersection
from foveal.query.compare.classifier import added, moved, removed
from foveal.query.compare.diff_regions import unmatched
from foveal.query.compare.finding import Finding
from foveal.query.compare.merging import rejoin
from foveal.query.compare.motion import Slide
from foveal.query.compare.naming import quote, way
from foveal.query.compare.pair import Pair
from foveal.query.compare.side import Line, Side, core, joined
from foveal.query.compare.text_changes import reworded
from foveal.schema.base import Box

# In lines of text.
_MARGIN = 4
_ONE_ROW = 3

_NOTHING = Box(0, 0, 0, 0)


def explain(pair: Pair, slides: Sequence[Slide], found: list[Finding]) -> list[Finding]:
    """`found` with what the slides add, and without what only follows from them."""
    scrolled: list[Box] = []
    for slide in slides:
        if any(covered(slide.box, view) > 0.5 for view in scrolled):
            continue
        came = unmatched(pair, pair.new, slides, slide.behind)
        went = unmatched(pair, pair.old, slides, slide.ahead)
        found = [one for one in found if not _is_dragged_along(pair, slide, one)]
        if _is_a_scroll(pair, slide, came, went):
            found = [one for one in found if not _is_at_an_end(pair, slide, one.box)]
            found.append(_scrolled(pair, slide, came, went))
            scrolled.append(slide.behind)
        else:
            found = _pushed_or_moved(pair, slides, slide, (came, went), found)
    return rejoin(pair, slides, found)


def beyond_the_edge(pair: Pair, slides: Sequence[Slide]) -> list[Finding]:
    """What the larger picture shows where the smaller has ended."""
    found = []
    for side, report in ((pair.new, added), (pair.old, removed)):
        right = side.frame._replace(x1=pair.shared.x2)
        below = Box(0, pair.shared.y2, pair.shared.x2, side.frame.y2)
        boxes = [unmatched(pair, side, slides, area) for area in (right, below)]
        found += [report(pair, box, _lines_at(side, box)) for box in boxes if box.area]
    return found


def _pushed_or_moved(
    pair: Pair, slides: Sequence[Slide], slide: Slide, ends: tuple[Box, Box], found: list[Finding]
) -> list[Finding]:
    came, went = ends
    aside = ""
    if _reaches_the_bottom(pair, slide):
        if slide.shift[1] > 0 and went.area:
            aside, went = f", pushing {_words(pair.old, went)} out of view", _NOTHING
        elif slide.shift[1] < 0 and came.area:
            aside, came = f", bringing {_words(pair.new, came)} into view", _NOTHING
        found = [one for one in found if not (aside and _is_cut_off(pair, slide, one.box))]
    for side, box in ((pair.new, came), (pair.old, went)):
        if box.area:
            found = _with_cause(pair, slides, side, box, found)

    # Backwards, as what came or went at the slide's ends is the likeliest cause and was added last.
    for index, one in reversed(list(enumerate(found))):
        if one.change in ("added", "removed", "text") and _is_in_line(pair, slide, one.box):
            if slide.is_block and "What follows" not in one.sentence:
                sentence = (
                    f"{one.sentence} What follows moved {way(slide.shift, pair.new.scale)}{aside}."
                )
                found[index] = replace(one, sentence=sentence)
            return found
    return [*found, moved(pair, slide.box, slide.shift, aside)]


def _with_cause(
    pair: Pair, slides: Sequence[Slide], side: Side, box: Box, found: list[Finding]
) -> list[Finding]:
    """Adds what came or went at one end of a slide, with its parts that lie beyond the slide."""
    is_new = side is pair.new
    stayed = [
        [t for t in own.lines if all(covered(t.box, area) < 0.5 for area in areas)]
        for own, areas in (
            (pair.old, [slide.source for slide in slides]),
            (pair.new, [slide.box for slide in slides]),
        )
    ]
    own = [line for line in stayed[is_new] if intersection(core(line.box), box).area]
    # A line that began before the slide's end, in both pictures, only grew or shrank.
    if len(own) == 1 and covered(own[0].box, grown(box, pair.unit / 2)) < 0.8:
        start = own[0].box._replace(x2=own[0].box.x1 + pair.unit)
        if others := [t for t in stayed[not is_new] if intersection(core(t.box), start).area]:
            grew = reworded(pair, *((others, own) if is_new else (own, others)))
            return [*(one for one in found if covered(one.box, grew.box) < 0.5), grew]
    kind, report = ("added", added) if is_new else ("removed", removed)
    parts = [
        one
        for one in found
        if one.change == kind and (gap(one.box, box) < pair.unit or _is_in_row(pair, one.box, box))
    ]
    whole = enclosing([box, *(part.box for part in parts)])
    lines = [line for line in _lines_at(side, whole) if line in stayed[is_new]]
    whole = enclosing([whole, *(line.box for line in lines)])
    return [*(one for one in found if one not in parts), report(pair, whole, lines)]


def _is_in_row(pair: Pair, part: Box, row: Box) -> bool:
    return are_level(part, row) and gap(part, row) < max(row.width, _MARGIN * pair.unit)


def _lines_at(side: Side, box: Box) -> list[Line]:
    return [line for line in side.lines if covered(core(line.box), box) > 0.3]


def _words(side: Side, box: Box) -> str:
    words = joined(_lines_at(side, box))
    return quote(words) if words else "more"


def _reaches_the_bottom(pair: Pair, slide: Slide) -> bool:
    """Whether nothing but a margin or a status bar lies below it."""
    bottom = min(slide.behind.y2, pair.shared.y2)
    return slide.is_block and bool(slide.shift[1]) and pair.shared.y2 - bottom < _MARGIN * pair.unit


def _is_a_scroll(pair: Pair, slide: Slide, came: Box, went: Box) -> bool:
    """Things left at one end and came at the other. One row that did is an edit to a list."""
    if not slide.is_block:
        return False
    is_at_the_top = slide.behind.y1 < pair.unit and _reaches_the_bottom(pair, slide)
    is_far = max(map(abs, slide.shift)) > _ONE_ROW * pair.unit
    under_a_heading = slide.behind.y1 > _MARGIN * pair.unit or not _reaches_the_bottom(pair, slide)
    side, top = (pair.new, came) if slide.shift[1] > 0 else (pair.old, went)
    is_cut = not _lines_at(side, top) and top.height < pair.unit / 2
    if not (came.area and went.area):
        return is_at_the_top and bool(came.area or went.area) and is_far
    return is_at_the_top or is_cut or (is_far and not under_a_heading) or _is_a_page(pair, slide)


def _is_a_page(pair: Pair, slide: Slide) -> bool:
    """Whether it went further than an inserted row or two would push it."""
    return abs(slide.shift[1]) > 2 * _ONE_ROW * pair.unit and slide.behind.y1 < pair.shared.y2 / 4


def _scrolled(pair: Pair, slide: Slide, came: Box, went: Box) -> Finding:
    dx, dy = slide.shift
    sentence = f"the view scrolled {way((-dx, -dy), pair.new.scale)}"
    if came.area:
        sentence += f", bringing {_words(pair.new, came)} into view"
    before, after = joined(_lines_at(pair.old, went)), joined(_lines_at(pair.new, came))
    return Finding("moved", slide.behind, f"{sentence}.", before or None, after or None)


def _is_at_an_end(pair: Pair, slide: Slide, box: Box) -> bool:
    """Whether it is a piece of what scrolled in or out, which the slide's own box missed."""
    rows = slide.behind._replace(y1=slide.behind.y1 - pair.unit, y2=slide.behind.y2 + pair.unit)
    is_beside = gap(box, slide.behind) < _MARGIN * pair.unit and box.y2 > rows.y1
    return is_beside and covered(box, slide.box) < 0.5 and box.y1 < rows.y2


def _is_cut_off(pair: Pair, slide: Slide, box: Box) -> bool:
    is_low = box.y1 > min(slide.box.y2, slide.source.y2) - pair.unit
    return is_low and _is_at_an_end(pair, slide, box)


def _is_dragged_along(pair: Pair, slide: Slide, one: Finding) -> bool:
    """Borders, stripes and scroll bars stretch with a block, and have no words."""
    if not slide.is_block or one.change in ("text", "moved") or covered(one.box, slide.box) > 0.9:
        return False
    side = pair.old if one.change == "removed" else pair.new
    is_a_bar = one.box.width < pair.unit and one.box.height > 1.5 * pair.unit
    if is_a_bar or gap(one.box, slide.behind) < 2 * pair.unit:
        inner = one.box if is_a_bar else grown(one.box, -2)
        return is_a_bar or not inner.area or pair.ink(side, inner).sum() < pair.unit
    return False


def _is_in_line(pair: Pair, slide: Slide, box: Box) -> bool:
    """Whether a change lies just before the slide along its way, so that it pushed or pulled."""
    track = enclosing([slide.box, slide.source])
    if covered(box, intersection(slide.box, slide.source)) > 0.5 or gap(box, track) > pair.unit:
        return False
    dx, dy = slide.shift
    if abs(dx) > abs(dy):
        return are_level(box, track)
    return box.y1 < max(slide.box.y1, slide.source.y1) and box.x1 < track.x2 and track.x1 < box.x2
