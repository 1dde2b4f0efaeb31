"""Proposes a region cheaply, from labelled shapes with thin lines or arrowheads attached."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.arrowheads import count_arrowheads
from foveal.extract.diagrams.attachments import attached_head
from foveal.extract.diagrams.icon_nodes import find_icon_nodes
from foveal.extract.diagrams.markers import HEAD_THRESHOLD
from foveal.extract.diagrams.node_regions import (
    NodeRegion,
    fill_gradient,
    fill_to_outline,
    flood_fill,
)
from foveal.extract.diagrams.records import as_record
from foveal.geometry import enclosing, gap, holds, whole_pixels
from foveal.imaging.arrays import window
from foveal.imaging.background import grey_contrast, median_level
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_STEP = 14
"""The change of grey that ends a label's background."""
_TOLERANCE = 18
_TRIES, _REWARD = 3, 3
"""How many shapes of a kind are tried, and how many more for each at which a line ends."""
_GOLDEN_RATIO = 1.618034
_WIDEST_MARGIN = 5
_WIDEST_HEADING_MARGIN = 24
_MAX_TRIED, _MAX_MEASURED, _MAX_CAPTIONS, _SPARSE = 30, 200, 80, 50
_SURE_HEAD, _OUTLINE_SHARE = 0.9, 0.6
_FEW_LINES, _TRIO, _LEAST_SHARE = 20, 3, 0.4
_LEAST_TYPED = 3
_DATA_TYPE = re.compile(
    r"\b((big|small|tiny)?int(eger|\d*)|n?(var)?char|string|uuid|bool(ean)?|float|double|decimal"
    r"|numeric|timestamp|datetime|void)\b|\w\(\)",
    re.IGNORECASE,
)


def propose_nodes(scene: Scene) -> list[Box] | None:
    """Return the shapes to look around, or None if the page shows no sign of a diagram.

    With arrows that end at no shape that was tried, the list is empty: look everywhere.
    """
    heads = _attached_shapes(scene)
    if len(heads) >= 2 and _are_enough(scene, heads):
        return [shape.box for shape in heads]
    if len(scene.lines) <= _FEW_LINES and max(heads.values(), default=0) > _SURE_HEAD:
        return []
    least = 1 if heads or len(scene.lines) <= _FEW_LINES / 2 else 2
    return [] if len(scene.lines) <= _SPARSE and count_arrowheads(scene, least) == least else None


def _are_enough(scene: Scene, heads: dict[NodeRegion, float]) -> bool:
    # Among many cells and icons, a few look like arrowheads by chance.
    sure = sum(head > _SURE_HEAD for head in heads.values())
    if sure >= max(2, len(heads) / 4):
        return True
    is_plain, has_arrow = sure >= len(heads) / 8, max(heads.values()) > HEAD_THRESHOLD
    # Many lines of a class diagram end at one box, and its members outnumber its boxes.
    records = sum(bool(shape.members) for shape in heads)
    if records >= (2 if is_plain else max(5, 0.8 * len(heads))):
        return True
    rows = {text for shape in heads for text in shape.members or ()}
    lines = [text.box for text in scene.lines if text not in rows]
    are_many = len(heads) >= max(3, len(lines) / 3)
    if len(lines) <= _FEW_LINES:
        return has_arrow or are_many
    return (is_plain or are_many) and _stand_together([shape.box for shape in heads], lines)


def _attached_shapes(scene: Scene) -> dict[NodeRegion, float]:
    """Return shapes at which lines end, each with its best chance of an arrowhead.

    Most nodes of a diagram have lines, so each kind of node is given up after a few that have none.
    """
    heads: dict[NodeRegion, float] = {}
    seen: list[NodeRegion] = []

    def search(
        texts: Iterable[TextLine], find: Callable[[TextLine], NodeRegion | None], tries: int
    ) -> None:
        tries += 2 * len(heads)
        for text in islice(texts, _MAX_TRIED):
            if not any(shape.holds(*text.box.centre) for shape in seen):
                tries -= 1
                if shape := find(text):
                    seen.append(shape)
                    if (head := attached_head(scene, shape)) is not None:
                        heads[shape] = head
                        is_telling = head > HEAD_THRESHOLD or shape.members
                        tries += 2 * _REWARD if is_telling else _REWARD
            if not tries:
                return

    def filled(text: TextLine) -> NodeRegion | None:
        return _shape_around(scene, text, max(margins(text.box) or [0]))

    def outlined(text: TextLine) -> NodeRegion | None:
        shape = fill_to_outline(scene, text.box, 3 * text.box.height, _OUTLINE_SHARE)
        return _with_text(scene, shape, text)

    def heading(text: TextLine) -> NodeRegion | None:
        shaded = len(scene.lines) <= _SPARSE and fill_gradient(scene, text.box, 2 * text.box.height)
        return _with_text(scene, shaded, text) if shaded else filled(text)

    def icon(text: TextLine) -> NodeRegion | None:
        return next(iter(find_icon_nodes(scene, [text], seen, sides=1)), None)

    def enclosed(is_centred: bool) -> Iterator[TextLine]:
        for text in lines:
            if found := margins(text.box):
                before, after = found
                if is_centred == (abs(before - after) < 0.6 * text.box.height + 0.05 * after):
                    yield text

    lines, margins = _scattered(scene.lines)[:_MAX_MEASURED], cache(partial(_margins, scene))
    search(enclosed(is_centred=True), filled, 2 * _TRIES)
    if len(scene.lines) <= _SPARSE or any(shape.members for shape in heads):
        search(enclosed(is_centred=False), filled, _TRIES)
    search(_over_typed_rows(lines), heading, _TRIES)
    if len(scene.lines) <= _FEW_LINES:
        search(lines, outlined, _TRIES)
    if len(scene.lines) <= _MAX_CAPTIONS:
        search(_captions(scene, lines), icon, _TRIES)
    return heads


