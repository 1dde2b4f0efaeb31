"""Compares the words, type, colours, borders and corners of matched parts."""

from collections.abc import Iterator
from math import sqrt

from foveal.imaging.colour import colour_distance, colour_of
from foveal.query.mockup.findings import Finding
from foveal.query.mockup.matching import Pairs, likeness
from foveal.query.mockup.parts import Part
from foveal.query.mockup.presence import looks_the_same
from foveal.query.wording import quoted

# The differences that two measurements of one thing may show. Colours are in levels of 255.
_INK_ERROR, _FILL_ERROR = 26, 4
_SIZE_ERROR, _WIDTH_ERROR = 0.07, 0.035
_RADIUS_ERROR, _LEADING_ERROR = 2.5, 1.5
_OTHER_TYPEFACE, _OTHER_HINTING = 0.03, 0.06
"""Shares of a text's width. Across densities, hinting alone changes it by a few percent."""
_MISREAD = 0.9
_CONFUSED = str.maketrans("01ICOSUVWXZ", "ollcosuvwxz")


def compare_looks(pairs: Pairs) -> Iterator[Finding]:
    for wanted in (pairs.mockup.page, *pairs.mockup.parts):
        built = pairs.built.get(wanted)
        if not built or wanted.is_bare or built.is_bare:
            continue
        if wanted.kind == "text":
            yield from _words(wanted, built, pairs)
            yield from _type(wanted, built, pairs.mockup.density != pairs.build.density)
        elif wanted.kind == built.kind == "box" or not wanted.parent:
            yield from _box(wanted, built)
        elif wanted.text and built.text not in ("", wanted.text):
            yield Finding(wanted, "text", "icon", quoted(built.text), quoted(wanted.text), 10)
        if wanted.kind == built.kind:
            yield from _colour(wanted, "color", built.style.color, wanted.style.color, _INK_ERROR)
        if wanted.kind == built.kind == "rule":
            yield from _colour(
                wanted, "background", built.style.fill, wanted.style.fill, _INK_ERROR
            )


def _words(wanted: Part, built: Part, pairs: Pairs) -> Iterator[Finding]:
    if wanted.letters.translate(_CONFUSED) != built.letters.translate(_CONFUSED):
        shift = built.box.x1 - wanted.box.x1, built.box.y1 - wanted.box.y1
        has_same_digits = _digits(wanted) == _digits(built)
        is_slight = len(wanted.letters) < 3 or likeness(wanted, built) > _MISREAD
        differs_in_case = wanted.letters.casefold() == built.letters.casefold()
        may_be_misread = has_same_digits and is_slight and not differs_in_case
        if not (may_be_misread and looks_the_same(wanted, pairs.mockup, pairs.build, shift)):
            yield Finding(wanted, "text", "text", *_where_they_part(built.text, wanted.text), 30)
    if (lines := _lines(built)) != _lines(wanted):
        remark = f"the mock-up's lines are up to {wanted.box.width:.0f} px wide"
        yield Finding(wanted, "moved", "lines", str(lines), str(_lines(wanted)), 16, remark)


def _digits(part: Part) -> str:
    return "".join(filter(str.isdigit, part.text))


def _lines(part: Part) -> int:
    return 1 + part.text.count("\n")


def _where_they_part(built: str, wanted: str) -> tuple[str, str]:
    """Return both texts, from a word before the first that differs."""
    words = built.split(), wanted.split()
    same = next((n for n, (a, b) in enumerate(zip(*words, strict=False)) if a != b), None)
    start = max((min(map(len, words)) if same is None else same) - 1, 0)
    first, second = (quoted("…" * bool(start) + " ".join(one[start:])) for one in words)
    return first, second


