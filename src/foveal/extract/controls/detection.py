"""Runs the steps from a screen's contents to its controls, in order."""

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.dialogs import without_dimmed
from foveal.extract.controls.icons import icon_cell
from foveal.extract.controls.labels import label_controls
from foveal.extract.controls.links import find_links, find_menus
from foveal.extract.controls.rectangle_classifier import classify_rectangles
from foveal.extract.controls.spatial_index import SpatialIndex, outside
from foveal.extract.controls.tabs import find_segments, find_tabs
from foveal.extract.controls.underlined_fields import find_underlined_fields


def find_controls(contents: ScreenContents) -> list[ControlCandidate]:
    """Return every control. Each step sees only the phrases that earlier steps left free."""
    screen = contents.screen
    fields = classify_rectangles(contents)
    free = SpatialIndex(outside(contents.phrases, (field.box for field in fields)))
    tabs = find_segments(contents, free, fields) + find_tabs(contents, free, fields)
    free = SpatialIndex(outside(free, (tab.box for tab in tabs)))
    lines = find_underlined_fields(contents, free)
    free = SpatialIndex(outside(free, (line.box for line in lines)))
    fields += lines
    entries = find_menus(contents, free, fields)
    free = SpatialIndex(outside(free, (entry.box for entry in entries)))

    shapes = _standalone_shapes(contents, fields)
    label_controls(contents, [*shapes, *fields], free)
    for shape in shapes:
        if shape.role == "icon":
            shape.box = icon_cell(shape, screen.em)
    captions = {field.label for field in fields}
    links = find_links(screen, [phrase for phrase in free if phrase not in captions])
    return without_dimmed(contents, [*shapes, *fields, *tabs, *entries, *links])


def _standalone_shapes(
    contents: ScreenContents, fields: list[ControlCandidate]
) -> list[ControlCandidate]:
    """Return the shapes that are controls of their own.

    An icon in a button is part of it. One at the end of a field clears or reveals it.
    """
    inner = {
        shape
        for field in fields
        for shape in contents.shapes.within(field.box)
        if field.role != "input"
        or shape.box.x1 < field.box.x2 - 3 * contents.screen.em
        or shape.box.height > 0.9 * field.box.height
        or field.box.height > 4 * contents.screen.em
    }
    return [shape for shape in contents.shapes if shape not in inner]