def _scattered(texts: Sequence[TextLine]) -> list[TextLine]:
    """Return the texts in an order whose first few come from all over the page."""
    return [texts[n] for n in sorted(range(len(texts)), key=lambda n: (n + 1) * _GOLDEN_RATIO % 1)]


def _shape_around(scene: Scene, text: TextLine, margin: int) -> NodeRegion | None:
    height = text.box.height
    reach = min(margin, _WIDEST_MARGIN * height) + 2.5 * height
    return _with_text(scene, flood_fill(scene, text.box, _TOLERANCE, reach), text)


def _with_text(scene: Scene, shape: NodeRegion | None, text: TextLine) -> NodeRegion | None:
    """Return a text's shape, or the whole record that it is the heading of."""
    if not shape or shape.box.width <= 0.7 * text.box.width:
        return None
    shape.texts = [text]
    return as_record(scene, shape, scene.lines) or shape


def _over_typed_rows(lines: list[TextLine]) -> Iterator[TextLine]:
    """Return the lines that head a column of text, and have a type or a method close under them."""
    is_typed = np.array([bool(_DATA_TYPE.search(text.text)) for text in lines])
    if is_typed.sum() < _LEAST_TYPED:
        return iter(())
    x1, y1, x2, y2 = np.array([text.box for text in lines]).T
    drop = (y1 - y1[:, None]) / np.median(y2 - y1)
    apart = np.maximum(x1 - x2[:, None], x1[:, None] - x2) / np.median(y2 - y1)
    is_under, is_over = ((step > 0.5) & (step < 3) for step in (drop, -drop))
    is_first = (is_under & (apart < 0)).any(1) & ~(is_over & (apart < 0)).any(1)
    return compress(lines, is_first & ~is_typed & (is_under & is_typed & (apart < 12)).any(1))


def _captions(scene: Scene, lines: list[TextLine]) -> Iterator[TextLine]:
    """Return the lines above which there is much ink, and no text."""
    x1, y1, x2, y2 = np.array([text.box for text in lines]).T
    x, top = (x1 + x2)[:, None] / 2, y1[:, None]
    is_under_text = (x1 < x) & (x < x2) & (y1 < top) & (y2 > top - (y2 - y1)[:, None])

    def is_under_ink(box: Box) -> bool:
        x, line = box.centre[0], box.height
        above = scene.grey[window(Box(x - line, box.y1 - 2.5 * line, x + line, box.y1))]
        paper = median_level(scene.grey[window(box)])
        return above.size > 0 and (grey_contrast(above, paper) > 2 * _STEP).any(1).mean() > 0.35

    alone = compress(lines, ~is_under_text.any(1))
    return (
        text for text in alone if len(text.text) > 1 and text.box.area and is_under_ink(text.box)
    )


def _stand_together(shapes: list[Box], lines: list[Box]) -> bool:
    """Return whether some three shapes hold a good share of the text around them.

    Among the many cells of a spreadsheet, a few scattered ones seem to have a line attached.
    """
    for shape in shapes if len(shapes) >= _TRIO else []:
        area = enclosing(sorted(shapes, key=lambda other: gap(shape, other))[:_TRIO])
        if _LEAST_SHARE * sum(holds(area, *line.centre) for line in lines) <= _TRIO:
            return True
    return False


def _margins(scene: Scene, box: Box) -> tuple[int, int] | None:
    """Return the margins before and after a line, if its background ends on all four sides."""
    left, top, right, bottom = whole_pixels(box)
    height = bottom - top
    if height < 6 or right - left < height / 3:
        return None
    reach, inset, middle = _WIDEST_MARGIN * height, height // 12, top + height // 2
    row, column = scene.grey[middle], scene.grey[:, left + inset]
    wide = _WIDEST_HEADING_MARGIN * height
    before = _run_length(row[max(left - wide, 0) : left + inset + 1][::-1])
    after = None if before is None else _run_length(row[right - inset - 1 : right + wide])
    if before is not None and after is not None and before < height < after - before:
        # An icon may stand before a heading, and be centred with it.
        before = _run_length(row[max(left - wide, 0) : max(left - 2 * height, 1)][::-1])

    if before is None or after is None:
        return None
    above, below = column[max(top - reach, 0) : middle + 1][::-1], column[middle : bottom + reach]
    return None if _run_length(above) is None or _run_length(below) is None else (before, after)


def _run_length(greys: NDArray[np.uint8]) -> int | None:
    """Return the length of the first run of one grey, if it ends."""
    first, values = greys.item(0), greys.tobytes()
    rest = values.lstrip(bytes(range(max(first - _STEP, 0), min(first + _STEP, 255) + 1)))
    return len(values) - len(rest) if rest else None