def _type(wanted: Part, built: Part, is_rescaled: bool) -> Iterator[Finding]:
    """Yield what differs in the font. The same words at the same width are in the same font."""
    want, have = wanted.style, built.style
    off = abs(want.line_height - have.line_height) if want.line_height and have.line_height else 0
    if off > _LEADING_ERROR:
        values = f"{have.line_height:.0f} px", f"{want.line_height:.0f}"
        yield Finding(wanted, "moved", "line-height", *values, off * _lines(wanted))
    if bool(want.underline) != bool(have.underline):
        lines = ("underline" if style.underline else "none" for style in (have, want))
        yield Finding(wanted, "color", "text-decoration", next(lines), next(lines), 5)
    is_comparable = wanted.letters == built.letters and _lines(wanted) == _lines(built)
    growth = built.box.width / max(wanted.box.width, 1) - 1
    off = abs(built.box.width - wanted.box.width)
    is_as_wide = is_comparable and (abs(growth) <= _WIDTH_ERROR or off <= 2)
    found = []
    if want.size and have.size and not is_as_wide:
        larger = have.size / want.size - 1
        is_borne_out = growth * larger > 0 if is_comparable else abs(larger) > 2 * _SIZE_ERROR
        if abs(larger) > _SIZE_ERROR and is_borne_out:
            values = f"{have.size:.0f} px", f"{want.size:.0f}"
            weight = 10 + 2 * abs(have.size - want.size)
            found.append(Finding(wanted, "color", "font-size", *values, weight))
    if (
        want.weight
        and have.weight
        and abs(want.weight - have.weight) >= (300 if is_as_wide else 200)
    ):
        found.append(Finding(wanted, "color", "font-weight", str(have.weight), str(want.weight), 9))
    if want.family and have.family not in (None, want.family) and not is_as_wide:
        found.append(Finding(wanted, "color", "font-family", str(have.family), want.family, 12))
    if bool(want.italic) != bool(have.italic):
        slants = ("italic" if style.italic else "normal" for style in (have, want))
        found.append(Finding(wanted, "color", "font-style", next(slants), next(slants), 6))
    least = _OTHER_HINTING if is_rescaled else _OTHER_TYPEFACE
    if is_comparable and not found and abs(growth) > least and off > 4:
        values = f"{built.box.width:.0f}", f"{wanted.box.width:.0f}"
        found.append(Finding(wanted, "moved", "width", *values, 3, "typeface or letter-spacing"))
    yield from found


def _box(wanted: Part, built: Part) -> Iterator[Finding]:
    want, have = wanted.style, built.style
    yield from _colour(wanted, "background", _fill(built), _fill(wanted), _FILL_ERROR, built)
    if want.border and have.border:
        yield from _colour(wanted, "border-color", have.border, want.border, _INK_ERROR)
        if abs((have.border_width or 1) - (want.border_width or 1)) >= 0.9:
            widths = f"{have.border_width or 1:.0f} px", f"{want.border_width or 1:.0f}"
            yield Finding(wanted, "color", "border-width", *widths, 4)
    elif _has_border(wanted) != _has_border(built):
        yield Finding(wanted, "color", "border", have.border or "none", want.border or "none", 6)
    if want.radius is not None and have.radius is not None:
        off = abs(want.radius - have.radius)
        are_pills = all(2.3 * (one.style.radius or 0) > one.box.height for one in (wanted, built))
        if off > max(_RADIUS_ERROR, 0.2 * want.radius) and not are_pills:
            radii = f"{have.radius:.0f} px", f"{want.radius:.0f}"
            yield Finding(wanted, "color", "border-radius", *radii, 2 + min(off / 2, 6))
    if bool(want.shadow) != bool(have.shadow):
        shadows = ("a shadow" if style.shadow else "none" for style in (have, want))
        yield Finding(wanted, "color", "box-shadow", next(shadows), next(shadows), 3)


def _has_border(part: Part) -> bool:
    """Whether it has a border that is more than the blur between its fill and its parent's."""
    fills = [_fill(one) for one in (part, part.parent) if one]
    border = part.style.border
    return bool(border) and all(_distance(border, fill) > _INK_ERROR / 2 for fill in fills)


def _fill(part: Part) -> str | None:
    """Return the colour that shows in a box: its own, or that of what is behind it."""
    return part.style.fill or (_fill(part.parent) if part.parent else None)


def _distance(one: str | None, other: str | None) -> int:
    return colour_distance(colour_of(one), colour_of(other)) if one and other else 0


def _colour(
    wanted: Part,
    aspect: str,
    have: str | None,
    want: str | None,
    error: int,
    built: Part | None = None,
) -> Iterator[Finding]:
    # Where neither box has a fill of its own, the difference is that of what is behind.
    is_inherited = built and not (built.style.fill or wanted.style.fill)
    if have and want and (off := _distance(have, want)) > error and not is_inherited:
        weight = 4 + min(off / 8, 12) + min(sqrt(wanted.box.area) / 30, 10)
        yield Finding(wanted, "color", aspect, have, want, weight)
