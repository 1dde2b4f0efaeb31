"""Finds the fields that are drawn as a line to write on."""

from foveal.extract.controls.contents import Contents
from foveal.extract.controls.parts import Control, Layer, Phrase
from foveal.extract.controls.screen import crop, middle
from foveal.schema.base import Box

_STRONGER_THAN_A_DIVIDER = 62  # Levels of brightness.
# In em.
_SHORTEST = 5
_THICKEST = 0.45
_HEIGHT = 2


def find_underlined_fields(contents: Contents, free: Layer[Phrase]) -> list[Control]:
    """A strong rule with one line of ordinary type on its left end."""
    screen, em = contents.screen, contents.screen.em
    bounds = screen.outlines(screen.ink_step).bounds
    rules = bounds[(bounds[:, 2] > _SHORTEST * em) & (bounds[:, 3] < _THICKEST * em)]
    found: dict[Phrase, Control] = {}
    for x, y, width, height in rules.tolist():
        box = Box(x, y - _HEIGHT * em, x + width - 1, y + height - 1)
        held = free.within(box._replace(y1=y - 1.5 * em))
        if len(held) != 1 or width > 0.96 * screen.box.width:
            continue
        words = held[0].box
        is_placed = -2 <= words.x1 - x < em and words.y2 < y and words.x2 < box.x2 - 1.5 * em
        strength = crop(screen.edges, Box(x, y, box.x2, y + height)).max(0)
        if is_placed and words.height < 1.4 * em and middle(strength) > _STRONGER_THAN_A_DIVIDER:
            found[held[0]] = Control(box, "input", value=held[0].text, label=held[0], plain=False)
    return list(found.values())
