"""Lists the texts, boxes and icons whose places a layout decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from foveal.geometry import covered, enclosing, grown, iou, linked, scaled
from foveal.page.membership import innermost
from foveal.query.defects.screen import Screen
from foveal.query.wording import quoted
from foveal.schema.base import Box
from foveal.schema.elements import TextRun

# All are CSS pixels.
_LEAST_BOX, _LEAST_ICON, _LARGEST_ICON = 14, 10, 32


@dataclass(frozen=True, eq=False)
class Thing:
    kind: Literal["text", "box", "icon"]
    name: str
    box: Box
    """In CSS pixels. Turned for a column, so that the code sees only rows."""
    size: float
    """A text's font size, a box's height, or an icon's longer side."""
    holder: Box
    """The smallest box or pane around it."""
    weight: int = 0


def find_things(screen: Screen, runs: Sequence[TextRun]) -> list[Thing]:
    unit = screen.density
    boxes, icons = _boxes_and_icons(screen)
    page = Box(0, 0, *screen.scene.picture.image.size)
    fields = [one.box for one in screen.controls if one.role in ("input", "select")]
    # A card's own box is measured more exactly than its pane.
    panes = [one.box for one in screen.page.panes if all(iou(one.box, box) < 0.7 for box in boxes)]
    holders = sorted([*boxes, *fields, *panes], key=lambda box: -box.area)

    def in_css(box: Box) -> Box:
        return scaled(box, 1 / unit)

    def holder(box: Box) -> Box:
        larger = [one for one in holders if one.area > 1.1 * box.area]
        index = innermost(larger, box)
        return in_css(page if index is None else larger[index])

    def is_laid_out(box: Box) -> bool:
        return screen.is_examined(box) and all(covered(box, one) < 0.5 for one in screen.figures)

    things = []
    for box in filter(is_laid_out, boxes):
        words = next((run.text for run in runs if covered(run.ink, box) > 0.9), "")
        name = f"The box with {quoted(words)}" if words else "A box"
        things.append(Thing("box", name, in_css(box), box.height / unit, holder(box)))
    for box in filter(is_laid_out, icons):
        things.append(Thing("icon", "An icon", in_css(box), _side(box) / unit, holder(box)))
    for run in runs:
        # Indents in code are its author's choice, and words in a sentence fall where they may.
        is_code = run.style.family == "mono" or screen.page.lines[run.line_index].is_monospaced
        follows = any(
            one.line_index == run.line_index and 0 <= run.box.x1 - one.box.x2 < 0.6 * run.box.height
            for one in runs
        )
        if is_laid_out(run.box) and not (is_code or follows):
            box, weight = in_css(run.box), run.style.weight or 0
            things.append(Thing("text", quoted(run.text), box, box.height, holder(run.ink), weight))
    return things


def _boxes_and_icons(screen: Screen) -> tuple[list[Box], list[Box]]:
    """An icon may have been found in parts, of which the square ones are taken for boxes."""
    unit = screen.density
    boxes: list[Box] = []
    parts = []
    for shape in screen.shapes:
        box = shape.box
        if shape.form == "rule":
            continue
        is_small = _side(box) <= _LARGEST_ICON * unit
        if shape.form == "graphic" or (
            is_small and all(covered(run.ink, box) < 0.9 for run in screen.runs)
        ):
            parts.append(box)
        elif min(box.width, box.height) >= _LEAST_BOX * unit:
            boxes += [box] * all(iou(box, one) < 0.9 for one in boxes)
    groups = linked([grown(one, unit / 2) for one in parts], _LARGEST_ICON * unit)
    icons = [enclosing(parts[index] for index in group) for group in groups]
    return boxes, [one for one in icons if _side(one) >= _LEAST_ICON * unit]


def _side(box: Box) -> float:
    return max(box.width, box.height)
