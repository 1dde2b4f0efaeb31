"""The line of a context that says what was left out, and which call fetches it."""

from collections.abc import Mapping, Sequence

from foveal.evidence import NORM, Box, Evidence, ImageInfo
from foveal.geometry import clamp, whole_pixels
from foveal.render.transcript import Line, extent

_HASH_DIGITS = 12
_REGION_MARGIN = 0.15  # Of a line's height: enough to spare its glyphs, too little for the next.
_KINDS_NAMED = 3
_MODES_OF_STRUCTURE = ("ui", "table", "chart", "diagram", "locate", "compare")
_PLURALS = {"box": "boxes", "uncertainty": "uncertainties"}


def reference(image: ImageInfo) -> str:
    """A short name by which the store finds the image again."""
    return f"sha256:{image.sha256[:_HASH_DIGITS]}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else _PLURALS.get(noun, noun + 's')}"


def describe_omissions(
    tally: Mapping[str, int], lost_lines: Sequence[Line], evidence: Evidence
) -> list[str]:
    """One line, or none if nothing is missing. `tally` names the weightiest loss first."""
    losses = [count(number, noun) for noun, number in tally.items() if number]
    if not losses:
        return []
    what = ", ".join(losses[:_KINDS_NAMED]) + (" and more" if losses[_KINDS_NAMED:] else "")
    asked = evidence.task.mode in _MODES_OF_STRUCTURE
    lacks_structure = asked and any(tally.get(noun) for noun in ("figure", "row", "box"))
    arguments = _arguments(lost_lines, evidence, lacks_structure)
    return [f"omitted: {what} | fetch: foveal analyze {arguments}"]


def _arguments(lost_lines: Sequence[Line], evidence: Evidence, lacks_structure: bool) -> str:
    images, task = evidence.images, evidence.task
    lost_lines = [] if lacks_structure else lost_lines
    with_losses = {line.image_id for line in lost_lines}
    concerned = [image for image in images if image.id in with_losses] or images
    image = concerned[0]
    arguments = reference(image) + (f" --pages {image.page}" if image.page else "")
    if lacks_structure and task.mode == "compare":
        arguments = " ".join(dict.fromkeys(map(reference, images)))
        concerned = [image]
    region = _region([line for line in lost_lines if line.image_id == image.id], image)
    # The text and JSON formats have no budget, so one call brings all of it.
    if edges := region or task.region:
        arguments += f" --region {','.join(f'{edge:g}' for edge in edges)}"
    if lost_lines:
        arguments += " --format text"
    else:
        arguments += f" --mode {task.mode}" if lacks_structure else ""
        arguments += " --format json" + (" | with: the same prompt" if task.instruction else "")
    return arguments + (" | likewise: later images" if concerned[1:] else "")


def _region(lines: Sequence[Line], image: ImageInfo) -> tuple[int, ...] | None:
    pieces = [piece for line in lines for piece in line.pieces]
    around = extent(pieces)
    if around is None or not all(piece.box for piece in pieces):
        return None
    x1, y1, x2, y2 = around
    line_height = min(Box(*piece.box).height for piece in pieces if piece.box)
    down = max(line_height * _REGION_MARGIN, 1)
    across = max(line_height * image.height / image.width, 1)
    return whole_pixels(clamp(Box(x1 - across, y1 - down, x2 + across, y2 + down), NORM, NORM))
