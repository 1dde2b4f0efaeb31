"""Chooses the regions that are reported as panes, and gives each its role and title."""

from foveal.ocr.reading_order import rows_of
from foveal.page.panes.region import Region
from foveal.page.panes.surface import Surface


def name_regions(surface: Surface, region: Region) -> None:
    """Give a role to each region below this one that sets some text apart from the rest."""
    for child in region.children:
        name_regions(surface, child)
        if len(region.parts) == 1 or child.origin == "gutter":
            continue
        if child.origin == "frame":
            first = rows_of(child.lines)[0]
            child.role, child.title = "card", first[0].text if len(first) <= 2 else None
        else:
            child.role = "sidebar" if child.box.width < 0.3 * region.box.width else "panel"
