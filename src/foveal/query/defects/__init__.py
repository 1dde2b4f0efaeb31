"""Finds what is wrong with a screen: from its pixels, and from what the extractors measured."""

from foveal.page.model import Page
from foveal.page.scene import Scene
from foveal.query.defects.alignment import find_misaligned
from foveal.query.defects.broken_images import find_broken_images
from foveal.query.defects.contrast import find_low_contrast
from foveal.query.defects.screen import Screen
from foveal.query.defects.text_flaws import find_text_flaws
from foveal.schema.elements import Canvas, Extraction

_MOST_DEFECTS = 30
_NONE_FOUND = (
    "No defect was found: no overlap, clipping, misalignment, low contrast or broken image."
)


def find_defects(scene: Scene, page: Page) -> Extraction:
    """Return the defects of a page whose styles were read, the gravest kinds first."""
    canvas = next((one for one in page.painted if isinstance(one, Canvas)), None)
    if not canvas:
        # The styles may be read next time, so this must not be stored.
        why = "Defects were not looked for, since the styles were not read."
        return Extraction(uncertainties=[why], provisional=True)
    if scene.image_type != "drawn":
        return Extraction(uncertainties=["Defects were not looked for: this is no screenshot."])
    screen = Screen(scene, page, canvas.density)
    found = [*find_broken_images(screen), *find_text_flaws(screen)]
    # Neither the place nor the colour of damaged text can be measured.
    runs = screen.runs_outside([one.box for one in found])
    faint, doubts = find_low_contrast(screen, runs)
    found += [*find_misaligned(screen, runs), *faint]
    if left := len(found[_MOST_DEFECTS:]):
        doubts.append(f"{left} more defects were not listed. Ask for a region to see them.")
    return Extraction(
        elements=found[:_MOST_DEFECTS], uncertainties=doubts if found else [_NONE_FOUND, *doubts]
    )
