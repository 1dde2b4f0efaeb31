"""The line of a context that says what was left out, and which call fetches it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from foveal.geometry import clamp, whole_pixels
from foveal.render.transcript import Line, extent
from foveal.schema.base import NORM, Box
from foveal.schema.evidence import Evidence, ImageInfo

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
    tally: Mapping[str, int], lost_lines: Sequence[Line], evidence: Evidence, tool: str | None
) -> list[str]:
    """One line, or none if nothing is missing. `tally` names the weightiest loss first."""
    losses = [count(number, noun) for noun, number in tally.items() if number]
    if not losses:
        return []
    what = ", ".join(losses[:_KINDS_NAMED]) + (" and more" if losses[_KINDS_NAMED:] else "")
    asked = evidence.task.mode in _MODES_OF_STRUCTURE
    lacks_structure = asked and any(tally.get(noun) for noun in ("figure", "row", "box"))
    arguments, remarks = _arguments(lost_lines, evidence, lacks_structure)
    call = f"{tool} {json.dumps(arguments, separators=(',', ':'))}" if tool else _command(arguments)
    return [" | ".join([f"omitted: {what}", f"fetch: {call}", *remarks])]


def _arguments(
    lost_lines: Sequence[Line], evidence: Evidence, lacks_structure: bool
) -> tuple[dict[str, Any], list[str]]:
    """Return the fields of the call that fetches what is missing, and remarks on it."""
    images, task = evidence.images, evidence.task
    lost_lines = [] if lacks_structure else lost_lines
    with_losses = {line.image_id for line in lost_lines}
    concerned = [image for image in images if image.id in with_losses] or images
    image = concerned[0]
    arguments: dict[str, Any] = {"images": [reference(image)]}
    if lacks_structure and task.mode == "compare":
        arguments["images"], concerned = list(dict.fromkeys(map(reference, images))), [image]
    elif image.page:
        arguments["pages"] = [image.page]
    region = _region([line for line in lost_lines if line.image_id == image.id], image)
    if edges := region or task.region:
        arguments["region"] = [int(edge) if edge % 1 == 0 else edge for edge in edges]
    if lacks_structure:
        arguments["mode"] = task.mode
    arguments["format"] = "text" if lost_lines else "json"
    remarks = ["with: the same prompt"] if task.instruction and not lost_lines else []
    return arguments, remarks + ["likewise: later images"] * bool(concerned[1:])


def _command(arguments: dict[str, Any]) -> str:
    words = ["foveal", "analyze", *arguments["images"]]
    for name, value in list(arguments.items())[1:]:
        words += [
            f"--{name}",
            value if isinstance(value, str) else ",".join(f"{n:g}" for n in value),
        ]
    return " ".join(words)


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
