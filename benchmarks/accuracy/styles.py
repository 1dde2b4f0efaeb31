"""Measures of mode `design`, against the browser's computed styles."""

from collections.abc import Iterator, Sequence

from PIL import Image

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.controls import colour_distance
from benchmarks.accuracy.matching import box_of, centre, holds, in_full_view, place, plain
from corpus.labels import Control, Labels, Line
from foveal import Observation
from foveal.schema.design import Design

MEASURES = ("text_colour", "font_size", "bold", "family", "radius", "boxes_found", "density")

_COLOUR_SLACK, _SIZE_SLACK, _BOLD = 12, 0.1, 600
_RADIUS_PIXELS, _RADIUS_SHARE = 2, 0.15
_BOX_SLACK, _DENSITY_SLACK = 2, 0.15
_VISIBLE = 5
"""In levels: a fill or border that differs less from its surroundings does not show."""


def judge(
    labels: Labels, image: Image.Image, observations: Sequence[Observation], design: Design
) -> Iterator[Case]:
    """Judge the lines and controls that were found. The rest are other measures' loss."""
    texts = [seen for seen in observations if seen.kind == "text"]
    for line in labels.lines:
        if in_full_view(line) and not line.angle and any(map(str.isalnum, plain(line.text))):
            yield from _judge_line(line, texts)
    density = labels.scale * labels.resize
    for control in labels.controls:
        if in_full_view(control) and _shows_a_box(control, image):
            yield from _judge_box(control, observations, design, density)
    is_right = abs(design.density / density - 1) <= _DENSITY_SLACK
    yield Case("density", is_right, f"{density:.2f}", f"read {design.density}")


def _judge_line(line: Line, texts: Sequence[Observation]) -> Iterator[Case]:
    own = (one for one in texts if _share_centres(line.box, box_of(one)))
    if not (seen := next(own, None)):
        return
    wanted, got, subject = line.style, seen.style, f"{line.text!r} {place(line.box)}"
    color, size, weight, family = (
        (got.color, got.size, got.weight, got.family) if got else [None] * 4
    )
    is_near = color is not None and colour_distance(color, wanted.color) <= _COLOUR_SLACK
    yield Case("text_colour", is_near, f"{wanted.color} of {subject}", f"read {color}")
    is_near = size is not None and abs(size / wanted.size - 1) <= _SIZE_SLACK
    yield Case(
        "font_size", is_near, f"{wanted.size:.1f} {wanted.font} of {subject}", f"read {size}"
    )
    is_same = weight is not None and (weight >= _BOLD) == (wanted.weight >= _BOLD)
    yield Case("bold", is_same, f"{wanted.weight} of {subject}", f"read {weight}")
    yield Case("family", family == wanted.family, f"{wanted.font} of {subject}", f"read {family}")


def _judge_box(
    control: Control, observations: Sequence[Observation], design: Design, density: float
) -> Iterator[Case]:
    subject, wanted = f"{control.role} {control.label!r} {place(control.box)}", control.style.radius
    boxes = [node.pixel_box for node in design.nodes if node.kind in ("box", "icon")]
    offsets = (max(abs(a - b) for a, b in zip(box, control.box, strict=True)) for box in boxes)
    yield Case("boxes_found", min(offsets) <= _BOX_SLACK * max(density, 1), subject)
    own = (one for one in observations if one.role == control.role)
    if seen := next((one for one in own if _share_centres(control.box, box_of(one))), None):
        radius = seen.style.radius if seen.style else None
        slack = max(_RADIUS_PIXELS, _RADIUS_SHARE * wanted)
        is_near = radius is not None and abs(radius - wanted) <= slack
        yield Case("radius", is_near, f"{wanted:.1f} of {subject}", f"read {radius}")


def _share_centres(one: Sequence[float], other: Sequence[float]) -> bool:
    return holds(one, centre(other)) and holds(other, centre(one))


def _shows_a_box(control: Control, image: Image.Image) -> bool:
    """Whether its fill or border sets its top left corner apart, whose radius is the label."""
    x1, y1, x2, y2 = control.box
    colours = [one for one in (control.style.fill, control.style.border) if one]
    above, middle = ((x1 + x2) // 2, max(y1 - 3, 0)), (max(x1 - 3, 0), (y1 + y2) // 2)
    around = [image.crop((x, y, x + 1, y + 1)).tobytes() for x, y in (above, middle)]
    return all(
        any(colour_distance(one, "#" + pixel.hex()) > _VISIBLE for one in colours)
        for pixel in around
    )
