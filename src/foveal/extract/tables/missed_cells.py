"""Re-reads the cells that OCR missed, and those in very small print."""

from dataclasses import dataclass, field, replace

import numpy as np

from foveal.extract.tables.fragments import Fragment, FragmentLine, flatten, ink_box
from foveal.extract.tables.layout import TableLayout
from foveal.geometry import covered, enclosing, grown, sized
from foveal.imaging.background import grey_contrast
from foveal.imaging.components import connected_components
from foveal.page.scene import Scene
from foveal.schema.base import Box

_SMALL_PRINT = 10.5
"""An em of fewer pixels loses decimal points, unless it is cropped closely."""
_MIN_CONTRAST, _INK_CONTRAST = 45, 32
_RULED = 0.85
# In ems.
_DASH_HEIGHT, _DASH_WIDTH = 0.3, 0.25
_CLOSE_CROP, _DIGIT_WIDTH = 1.2, 0.7
_LONGEST_REREAD = 20


def is_small_print(layout: TableLayout) -> bool:
    """Return whether OCR read the table at a size that loses decimal points."""
    return layout.em < _SMALL_PRINT and not all(fragment.from_pdf for fragment in layout.fragments)


@dataclass
class CellRereader:
    """Re-reads cells through the scene. `unread` counts those with ink that gave no text."""

    scene: Scene
    asked: bool
    unread: int = 0
    _icons: set[tuple[int, int, int]] = field(default_factory=set)
    """The left edge, width and height of each mark that gave no text. Its like give none."""

    def complete(self, layout: TableLayout, overlay: Box | None) -> TableLayout:
        """Return the layout with missed cells added and small print read again."""
        if all(fragment.from_pdf or fragment.monospaced for fragment in layout.fragments):
            return layout
        lines = [self._with_missed(layout, number, overlay) for number in range(len(layout.lines))]
        if is_small_print(layout):
            doubtful = [
                fragment
                for fragment in layout.fragments
                if not (fragment.from_pdf or fragment.monospaced)
                and len(fragment.text) <= _LONGEST_REREAD
                and (self.asked or fragment.confidence != "high")
            ]
            doubtful.sort(key=lambda fragment: not fragment.is_number)
            better = {
                fragment: self._reread_small_print(fragment, layout.em) for fragment in doubtful
            }
            lines = [[better.get(fragment, fragment) for fragment in line] for line in lines]
        return replace(layout, lines=lines)

    def _with_missed(self, layout: TableLayout, number: int, overlay: Box | None) -> FragmentLine:
        """Return a line with the text that OCR missed in it, mostly lone digits and dashes."""
        y, line = layout.line_ys[number], list(layout.lines[number])
        near = flatten(layout.lines[max(number - 2, 0) : number + 3])
        filled = {
            n for p in near if abs(p.y - y) < 0.9 * layout.em for n in layout.column_ranges[p]
        }
        for column in range(len(layout.columns)):
            slot = _slot(layout, number, column)
            is_hidden = overlay is not None and covered(slot, overlay) > 0
            ink = None if column in filled or is_hidden else self._ink(slot)
            if ink and (fragment := self._read_missed(layout, ink, y, column)):
                line.append(fragment)
        return sorted(line, key=lambda fragment: fragment.box.x1)

    def _ink(self, slot: Box) -> Box | None:
        """Return the box of the marks in the middle of an empty cell, without rules through it."""
        left, top, right, bottom = self.scene.within(slot)
        patch = self.scene.grey[top:bottom, left:right]
        if not patch.size or np.ptp(patch) < _MIN_CONTRAST:
            return None
        ink = grey_contrast(patch) > _INK_CONTRAST
        # A rule or a data bar may touch the text.
        ink &= (ink.mean(0) < _RULED) & (ink.mean(1, keepdims=True) < _RULED)
        blobs = connected_components(ink).stats.tolist()
        marks = [
            sized(left + x, top + y, width, height)
            for x, y, width, height, area in blobs
            if y > 0 and y + height < len(patch) and width < 0.9 * patch.shape[1] and area > 1
        ]
        central = [box for box in marks if abs(box.centre[1] - slot.centre[1]) < 0.3 * slot.height]
        return enclosing(central) if central else None

    def _read_missed(self, layout: TableLayout, ink: Box, y: float, column: int) -> Fragment | None:
        """Return the ink in an empty cell as a dash or as text, if it is either."""
        em = layout.em
        box = Box(ink.x1, y - em / 2, ink.x2, y + em / 2)
        if ink.height <= _DASH_HEIGHT * em:
            is_dash = max(_DASH_WIDTH * em, 1.5 * ink.height) <= ink.width < 1.5 * em
            is_dash &= abs(ink.centre[1] - y) < _DASH_HEIGHT * em
            return Fragment("-", box, "medium") if is_dash else None
        shape = round(ink.x1 / 2), round(ink.width / 2), round(ink.height / 2)
        text = "" if shape in self._icons else self._read(grown(box, 0.15 * em))
        if _is_cell_text(text, layout.by_column[column]):
            return Fragment(text, box, "medium")
        if ink.width > _DIGIT_WIDTH * em:
            self._icons.add(shape)
        self.unread += 1
        return None

    def _reread_small_print(self, fragment: Fragment, em: float) -> Fragment:
        """Read a fragment again from a tight crop, and return the likelier of the two results."""
        if fragment.box.height > 1.7 * em:
            return fragment
        y, reach = ink_box(self.scene, grown(fragment.box, 1)).centre[1], _CLOSE_CROP * em / 2
        text = self._read(Box(fragment.box.x1 - 1.5, y - reach, fragment.box.x2 + 1.5, y + reach))
        again = replace(fragment, text=text, confidence="medium")
        is_same = text.replace(" ", "") == fragment.text.replace(" ", "")
        return (
            fragment
            if is_same or not text or (fragment.is_number and not again.is_number)
            else again
        )

    def _read(self, box: Box) -> str:
        text, confidence = self.scene.reread(box)
        return "" if confidence == "low" else text


def _is_cell_text(text: str, in_column: list[Fragment]) -> bool:
    """Return whether a second reading is text. Icons come back as ideographs, signs or letters."""
    if not (text.isascii() and any(map(str.isalnum, text))):
        return False
    is_like_others = any(len(fragment.text) <= 2 for fragment in in_column[1:])
    return len(text) > 2 or is_like_others or (text.isdecimal() and len(in_column) > 1)


def _slot(layout: TableLayout, number: int, column: int) -> Box:
    """Return where a line's text in that column would be."""
    extent, em, y = layout.extents[column], layout.em, layout.line_ys[number]
    left, right = extent.x1 - 0.6 * em, extent.x2 + 0.6 * em
    for fragment in layout.lines[number]:
        if fragment.x < layout.centres[column]:
            left = max(left, fragment.box.x2 + 0.3 * em)
        else:
            right = min(right, fragment.box.x1 - 0.3 * em)
    return Box(left, y - 0.75 * em, right, y + 0.75 * em)
