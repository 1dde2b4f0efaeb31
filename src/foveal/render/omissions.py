"""Writes the line of a context that says what was left out, and the cheapest call for it."""

import json
from collections.abc import Mapping, Sequence, Set
from typing import Any

from foveal.render.items import Item
from foveal.render.timeline import events_of
from foveal.render.transcript import TextRow
from foveal.schema.evidence import Evidence, ImageInfo

_HASH_DIGITS = 12
_KINDS_NAMED = 3
_MODES_OF_STRUCTURE = ("ui", "table", "chart", "diagram", "locate", "compare")
_PLURALS = {"box": "boxes", "uncertainty": "uncertainties"}

Arguments = dict[str, Any]


def reference(image: ImageInfo) -> str:
    """Return a short name by which the store finds the image again."""
    return f"sha256:{image.sha256[:_HASH_DIGITS]}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else _PLURALS.get(noun, noun + 's')}"


class Omissions:
    """Words the `omitted:` line for any selection, in time that follows the selection.

    Its call keeps the request's region and detail, so that the store has the text already.
    """

    def __init__(
        self,
        evidence: Evidence,
        transcript: Sequence[TextRow],
        carriers: Mapping[str, Item],
        tool: str | None,
    ) -> None:
        self._evidence, self._tool = evidence, tool
        self._charted = {seen.image_id for seen in evidence.observations if seen.kind == "chart"}
        self._text_items: dict[str, list[tuple[int, Item]]] = {}
        for line in transcript:
            # A line that only a model saw is not in the stored text.
            stored = (piece.id for piece in line.pieces if piece.place or piece.source != "vlm")
            own = dict.fromkeys(carriers[name] for name in stored if name in carriers)
            self._text_items.setdefault(line.image_id, []).extend((line.number, one) for one in own)

    def describe(self, tally: Mapping[str, int], kept: Set[Item]) -> list[str]:
        """Return the line, or none if nothing is missing. `tally` has the losses, worst first."""
        losses = [count(number, noun) for noun, number in tally.items() if number]
        if not losses:
            return []
        what = ", ".join(losses[:_KINDS_NAMED]) + (" and more" if losses[_KINDS_NAMED:] else "")
        arguments, remarks = self._fetch(tally, kept)
        return [self._line(what, arguments, remarks)]

    def describe_design(self, image_ids: Sequence[str], lines: Sequence[int]) -> list[str]:
        """Return the line for these lines of a design, each given with its image, or none."""
        if not lines:
            return []
        image = next(one for one in self._evidence.images if one.id == image_ids[0])
        own = lines[: image_ids.count(image.id)]
        arguments = self._source(image) | {"mode": "design", "lines": [own[0], own[-1]]}
        remarks = ["likewise: later images"] * (len(own) < len(lines))
        return [self._line(f"{count(len(lines), 'line')} of the design", arguments, remarks)]

    def _line(self, what: str, arguments: Arguments, remarks: Sequence[str]) -> str:
        as_json = json.dumps(arguments, separators=(",", ":"))
        call = f"{self._tool} {as_json}" if self._tool else _command(arguments)
        return " | ".join([f"omitted: {what}", f"fetch: {call}", *remarks])

    def _fetch(self, tally: Mapping[str, int], kept: Set[Item]) -> tuple[Arguments, list[str]]:
        """Return the fields of the call that fetches what is missing, and remarks on it."""
        images, task = self._evidence.images, self._evidence.task
        if tally["event"]:
            return self._fetch_events(kept), []
        lacks_rows = bool(tally["figure"] or tally["row"])
        lacks_structure = task.mode in _MODES_OF_STRUCTURE and (lacks_rows or tally["box"])
        lacks_structure = lacks_structure or tally["finding"]
        spans = [(one, span) for one in images if (span := self._lost_lines(one, kept))]
        charted = [image for image in images if image.id in self._charted]
        prompt = ["with: the same prompt"] * bool(task.instruction)
        if spans and not lacks_structure:
            concerned, prompt = [image for image, _ in spans], []
            asked: Arguments = {"mode": "ocr", "lines": spans[0][1], "format": "text"}
        elif charted and lacks_rows and not lacks_structure:
            concerned, prompt = charted, []
            asked = {"mode": "chart"} if self._tool else {"mode": "chart", "format": "csv"}
        else:
            concerned = images
            asked = {**({"mode": task.mode} if task.mode != "auto" else {}), "format": "json"}
        source = self._source(concerned[0])
        if asked.get("mode") == "compare" or ("lines" not in asked and images[0].compared_as):
            concerned, source["images"] = [], list(dict.fromkeys(map(reference, images)))
            source.pop("pages", None)
        return source | asked, prompt + ["likewise: later images"] * bool(concerned[1:])

    def _fetch_events(self, kept: Set[Item]) -> Arguments:
        """Return the fields of the call for the first timeline that is not shown whole."""
        evidence = self._evidence
        for image in evidence.images:
            start = evidence.task.lines[0] if evidence.task.lines else 1
            numbered = enumerate(events_of(evidence, image), start)
            if lost := [line for line, n in numbered if Item("event", n) not in kept]:
                break
        source = self._source(image.model_copy(update={"page": None}))
        return source | {"mode": "ocr", "lines": [lost[0], lost[-1]], "format": "text"}

    def _lost_lines(self, image: ImageInfo, kept: Set[Item]) -> list[int]:
        """Return the numbers of the image's first and last line that is not shown, or nothing."""
        own = self._text_items.get(image.id, [])
        ends = (next((n for n, item in way if item not in kept), 0) for way in (own, reversed(own)))
        return [number for number in ends if number]

    def _source(self, image: ImageInfo) -> Arguments:
        """Return the fields that name the stored text of an image."""
        task = self._evidence.task
        fields = {
            "images": [reference(image)],
            "pages": image.page and [image.page],
            "region": [int(edge) if edge % 1 == 0 else edge for edge in task.region or ()],
            "detail": task.detail if task.detail != "auto" else None,
        }
        return {name: value for name, value in fields.items() if value}


def _command(arguments: Arguments) -> str:
    words = ["foveal", "analyze", *arguments["images"]]
    for name, value in list(arguments.items())[1:]:
        separator = "-" if name == "lines" else ","
        words += [f"--{name}", value if isinstance(value, str) else separator.join(map(str, value))]
    return " ".join(words)
