"""Lists what only the mock-up has and what only the build has."""

from collections.abc import Iterator, Sequence
from math import sqrt

import cv2

from foveal.geometry import covered, grown, moved
from foveal.imaging.arrays import window
from foveal.query.mockup.findings import Finding
from foveal.query.mockup.matching import Pairs
from foveal.query.mockup.parts import Part, Side
from foveal.schema.base import Box

_SLACK = 3
"""In CSS pixels: how far from its expected place a thing is looked for."""
_LIKE_PIXELS = 0.8
_EDGE, _LARGEST_ICON = 4, 32
_LEAST_WEIGHT = {"text": 40, "box": 20, "picture": 20}


def find_unmatched(pairs: Pairs) -> Iterator[Finding]:
    missing, extra = unmatched(pairs)
    for part in _outermost(missing):
        yield Finding(part, "removed", "presence", "", _describe(part), _weight(part))
    for part in _outermost(extra):
        yield Finding(part, "added", "presence", _describe(part), "", 0.8 * _weight(part))


def unmatched(pairs: Pairs) -> tuple[list[Part], list[Part]]:
    """Return the missing and the extra parts, less those that the other picture does show.

    A faint rule may be measured at one density only, or an icon be read as a letter.
    """

    def is_shown(part: Part, own: Side, other: Side, sign: int) -> bool:
        # The strokes of an icon may be told apart in one drawing of it, and not in another.
        holders = (pair[sign < 0] for pair in pairs.built.items() if _is_icon(pair[0]))
        if part.is_bare or any(covered(part.box, one.box) > 0.8 for one in holders):
            return True
        across, down = pairs.shift_near(part.box, in_build=sign < 0)
        shifts = {(0.0, 0.0), (sign * across, sign * down)}
        return any(looks_the_same(part, own, other, shift) for shift in shifts)

    return (
        [one for one in pairs.missing if not is_shown(one, pairs.mockup, pairs.build, 1)],
        [one for one in pairs.extra if not is_shown(one, pairs.build, pairs.mockup, -1)],
    )


def _is_icon(part: Part) -> bool:
    is_small = max(part.box.width, part.box.height) <= _LARGEST_ICON
    return part.kind in ("icon", "graphic") or (is_small and not part.texts and not part.role)


def looks_the_same(part: Part, own: Side, other: Side, shift: tuple[float, float]) -> bool:
    """Whether the other picture has a part's pixels, or a box's edges, about `shift` away."""
    x1, y1, x2, y2 = part.box
    patches = [grown(part.box, _SLACK)]
    if part.kind == "box":
        sides = Box(x1, y1, x2, y1), Box(x1, y2, x2, y2), Box(x1, y1, x1, y2), Box(x2, y1, x2, y2)
        patches = [grown(side, _EDGE) for side in sides]
    return all(_correlates(patch, own, other, shift) for patch in patches)


def _correlates(box: Box, own: Side, other: Side, shift: tuple[float, float]) -> bool:
    patch = own.grey[window(box, own.page.box)]
    area = other.grey[window(grown(moved(box, *shift), _SLACK), other.page.box)]
    patch = patch[: len(area), : area.shape[1]]
    if not patch.size:
        return False
    if patch.std() < 1:
        return bool(area.std() < 2)
    is_as_strong = 0.4 * patch.std() < area.std() < 2 * patch.std()
    best = cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED).max()
    return bool(is_as_strong and best > _LIKE_PIXELS)


def _outermost(parts: Sequence[Part]) -> list[Part]:
    """Return the parts that are not inside another of them."""
    return [one for one in parts if one.parent not in parts]


def _describe(part: Part) -> str:
    box, style = part.box, part.style
    words = [part.name]
    if part.texts:
        words[0] += f" at {box.x1:.0f},{box.y1:.0f}"
    if part.kind == "text" and style.size:
        words.append(f"{style.size:.0f} px")
    else:
        words.append(f"{box.width:.0f}x{box.height:.0f}")
    colours = {"color": style.color, "background": style.fill, "border": style.border}
    return ", ".join([*words, *(f"{name} {value}" for name, value in colours.items() if value)])


def _weight(part: Part) -> float:
    kind = "text" if part.texts else part.kind
    return _LEAST_WEIGHT.get(kind, 8) + sqrt(part.box.area) / 8
