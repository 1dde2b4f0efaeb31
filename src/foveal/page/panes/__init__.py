"""Finds the panes of a screen, and puts its lines in reading order pane by pane."""

from collections.abc import Iterator

from foveal.geometry import clamp
from foveal.images.picture import Picture
from foveal.imaging.image_type import classify_image
from foveal.ocr.line import OcrLine
from foveal.ocr.reading_order import Layout, page_angle, place_in_rows, without_panes
from foveal.ocr.text_blocks import find_blocks
from foveal.page.panes.nesting import build_tree
from foveal.page.panes.region import Region
from foveal.page.panes.roles import name_regions
from foveal.page.panes.surface import Surface
from foveal.schema.base import Checkpoint
from foveal.schema.elements import PagePane

_STEEPEST = 0.004  # In radians. A screen's text is level.
_PROSE_LINES, _PROSE_SHARE = 60, 0.75


def lay_out(picture: Picture, lines: list[OcrLine], checkpoint: Checkpoint) -> Layout:
    """Return the panes and the lines, both in reading order. Scans and photos have no panes."""
    if len(lines) < 2 or abs(page_angle(lines)) > _STEEPEST or _is_print(lines):
        return without_panes(lines)
    if classify_image(picture.image, [line.box for line in lines]) != "drawn":
        return without_panes(lines)
    surface = Surface.of(picture, lines, checkpoint)
    root = build_tree(surface, lines)
    name_regions(surface, root)
    panes: list[PagePane] = []

    def runs(region: Region, index: int | None) -> Iterator[tuple[list[OcrLine], int | None]]:
        for part in region.parts:
            if not isinstance(part, Region):
                yield part, index
            elif part.role and (box := clamp(part.box, *picture.image.size)).area:
                fill = surface.fill(box)
                panes.append(
                    PagePane(role=part.role, box=box, title=part.title, parent=index, fill=fill)
                )
                yield from runs(part, len(panes) - 1)
            else:
                yield from runs(part, index)

    found = list(runs(root, None))
    holders = {line: index for run, index in found for line in run}
    placed = place_in_rows(run for run, _ in found)
    return Layout([(line, place, holders[line]) for line, place in placed], panes)


def _is_print(lines: list[OcrLine]) -> bool:
    """Return whether it is a page of prose in columns, whose rules and boxes make no panes."""
    if len(lines) < _PROSE_LINES:
        return False
    prose = [len(line.text) for block in find_blocks(lines) for line in block]
    total = sum(len(line.text) for line in lines)
    return len(prose) >= _PROSE_LINES and sum(prose) >= _PROSE_SHARE * total
