"""Writes the line of a context that says what was left out, and which call fetches it."""

import json
from collections.abc import Mapping, Sequence, Set
from itertools import groupby
from typing import Any

from foveal.geometry import clamp, whole_pixels
from foveal.render.transcript import TextRow
from foveal.schema.base import NORM, Box, Corners
from foveal.schema.evidence import Evidence, ImageInfo

_HASH_DIGITS = 12
_REGION_MARGIN = 0.15  # Of a line's height: enough to spare its glyphs, too little for the next.
_KINDS_NAMED = 3
_MODES_OF_STRUCTURE = ("ui", "table", "chart", "diagram", "locate", "compare")
_PLURALS = {"box": "boxes", "uncertainty": "uncertainties"}


def reference(image: ImageInfo) -> str:
    """Return a short name by which the store finds the image again."""
    return f"sha256:{image.sha256[:_HASH_DIGITS]}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else _PLURALS.get(noun, noun + 's')}"


class Omissions:
    """Words the `omitted:` line for any selection of lines, in time that follows the selection."""

    def __init__(self, evidence: Evidence, lines: Sequence[TextRow], tool: str | None) -> None:
        self._evidence, self._tool = evidence, tool
        self._extents = {
            image_id: _Extents(dict(own))
            for image_id, own in groupby(enumerate(lines), lambda pair: pair[1].image_id)
        }

    def describe(self, tally: Mapping[str, int], shown: Set[int]) -> list[str]:
        """Return the line, or none if nothing is missing.

        `tally` counts the losses, weightiest first. `shown` are the numbers of the lines kept.
        """
        losses = [count(number, noun) for noun, number in tally.items() if number]
        if not losses:
            return []
        what = ", ".join(losses[:_KINDS_NAMED]) + (" and more" if losses[_KINDS_NAMED:] else "")
        asked = self._evidence.task.mode in _MODES_OF_STRUCTURE
        lacks_structure = asked and any(tally.get(noun) for noun in ("figure", "row", "box"))
        arguments, remarks = self._arguments(shown, lacks_structure)
        as_json = json.dumps(arguments, separators=(",", ":"))
        call = f"{self._tool} {as_json}" if self._tool else _command(arguments)
        return [" | ".join([f"omitted: {what}", f"fetch: {call}", *remarks])]

    def _arguments(
        self, shown: Set[int], lacks_structure: bool
    ) -> tuple[dict[str, Any], list[str]]:
        """Return the fields of the call that fetches what is missing, and remarks on it."""
        images, task = self._evidence.images, self._evidence.task
        with_losses = [
            image
            for image in ([] if lacks_structure else images)
            if image.id in self._extents and not self._extents[image.id].numbers <= shown
        ]
        concerned = with_losses or images
        image = concerned[0]
        arguments: dict[str, Any] = {"images": [reference(image)]}
        if lacks_structure and task.mode == "compare":
            arguments["images"], concerned = list(dict.fromkeys(map(reference, images))), [image]
        elif image.page:
            arguments["pages"] = [image.page]
        region = self._extents[image.id].region_without(shown, image) if with_losses else None
        if edges := region or task.region:
            arguments["region"] = [int(edge) if edge % 1 == 0 else edge for edge in edges]
        if lacks_structure:
            arguments["mode"] = task.mode
        arguments["format"] = "text" if with_losses else "json"
        remarks = ["with: the same prompt"] if task.instruction and not with_losses else []
        return arguments, remarks + ["likewise: later images"] * bool(concerned[1:])


class _Extents:
    """One image's lines, sorted by each edge, so that those left out need not be searched."""

    def __init__(self, lines: Mapping[int, TextRow]) -> None:
        self.numbers = frozenset(lines)
        self._unboxed = {n for n, line in lines.items() if not all(p.box for p in line.pieces)}
        # Far edges are negated, so that the least of each measure is the one wanted.
        self._measures: list[list[tuple[int, int]]] = [[] for _ in range(5)]
        for number, line in lines.items():
            boxes = (piece.box for piece in line.pieces if piece.box)
            rows = [(x1, y1, -x2, -y2, y2 - y1) for x1, y1, x2, y2 in boxes]
            for measure, values in zip(self._measures, zip(*rows, strict=True), strict=False):
                measure.append((min(values), number))
        for measure in self._measures:
            measure.sort()

    def region_without(self, shown: Set[int], image: ImageInfo) -> Corners | None:
        """Return the region around the lines that are not shown, if all of them have boxes."""
        if not self._unboxed <= shown:
            return None
        x1, y1, minus_x2, minus_y2, line_height = (
            next(value for value, number in measure if number not in shown)
            for measure in self._measures
        )
        down = max(line_height * _REGION_MARGIN, 1)
        across = max(line_height * image.height / image.width, 1)
        around = Box(x1 - across, y1 - down, across - minus_x2, down - minus_y2)
        return whole_pixels(clamp(around, NORM, NORM))


def _command(arguments: dict[str, Any]) -> str:
    words = ["foveal", "analyze", *arguments["images"]]
    for name, value in list(arguments.items())[1:]:
        words += [
            f"--{name}",
            value if isinstance(value, str) else ",".join(f"{n:g}" for n in value),
        ]
    return " ".join(words)
