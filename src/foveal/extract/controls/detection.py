"""The steps from a screen's contents to its controls, in order."""

from foveal.extract.controls.contents import Contents
from foveal.extract.controls.dialogs import without_dimmed
from foveal.extract.controls.fields import find_fields
from foveal.extract.controls.icons import squared
from foveal.extract.controls.labels import label_controls
from foveal.extract.controls.links import find_links, find_menus
from foveal.extract.controls.parts import Control, Layer, outside
from foveal.extract.controls.tabs import find_segments, find_tabs
from foveal.extract.controls.underlines import find_underlined_fields


def find_controls(contents: Contents) -> list[Control]:
    """Each step sees only the phrases that the steps before it left free."""
    screen = contents.screen
    fields = find_fields(contents)
    free = Layer(outside(contents.phrases, (field.box for field in fields)))
    tabs = find_segments(contents, free, fields) + find_tabs(contents, free, fields)
    free = Layer(outside(free, (tab.box for tab in tabs)))
    lines = find_underlined_fields(contents, free)
    free = Layer(outside(free, (line.box for line in lines)))
    fields += lines
    entries = find_menus(contents, free, fields)
    free = Layer(outside(free, (entry.box for entry in entries)))

    shapes = _beside(contents, fields)
    label_controls(contents, [*shapes, *fields], free)
    for shape in shapes:
        if shape.role == "icon":
            shape.box = squared(shape, screen.em)
    captions = {field.label for field in fields}
    links = find_links(screen, [phrase for phrase in free if phrase not in captions])
    return without_dimmed(contents, [*shapes, *fields, *tabs, *entries, *links])


def _beside(contents: Contents, fields: list[Control]) -> list[Control]:
    """An icon in a button is part of it. One at the end of a field clears or reveals it."""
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
