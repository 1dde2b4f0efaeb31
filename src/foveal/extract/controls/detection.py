"""Runs the steps from a screen's contents to its controls, in order."""

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.checkables import confirm_by_state, promote_empty_squares
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.dialogs import without_dimmed
from foveal.extract.controls.frames import MAX_ARROW_SIZE, find_framed
from foveal.extract.controls.icons import finish_icons, mark_dimmed
from foveal.extract.controls.labels import is_plain_text, label_controls
from foveal.extract.controls.links import find_links
from foveal.extract.controls.menus import find_menus, is_in_a_menu, without_column_heads
from foveal.extract.controls.spatial_index import SpatialIndex, outside
from foveal.extract.controls.tab_bars import find_tab_bar
from foveal.extract.controls.tabs import demote_lone_tabs, find_segments, find_tabs
from foveal.extract.controls.underlined_fields import find_underlined_fields
from foveal.schema.base import Box


def find_controls(contents: ScreenContents) -> list[ControlCandidate]:
    """Return every control. Each step sees only the phrases that earlier steps left free."""
    screen, em = contents.screen, contents.screen.em
    fields = find_framed(contents)
    demote_lone_tabs(fields, contents)
    free = SpatialIndex(outside(contents.phrases, (field.box for field in fields)))
    tabs = find_segments(contents, free, fields)
    tabs += find_tab_bar(contents, free)
    free = SpatialIndex(outside(free, (tab.box for tab in tabs)))
    tabs += find_tabs(contents, free, fields)
    free = SpatialIndex(outside(free, (tab.box for tab in tabs)))
    lines = find_underlined_fields(contents, free)
    free = SpatialIndex(outside(free, (line.box for line in lines)))
    fields += lines
    fields = [one for one in fields if one.role != "link" or is_in_a_menu(contents, one, free)]

    shapes = _standalone_shapes(contents, fields)
    # Names help to tell checkables, and one that finds no label then turns out to be an icon.
    finish_icons(screen, [shape for shape in shapes if shape.role == "icon"])
    promote_empty_squares(shapes, contents.predictions)
    checkables = [shape for shape in shapes if shape.role != "icon"]
    confirm_by_state(checkables)
    label_controls(contents, [*shapes, *fields], free)
    finish_icons(screen, [shape for shape in checkables if shape.role == "icon"])
    mark_dimmed(screen, [shape for shape in shapes if shape.role == "icon"])
    fields = [one for one in fields if not is_plain_text(one)]

    entries = find_menus(contents, free, fields)
    taken = {control.label for control in (*fields, *entries)}
    links = entries + find_links(screen, [phrase for phrase in free if phrase not in taken])
    links = without_column_heads(links, free, em)
    return without_dimmed(contents, [*shapes, *fields, *tabs, *links])


def _standalone_shapes(
    contents: ScreenContents, fields: list[ControlCandidate]
) -> list[ControlCandidate]:
    """Return the shapes but for a dropdown's arrow and a text area's grip."""
    em, parts = contents.screen.em, []
    for field in fields:
        x1, y1, x2, y2 = field.box
        if field.role == "select":
            parts.append(Box(max(x2 - 2.4 * em, (x1 + x2) / 2), y1, x2, y2))
        elif field.role == "input":
            parts.append(Box(x2 - em, y2 - 0.6 * em, x2, y2))
    small = {
        shape
        for part in parts
        for shape in contents.shapes.within(part)
        if min(shape.box.width, shape.box.height) < MAX_ARROW_SIZE * em
    }
    return [shape for shape in contents.shapes if shape not in small]
